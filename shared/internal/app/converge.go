package app

import (
	"context"
	"slices"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/aws/store"
	"github.com/elbsync/elbsync/shared/internal/balancer"
	"github.com/elbsync/elbsync/shared/internal/clock"
	"github.com/elbsync/elbsync/shared/internal/member"
	"github.com/elbsync/elbsync/shared/internal/plan"
	"github.com/elbsync/elbsync/shared/settings"
)

// parallelConcerns is how many tagged resources are written to at once for one batch.
const parallelConcerns = 8

// visit is one resource's part in a round.
type visit struct {
	member.Concern
	pass  *pass
	lease store.Lease
	held  bool
}

// converge visits each resource that the instances concern. It looks again before each
// try for a busy lease, because its holder has often done the work meanwhile.
func (r *run) converge(ctx context.Context, catalog *store.Catalog, ro *roster) error {
	done := map[string]bool{}
	for again := r.patience(ctx); ; {
		concerns, err := r.members.Survey(ctx, catalog, ro.hints, ro.fleet)
		if err != nil {
			return err
		}
		var visits []*visit
		for _, c := range concerns {
			if r.replaying { // a replay audits, so it trusts no row
				c.Due = c.Instances
				for _, id := range c.Due {
					ro.visited[id] = true
				}
			}
			if len(c.Due) > 0 && !done[c.Policy.ARN] {
				visits = append(visits, &visit{Concern: c, pass: r.newPass(c.Policy.ARN, ro.requestsFor(c.Due)...)})
			}
		}
		waiting := r.round(ctx, ro, visits)
		for _, v := range visits {
			done[v.pass.resource] = !slices.Contains(waiting, v)
		}
		if len(waiting) == 0 {
			return nil
		}
		if r.backlog = true; !again() {
			for _, v := range waiting {
				v.pass.Abort(v.Policy.ARN, busy(v.Policy.ARN))
			}
			return nil
		}
	}
}

// round works on the resources whose leases are free, and returns the others. It never
// waits while it holds a lease, so two invocations cannot block each other.
func (r *run) round(ctx context.Context, ro *roster, visits []*visit) (waiting []*visit) {
	var planned, writable, held []*visit
	for _, v := range visits {
		v.pass.observed = !ro.options.DryRun && (v.Policy.Mode == api.ModeObserve || r.deps.Settings.Mode == api.ModeObserve)
		if v.pass.Planning = v.pass.observed || ro.options.DryRun; v.pass.Planning {
			planned = append(planned, v)
		} else {
			writable = append(writable, v)
		}
	}
	r.clock.Each(len(writable), parallelConcerns, func(i int) {
		v := writable[i]
		var err error
		if v.lease, v.held, err = r.claim(ctx, v.Policy.ARN); err != nil {
			v.pass.Abort(v.Policy.ARN, err)
		}
	})
	for _, v := range writable {
		if v.held {
			held = append(held, v)
		} else if len(v.pass.Errors) == 0 {
			waiting = append(waiting, v)
		}
	}
	r.write(ctx, ro, held)

	results := make([]member.Result, len(planned))
	r.clock.Each(len(planned), parallelConcerns, func(i int) {
		results[i] = r.members.Sync(ctx, r.job(ro, planned[i], ro.fleet), &planned[i].pass.Tally)
	})
	for i, v := range planned {
		if ro.options.Explain {
			resource := balancer.Summary(store.Record{Policy: v.Policy})
			resource.Groups = results[i].Groups
			r.described = append(r.described, resource)
		}
	}
	return waiting
}

// write decides from reads made under the leases, and releases each as soon as it can.
func (r *run) write(ctx context.Context, ro *roster, held []*visit) {
	if len(held) == 0 {
		return
	}
	var ids []string
	for _, v := range held {
		ids = append(ids, v.Due...)
	}
	ids = unique(ids)
	r.backlog = r.backlog || len(ids) > 1
	var catalog *store.Catalog
	var fleet plan.Fleet
	err := clock.All(r.clock,
		func() (err error) { catalog, err = r.store.Catalog(ctx); return err },
		func() (err error) { fleet, err = r.members.Read(ctx, ids, nil); return err },
	)
	results := make([]member.Result, len(held))
	r.clock.Each(len(held), parallelConcerns, func(i int) {
		v := held[i]
		defer r.release(v.lease)
		arn, t := v.Policy.ARN, &v.pass.Tally
		if err != nil {
			t.Abort(arn, err)
		} else if v.Policy, _ = catalog.Find(arn); v.Policy.Mode == api.ModeSync {
			results[i] = r.members.Sync(ctx, r.job(ro, v, fleet), t)
		}
		r.balancers.Raise(ctx, arn, t)
	})
	r.lastWrite = r.clock.Now()
	if !r.replaying {
		r.afterWrite(ro, held, results)
	}
}

// afterWrite times the registrations, and checks the reads that decided for lag as the
// first was: one read can be staler than the one before it.
func (r *run) afterWrite(ro *roster, held []*visit, results []member.Result) {
	for _, s := range ro.sightings {
		joined := false
		for i, result := range results {
			if s.at.IsZero() || result.Fleet.Now.IsZero() || !slices.Contains(held[i].Due, s.ID) {
				continue
			}
			if why := instanceLag(s.InstanceEvent, s.at, result.Fleet); why != "" {
				r.newPass("", s.request).Wait(s.ID, why)
			}
			joined = joined || result.Joined[s.ID]
		}
		if joined {
			r.metrics.add(settings.MetricEventToRegistered, r.clock.Now().Sub(s.at).Seconds())
		}
	}
}

func (r *run) job(ro *roster, v *visit, fleet plan.Fleet) member.Job {
	return member.Job{
		Policy: v.Policy, Groups: v.Policy.Groups, Instances: v.Due, Fleet: fleet,
		Scope: plan.Scope{Whole: r.backlog && !r.replaying && !v.pass.Planning || ro.options.Explain, Audit: r.replaying},
		Force: ro.options.Force, Describe: ro.options.Explain,
	}
}
