package member

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/aws/store"
	"github.com/elbsync/elbsync/shared/internal/plan"
)

// Hint is an instance to look at.
type Hint struct {
	ID string
	// Tags holds the keys of the tags that changed.
	Tags []string
	// By is a time by which the change had certainly happened.
	By time.Time
}

// Concern is a tagged resource that some of the hinted instances matter to.
type Concern struct {
	Policy    plan.Policy
	Instances []string
	// Due holds those of Instances that call for a pass.
	Due []string
}

// Survey finds, with no lease and no call to ELB, which resources the instances concern
// and whether there is anything to do there.
//
// The ledger cannot be trusted while a pass that began before the change is under way:
// that pass may yet act on what it read earlier. So the leases are read before the rows.
func (s Syncer) Survey(ctx context.Context, catalog *store.Catalog, hints []Hint, fleet plan.Fleet) ([]Concern, error) {
	leased, err := s.Store.Leased(ctx)
	if err != nil {
		return nil, err
	}
	holders, errs := make([][]string, len(hints)), make([]error, len(hints))
	s.Clock.Each(len(hints), 2*parallel, func(i int) { holders[i], errs[i] = s.Store.Holders(ctx, hints[i].ID) })
	if err := cmp.Or(errs...); err != nil {
		return nil, err
	}

	var concerns []Concern
	instances := map[string][]string{}
	for _, policy := range catalog.Policies {
		if policy.Mode == api.ModeOff {
			continue
		}
		concern := Concern{Policy: policy}
		since, held := leased[policy.ARN]
		for i, hint := range hints {
			racing := held && !since.After(hint.By)
			if policy.Selects(fleet.Instances[hint.ID]) || slices.Contains(holders[i], policy.ARN) || racing && slices.ContainsFunc(hint.Tags, policy.Heeds) {
				if concern.Instances = append(concern.Instances, hint.ID); racing {
					concern.Due = append(concern.Due, hint.ID)
				}
			}
		}
		if len(concern.Instances) > 0 {
			concerns, instances[policy.ARN] = append(concerns, concern), concern.Instances
		}
	}
	ledgers, err := s.Store.LedgersOf(ctx, instances)
	if err != nil {
		return nil, err
	}
	for i := range concerns {
		c := &concerns[i]
		for _, id := range c.Instances {
			if !slices.Contains(c.Due, id) && !idle(c.Policy, fleet.Only([]string{id}), ledgers[c.Policy.ARN][id]) {
				c.Due = append(c.Due, id)
			}
		}
	}
	return concerns, nil
}

func idle(policy plan.Policy, fleet plan.Fleet, rows []plan.Row) bool {
	return !slices.ContainsFunc(policy.Groups, func(g plan.Group) bool {
		return !plan.Membership{Policy: policy, Group: g, Fleet: fleet, Rows: rows}.Plan().Idle()
	})
}
