package localaws

import (
	"fmt"
	"net/http"
	"path"
	"strings"

	"github.com/elbsync/elbsync/shared/settings"
)

// The access key says who is calling. A function's key names the function and its container, and any
// other key is the name of an IAM user.

// operator is the user that Environment and the account's Clients call as.
const operator = "operator"

// containerKey has a colon, which no user's name can have.
func containerKey(kind settings.Function, container int) string {
	return fmt.Sprintf("%s:%d", kind, container)
}

// functionOf returns the function that an access key was given to, if any.
func functionOf(accessKey string) settings.Function {
	if kind, _, ok := strings.Cut(accessKey, ":"); ok {
		return settings.Function(kind)
	}
	return ""
}

// UserARN returns the ARN of the user who has an access key.
func UserARN(accessKey string) string { return "arn:aws:iam::" + AccountID + ":user/" + accessKey }

// As returns clients that call as another user.
func (a *Account) As(user string) Clients { return newClients(a.Endpoint, user) }

// identity is a caller as CloudTrail describes one.
type identity struct {
	Type      string   `json:"type"`
	ARN       string   `json:"arn"`
	Account   string   `json:"accountId"`
	AccessKey string   `json:"accessKeyId,omitempty"`
	UserName  string   `json:"userName,omitempty"`
	Session   *session `json:"sessionContext,omitempty"`
}

type session struct {
	Issuer identity `json:"sessionIssuer"`
}

// identityOf makes a function a session of its deployed role.
func (a *Account) identityOf(call Call) identity {
	f := a.function(call.Function)
	if f == nil {
		return identity{Type: "IAMUser", ARN: UserARN(call.accessKey), Account: AccountID, AccessKey: call.accessKey, UserName: call.accessKey}
	}
	role := path.Base(f.role)
	return identity{
		Type: "AssumedRole", ARN: "arn:aws:sts::" + AccountID + ":assumed-role/" + role + "/" + f.name, Account: AccountID, AccessKey: call.accessKey,
		Session: &session{Issuer: identity{Type: "Role", ARN: f.role, Account: AccountID, UserName: role}},
	}
}

// LimitInvoke denies a user every function but one, until Reset. moto itself enforces no policy.
func (a *Account) LimitInvoke(user string, only settings.Function) { a.invokeLimits.Store(user, only) }

func (a *Account) mayInvoke(call Call, f *function) bool {
	only, limited := a.invokeLimits.Load(call.accessKey)
	return !limited || only == f.kind
}

func invokeDenied(call Call, f *function) reply {
	return jsonError(http.StatusForbidden, "AccessDeniedException", fmt.Sprintf(
		"User: %s is not authorized to perform: lambda:InvokeFunction on resource: %s because no identity-based policy allows the lambda:InvokeFunction action",
		UserARN(call.accessKey), f.arn))
}
