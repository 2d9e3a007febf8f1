package store

import (
	"context"
	"time"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
)

const (
	// longestAction is how long Auto Scaling lets any hook hold an instance.
	longestAction = 48 * time.Hour
	// endedActionLasts outlasts any read that still shows the wait.
	endedActionLasts = 10 * time.Minute
)

var followerKey = Key{actionPartition, "follower"}

// actionData is a lifecycle action as it is stored.
type actionData struct {
	Instance    string      `json:"instance"`
	Group       string      `json:"group"`
	State       string      `json:"state"`
	Since       time.Time   `json:"since"`
	HeartbeatAt time.Time   `json:"heartbeatAt,omitzero"`
	TriedAt     time.Time   `json:"triedAt,omitzero"`
	EndedAt     time.Time   `json:"endedAt,omitzero"`
	Hooks       []hookData  `json:"hooks,omitempty"`
	Behind      int         `json:"behind,omitempty"`
	Awaited     api.Finding `json:"awaited,omitzero"`
}

type hookData struct {
	Name      string        `json:"name"`
	Launching bool          `json:"launching,omitempty"`
	Timeout   time.Duration `json:"timeout"`
}

// actionKey holds the state, so that ending one wait of an instance cannot delete its next.
func actionKey(a model.LifecycleAction) Key { return Key{actionPartition, a.Instance + "#" + a.State} }

// LifecycleActions leaves out an item that cannot be read. The next sweep finds its instance waiting, and stores it again.
func (s *Store) LifecycleActions(ctx context.Context) (stored model.LifecycleActions, err error) {
	items, err := s.query(ctx, actionPartition, "")
	for _, item := range items {
		if item.Key == followerKey {
			stored.FollowedSince, _ = decode[time.Time](item)
		} else if d, err := decode[actionData](item); err == nil {
			stored.Actions = append(stored.Actions, model.LifecycleAction{
				Instance: d.Instance, Lifecycle: model.Lifecycle{Group: d.Group, State: d.State}, Since: d.Since,
				HeartbeatAt: d.HeartbeatAt, TriedAt: d.TriedAt, EndedAt: d.EndedAt, Behind: d.Behind, Awaited: d.Awaited,
				Hooks: lo.Map(d.Hooks, func(h hookData, _ int) model.Hook { return model.Hook(h) }),
			})
		}
	}
	return stored, err
}

// SaveLifecycleActions stores some actions, and deletes others.
func (s *Store) SaveLifecycleActions(ctx context.Context, actions, over []model.LifecycleAction) error {
	batch := Batch{Deletes: lo.Map(over, func(a model.LifecycleAction, _ int) Key { return actionKey(a) })}
	for _, a := range actions {
		hooks := lo.Map(a.Hooks, func(h model.Hook, _ int) hookData { return hookData(h) })
		item := encode(actionKey(a), actionData{a.Instance, a.Group, a.State, a.Since, a.HeartbeatAt, a.TriedAt, a.EndedAt, hooks, a.Behind, a.Awaited})
		if item.Expires = a.Since.Add(longestAction).Unix(); !a.EndedAt.IsZero() {
			item.Expires = a.EndedAt.Add(endedActionLasts).Unix()
		}
		batch.Puts = append(batch.Puts, item)
	}
	return s.write(ctx, batch)
}

// SaveFollower stores LifecycleActions.FollowedSince.
func (s *Store) SaveFollower(ctx context.Context, since time.Time) error {
	item := encode(followerKey, since)
	item.Expires = since.Add(longestAction).Unix()
	return s.put(ctx, item)
}

// deregistrationData is a deregistration as it is stored.
type deregistrationData struct {
	Instance string    `json:"instance"`
	GroupARN string    `json:"groupArn"`
	ID       string    `json:"id"`
	Port     int32     `json:"port"`
	At       time.Time `json:"at"`
}

// SaveDeregistrations keeps each for as long as its drain can last.
func (s *Store) SaveDeregistrations(ctx context.Context, deregistrations []model.Deregistration) error {
	var batch Batch
	for _, d := range deregistrations {
		key := Key{deregistrationPartition, d.Instance + "#" + d.GroupARN + "#" + d.Target.String()}
		item := encode(key, deregistrationData{d.Instance, d.GroupARN, d.Target.ID, d.Target.Port, d.At})
		item.Expires = d.At.Add(model.LongestDrain).Unix()
		batch.Puts = append(batch.Puts, item)
	}
	return s.write(ctx, batch)
}

// Deregistrations returns them all by instance, and leaves out an item that cannot be read.
func (s *Store) Deregistrations(ctx context.Context) (map[string][]model.Deregistration, error) {
	items, err := s.query(ctx, deregistrationPartition, "")
	byInstance := map[string][]model.Deregistration{}
	for _, item := range items {
		if d, err := decode[deregistrationData](item); err == nil {
			stored := model.Deregistration{Instance: d.Instance, GroupARN: d.GroupARN, Target: model.Target{ID: d.ID, Port: d.Port}, At: d.At}
			byInstance[d.Instance] = append(byInstance[d.Instance], stored)
		}
	}
	return byInstance, err
}
