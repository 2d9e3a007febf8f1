package plan

import (
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
)

// replacement is a desired group, and the one that has its traffic.
type replacement struct {
	ResourceState
	old  model.TargetGroup
	want model.Group
}

// replacesOnlyUnproven also keeps a hold when the old group loses its health, because that may be a blip.
func replacesOnlyUnproven(r replacement) verdict {
	v := holdAs(api.ReplacementRequired, "changing %s needs a new target group, so %s keeps serving; "+
		"undo the edit, add replace=auto to switch once the new one is healthy, or replay with force to switch unchecked", shapeDifference(r.old.Shape, r.want.Shape), r.old.Name)
	wasHeld := r.Record.Status.Groups[r.old.Name].Held || r.replacementIsHeld(r.want.ID.Tag())
	return lo.Ternary(HasHealthy(r.old.Targets) || wasHeld && len(r.old.Running) > 0, v, verdict{})
}

// replacementIsHeld tells whether an earlier pass has reported that the tag's replacement is held.
func (s ResourceState) replacementIsHeld(tag string) bool {
	return slices.ContainsFunc(s.Record.Status.Problems, NewProblem(s.Resource.ARN, api.ReplacementRequired, tag, "").Same)
}

func replacesAfterGrace(r replacement) verdict {
	if !serves(r.old) {
		return verdict{}
	}
	return r.awaitGrace("the tag has just changed, and " + r.old.Name + " serves on in case that was a slip")
}

// replacesAfterChecks is for targets that may be healthy by now, whatever the read says.
func replacesAfterChecks(r replacement) verdict {
	if !serves(r.old) || !underCheck(r.old.Targets, false) {
		return verdict{}
	}
	return waitFor("the targets of %s are still being checked, and it may turn out to serve", r.old.Name)
}

// minForceTime is the least time that a stored force lasts.
const minForceTime = 10 * time.Minute

// forcedAt is when this pass, or an earlier one that did not finish, forced a replacement by the group. A force is
// stored to outlive a crash. It lapses once two sweeps have had their turn, so that it cannot act with nobody watching.
func (s ResourceState) forcedAt(name string) time.Time {
	switch at := s.Record.Status.Groups[name].ForcedAt; {
	case s.Options.Force:
		return s.Now
	case s.Now.Sub(at) < max(minForceTime, 2*s.Settings.SweepInterval.Duration):
		return at
	}
	return time.Time{}
}

func (s ResourceState) forced(name string) bool { return !s.forcedAt(name).IsZero() }

// predecessor returns the group that has the desired group's id and its traffic, but another shape.
func (s ResourceState) predecessor(want model.Group) (model.TargetGroup, bool) {
	for _, name := range s.ourGroups() {
		group := s.Groups[name]
		if !s.precedes(group, want) {
			continue
		}
		direct := slices.ContainsFunc(s.placesFor(want.ID), func(place model.Place) bool {
			return !s.steers(place) && s.ruleAt(place).Route.Names(group.ARN)
		})
		if direct || s.hasShare(group) {
			return group, true
		}
	}
	return model.TargetGroup{}, false
}

// precedes tells whether the group is ours, and was made for the desired group when that had another shape.
func (s ResourceState) precedes(group model.TargetGroup, want model.Group) bool {
	return group.Ours && s.idOf(group.Name) == want.ID && group.Name != model.GroupName(s.Resource, want)
}
