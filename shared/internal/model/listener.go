package model

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
)

// Listener is a desired listener.
type Listener struct {
	Port     int32
	Protocol string
	TLS      TLS
	Default  Action
	// Rules is sorted by priority.
	Rules []Rule
	// ExtraCertificates holds ARNs, sorted and each once.
	ExtraCertificates []string
	Attributes        map[string]string
}

// AllRules returns the rules, after the default action as a rule with the priority 0.
func (l Listener) AllRules() []Rule { return append([]Rule{{Action: l.Default}}, l.Rules...) }

// TLS is zero unless the listener's protocol is TLS or HTTPS. ALPN is empty for none.
type TLS struct{ Certificate, Policy, ALPN string }

// Rule is a desired rule of an ALB's listener.
type Rule struct {
	Priority int32
	// Conditions is in the order of SortConditions.
	Conditions []Condition
	Action     Action
}

// Digest is stored, and tells whether the rule was edited.
func (r Rule) Digest() string {
	hash := sha256.Sum256(fmt.Appendf(nil, "%q %v %#v %#v", r.Conditions, r.Action.Forward, r.Action.Redirect, r.Action.Response))
	return hex.EncodeToString(hash[:8])
}

// ParkedPriority is reserved for the rule that has ELB check groups which no other action names.
const ParkedPriority = 50000

// Place says where an action is: in the rule of this priority or, if that is 0, in the listener itself.
type Place struct{ Port, Priority int32 }

// Tag is the key of the tag that declares what is in the place.
func (p Place) Tag() string {
	if p.Priority == 0 || p.Priority == ParkedPriority {
		return ListenerTag(p.Port)
	}
	return fmt.Sprintf("%s%d:%d", api.TagRule, p.Port, p.Priority)
}

// Action is a desired action. It does one thing, except on a listener, where a Response overrides either of the others.
type Action struct {
	// Forward is in the order of the tag. A group that is alone has the weight 1.
	Forward  []WeightedGroup
	Redirect Redirect
	Response Response
}

// ForwardTo returns the action that forwards to one group.
func ForwardTo(id GroupID) Action { return Action{Forward: []WeightedGroup{{id, 1}}} }

// WithWeight returns the forward to those of the action's groups whose weight is above 0.
func (a Action) WithWeight() Action {
	return Action{Forward: slices.DeleteFunc(slices.Clone(a.Forward), func(to WeightedGroup) bool { return to.Weight == 0 })}
}

// Names tells whether the group is one that the action forwards to, with whatever weight.
func (a Action) Names(id GroupID) bool {
	return slices.ContainsFunc(a.Forward, func(to WeightedGroup) bool { return to.ID == id })
}

// WeightedGroup is a desired group with its declared weight.
type WeightedGroup struct {
	ID     GroupID
	Weight int32
}

// ELB's limits on the groups in one action, and on the weight of each.
const (
	MaxForward = 5
	MaxWeight  = 999
)

// Redirect is a 301 that keeps each part which is empty here. A Port means HTTPS on that port.
type Redirect struct {
	Port       int32
	Host, Path string
}

// LocalPort is the port of the same load balancer that the redirect leads to, or 0.
func (r Redirect) LocalPort() int32 { return lo.Ternary(r.Host == "", r.Port, 0) }

// Response is a fixed response. It is zero if there is none, and otherwise has a ContentType.
type Response struct {
	Code              int32
	ContentType, Body string
}

// OwnGroup returns the group that the listener's own tag declares, if it declares one.
func (d Desired) OwnGroup(l Listener) (Group, bool) {
	return lo.Find(d.Groups, func(g Group) bool { return !g.ID.Named() && l.Default.Names(g.ID) })
}
