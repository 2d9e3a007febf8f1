package localaws

import (
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/elbsync/elbsync/shared/settings"
)

// Signing names of the services that tests ask about. Both ELB APIs share one.
const (
	ServiceEC2   = "ec2"
	ServiceELB   = "elasticloadbalancing"
	ServiceTable = "dynamodb"

	ServiceAutoScaling = "autoscaling"
	ServiceRoute53     = "route53"
	ServiceShield      = "shield"
	ServiceWAF         = "wafv2"

	serviceLogs  = "logs"
	serviceTrail = "cloudtrail"
)

// Call is a request to AWS.
type Call struct {
	At time.Time
	// Function is empty for a user.
	Function  settings.Function
	Service   string
	Operation string
	// Form holds the parameters of a call to EC2, ELB or Auto Scaling.
	Form url.Values

	accessKey string
}

// Writes reports whether a call that has a Form changes anything.
func (c Call) Writes() bool { return !strings.HasPrefix(c.Operation, "Describe") }

// Names reports whether a parameter in the call's Form contains the text.
func (c Call) Names(text string) bool {
	return strings.Contains(c.Form.Encode(), url.QueryEscape(text))
}

// values returns the parameters whose names match a pattern.
func (c Call) values(pattern string) (values []string) {
	names := regexp.MustCompile(pattern)
	for _, name := range slices.Sorted(maps.Keys(c.Form)) {
		if names.MatchString(name) {
			values = append(values, c.Form.Get(name))
		}
	}
	return values
}

func (c Call) String() string { return fmt.Sprintf("%s %s:%s", c.Function, c.Service, c.Operation) }

var credential = regexp.MustCompile(`Credential=([^/]+)/[^/]+/[^/]+/([^/]+)/`)

func parseCall(r *http.Request, body []byte) Call {
	call := Call{At: time.Now()}
	if match := credential.FindStringSubmatch(r.Header.Get("Authorization")); match != nil {
		call.accessKey, call.Service = match[1], match[2]
		call.Function = functionOf(call.accessKey)
	}
	switch {
	case call.Service == ServiceEC2 || call.Service == ServiceELB || call.Service == ServiceAutoScaling:
		call.Form, _ = url.ParseQuery(string(body)) // moto answers a malformed one.
		call.Operation = call.Form.Get("Action")
	case call.Service == ServiceRoute53:
		call.Operation = route53Operation(r)
	case speaksCBOR(r):
		call.Operation = path.Base(r.URL.Path)
	default:
		// The AWS CLI gives some services a longer prefix than the SDK does.
		target := r.Header.Get("X-Amz-Target")
		call.Operation = target[strings.LastIndex(target, ".")+1:]
	}
	return call
}
