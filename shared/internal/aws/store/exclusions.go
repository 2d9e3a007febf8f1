package store

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
)

// exclusionData is an exclusion as it is stored. Without a reason it is a Spot warning, as the first release stored it.
type exclusionData struct {
	Instance string     `json:"instance"`
	At       time.Time  `json:"at"`
	Reason   api.Reason `json:"reason,omitempty"`
	Until    time.Time  `json:"until,omitzero"`
	State    string     `json:"state,omitempty"`
	Note     string     `json:"note,omitempty"`
}

// exclusionOrder sorts exclusions by their ends, so that a read skips those that DynamoDB has yet to drop.
// The first release sorted Spot warnings by their starts, which is why the order is shifted.
func exclusionOrder(until time.Time) string {
	return until.Add(-model.SpotWarningLasts).UTC().Format(time.RFC3339)
}

func exclusionItem(x model.Exclusion) Item {
	key, data := Key{exclusionPartition, exclusionOrder(x.Until) + "#" + x.Instance}, exclusionData{Instance: x.Instance, At: x.Since}
	if x.Reason != api.SpotWarned {
		key.Sort += "#" + string(x.Reason)
		data.Reason, data.Until, data.State, data.Note = x.Reason, x.Until, x.State, x.Note
	}
	item := encode(key, data)
	item.Expires = x.Until.Unix() + 1
	return item
}

func decodeExclusion(item Item) model.Exclusion {
	d, err := decode[exclusionData](item)
	if err != nil { // The key says enough to keep the instance out until the end.
		order, rest, _ := strings.Cut(item.Sort, "#")
		instance, reason, _ := strings.Cut(rest, "#")
		at, _ := time.Parse(time.RFC3339, order)
		d = exclusionData{Instance: instance, At: at, Reason: api.Reason(reason)}
	}
	return model.Exclusion{
		Instance: d.Instance, Reason: cmp.Or(d.Reason, api.SpotWarned), State: d.State, Note: d.Note,
		Since: d.At, Until: cmp.Or(d.Until, d.At.Add(model.SpotWarningLasts)),
	}
}

// ChangeExclusions adds before it removes, so that an exclusion which is being renewed is never missing.
func (s *Store) ChangeExclusions(ctx context.Context, change model.ExclusionChange) error {
	items := func(exclusions []model.Exclusion) map[Key]Item {
		return lo.SliceToMap(exclusions, func(x model.Exclusion) (Key, Item) { item := exclusionItem(x); return item.Key, item })
	}
	added := items(change.Add)
	puts, deletes := lo.Values(added), lo.Without(lo.Keys(items(change.Remove)), lo.Keys(added)...)
	slices.SortFunc(puts, func(a, b Item) int { return cmp.Compare(a.Sort, b.Sort) })
	slices.SortFunc(deletes, func(a, b Key) int { return cmp.Compare(a.Sort, b.Sort) })
	if err := s.write(ctx, Batch{Puts: puts}); err != nil {
		return err
	}
	return s.write(ctx, Batch{Deletes: deletes})
}

// Exclusions reads those of the whole account that have not ended.
func (s *Store) Exclusions(ctx context.Context) (model.Exclusions, error) {
	items, err := s.query(ctx, exclusionPartition, exclusionOrder(s.service.Clock.Now()))
	exclusions := model.Exclusions{}
	for _, item := range items {
		x := decodeExclusion(item)
		exclusions[x.Instance] = append(exclusions[x.Instance], x)
	}
	return exclusions, err
}
