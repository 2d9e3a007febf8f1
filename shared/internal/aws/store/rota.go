package store

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"time"
)

var rotaKey = Key{metaPartition, "sweep"}

// Rota is the sweep's memory. It lets a resource whose pass always fails, or a deleted
// one that the Tagging API still lists, take its turn and no more.
type Rota struct {
	// LastRun is the time of the last sweep that met no error.
	LastRun time.Time `json:"lastRun,omitzero"`
	// Queued holds when each candidate was last queued, in Unix time, by RotaKey.
	Queued map[string]int64 `json:"queued,omitempty"`
}

// RotaKey is a short stand-in for an ARN, so that one item holds a whole account.
func RotaKey(arn string) string {
	hash := sha256.Sum256([]byte(arn))
	return base64.RawURLEncoding.EncodeToString(hash[:6])
}

// Rota reads the sweep's memory.
func (s *Store) Rota(ctx context.Context) (Rota, error) {
	items, err := s.get(ctx, rotaKey)
	if err != nil {
		return Rota{}, err
	}
	return lookup[Rota](items, rotaKey)
}

// SaveRota stores the sweep's memory.
func (s *Store) SaveRota(ctx context.Context, rota Rota) error {
	return s.put(ctx, encode(rotaKey, rota))
}
