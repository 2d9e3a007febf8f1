package reconcile

import (
	"context"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/clock"
	"github.com/elbsync/elbsync/shared/internal/model"
)

// readFleet reads instances and the exclusions.
func (r *run) readFleet(ctx context.Context, ids []string) (model.Fleet, error) {
	var fleet model.Fleet
	err := clock.All(r.Clock,
		func() (err error) { fleet.Instances, err = r.Cloud.Instances(ctx, ids); return err },
		func() (err error) { fleet.Exclusions, err = r.readExclusions(ctx); return err },
	)
	fleet.ReadAt = r.Clock.Now()
	return fleet, err
}

// readExclusions returns them as they would be if a dry run had stored its changes. What Auto Scaling
// said before it was switched off does not count, because nothing would ever take it back.
func (r *run) readExclusions(ctx context.Context) (model.Exclusions, error) {
	exclusions, err := r.Store.Exclusions(ctx)
	for _, change := range r.unstored {
		exclusions = exclusions.With(change)
	}
	if !r.Settings.AutoScaling {
		for id, all := range exclusions {
			exclusions[id] = lo.Reject(all, func(x model.Exclusion, _ int) bool { return x.Reason == api.NotInService })
		}
	}
	return exclusions, err
}
