package reconcile

import (
	"context"
	"slices"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
	"github.com/elbsync/elbsync/shared/internal/plan"
)

// This file is how the instance flow keeps the exclusions up to date, before it takes any lease.

// changeExclusions stores a change, or has the rest of a dry run read as if it had.
func (b *instanceBatch) changeExclusions(ctx context.Context, change model.ExclusionChange) error {
	for _, x := range slices.Concat(change.Add, change.Remove) {
		b.Excluding[x.Instance] = true
	}
	if b.options.DryRun {
		b.unstored = append(b.unstored, change)
		return nil
	}
	return b.Store.ChangeExclusions(ctx, change)
}

// saveSpotWarnings drops the events of warnings that have expired or cannot be stored.
func (b *instanceBatch) saveSpotWarnings(ctx context.Context) {
	note := b.newNote()
	var change model.ExclusionChange
	b.Events = slices.DeleteFunc(b.Events, func(event model.InstanceEvent) bool {
		if !event.SpotWarning {
			return false
		}
		warning, expired := plan.SpotWarning(event, b.Clock.Now())
		if expired != "" {
			note.skip(event.ID, api.Ignored, expired)
			return true
		}
		change.Add = append(change.Add, warning)
		return false
	})
	if err := b.changeExclusions(ctx, change); err != nil {
		var unsaved []model.InstanceEvent
		unsaved, b.Events = lo.FilterReject(b.Events, func(event model.InstanceEvent, _ int) bool { return event.SpotWarning })
		b.newNote(requestsOf(unsaved)...).abort(unsaved[0].ID, err)
	}
}

// revokeGrants ends the grants of the instances that are being undrained.
func (b *instanceBatch) revokeGrants(ctx context.Context) error {
	if !slices.ContainsFunc(b.Events, plan.Undrains) {
		return nil
	}
	stored, err := b.readExclusions(ctx)
	if err != nil {
		return err
	}
	return b.changeExclusions(ctx, model.ExclusionChange{Remove: plan.RevokedGrants(stored, b.Events)})
}

// saveLifecycles asks Auto Scaling about those of its instances that matter to a resource, and stores their exclusions and waits.
func (b *instanceBatch) saveLifecycles(ctx context.Context) (err error) {
	announced := lo.Filter(b.Events, func(event model.InstanceEvent, _ int) bool { return event.Lifecycle.State != "" })
	note := b.newNote()
	if !b.Settings.AutoScaling {
		for _, event := range announced {
			note.skip(event.ID, api.Ignored, "the context key elbsync:auto-scaling is off, so only EC2 counts")
		}
		return nil
	}
	announcedIDs := lo.Uniq(lo.Map(announced, func(event model.InstanceEvent, _ int) string { return event.ID }))
	inLedgerOf, err := b.Store.ResourcesWithRows(ctx, announcedIDs)
	if err != nil {
		return err
	}
	ids := lo.Filter(b.instances(), func(id string, _ int) bool {
		inGroup := lo.HasKey(b.Fleet.Instances[id].Tags, model.AutoScalingGroupTag) || slices.Contains(announcedIDs, id)
		return inGroup && b.Selected(id) || len(inLedgerOf[id]) > 0
	})
	if len(ids) > 0 {
		if b.Fleet.Exclusions, err = b.readExclusions(ctx); err != nil {
			return err
		}
		b.Fleet, b.autoScalingErr = b.readLifecycles(ctx, b.Fleet, ids)
	}
	change := plan.FollowAutoScaling(b.Fleet, ids, announced)
	for _, id := range ids {
		// An earlier delivery may have stored the change, and died before its pass.
		b.Excluding[id] = slices.Contains(announcedIDs, id) || b.Excluding[id]
	}
	if err := b.changeExclusions(ctx, change); err != nil {
		return err
	}
	b.Fleet.Exclusions = b.Fleet.Exclusions.With(change)
	b.actions, err = note.watchOver(ctx, b.Fleet, ids, announced)
	return err
}
