// Package app holds the four handlers: batches, retries, leases and reports.
package app

import (
	"context"
	"encoding/json"
	"log/slog"
	"time"

	"github.com/elbsync/elbsync/shared/internal/aws/cloud"
	"github.com/elbsync/elbsync/shared/internal/aws/store"
	"github.com/elbsync/elbsync/shared/internal/balancer"
	"github.com/elbsync/elbsync/shared/internal/clock"
	"github.com/elbsync/elbsync/shared/internal/input/payload"
	"github.com/elbsync/elbsync/shared/internal/member"
	"github.com/elbsync/elbsync/shared/internal/model"
	"github.com/elbsync/elbsync/shared/internal/readiness"
	"github.com/elbsync/elbsync/shared/settings"
)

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
	deps      Deps
	home      model.Home
	clock     clock.Clock
	cloud     *cloud.Cloud
	store     *store.Store
	members   member.Syncer
	balancers balancer.Reconciler
	// lastWrite is when this container last held a lease for instances' events.
	lastWrite time.Time
}

// New wires the handlers to a world.
func New(deps Deps) *App {
	s := deps.Settings
	a := &App{deps: deps, clock: deps.Clock, home: model.Home{Partition: s.Partition, Region: s.Region, Account: s.Account}}
	a.cloud = cloud.New(deps.Clients, a.home, a.clock)
	a.store = store.New(deps.Table, s.Table, cloud.Service("dynamodb", a.home, a.clock))
	a.members = member.Syncer{Cloud: a.cloud, Store: a.store, Clock: a.clock}
	a.balancers = balancer.Reconciler{Settings: s, Cloud: a.cloud, Store: a.store, Clock: a.clock, Members: a.members}
	return a
}

// Register handles the instances queue, and replays that are about instances.
func (a *App) Register(ctx context.Context, data []byte) ([]byte, error) {
	return a.serve(ctx, settings.Register, a.deps.Settings.InstancesQueue, data)
}

// Reconcile handles the balancers queue, and every replay.
func (a *App) Reconcile(ctx context.Context, data []byte) ([]byte, error) {
	return a.serve(ctx, settings.Reconcile, a.deps.Settings.BalancersQueue, data)
}

func (a *App) serve(ctx context.Context, function settings.Function, queue string, data []byte) ([]byte, error) {
	parsed, err := payload.Parse(data, a.home)
	if err != nil {
		return nil, err
	}
	ctx, r := a.begin(ctx, function)
	defer r.end()
	if len(parsed.Batch) > 0 {
		return json.Marshal(r.batch(ctx, queue, parsed.Batch))
	}
	return answer(r.replay(ctx, parsed.Replay))
}

func answer[T any](value T, err error) ([]byte, error) {
	if err != nil {
		return nil, err
	}
	return json.Marshal(value)
}
