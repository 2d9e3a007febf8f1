package plan

import (
	"cmp"
	"fmt"
	"time"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
)

// This file is what the passes of all add-ons share: their state, how an item leaves, and when the next pass comes.

// AddOnState is what a pass over one add-on knows of its load balancer.
type AddOnState struct {
	ResourceState
	Kind api.AddOnKind
}

// Stored is the add-on's record.
func (s AddOnState) Stored() model.AddOnRecord { return s.Record.AddOns[s.Kind] }

// Declared is what the add-on's tag asks for. A deleted load balancer asks for nothing.
func (s AddOnState) Declared() []string { return s.Declaration.AddOns[s.Kind].Values }

// Item returns the stored item, or a new one.
func (s AddOnState) Item(value, zone string) model.AddOnItem {
	fresh := model.AddOnItem{AddOn: api.AddOn{Kind: s.Kind, Value: value, HostedZoneID: zone, State: api.AddOnPending}}
	return lo.FindOrElse(s.Stored().Items, fresh, func(item model.AddOnItem) bool { return item.Value == value && item.HostedZoneID == zone })
}

// ItemsWhileOff leaves everything in place, and remembers it so that it can go with the load balancer.
func (s AddOnState) ItemsWhileOff() []model.AddOnItem {
	return lo.FilterMap(s.Stored().Items, func(item model.AddOnItem, _ int) (model.AddOnItem, bool) {
		item.LostAt = time.Time{}
		return item, item.State != api.AddOnPending || item.Ours || item.Change != ""
	})
}

// Leaving returns the item as one that no tag declares, and the wait before it may be undone. That is nil once it may.
func (s AddOnState) Leaving(item model.AddOnItem, after time.Duration, vouched bool) (model.AddOnItem, *Wait) {
	if item.State != api.AddOnLeaving {
		item.State, item.LostAt = api.AddOnLeaving, time.Time{}
	}
	wait := &Wait{Resource: s.Resource.ARN}
	switch {
	case !s.Found:
		return item, nil
	case !tagsAreSure(s.Declaration, s.Kind):
		item.LostAt, wait.Message, wait.Until = time.Time{}, item.Value+" stays while a tag is wrong", s.Now.Add(RecheckEvery)
	default:
		item.LostAt = cmp.Or(item.LostAt, s.Now)
		wait.Until = item.LostAt.Add(after)
		wait.Message = fmt.Sprintf("%s no longer asks for %s, which stays until %s", s.Kind.Tag(), item.Value, wait.Until.UTC().Format(time.RFC3339))
		if vouched || !wait.Until.After(s.ReadAt) {
			return item, nil
		}
	}
	item.Message = wait.Message
	return item, wait
}

// LeavingAfterGrace is Leaving for a web ACL or a protection.
func (s AddOnState) LeavingAfterGrace(item model.AddOnItem) (model.AddOnItem, *Wait) {
	return s.Leaving(item, grace, s.vouchedFor())
}

// tagsAreSure tells whether the lack of a value is meant. A wrong tag may be a mistyping of the one that asked for it.
func tagsAreSure(d model.Declaration, kind api.AddOnKind) bool {
	return len(d.Errors) == 0 && d.AddOns[kind].Error == ""
}

// ConcludeAddOn returns the record after a pass, all but its problems, and after how long to ask for the next pass.
// Waits and problems are looked at again for ten minutes, and then by each sweep. One message does that, however many led here.
// The ten minutes start again when something has come unstuck.
func (p *Progress) ConcludeAddOn(s AddOnState, items []model.AddOnItem) (record model.AddOnRecord, after time.Duration) {
	record, settled := s.Stored(), len(p.Waits)+len(p.Problems) == 0
	cured := len(p.Problems) == 0 && lo.SomeBy(record.Problems, func(old model.Problem) bool { return old.Reason != api.Waiting })
	if basis := s.AddOnBasis(s.Kind); basis != record.Basis || settled || cured || p.bounded > 0 {
		record.Basis, record.UnsettledSince = basis, time.Time{}
	}
	record.ARN, record.Kind, record.CheckedAt, record.Items = s.Resource.ARN, s.Kind, s.Now, items
	if len(p.Unchecked) == 0 {
		record.Verified = record.Basis
	}
	if settled {
		return record, 0
	}
	record.UnsettledSince = cmp.Or(record.UnsettledSince, s.Now)
	unsettled := s.Now.Sub(record.UnsettledSince)
	if unsettled > maxWait {
		p.Problems = append(p.Problems, p.Waits...)
	}
	// A problem is looked at ever more rarely, because each pass also reads ELB, whose rate membership needs.
	if after = p.RequeueAfter; len(p.Problems) > 0 {
		after = min(cmp.Or(after, recheckFor), max(RecheckEvery, unsettled.Round(time.Second)))
	}
	alreadyAsked := record.RecheckAt.After(s.Now) && !record.RecheckAt.After(s.Now.Add(after))
	if alreadyAsked || unsettled > recheckFor+RecheckEvery {
		return record, 0
	}
	record.RecheckAt = s.Now.Add(after)
	return record, after
}
