package store

import (
	"context"
	"time"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
)

// longestAction is how long Auto Scaling lets any hook hold an instance.
const longestAction = 48 * time.Hour

var followerKey = Key{actionPartition, "follower"}

// actionData is a lifecycle action as it is stored.
type actionData struct {
	Instance    string      `json:"instance"`
	Group       string      `json:"group"`
	State       string      `json:"state"`
	Since       time.Time   `json:"since"`
	HeartbeatAt time.Time   `json:"heartbeatAt,omitzero"`
	Resources   []string    `json:"resources,omitempty"`
	Behind      int         `json:"behind,omitempty"`
	Awaited     api.Finding `json:"awaited,omitzero"`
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
				HeartbeatAt: d.HeartbeatAt, Resources: d.Resources, Behind: d.Behind, Awaited: d.Awaited,
			})
		}
	}
	return stored, err
}

// SaveLifecycleActions stores some actions, and deletes those that have ended.
func (s *Store) SaveLifecycleActions(ctx context.Context, actions, ended []model.LifecycleAction) error {
	batch := Batch{Deletes: lo.Map(ended, func(a model.LifecycleAction, _ int) Key { return actionKey(a) })}
	for _, a := range actions {
		item := encode(actionKey(a), actionData{a.Instance, a.Group, a.State, a.Since, a.HeartbeatAt, a.Resources, a.Behind, a.Awaited})
		item.Expires = a.Since.Add(longestAction).Unix()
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
