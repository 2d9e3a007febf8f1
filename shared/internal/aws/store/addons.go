package store

import (
	"context"
	"strings"
	"time"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
)

// addOnData is an add-on's record as it is stored.
type addOnData struct {
	Basis          string          `json:"basis"`
	CheckedAt      time.Time       `json:"checkedAt"`
	Verified       string          `json:"verified,omitempty"`
	RecheckAt      time.Time       `json:"recheckAt,omitzero"`
	UnsettledSince time.Time       `json:"unsettledSince,omitzero"`
	Items          []addOnItemData `json:"items,omitempty"`
	Problems       []problemData   `json:"problems,omitempty"`
}

type addOnItemData struct {
	api.AddOn
	Ours      bool      `json:"ours,omitempty"`
	LostAt    time.Time `json:"lostAt,omitzero"`
	Change    string    `json:"change,omitempty"`
	ChangedAt time.Time `json:"changedAt,omitzero"`
}

func addOnKey(arn string, kind api.AddOnKind) Key { return Key{addOnPrefix + string(kind), arn} }

// decodeAddOn reads a damaged item as an empty record, because no add-on may fail the rest of its load balancer.
// Its next pass then goes by what AWS shows, as after the table was emptied.
func decodeAddOn(item Item) model.AddOnRecord {
	d, _ := decode[addOnData](item)
	record := model.AddOnRecord{
		ARN: item.Sort, Kind: api.AddOnKind(strings.TrimPrefix(item.Partition, addOnPrefix)),
		Basis: d.Basis, CheckedAt: d.CheckedAt, Verified: d.Verified, RecheckAt: d.RecheckAt, UnsettledSince: d.UnsettledSince,
	}
	for _, stored := range d.Items {
		record.Items = append(record.Items, model.AddOnItem(stored))
	}
	for _, problem := range d.Problems {
		record.Problems = append(record.Problems, model.Problem(problem))
	}
	return record
}

// AddOnRecords reads every load balancer's record of one add-on.
func (s *Store) AddOnRecords(ctx context.Context, kind api.AddOnKind) (records []model.AddOnRecord, err error) {
	items, err := s.query(ctx, addOnKey("", kind).Partition, "")
	for _, item := range items {
		records = append(records, decodeAddOn(item))
	}
	return records, err
}

// SaveAddOn stores the record, or deletes it if it holds nothing.
func (s *Store) SaveAddOn(ctx context.Context, r model.AddOnRecord) error {
	key := addOnKey(r.ARN, r.Kind)
	data := addOnData{Basis: r.Basis, CheckedAt: r.CheckedAt, Verified: r.Verified, RecheckAt: r.RecheckAt, UnsettledSince: r.UnsettledSince}
	for _, item := range r.Items {
		data.Items = append(data.Items, addOnItemData(item))
	}
	for _, problem := range r.Problems {
		data.Problems = append(data.Problems, problemData(problem))
	}
	if len(data.Items)+len(data.Problems) == 0 {
		return s.write(ctx, Batch{Deletes: []Key{key}})
	}
	return s.put(ctx, encode(key, data))
}
