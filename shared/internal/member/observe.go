package member

import (
	"context"
	"maps"
	"slices"

	"github.com/elbsync/elbsync/shared/internal/aws/store"
	"github.com/elbsync/elbsync/shared/internal/clock"
	"github.com/elbsync/elbsync/shared/internal/input/tags"
	"github.com/elbsync/elbsync/shared/internal/plan"
)

func (p *pass) observe(ctx context.Context, scope plan.Scope) error {
	policy := p.job.Policy
	p.groups = make([]*group, len(p.job.Groups))
	for i, g := range p.job.Groups {
		p.groups[i] = &group{Membership: plan.Membership{Policy: policy, Group: g, Scope: scope, Named: p.job.Instances, Force: p.job.Force}}
	}
	var rows store.Ledger
	var selected map[string]plan.Instance
	err := clock.All(p.Clock,
		func() (err error) { rows, err = p.readLedger(ctx, scope); return err },
		func() (err error) { selected, err = p.readSelected(ctx, scope); return err },
		func() error { p.readHealth(ctx); return nil },
	)
	if err != nil {
		return err
	}
	p.ledger = newLedger(policy, rows)

	fleet := p.job.Fleet.Only(p.job.Instances)
	if scope.Whole && len(p.groups) > 0 {
		// An instance that the selector no longer finds is asked for by id before it is removed.
		if fleet, err = p.Read(ctx, p.unlisted(selected), p.job.Fleet.Warnings); err != nil {
			return err
		}
		maps.Copy(selected, fleet.Instances)
		fleet.Instances = selected
	}
	all := p.ledger.rows.Rows()
	p.result.Fleet = fleet
	for _, g := range p.groups {
		g.Fleet, g.Rows = fleet, all
	}
	return nil
}

func (p *pass) readLedger(ctx context.Context, scope plan.Scope) (store.Ledger, error) {
	arn := p.job.Policy.ARN
	if p.job.Ledger != nil {
		return p.job.Ledger, nil
	}
	if scope.Whole {
		return p.Store.Ledger(ctx, arn)
	}
	ledgers, err := p.Store.LedgersOf(ctx, map[string][]string{arn: p.job.Instances})
	return ledgers[arn], err
}

func (p *pass) readSelected(ctx context.Context, scope plan.Scope) (map[string]plan.Instance, error) {
	if !scope.Whole || len(p.groups) == 0 {
		return nil, nil
	}
	vpc := p.job.Policy.VPC
	if p.job.Thorough {
		vpc = ""
	}
	return p.Cloud.Selected(ctx, p.job.Policy.Selector, vpc)
}

// readHealth audits each group. One that cannot be read falls back on the ledger.
func (p *pass) readHealth(ctx context.Context) {
	p.Clock.Each(len(p.groups), parallel, func(i int) {
		if g := p.groups[i]; g.Scope.Audit && g.Group.ARN != "" {
			g.Health, g.unread = p.Cloud.Health(ctx, g.Group.ARN)
			g.Scope.Audit = g.unread == nil
		}
	})
}

// unlisted returns the instances that matter although the selector did not find them.
func (p *pass) unlisted(selected map[string]plan.Instance) []string {
	ids := slices.AppendSeq(slices.Clone(p.job.Instances), maps.Keys(p.ledger.rows))
	for _, g := range p.groups {
		if g.Policy.OwnsGroups() && g.Group.TargetType == tags.TargetInstance {
			for target, health := range g.Health {
				if health.Registered() {
					ids = append(ids, target.ID)
				}
			}
		}
	}
	ids = slices.DeleteFunc(ids, func(id string) bool { _, listed := selected[id]; return listed })
	slices.Sort(ids)
	return slices.Compact(ids)
}
