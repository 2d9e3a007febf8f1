package plan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
)

// Why is what the history says of a change. Actor is empty unless CloudTrail names the one caller who can be behind it.
type Why struct{ Cause, Actor string }

// WhyChanged explains a change that brings a listener, a rule, a group or an add-on in step with the tags.
// Somebody who only edited a listener or a group is behind no other change than the repair of that.
func WhyChanged(s ResourceState, change api.Change) Why {
	edited := cmp.Or(model.ParseARN(change.Resource).Balancer, change.Resource) // An edit of a listener is given as its load balancer's.
	s.Events = lo.Filter(s.Events, func(e model.ResourceEvent, _ int) bool {
		return e.Verb != model.Edited || e.ARN == edited && !strings.HasPrefix(change.Action, "Delete")
	})
	events := lo.Uniq(lo.FilterMap(s.Events, func(e model.ResourceEvent, _ int) (string, bool) { return e.Event, e.Event != "" }))
	why := Why{"the tags ask for it", s.callerOf(model.Created, model.Deleted, model.Tagged, model.Edited)}
	if s.Gone() {
		why.Cause = "the load balancer was deleted"
	}
	if len(events) > 0 {
		why.Cause += ", after " + strings.Join(events, " and ")
	}
	return why.in(s.Options)
}

// WhyRegistered explains the registration of a row's target.
func (p *TargetPlan) WhyRegistered(s ResourceState, row model.Row) Why {
	if p.Repairs[row.Target] {
		return Why{"somebody else had deregistered it", s.callerOf(model.Edited)}.in(s.Options)
	}
	return Why{"it is running, and matches " + p.Group.Members.Selector.String(), s.callerOf(model.Created, model.Tagged)}.in(s.Options)
}

// WhyDeregistered explains the removal of a row's target. Whoever edited the resource is not blamed for an instance that stopped meanwhile.
func (p *TargetPlan) WhyDeregistered(s ResourceState, row model.Row) Why {
	var why Why
	switch verdict := Evaluate(p.Entry, p.Group.Members.Selector, p.Fleet, row.Instance); {
	case p.Repairs[row.Target]:
		why = Why{"somebody else had registered it, and the tags do not ask for it", s.callerOf(model.Edited)}
	case verdict.Reason == api.TagMismatch && p.causeOf(row) == deselected:
		why = Why{"it does not match the selector: " + verdict.Message, s.callerOf(model.Tagged)}
	case verdict.Reason == api.TagMismatch:
		_, why.Cause = exclusionReason(p.Fleet, row.Instance)
	case verdict.Wanted:
		why = Why{"its instance is wanted on another port or address", s.callerOf(model.Tagged)}
	default:
		why.Cause = verdict.Message
	}
	return why.in(s.Options)
}

// in adds that an operator's replay made the change. Lambda does not say who invoked a function.
func (w Why) in(options model.Options) Why {
	switch {
	case options.Force:
		w.Cause += " (a replay with force)"
	case options.Cause == model.Replayed && !options.KeepGrace: // The replays that drain and wait send keep the grace.
		w.Cause += " (a replay)"
	}
	return w
}

// callerOf returns who made the calls with these verbs, or "" if that was not exactly one caller.
// Of the calls during a pause only the last few still have a message, so none of those counts.
func (s ResourceState) callerOf(verbs ...model.Verb) string {
	callers := lo.Uniq(lo.FilterMap(s.Events, func(e model.ResourceEvent, _ int) (string, bool) {
		return e.Caller, e.Caller != "" && slices.Contains(verbs, e.Verb) && !e.Time.Before(s.Pause.ResumedAt)
	}))
	return lo.Ternary(len(callers) == 1, lo.FirstOrEmpty(callers), "")
}
