package model

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"

	"github.com/samber/lo"
)

// LiveListener is a listener as ELB describes it.
type LiveListener struct {
	ARN      string
	Port     int32
	Protocol string
	TLS      TLS
	// Route is the last of its default actions.
	Route Route
	// Prelude holds the types of somebody's actions that run before the last one, such as authenticate-oidc.
	Prelude []string
	// Foreign is set once its tags were read and do not name its load balancer as owner.
	Foreign bool

	// The rest takes further calls, so it is read only where a decision needs it.
	Rules     []LiveRule
	RulesRead bool
	// Certificates holds the ARNs that SNI chooses from. The default is among them only if it was added too.
	Certificates []string
}

// AllRules returns the rules, after the default action as a rule with the priority 0.
func (l LiveListener) AllRules() []LiveRule {
	return append([]LiveRule{{ARN: l.ARN, Route: l.Route, Prelude: l.Prelude, Foreign: l.Foreign}}, l.Rules...)
}

// LiveRule is a rule as ELB describes it. Its fields mean what those of a LiveListener do.
type LiveRule struct {
	ARN      string
	Priority int32
	Route    Route
	Prelude  []string
	Foreign  bool
}

// Route is which requests a rule takes and what it does with them, as ELB holds it.
// An Action says where traffic should go in the end, and a Route is one step on the way there.
type Route struct {
	// Conditions is empty for a listener's default action.
	Conditions []Condition
	// Forward is sorted by group. A group that is alone has the weight 1.
	Forward []Share
	// Sticky keeps a client with one of several groups: on an ALB, for StickySeconds.
	Sticky        bool
	StickySeconds int32
	Redirect      Redirect
	Response      Response
	// Undeclarable marks a redirect or a fixed response that no tag could declare.
	Undeclarable bool
}

// Share is a target group's part in a route.
type Share struct {
	// Group is an ARN, or the name of a group that is only planned.
	Group  string
	Weight int32
}

// Shares puts shares in the one form in which they can be compared.
func Shares(shares ...Share) []Share {
	if len(shares) == 1 {
		return []Share{{shares[0].Group, 1}}
	}
	return slices.SortedFunc(slices.Values(shares), func(a, b Share) int { return cmp.Compare(a.Group, b.Group) })
}

// ParkedSource is no client's address: it is the first of a range that is reserved for documentation.
const ParkedSource = "192.0.2.0/32"

// ParkedConditions are met by no request.
var ParkedConditions = []Condition{{Field: SourceIP, Values: []string{ParkedSource}}}

// Parked tells whether the route only has ELB check its groups.
func (r Route) Parked() bool { return SameConditions(r.Conditions, ParkedConditions) }

// Names tells whether the route forwards to the group, with whatever weight.
func (r Route) Names(group string) bool {
	return slices.ContainsFunc(r.Forward, func(share Share) bool { return share.Group == group })
}

// Weight is 0 for a group that the route does not name.
func (r Route) Weight(group string) int32 {
	return lo.FindOrElse(r.Forward, Share{}, func(share Share) bool { return share.Group == group }).Weight
}

// Digest is stored, and tells routes apart.
func (r Route) Digest() string {
	hash := sha256.Sum256(fmt.Appendf(nil, "%q %v %t %d %#v %#v %t",
		r.Conditions, r.Forward, r.Sticky, r.StickySeconds, r.Redirect, r.Response, r.Undeclarable))
	return hex.EncodeToString(hash[:8])
}

// Equal tells whether two routes take the same requests to the same places.
func (r Route) Equal(other Route) bool {
	return SameConditions(r.Conditions, other.Conditions) && r.SameAction(other)
}

// SameAction is Equal, whatever the conditions.
func (r Route) SameAction(other Route) bool {
	return slices.Equal(r.Forward, other.Forward) && r.Sticky == other.Sticky && r.StickySeconds == other.StickySeconds &&
		r.Redirect == other.Redirect && r.Response == other.Response && r.Undeclarable == other.Undeclarable
}

// IsZero is true of the route of a listener or a rule that does not exist.
func (r Route) IsZero() bool { return r.Equal(Route{}) }
