package member

import (
	"context"
	"maps"
	"slices"

	"github.com/elbsync/elbsync/shared/internal/aws/store"
	"github.com/elbsync/elbsync/shared/internal/plan"
)

// ledger is the rows that a pass has read, with its changes until they are saved.
type ledger struct {
	rows    store.Ledger
	changed map[string]bool
}

// newLedger strikes the rows of groups that the policy no longer has: they were deleted.
// A resource that is its own group keeps its rows, even before it has a good declaration.
func newLedger(policy plan.Policy, rows store.Ledger) ledger {
	l := ledger{rows: rows, changed: map[string]bool{}}
	deleted := func(r plan.Row) bool { return r.Group != policy.ARN && !policy.HasGroup(r.Group) }
	for instance, all := range rows {
		if rows[instance] = slices.DeleteFunc(all, deleted); len(rows[instance]) < len(all) {
			l.changed[instance] = true
		}
	}
	return l
}

func (l ledger) set(state plan.RowState, rows []plan.Row) {
	l.strike(rows)
	for _, row := range rows {
		if row.State = state; row.Instance != "" {
			l.rows[row.Instance], l.changed[row.Instance] = append(l.rows[row.Instance], row), true
		}
	}
}

func (l ledger) strike(rows []plan.Row) {
	for _, row := range rows {
		own := l.rows[row.Instance]
		if at := slices.IndexFunc(own, func(r plan.Row) bool { return r.Group == row.Group && r.Target == row.Target }); at >= 0 {
			l.rows[row.Instance], l.changed[row.Instance] = slices.Delete(own, at, at+1), true
		}
	}
}

func (p *pass) saveLedger(ctx context.Context) error {
	if p.tally.Planning {
		return nil
	}
	changed := slices.Sorted(maps.Keys(p.ledger.changed))
	clear(p.ledger.changed)
	return p.Store.SaveRows(ctx, p.job.Policy.ARN, p.ledger.rows, changed)
}
