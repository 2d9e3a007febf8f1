package app

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/aws/cloud"
	"github.com/elbsync/elbsync/shared/internal/aws/store"
	"github.com/elbsync/elbsync/shared/internal/balancer"
	"github.com/elbsync/elbsync/shared/internal/clock"
	"github.com/elbsync/elbsync/shared/internal/input/payload"
	"github.com/elbsync/elbsync/shared/internal/sweep"
	"github.com/elbsync/elbsync/shared/settings"
)

// planningTime is how long a dry-run sweep goes on starting passes.
const planningTime = 30 * time.Second

// Sweep queues the resources that are due for a check. A dry run plans them itself instead.
func (a *App) Sweep(ctx context.Context, data []byte) ([]byte, error) {
	parsed, err := payload.Parse(data, a.home)
	if err != nil {
		return nil, err
	}
	if len(parsed.Replay) != 1 || !namesNothing(parsed.Replay[0]) || parsed.Replay[0].Force || parsed.Replay[0].Status {
		return nil, fmt.Errorf(`sweep takes only {} or {"dryRun": true}; send this payload to the reconcile function (the stack's output %s)`,
			settings.OutputReconcileFunction)
	}
	ctx, r := a.begin(ctx, settings.Sweep)
	defer r.end()
	r.replaying, r.requests = true, parsed.Replay
	return answer(r.sweep(ctx, parsed.Replay[0].DryRun))
}

func (r *run) sweep(ctx context.Context, dryRun bool) (api.Report, error) {
	var records []store.Record
	var rota store.Rota
	var tagged []cloud.Tagged
	var discoveryErr error // what the table knows is checked all the same
	err := clock.All(r.clock,
		func() (err error) { records, err = r.store.Records(ctx); return err },
		func() (err error) { rota, err = r.store.Rota(ctx); return err },
		func() error { tagged, discoveryErr = r.cloud.Discover(ctx); return nil },
	)
	if err != nil {
		return api.Report{}, err
	}
	own := r.newPass("")
	if discoveryErr != nil {
		own.Errors = append(own.Errors, discoveryErr)
	}
	candidates := sweep.Candidates(r.home, records, tagged, rota)
	if dryRun {
		r.planAll(ctx, candidates, own)
		report := r.report()
		return report, r.failure(report)
	}

	queued := r.enqueue(ctx, candidates, rota, own)
	standing := 0
	report := r.report()
	report.DryRun, report.Changes = false, queued
	for _, record := range records {
		standing += len(record.Status.Problems)
		report.Problems = append(report.Problems, balancer.Summary(record).Problems...)
	}
	r.metrics.add(settings.MetricStandingProblems, float64(standing))
	if err := r.failure(api.Report{}); err != nil {
		return api.Report{}, err
	}
	r.metrics.add(settings.MetricSweeps, 1)
	r.log.Info("sweep", "queued", len(queued), "known", len(candidates))
	return report, nil
}

// enqueue queues the candidates that fit this interval, and stores whose turn it was.
func (r *run) enqueue(ctx context.Context, candidates []sweep.Candidate, rota store.Rota, own *pass) []api.Change {
	delays := sweep.Delays(candidates, r.deps.Settings.SweepInterval.Duration)
	messages := make([]cloud.Message, len(delays))
	for i, delay := range delays {
		messages[i] = cloud.Message{Body: requestBody(candidates[i]), Delay: delay}
	}
	errs := r.cloud.Send(ctx, r.deps.Settings.BalancersQueue, messages)

	now, queued := r.clock.Now(), []api.Change{}
	next := store.Rota{LastRun: rota.LastRun, Queued: make(map[string]int64, len(candidates))}
	for i, c := range candidates {
		key := store.RotaKey(c.ARN)
		if last, ok := rota.Queued[key]; ok {
			next.Queued[key] = last
		}
		if i >= len(delays) {
			own.Skip(c.ARN, api.NotReached, "its turn comes in a later sweep")
		} else if errs[i] == nil {
			next.Queued[key] = now.Add(delays[i]).Unix()
			queued = append(queued, api.Change{Action: "SendMessage", Resource: c.ARN, Detail: "check in " + delays[i].String()})
		}
	}
	if err := cmp.Or(errs...); err != nil {
		own.Errors = append(own.Errors, err)
	}
	if len(own.Errors) == 0 {
		next.LastRun = now
	}
	if err := r.store.SaveRota(ctx, next); err != nil {
		own.Errors = append(own.Errors, err)
	}
	return queued
}

// planAll gives as many candidates a dry pass as there is time for.
func (r *run) planAll(ctx context.Context, candidates []sweep.Candidate, own *pass) {
	slices.SortFunc(candidates, func(a, b sweep.Candidate) int { return cmp.Compare(a.ARN, b.ARN) })
	until := r.clock.Now().Add(planningTime)
	for _, c := range candidates {
		if r.clock.Now().After(until) {
			own.Skip(c.ARN, api.NotReached, "no time was left to plan it; name it in a dry run of reconcile")
			continue
		}
		r.reconcile(ctx, balancer.Job{ARN: c.ARN, Leftovers: c.Leftovers, DryRun: true, Asked: true}, r.newPass(c.ARN))
	}
}
