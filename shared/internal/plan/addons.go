package plan

import (
	"fmt"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
)

// This file is what a full pass has to do with add-ons. It calls none of their services: each has passes of its own.

// contextKeys says what switches each add-on on.
var contextKeys = map[api.AddOnKind]string{
	api.AddOnDNS:    "the zone's id in the context key elbsync:hosted-zones",
	api.AddOnWAF:    "waf in the context key elbsync:add-ons",
	api.AddOnShield: "shield in the context key elbsync:add-ons",
}

func (s ResourceState) addOnTagProblems() (steps []Step) {
	for _, kind := range api.AddOnKinds() {
		switch addOn := s.Declaration.AddOns[kind]; {
		case !addOn.Given() || s.Mode() == api.ModeOff:
		case addOn.Error != "":
			steps = append(steps, Step{Key: AddOnsKey, Op: hold(s.Resource.ARN, api.InvalidAddOn, kind.Tag(), "%s", addOn.Error)})
		case !s.Settings.AddOns.Has(kind):
			steps = append(steps, Step{Key: AddOnsKey, Op: Hold{Problem: addOnDisabled(s.Resource.ARN, kind, kind.Tag())}})
		}
	}
	return steps
}

func addOnDisabled(arn string, kind api.AddOnKind, subject string) model.Problem {
	return NewProblem(arn, api.AddOnDisabled, subject, "%s: the stack may not do this; deploy it with %s, or remove the tag", subject, contextKeys[kind])
}

// AddOnBasis is all that decides what an add-on should do, apart from its own service.
func (s ResourceState) AddOnBasis(kind api.AddOnKind) string {
	addOn := s.Declaration.AddOns[kind]
	basis := fmt.Sprint(s.Found, s.Mode(), s.Declaration.Tagged, len(s.Declaration.Errors) > 0, addOn.Error != "", addOn.Values, s.Resource.State)
	switch kind {
	case api.AddOnDNS:
		return basis + fmt.Sprint(" ", s.Record.Readiness.Ready, s.Resource.DualStack, s.Resource.DNSName, s.Settings.AddOns.Zones())
	case api.AddOnWAF: // A new listener needs a new look at the web ACL.
		return basis + fmt.Sprint(" ", lo.Map(s.Declaration.Listeners, func(l model.Listener, _ int) int32 { return l.Port }))
	default:
		return basis
	}
}

// AddOnVerified tells whether the add-on's stored items say how things stand for the load balancer as it is now.
func (s ResourceState) AddOnVerified(kind api.AddOnKind) bool {
	return s.Record.AddOns[kind].Verified == s.AddOnBasis(kind)
}

// AddOnsAtStake returns the add-ons that have something to look after for the load balancer.
func (s ResourceState) AddOnsAtStake() []api.AddOnKind {
	return lo.Filter(s.Settings.AddOns.Enabled(), func(kind api.AddOnKind, _ int) bool {
		return lo.HasKey(s.Record.AddOns, kind) || len(s.Declaration.AddOns[kind].Values) > 0 && s.Mode() != api.ModeOff
	})
}

// AddOnDue tells whether the add-on needs a pass. With nothing changed it gets at most one a minute, because its service allows few calls.
func (s ResourceState) AddOnDue(kind api.AddOnKind) bool {
	record := s.Record.AddOns[kind]
	return record.Basis != s.AddOnBasis(kind) || s.Now.Sub(record.CheckedAt) > min(time.Minute, s.Settings.SweepInterval.Duration/2)
}

// AddOnUnsettled tells whether the add-on is known to have something to do.
func (s ResourceState) AddOnUnsettled(kind api.AddOnKind) bool {
	record := s.Record.AddOns[kind]
	return !s.AddOnVerified(kind) || slices.ContainsFunc(record.Items, func(i model.AddOnItem) bool { return i.State != api.AddOnActive })
}

// opensFirst tells the first creation of a listener from its repair.
func (s ResourceState) opensFirst(want model.Listener) bool {
	return s.listenerOn(want.Port).ARN == "" && !slices.Contains(s.Record.Status.Opened, want.Port)
}

// openedPorts is kept only for a load balancer that declares a web ACL.
func (s ResourceState) openedPorts() (ports []int32) {
	if !s.ManagesListeners() {
		return s.Record.Status.Opened
	}
	for _, want := range s.Declaration.Listeners {
		if s.Declaration.AddOns[api.AddOnWAF].Given() && (!s.opensFirst(want) || s.Set[want.Port].ARN != "" && s.Set[want.Port].ARN != Planned) {
			ports = append(ports, want.Port)
		}
	}
	return ports
}

// awaitWebACL is the one step that waits for an add-on. A wrong tag holds the listener too, since protection was meant.
func (s ResourceState) awaitWebACL() []Step {
	declared := s.Declaration.AddOns[api.AddOnWAF]
	attached := s.AddOnVerified(api.AddOnWAF) && slices.ContainsFunc(s.Record.AddOns[api.AddOnWAF].Items, func(item model.AddOnItem) bool {
		return item.State == api.AddOnActive && slices.Contains(declared.Values, item.Value)
	})
	onlyPlans := s.Options.DryRun || s.Mode() == api.ModeObserve
	applies := s.Settings.AddOns.WAF && s.Resource.Kind == api.KindApplication && declared.Given()
	if !applies || attached || onlyPlans || !slices.ContainsFunc(s.Declaration.Listeners, s.opensFirst) {
		return nil
	}
	const why = "a new listener is not opened before the web ACL of " + api.TagWebACL + " is attached"
	return []Step{{Key: webACLKey, Op: Wait{Resource: s.Resource.ARN, Message: why, Woken: true}}}
}

func addOnProblems(record model.Record) []model.Problem {
	return lo.FlatMap(api.AddOnKinds(), func(kind api.AddOnKind, _ int) []model.Problem { return record.AddOns[kind].Problems })
}

func storedAddOns(record model.Record) (addOns []api.AddOn) {
	for _, kind := range api.AddOnKinds() {
		for _, item := range record.AddOns[kind].Items {
			addOns = append(addOns, item.AddOn)
		}
	}
	return addOns
}

// describeAddOns calls what is declared pending until a pass has gone by the present tags.
func (s ResourceState) describeAddOns() []api.AddOn {
	addOns := storedAddOns(s.Record)
	for i, addOn := range addOns {
		tag := s.Declaration.AddOns[addOn.Kind]
		switch declared := slices.Contains(tag.Values, addOn.Value); {
		case declared && (addOn.State == api.AddOnLeaving || addOn.State == api.AddOnActive && !s.AddOnVerified(addOn.Kind)):
			addOns[i].State, addOns[i].Message = api.AddOnPending, ""
		case !declared && tag.Error == "" && addOn.State != api.AddOnLeaving:
			addOns[i].State, addOns[i].Message = api.AddOnLeaving, ""
		}
	}
	for _, kind := range api.AddOnKinds() {
		for _, value := range s.Declaration.AddOns[kind].Values {
			if !slices.ContainsFunc(addOns, func(a api.AddOn) bool { return a.Kind == kind && a.Value == value }) {
				addOns = append(addOns, api.AddOn{Kind: kind, Value: value, State: api.AddOnPending})
			}
		}
	}
	return addOns
}

// InlineAddOns tells whether a person waits for what the add-ons do. A program that polls must not wait for their services.
func InlineAddOns(o model.Options) bool {
	return o.Cause == model.Replayed && !o.Polls && (o.DryRun || !o.KeepGrace)
}
