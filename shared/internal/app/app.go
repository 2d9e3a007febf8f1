// Package app is the edge of the four handlers: it turns payloads into requests, and
// outcomes into reports, metrics and messages that come back.
package app

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"

	"github.com/elbsync/elbsync/shared/internal/aws/cloud"
	"github.com/elbsync/elbsync/shared/internal/aws/store"
	"github.com/elbsync/elbsync/shared/internal/clock"
	"github.com/elbsync/elbsync/shared/internal/input/payload"
	"github.com/elbsync/elbsync/shared/internal/model"
	"github.com/elbsync/elbsync/shared/internal/readiness"
	"github.com/elbsync/elbsync/shared/internal/reconcile"
	"github.com/elbsync/elbsync/shared/settings"
)

// alive answers a keep-alive. It is not a report, so that nobody takes it for "nothing to do".
const alive = "{}"

// Deps is the world that the handlers run in: real AWS, or the embedded one.
type Deps struct {
	Settings settings.Settings
	Clock    clock.Clock
	Log      *slog.Logger
	Clients  cloud.Clients
	Table    store.Table
	DNS      readiness.Network
}

// App is one warm container. It serves one invocation at a time.
type App struct {
	*reconcile.Reconciler
	log       *slog.Logger
	readiness readiness.Runner
	// urgent works on the urgent queue, with a share of AWS's rates that no other work can use up.
	urgent *reconcile.Reconciler
	// addOns works on the add-ons' queues, with a share that cannot use up that of other work.
	addOns *reconcile.Reconciler
}

// New wires the handlers to a world.
func New(deps Deps) *App {
	s := deps.Settings
	home := model.Home{Partition: s.Partition, Region: s.Region, Account: s.Account}
	table := store.New(deps.Table, s.Table, cloud.Service("dynamodb", home, deps.Clock), s.AddOns.Enabled()...)
	reconciler := func(share cloud.Share) *reconcile.Reconciler {
		aws := cloud.New(deps.Clients, home, deps.Clock, share, reconcile.Permit(table, deps.Clock))
		return &reconcile.Reconciler{Settings: s, Home: home, Clock: deps.Clock, Cloud: aws, Store: table}
	}
	r := reconciler(cloud.UsualShare)
	checker := readiness.Checker{Settings: s.DNS, Clock: deps.Clock, Network: deps.DNS}
	runner := readiness.Runner{Checker: checker, Cloud: r.Cloud, Store: r.Store, Queue: s.BalancersQueue, DNSQueue: s.AddOns.DNSQueue}
	return &App{Reconciler: r, urgent: reconciler(cloud.UrgentShare), addOns: reconciler(cloud.AddOnShare), log: deps.Log, readiness: runner}
}

// Register handles the urgent queue, the instances queue, and replays that are about instances.
func (a *App) Register(ctx context.Context, data []byte) ([]byte, error) {
	return a.serve(ctx, settings.Register, data)
}

// Reconcile handles the balancers queue, the add-ons' queues, and every replay.
func (a *App) Reconcile(ctx context.Context, data []byte) ([]byte, error) {
	return a.serve(ctx, settings.Reconcile, data)
}

func (a *App) serve(ctx context.Context, function settings.Function, data []byte) ([]byte, error) {
	if payload.IsKeepAlive(data) {
		return []byte(alive), nil
	}
	parsed, err := payload.Parse(data, a.Home)
	if err != nil {
		return nil, err
	}
	ctx, inv := a.begin(ctx, function)
	defer inv.end()
	if len(parsed.Batch) > 0 {
		return json.Marshal(inv.handleBatch(ctx, parsed.Batch))
	}
	return inv.reply(ctx, inv.handleReplay, parsed.Replay)
}

// DNSCheck is one step of the readiness state machine, which retries it after an error.
func (a *App) DNSCheck(ctx context.Context, data []byte) ([]byte, error) {
	if payload.IsKeepAlive(data) {
		return []byte(alive), nil
	}
	var state readiness.State
	err := json.Unmarshal(data, &state)
	kind := model.ParseARN(state.LoadBalancerARN).Type
	if err != nil || state.Format != readiness.Format || kind != model.BalancerARN && kind != model.ClassicARN {
		return nil, fmt.Errorf("dnscheck takes only the readiness state machine's input, of format %d; "+
			"to start a run, replay the load balancer on the reconcile function", readiness.Format)
	}
	ctx, inv := a.begin(ctx, settings.DNSCheck)
	defer inv.end()
	state, err = a.readiness.Run(ctx, inv.Log, state)
	if err != nil {
		return nil, err
	}
	if state.Outcome == readiness.Ready && state.Change.ID == "" {
		inv.metrics.add(settings.MetricTimeToReady, a.Clock.Now().Sub(state.StartedAt).Seconds())
	}
	return json.Marshal(state)
}
