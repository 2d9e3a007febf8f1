package store

import (
	"context"
	"time"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/internal/model"
)

var pauseKey = Key{metaPartition, "pause"}

// pauseData is a pause as it is stored.
type pauseData struct {
	Active    bool          `json:"active"`
	Since     time.Time     `json:"since,omitzero"`
	Reason    string        `json:"reason,omitempty"`
	ResumedAt time.Time     `json:"resumedAt,omitzero"`
	Total     time.Duration `json:"total,omitempty"`
}

// pauseRead is the pause as a consistent read showed it, with the time at which that read began.
type pauseRead struct {
	model.Pause
	begun time.Time
}

// Pause returns the pause as it was at the given time or later. It asks the table only if its last read began before that.
func (s *Store) Pause(ctx context.Context, asOf time.Time) (model.Pause, error) {
	if last := s.pause.Load(); last == nil || last.begun.Before(asOf) {
		if _, err := s.getWithPause(ctx); err != nil {
			return model.Pause{}, err
		}
	}
	return s.pause.Load().Pause, nil
}

// getWithPause reads the pause in the same request as other items, so that most invocations make no call for it.
func (s *Store) getWithPause(ctx context.Context, keys ...Key) ([]Item, error) {
	read := &pauseRead{begun: s.service.Clock.Now()}
	items, err := s.get(ctx, append(keys, pauseKey)...)
	if err != nil {
		return nil, err
	}
	stored, others := lo.FilterReject(items, func(item Item, _ int) bool { return item.Key == pauseKey })
	if len(stored) > 0 {
		read.Pause = decodePause(stored[0])
	}
	s.remember(read)
	return others, nil
}

// remember keeps the read that began last, because parallel reads can end in any order.
func (s *Store) remember(read *pauseRead) {
	for {
		last := s.pause.Load()
		if last != nil && last.begun.After(read.begun) || s.pause.CompareAndSwap(last, read) {
			return
		}
	}
}

// decodePause takes an unreadable item for a pause, because a stop switch must fail towards stopping.
func decodePause(item Item) model.Pause {
	data, err := decode[pauseData](item)
	if err != nil {
		return model.Pause{Active: true, Reason: "the table's item for the pause cannot be read; resuming replaces it"}
	}
	return model.Pause(data)
}

// SavePause stores the pause.
func (s *Store) SavePause(ctx context.Context, pause model.Pause) error {
	begun := s.service.Clock.Now()
	if err := s.put(ctx, encode(pauseKey, pauseData(pause))); err != nil {
		return err
	}
	s.remember(&pauseRead{pause, begun})
	return nil
}
