package store

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"time"
)

var sweepStateKey = Key{metaPartition, "sweep"}

// SweepState is the sweep's memory. It lets a resource whose pass always fails, or a deleted
// one that the Tagging API still lists, take its turn and no more.
type SweepState struct {
	// LastRun is the time of the last sweep that met no error.
	LastRun time.Time `json:"lastRun,omitzero"`
	// Queued holds when each candidate was last queued, in Unix time, by SweepKey.
	Queued map[string]int64 `json:"queued,omitempty"`
}

// SweepKey is a short stand-in for an ARN, so that one item holds a whole account.
func SweepKey(arn string) string {
	hash := sha256.Sum256([]byte(arn))
	return base64.RawURLEncoding.EncodeToString(hash[:6])
}

// SweepState reads the sweep's memory.
func (s *Store) SweepState(ctx context.Context) (state SweepState, err error) {
	items, err := s.getWithPause(ctx, sweepStateKey)
	if len(items) > 0 {
		state, _ = decode[SweepState](items[0]) // An unreadable item loses only the order of turns.
	}
	return state, err
}

// SaveSweepState stores the sweep's memory.
func (s *Store) SaveSweepState(ctx context.Context, state SweepState) error {
	return s.put(ctx, encode(sweepStateKey, state))
}
