package app

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/aws/cloud"
	"github.com/elbsync/elbsync/shared/internal/balancer"
	"github.com/elbsync/elbsync/shared/internal/input/payload"
	"github.com/elbsync/elbsync/shared/internal/model"
	"github.com/elbsync/elbsync/shared/internal/plan"
	"github.com/elbsync/elbsync/shared/internal/sweep"
	"github.com/elbsync/elbsync/shared/settings"
)

// accepts says why this function cannot take the requests, if it cannot.
func (r *run) accepts(requests []model.Request) error {
	for _, request := range requests {
		switch {
		case r.function == settings.Register && (len(request.Resources) > 0 || request.Status):
			return fmt.Errorf("register takes only payloads about instances; send this one to the reconcile function (the stack's output %s)",
				settings.OutputReconcileFunction)
		case namesNothing(request) && !request.Status:
			return fmt.Errorf("the payload names no instance, load balancer or target group; to check everything, send {} to the sweep function "+
				"(the stack's output %s). %s", settings.OutputSweepFunction, payload.AcceptedForms)
		}
	}
	return nil
}

func namesNothing(request model.Request) bool {
	return len(request.Instances)+len(request.Resources)+len(request.Skipped) == 0
}

// replay does its work before it answers. What has to wait is handed to the queue.
func (r *run) replay(ctx context.Context, requests []model.Request) (api.Report, error) {
	if err := r.accepts(requests); err != nil {
		return api.Report{}, err
	}
	r.replaying, r.requests = true, requests
	if len(requests) == 1 && namesNothing(requests[0]) {
		return r.list(ctx)
	}
	r.work(ctx)
	report := r.report()
	if err := r.failure(report); err != nil {
		return api.Report{}, err
	}
	return report, r.followUp(ctx)
}

// report merges the passes.
func (r *run) report() api.Report {
	report := api.Report{
		Changes: []api.Change{}, Skipped: []api.Finding{}, Problems: []api.Finding{}, Resources: r.described, Verdicts: r.verdicts,
	}
	observed := slices.ContainsFunc(r.passes, func(p *pass) bool { return p.observed })
	applied := slices.ContainsFunc(r.passes, func(p *pass) bool { return p.resource != "" && !p.Planning })
	report.DryRun = r.deps.Settings.Mode == api.ModeObserve || observed && !applied ||
		slices.ContainsFunc(r.requests, func(request model.Request) bool { return request.DryRun })
	for _, p := range r.passes {
		for _, change := range p.Changes {
			if p.Planning && !report.DryRun {
				message := fmt.Sprintf("would %s: %s", change.Action, change.Detail)
				report.Skipped = append(report.Skipped, api.Finding{Resource: change.Resource, Reason: api.Observed, Message: message})
			} else {
				report.Changes = append(report.Changes, change)
			}
		}
		report.Skipped = append(append(report.Skipped, p.Skipped...), p.Pending()...)
		for _, problem := range p.Unique() {
			report.Problems = append(report.Problems, problem.Finding)
		}
	}
	report.Changes, report.Skipped, report.Problems = unique(report.Changes), unique(report.Skipped), unique(report.Problems)
	return report
}

func unique[T comparable](items []T) []T {
	seen := make(map[T]bool, len(items))
	return slices.DeleteFunc(items, func(item T) bool {
		repeated := seen[item]
		seen[item] = true
		return repeated
	})
}

// failure is why the replay could not finish, or nil.
func (r *run) failure(report api.Report) error {
	const shown = 3
	var causes []string
	for _, p := range r.passes {
		for _, err := range p.Errors {
			causes = append(causes, err.Error())
		}
	}
	if causes = unique(causes); len(causes) == 0 {
		return nil
	}
	message := strings.Join(causes[:min(len(causes), shown)], ". Also ")
	if more := len(causes) - shown; more > 0 {
		message += fmt.Sprintf(". And %d more failures", more)
	}
	if made := len(report.Changes); made > 0 && !report.DryRun {
		message += fmt.Sprintf(". Changes made before that: %d (see the log); replaying again is safe", made)
	}
	r.log.Error("replay failed", "cause", message)
	return errors.New(message)
}

// followUp queues a full pass for each resource that needs one and has no message coming back.
func (r *run) followUp(ctx context.Context) error {
	var messages []cloud.Message
	for _, p := range r.passes {
		var delay time.Duration
		switch {
		case p.resource == "" || p.Planning:
			continue
		case p.Recheck:
			delay = plan.TagLag
		case !r.replaying || len(p.Waits) == 0:
			continue
		}
		messages = append(messages, cloud.Message{Body: requestBody(sweep.Candidate{ARN: p.resource}), Delay: delay})
	}
	return cmp.Or(r.cloud.Send(ctx, r.deps.Settings.BalancersQueue, unique(messages))...)
}

func requestBody(c sweep.Candidate) string {
	body, _ := json.Marshal(c.Request()) // strings and flags always encode
	return string(body)
}

// list answers a status request that names nothing, from the table alone.
func (r *run) list(ctx context.Context) (api.Report, error) {
	records, err := r.store.Records(ctx)
	if err != nil {
		return api.Report{}, err
	}
	rota, err := r.store.Rota(ctx)
	if err != nil {
		return api.Report{}, err
	}
	report := r.report()
	report.Sweep = &api.Sweep{LastRun: rota.LastRun, IntervalSeconds: int(r.deps.Settings.SweepInterval.Seconds())}
	for _, record := range records {
		resource := balancer.Summary(record)
		report.Resources, report.Problems = append(report.Resources, resource), append(report.Problems, resource.Problems...)
	}
	return report, nil
}
