package reconcile

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
	"github.com/elbsync/elbsync/shared/internal/plan"
)

// drainsLease is held while a drain is judged and granted. It is one for the account, because an instance can be in many resources.
const drainsLease = "drains"

// grantDrains grants all of the drains or none. Each grant is stored before the next is judged, so that
// drains which are asked for at the same moment cannot each count on the others' instances.
func (r *run) grantDrains(ctx context.Context, events []model.InstanceEvent) {
	if len(events) == 0 {
		return
	}
	p, ids := r.newNote(requestsOf(events)...), lo.Map(events, func(event model.InstanceEvent, _ int) string { return event.ID })
	switch err := p.awaitLease(ctx, drainsLease); {
	case errors.Is(err, errBusy):
		p.skip(ids[0], api.Waiting, "another drain is being granted; ask again")
		return
	case err != nil:
		p.abort(ids[0], err)
		return
	}
	defer p.releaseLease()

	catalog, err := p.Store.Catalog(ctx)
	var pause model.Pause
	if err == nil {
		pause, err = p.readPause(ctx)
	}
	switch {
	case err != nil:
		p.abort(ids[0], err)
		return
	case pause.Active:
		p.report(plan.ReadKey, plan.NewProblem(ids[0], api.Paused, "", "elbsync is paused, so no target would leave; run elbsync resume first"))
		return
	}
	p.checkCatalog(ctx, catalog)
	asked := lo.Map(ids, func(id string, _ int) model.InstanceEvent { return model.InstanceEvent{ID: id} })
	explain := model.Options{DryRun: true, Explain: true, KeepGrace: true, Cause: model.Replayed}
	var resources []api.Resource
	for _, o := range r.Run(ctx, r.Invocation, []model.Request{{Options: explain, Instances: asked}}) {
		resources, p.Errors, p.ReadFailed = append(resources, o.Descriptions...), append(p.Errors, o.Errors...), p.ReadFailed || o.ReadFailed
		p.Skipped = append(p.Skipped, lo.Filter(o.Skipped, func(f api.Finding, _ int) bool { return slices.Contains(ids, f.Resource) })...)
		if o.ReadFailed {
			p.Problems = append(p.Problems, o.Problems...)
		}
	}
	shortfalls := plan.Shortfalls(ids, resources)
	if p.report(plan.ReadKey, shortfalls...); len(p.Errors) > 0 || (len(shortfalls) > 0 || p.ReadFailed) && !r.options.Force {
		return
	}
	grants := lo.Map(events, func(event model.InstanceEvent, _ int) model.Exclusion {
		grant := plan.Grant(event.ID, r.Clock.Now())
		grant.Note = r.requests[event.Request].Reason
		return grant
	})
	// If the tag never comes, nothing else would bring the instances back when the grants end.
	p.followUps = append(p.followUps, r.errand(r.Settings.BalancersQueue, api.Request{Instances: ids}, grants[0].Until.Sub(grants[0].Since)+time.Second))
	if err := p.unlessDryRun(func() error { return r.Store.ChangeExclusions(ctx, model.ExclusionChange{Add: grants}) }); err != nil {
		p.abort(ids[0], err)
		return
	}
	p.Granted = ids
}

// checkCatalog makes the report partial if there may be a resource whose min-healthy would go unchecked.
func (p *pass) checkCatalog(ctx context.Context, catalog *model.Catalog) {
	unknown, err := p.uncatalogued(ctx, catalog)
	if p.ReadFailed = err != nil || len(unknown) > 0; err != nil {
		p.report(plan.ReadKey, unanswered("", "the tagged resources cannot be listed", err))
	}
	for _, arn := range unknown {
		p.report(plan.ReadKey, plan.NewProblem(arn, api.DrainRefused, "", "no pass has stored %s yet; replay it, and ask again", arn))
	}
}
