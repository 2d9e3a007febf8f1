package awssim

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
)

// Route is what a listener or a rule does. Its last action is one of Group, Weighted, Redirect and FixedResponse.
type Route struct {
	// These four are empty in a rule.
	Protocol, Certificate, TLSPolicy, ALPN string
	// Authenticate is the action that comes first, if there is one. It holds the client secret, which reads omit.
	Authenticate *types.Action
	// Group is the ARN in a forward to one group.
	Group string
	// Weighted is a forward to several groups.
	Weighted []WeightedGroup
	// Sticky is the forward's group stickiness. StickySeconds is zero if it was not sent.
	Sticky        bool
	StickySeconds int32
	Redirect      Redirect
	// FixedResponse is a status code, such as 503.
	FixedResponse              string
	ResponseBody, ResponseType string
}

// WeightedGroup is a group's ARN with its weight.
type WeightedGroup struct {
	Group  string
	Weight int32
}

// Redirect is the zero value in a route that does not redirect. Any part but Status is empty if the request's own is kept.
type Redirect struct{ Protocol, Port, Status, Host, Path, Query string }

func (r Redirect) String() string {
	if r.Host != "" && r.Port != "" {
		return r.Host + ":" + r.Port + r.Path
	}
	return cmp.Or(r.Host+r.Port+r.Path, r.Protocol)
}

// Equal reports whether two routes are the same in every field.
func (r Route) Equal(other Route) bool { return reflect.DeepEqual(r, other) }

// Forwards returns the groups of the last action, of which a lone one has weight 1.
func (r Route) Forwards() []WeightedGroup {
	if r.Group != "" {
		return []WeightedGroup{{r.Group, 1}}
	}
	return r.Weighted
}

// gives reports whether the route sends any request to a group.
func (r Route) gives(group string) bool {
	return slices.ContainsFunc(r.Forwards(), func(w WeightedGroup) bool { return w.Group == group && w.Weight > 0 })
}

// over fills in the actions of a change that leaves them alone, and the client secret of one that asks for the old one.
func (r Route) over(old Route) (_ Route, err error) {
	if r.lastAction() == "" {
		old.Protocol, old.Certificate, old.TLSPolicy, old.ALPN = r.Protocol, r.Certificate, r.TLSPolicy, r.ALPN
		return old, nil
	}
	r.Authenticate, err = withSecret(r.Authenticate, old.Authenticate)
	return r, err
}

// lastAction is the type of the action that answers a request. It is empty in a change that leaves the actions alone.
func (r Route) lastAction() types.ActionTypeEnum {
	switch {
	case r.Group != "" || len(r.Weighted) > 0:
		return types.ActionTypeEnumForward
	case r.Redirect != Redirect{}:
		return types.ActionTypeEnumRedirect
	case r.FixedResponse != "":
		return types.ActionTypeEnumFixedResponse
	}
	return ""
}

// ActionTypes returns the types of the actions, in order.
func (r Route) ActionTypes() []string {
	return convert(r.sdkActions(), func(a types.Action) string { return string(a.Type) })
}

func (r Route) String() string {
	text := r.Protocol
	switch {
	case r.Group != "":
		text += " to " + r.Group
	case len(r.Weighted) > 0:
		text += " to " + strings.Join(convert(r.Weighted, func(w WeightedGroup) string { return fmt.Sprintf("%s (weight %d)", w.Group, w.Weight) }), ", ")
	case r.Redirect != Redirect{}:
		text += " redirecting to " + r.Redirect.String()
	case r.FixedResponse != "":
		text += " responding with " + r.FixedResponse
	}
	if r.Sticky {
		text += " with stickiness"
	}
	if r.Authenticate != nil {
		text += " after " + string(r.Authenticate.Type)
	}
	return strings.TrimSpace(text)
}
