package app

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/aws/cloud"
	"github.com/elbsync/elbsync/shared/internal/aws/store"
	"github.com/elbsync/elbsync/shared/internal/model"
	"github.com/elbsync/elbsync/shared/internal/plan"
	"github.com/elbsync/elbsync/shared/internal/readiness"
	"github.com/elbsync/elbsync/shared/settings"
)

// DNSCheck is one step of the readiness state machine, which retries it after an error.
func (a *App) DNSCheck(ctx context.Context, payload []byte) ([]byte, error) {
	var state readiness.State
	err := json.Unmarshal(payload, &state)
	kind := model.ParseARN(state.LoadBalancerARN).Type
	if err != nil || state.Format != readiness.Format || kind != model.BalancerARN && kind != model.ClassicARN {
		return nil, fmt.Errorf("dnscheck takes only the readiness state machine's input, of format %d; "+
			"to start a run, replay the load balancer on the reconcile function", readiness.Format)
	}
	ctx, r := a.begin(ctx, settings.DNSCheck)
	defer r.end()
	return answer(r.check(ctx, state))
}

func (r *run) check(ctx context.Context, state readiness.State) (readiness.State, error) {
	b, found, err := r.cloud.Balancer(ctx, state.LoadBalancerARN)
	if err != nil {
		return state, err
	}
	checker := readiness.Checker{Settings: r.deps.Settings.DNS, Clock: r.clock, Network: r.deps.DNS}
	state = checker.Step(ctx, state, readiness.Balancer{
		Found: found, State: b.State, StateReason: b.StateReason, DNSName: b.DNSName, CreatedAt: b.CreatedAt,
	})
	r.log.Info("readiness", "resource", state.LoadBalancerARN, "outcome", cmp.Or(string(state.Outcome), "waiting"),
		"message", state.Message, "waitSeconds", state.WaitSeconds)
	if !state.Done || state.Outcome == readiness.Gone {
		return state, nil
	}
	// Published first: an outcome that is stored is never announced again.
	if err := r.announce(ctx, state, b); err != nil {
		return state, err
	}
	outcome := store.Outcome{ARN: state.LoadBalancerARN, Attempt: state.Attempt, Ready: state.Outcome == readiness.Ready}
	if !outcome.Ready {
		outcome.Reason = state.Message
	}
	return state, r.store.SaveOutcome(ctx, outcome)
}

func (r *run) announce(ctx context.Context, state readiness.State, b plan.Balancer) error {
	arn := state.LoadBalancerARN
	if state.Outcome != readiness.Ready {
		return cloud.Publish(ctx, r.cloud, arn, api.EventNotReady, api.NotReady{LoadBalancerARN: arn, Reason: state.Message})[0]
	}
	r.metrics.add(settings.MetricTimeToReady, r.clock.Now().Sub(state.StartedAt).Seconds())
	return cloud.Publish(ctx, r.cloud, arn, api.EventReady, api.Ready{
		LoadBalancerARN: arn, Name: b.Name, DNSName: b.DNSName, Addresses: append([]string{}, state.Addresses...),
		DNSVerified: r.deps.Settings.DNS.Mode != settings.DNSOff,
	})[0]
}
