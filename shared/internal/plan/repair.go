package plan

import (
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/internal/eventnames"
	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/input/tags"
	"github.com/elbsync/elbsync/shared/internal/model"
)

// undoneBy gives, for each call that edits one part of a group, the key of the step that repairs that part.
var undoneBy = map[string]func(group string) Key{
	eventnames.ModifyTargetGroup:           healthCheckKey,
	eventnames.ModifyTargetGroupAttributes: attributesKey,
	eventnames.RegisterTargets:             DeregisterKey,
	eventnames.DeregisterTargets:           RegisterKey,
	eventnames.DeregisterInstances:         RegisterKey,
}

// groupEdit is somebody's call on a group in the catalog.
type groupEdit struct {
	group  string
	repair Key
	at     time.Time
}

// Repair returns the steps that answer events which announce only edits of groups, where that needs no full pass.
// It returns none if it does.
func Repair(s ResourceState) []Step {
	if s.Options != (model.Options{Cause: model.Queued}) || s.Settings.Mode != api.ModeSync || s.Record.Entry.Mode != api.ModeSync {
		return nil
	}
	var edits []groupEdit
	for _, event := range s.Events {
		group, known := lo.Find(s.Record.Entry.Groups, func(g model.CatalogGroup) bool { return g.ARN == event.ARN })
		if !known || undoneBy[event.Event] == nil {
			return nil
		}
		edits = append(edits, groupEdit{group.Name, undoneBy[event.Event](group.Name), event.Time})
	}
	due := s.nextRepairs()
	switch {
	case lo.EveryBy(edits, func(e groupEdit) bool { return lo.HasKey(due, e.repair) }):
		return lo.Map(edits, func(e groupEdit, _ int) Step { return s.awaitNextRepair(e, due[e.repair]) })
	case s.settled() && lo.EveryBy(edits, func(e groupEdit) bool { return overlaps(e.repair, []Key{allTargetsKey}) }):
		repair := RepairTargets{Groups: lo.Map(edits, func(e groupEdit, _ int) string { return e.group })}
		repair.Scope, repair.NextRepairs = Scope{AllInstances: true, TargetHealth: true}, due
		return []Step{{Key: allTargetsKey, Op: repair}}
	}
	return nil
}

// awaitNextRepair reads nothing, because a tool on a timer makes its edit whether or not the last one was repaired.
func (s ResourceState) awaitNextRepair(edit groupEdit, until time.Time) Step {
	if repairedAt := until.Add(-contestedInterval); !editLag.MayHide(edit.at, repairedAt) {
		return skip(s.Resource.ARN, api.Ignored, "the last repair came after this edit")
	}
	return Step{Key: edit.repair, Op: repairsSlowly(until).insteadOf(nil, s.Resource.ARN, "")}
}

// settled tells whether nothing is under way or wrong that an edit could bear on. Only a full pass looks at those.
func (s ResourceState) settled() bool {
	status := s.Record.Status
	onlyContests := lo.EveryBy(status.Problems, func(problem model.Problem) bool { return problem.Reason == api.Contested })
	return onlyContests && status.WaitingSince.IsZero() && !s.Record.Entry.GraceEnds.After(s.Now)
}

// CatalogIsCurrent tells whether the tags of a resource, and of some groups that it owns, still say what its entry does.
func CatalogIsCurrent(entry model.CatalogEntry, resourceTags map[string]string, groupTags map[string]map[string]string) bool {
	declaration := tags.Parse(entry.Kind, resourceTags)
	handedOver := slices.ContainsFunc(entry.Groups, func(g model.CatalogGroup) bool {
		read, asked := groupTags[g.ARN]
		return asked && !Owns(entry.ARN, g.Name, read)
	})
	return declaration.Valid() && matchesTags(entry, declaration) && !handedOver
}

// RestsOnEntry tells whether the plan would do harm if the catalog entry were out of date.
func (p *TargetPlan) RestsOnEntry() bool {
	return len(p.Register)+len(p.Deregister) > 0 || p.TrustsEntry
}

// ReviewRepairs is Review for a pass that has only repaired targets.
func ReviewRepairs(s ResourceState, p *Progress) model.Status {
	status := s.Record.Status
	var contested []model.Problem
	status.Contests, contested = s.reviewContests(p.Repairs)
	for _, problem := range contested {
		problem.Step = reviewKey
		p.Problems = append(p.Problems, problem)
	}
	return status
}
