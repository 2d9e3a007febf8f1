package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/input/tags"
	"github.com/elbsync/elbsync/shared/internal/model"
)

// This file says which exclusions to store and to end. Everything else in the planner goes by the stored ones.

const (
	// grantLasts is how long the caller has to set the drain tag, and EC2 to show it.
	grantLasts = time.Duration(instanceLag)
	// outOfServiceLasts is how long a state stands while Auto Scaling cannot be read. Reads renew it when half is over.
	outOfServiceLasts = 24 * time.Hour
)

// exclusionOf returns the instance's latest exclusion for the first of these reasons that has one in force.
// None outlasts a new start of the instance.
func exclusionOf(fleet model.Fleet, id string, reasons ...api.Reason) (model.Exclusion, bool) {
	if len(fleet.Exclusions[id]) == 0 {
		return model.Exclusion{}, false
	}
	for _, reason := range reasons {
		inForce := lo.Filter(fleet.Exclusions.Of(id, reason), func(x model.Exclusion, _ int) bool {
			return fleet.ReadAt.Before(x.Until) && !fleet.Instances[id].StartedAt.After(x.Since)
		})
		if len(inForce) > 0 {
			// Of an exclusion and its renewal, every reader must choose the renewal. Otherwise two passes could each delete one.
			return slices.MaxFunc(inForce, func(a, b model.Exclusion) int { return cmp.Or(a.Since.Compare(b.Since), a.Until.Compare(b.Until)) }), true
		}
	}
	return model.Exclusion{}, false
}

func describeExclusion(x model.Exclusion) string {
	since := x.Since.UTC().Format(time.RFC3339)
	switch x.Reason {
	case api.SpotWarned:
		return "Spot interruption warning at " + since
	case api.Drained:
		return "a drain was granted at " + since + ", and EC2 does not show the tag " + api.TagDrain +
			lo.Ternary(x.Note == "", "", "; the reason for the drain is: "+x.Note)
	default:
		return "its state in Auto Scaling is " + x.State
	}
}

// SpotWarning returns the exclusion for the warning of this event. It also says so if the warning has expired.
func SpotWarning(event model.InstanceEvent, now time.Time) (x model.Exclusion, expired string) {
	at := event.Time
	if at.IsZero() || at.After(now) {
		at = now
	}
	if now.Sub(at) >= model.SpotWarningLasts {
		expired = fmt.Sprintf("the Spot warning of %s has expired: one holds for %s", at.UTC().Format(time.RFC3339), model.SpotWarningLasts)
	}
	return model.Exclusion{Instance: event.ID, Reason: api.SpotWarned, Since: at, Until: at.Add(model.SpotWarningLasts)}, expired
}

// Grant returns the exclusion for a drain that is granted now.
func Grant(instance string, now time.Time) model.Exclusion {
	return model.Exclusion{Instance: instance, Reason: api.Drained, Since: now, Until: now.Add(grantLasts)}
}

// Undrains tells whether the event may end a grant. Whoever takes the tag away by hand means that too.
func Undrains(event model.InstanceEvent) bool {
	if event.Tags == nil {
		return event.RevokeDrain
	}
	touched := slices.ContainsFunc(append(lo.Keys(event.Tags.Set), event.Tags.Removed...), tags.IsDrainKey)
	return touched && !tags.Drained(event.Tags.Set)
}

// RevokedGrants returns the grants that the events end. An event's time is in whole seconds.
func RevokedGrants(stored model.Exclusions, events []model.InstanceEvent) []model.Exclusion {
	return lo.FlatMap(events, func(event model.InstanceEvent, _ int) []model.Exclusion {
		return lo.Filter(stored.Of(event.ID, api.Drained), func(grant model.Exclusion, _ int) bool {
			return event.RevokeDrain || Undrains(event) && !event.Time.Before(grant.Since.Truncate(time.Second))
		})
	})
}

// InAutoScaling tells whether Auto Scaling has a say in whether the instance gets traffic now.
func InAutoScaling(instance model.Instance) bool {
	return instance.State == model.Running && lo.HasKey(instance.Tags, model.AutoScalingGroupTag)
}

// KeptOutOfService tells whether a stored state of Auto Scaling's is in force for the instance.
func KeptOutOfService(fleet model.Fleet, id string) bool {
	_, excluded := exclusionOf(fleet, id, api.NotInService)
	return excluded
}

// unlisted tells whether Auto Scaling may only be late in listing the instance.
func unlisted(fleet model.Fleet, id string) bool {
	lifecycle, asked := fleet.Lifecycles[id]
	return asked && lifecycle.State == "" && listingLag.MayHide(fleet.Instances[id].StartedAt, fleet.ReadAt)
}

// FollowAutoScaling returns the change that makes these instances' exclusions say what Auto Scaling's reads and events do.
func FollowAutoScaling(fleet model.Fleet, ids []string, events []model.InstanceEvent) (change model.ExclusionChange) {
	for _, id := range ids {
		stored := fleet.Exclusions.Of(id, api.NotInService)
		x, excluded := outOfService(fleet, id, latestAnnouncement(events, id, fleet.ReadAt))
		if excluded && (!slices.Contains(stored, x) || x.Until.Sub(fleet.ReadAt) < outOfServiceLasts/2) {
			x.Until = fleet.ReadAt.Add(outOfServiceLasts)
			change.Add = append(change.Add, x)
		}
		change.Remove = append(change.Remove, lo.Without(stored, x)...)
	}
	return change
}

// latestAnnouncement leaves out an event that is not fresh, because the instance may be back in service by now.
func latestAnnouncement(events []model.InstanceEvent, id string, now time.Time) model.InstanceEvent {
	fresh := lo.Filter(events, func(e model.InstanceEvent, _ int) bool {
		return e.ID == id && e.Lifecycle.State != "" && actionLag.MayHide(e.Time, now) && eventTimeLag.MayHide(now, e.Time)
	})
	return lo.LatestBy(fresh, func(e model.InstanceEvent) time.Time { return e.Time })
}

// outOfService returns the exclusion that the instance should have. Once there is one, a read alone
// ends it only after the lag, because a stale read would send traffic to an instance that is about to go.
func outOfService(fleet model.Fleet, id string, announced model.InstanceEvent) (model.Exclusion, bool) {
	instance, read := fleet.Instances[id], fleet.Lifecycles[id]
	x, stands := exclusionOf(fleet, id, api.NotInService)
	isNews := announced.Time.After(x.Since)
	if isNews && !announced.Lifecycle.Serves() && !instance.StartedAt.After(announced.Time) {
		x, stands = model.Exclusion{Instance: id, Reason: api.NotInService, Since: announced.Time, State: announced.Lifecycle.State}, true
	}
	contradicted := read.Serves() || instance.ID != "" && instance.State != model.Pending && !InAutoScaling(instance)
	switch {
	case instance.State == model.Terminated:
		return model.Exclusion{}, false
	case read.State != "" && !read.Serves():
		x.Instance, x.Reason, x.State, x.Since = id, api.NotInService, read.State, lo.Ternary(stands, x.Since, fleet.ReadAt)
		return x, true
	case !stands, isNews && announced.Lifecycle.Serves(), contradicted && !lagOf(x).MayHide(x.Since, fleet.ReadAt):
		return model.Exclusion{}, false
	}
	return x, true
}

// lagOf is how long a read may not show the exclusion's state. No instance comes back from a termination, so waiting longer costs nothing.
func lagOf(x model.Exclusion) Lag {
	return lo.Ternary(strings.Contains(x.State, model.Terminating), actionLag, ChangeLag)
}

// UnreadLifecycle says that a fresh event's instance was decided without Auto Scaling, which may answer in a moment, or returns "".
func UnreadLifecycle(event model.InstanceEvent, fleet model.Fleet) string {
	unread := InAutoScaling(fleet.Instances[event.ID]) && !lo.HasKey(fleet.Lifecycles, event.ID)
	return lo.Ternary(unread && listingLag.MayHide(event.Time, fleet.ReadAt), "Auto Scaling could not be asked about it", "")
}

// SecondLook returns those of the instances that are left out because of a read or an event which may be
// out of date, and after how long to read again. No event is sure to come for them.
func SecondLook(fleet model.Fleet, ids []string) (doubted []string, after time.Duration) {
	var due []time.Time
	for _, id := range ids {
		x, excluded := exclusionOf(fleet, id, api.NotInService)
		final := !fleet.Lifecycles[id].Serves() && strings.Contains(x.State, model.Terminating)
		if excluded && !final && lagOf(x).MayHide(x.Since, fleet.ReadAt) {
			doubted, due = append(doubted, id), append(due, x.Since.Add(time.Duration(lagOf(x))))
		} else if !excluded && unlisted(fleet, id) {
			doubted, due = append(doubted, id), append(due, fleet.ReadAt)
		}
	}
	return doubted, delayUntil(lo.Earliest(due...).Add(time.Duration(InstanceTagLag)), fleet.ReadAt)
}
