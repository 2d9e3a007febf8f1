package plan

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
)

// This file is about tags that were set so recently that ELB's reads, or IAM, may not know of them.
// Only what elbsync has just created gets that benefit for its owner tag, so a stranger's is a conflict at once.

func (s ResourceState) isNewGroup(name string) bool {
	return tagLag.MayHide(s.Record.Status.Groups[name].CreatedAt, s.Now)
}

func (s ResourceState) isNewListener(listener model.LiveListener) bool {
	return tagLag.MayHide(s.Record.Status.NewListeners[listener.Port], s.Now)
}

func (s ResourceState) isNewRule(place model.Place) bool {
	return tagLag.MayHide(s.Record.Status.Routes[place].CreatedAt, s.Now)
}

// newListeners drops the creations that are too old to matter.
func (s ResourceState) newListeners() map[int32]time.Time {
	creations := maps.Clone(s.Record.Status.NewListeners)
	maps.DeleteFunc(creations, func(_ int32, at time.Time) bool { return !tagLag.MayHide(at, s.Now) })
	return creations
}

func (s ResourceState) awaitOwnerTag(of string) Wait {
	return Wait{Resource: s.Resource.ARN, Message: fmt.Sprintf("ELB does not show the %s tag of the new %s yet", api.TagOwner, of)}
}

// unlessNew returns the operation for a listener that lacks the owner tag, or a wait if it may be ours all the same.
func (s ResourceState) unlessNew(listener model.LiveListener, operation Op) Op {
	if s.isNewListener(listener) {
		return s.awaitOwnerTag(fmt.Sprintf("listener on port %d", listener.Port))
	}
	return operation
}

// awaitsOwnerTag is for a listener that forwards to a group which elbsync has just created, and whose owner tag
// a read lacks. Taken for a stranger's, that group would lose its traffic as drift, with none of the guard's care.
func awaitsOwnerTag(c listenerChange) verdict {
	for _, group := range slices.Concat(c.groupsOf(c.Rule.Route), c.groupsOf(c.From)) {
		if !group.Ours && c.isNewGroup(group.Name) {
			return waitFor("%s", c.awaitOwnerTag("target group "+group.Name).Message).evenWithForce()
		}
	}
	return verdict{}
}

// IAMMayLag tells whether IAM may have denied a call about the resource only because its tags are new.
// A dry run makes no call that depends on tags.
func (s ResourceState) IAMMayLag(resource string) bool {
	switch parsed := model.ParseARN(resource); {
	case s.Options.DryRun:
		return false
	case s.newlyEnabled():
		return true
	case parsed.Type == model.GroupARN:
		return s.isNewGroup(parsed.Name)
	case parsed.Type == model.ListenerARN:
		return slices.ContainsFunc(append(lo.Values(s.Set), s.Listeners...), func(l model.LiveListener) bool {
			return l.ARN == resource && s.isNewListener(l)
		}) || slices.ContainsFunc(lo.Keys(s.Record.Status.Routes), func(place model.Place) bool {
			return s.ruleNow(place).ARN == resource && s.isNewRule(place)
		})
	}
	// Only groups that exist count, or a creation that is denied for good would be new in every pass.
	return slices.ContainsFunc(s.ourGroups(), s.isNewGroup)
}

// newlyEnabled goes by the events too, because the tag may have gone and come back between two reads.
func (s ResourceState) newlyEnabled() bool {
	return tagLag.MayHide(s.Record.Status.Steady.ModeSince, s.Now) || slices.ContainsFunc(s.Events, func(e model.ResourceEvent) bool {
		return e.Tags != nil && lo.HasKey(e.Tags.Set, api.TagEnabled) && tagLag.MayHide(e.Time, s.Now)
	})
}
