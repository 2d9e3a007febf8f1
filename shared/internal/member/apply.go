package member

import (
	"cmp"
	"context"
	"slices"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/aws/call"
	"github.com/elbsync/elbsync/shared/internal/aws/cloud"
	"github.com/elbsync/elbsync/shared/internal/plan"
)

// apply writes each intent to the ledger before its call. It returns the ledger's errors.
func (p *pass) apply(ctx context.Context) error {
	for _, g := range p.groups {
		p.ledger.set(plan.Adding, g.plan.Join)
		for _, row := range g.plan.Adopt {
			p.ledger.set(row.State, []plan.Row{row})
		}
	}
	if err := p.saveLedger(ctx); err != nil {
		return err
	}
	for i, sent := range p.send(ctx, p.Cloud.Register, func(g *group) []plan.Row { return g.plan.Join }) {
		p.joined(p.groups[i], sent)
	}

	for _, g := range p.groups {
		p.ledger.strike(g.plan.Forget)
		p.ledger.set(plan.Removing, g.plan.Leave)
	}
	if err := p.saveLedger(ctx); err != nil {
		return err
	}
	for i, sent := range p.send(ctx, p.Cloud.Deregister, func(g *group) []plan.Row { return g.plan.Leave }) {
		p.left(p.groups[i], sent)
	}
	return p.saveLedger(ctx)
}

// send makes one kind of call on every group at once.
func (p *pass) send(ctx context.Context, write func(context.Context, string, []plan.Target) error, rowsOf func(*group) []plan.Row) []delivery {
	deliveries := make([]delivery, len(p.groups))
	var busy []int
	for i, g := range p.groups {
		if len(rowsOf(g)) > 0 {
			busy = append(busy, i)
		}
	}
	p.Clock.Each(len(busy), parallel, func(at int) {
		g := p.groups[busy[at]]
		deliveries[busy[at]] = deliver(targetsOf(rowsOf(g)), func(targets []plan.Target) error {
			if p.tally.Planning {
				return nil
			}
			return write(ctx, g.Group.ARN, targets)
		})
	})
	return deliveries
}

// targetsOf takes sorted rows, of which several can share a target.
func targetsOf(rows []plan.Row) []plan.Target {
	targets := make([]plan.Target, len(rows))
	for i, row := range rows {
		targets[i] = row.Target
	}
	return slices.Compact(targets)
}

func (p *pass) joined(g *group, sent delivery) {
	action, _ := cloud.Operations(g.Group.ARN)
	filled := sent.err == nil && g.unread == nil
	g.Refused = map[plan.Target]bool{}
	for _, row := range g.plan.Join {
		switch refusal := sent.refused[row.Target]; {
		case sent.done[row.Target]:
			row.Since = p.Clock.Now()
			p.ledger.set(plan.Present, []plan.Row{row})
			p.tally.Change(action, g.Group.Ref(), row.String())
			p.result.Joined[row.Instance] = true
		case refusal != nil && notRunningYet(refusal):
			p.tally.Skip(row.Instance, api.NotRunning, "ELB does not see it running")
			p.tally.Wait(g.Group.Ref(), "EC2 and ELB disagree on whether "+row.Instance+" is running")
			filled = false
		case refusal != nil:
			reason := api.Refused
			if call.Is(refusal, call.Quota) {
				reason = api.Quota
			}
			problem := plan.NewProblem(row.Instance, reason, g.Group.ARN, "%s refused %s in %s: %s; remove the cause, or drain the instance",
				action, row.Target, g.Group.Name, cmp.Or(call.As(refusal).Message, call.As(refusal).Code))
			p.tally.Report(problem)
			p.tally.Skipped = append(p.tally.Skipped, problem.Finding)
			g.Refused[row.Target] = true
		case call.Is(sent.err, call.Quota) || call.Is(sent.err, call.Denied) || call.Is(sent.err, call.Refused):
			g.Refused[row.Target] = true
		}
	}
	if sent.err != nil {
		p.tally.Fail(g.Group.Ref(), "", sent.err)
	}
	if filled {
		p.result.Filled[g.Group.Name] = g.plan.Wanted() - len(g.Refused)
	}
	if len(g.Refused) > 0 { // held removals must not wait for targets that will never come
		g.replan()
	}
}

func (p *pass) left(g *group, sent delivery) {
	_, action := cloud.Operations(g.Group.ARN)
	for _, target := range targetsOf(g.plan.Leave) {
		if sent.done[target] {
			p.tally.Change(action, g.Group.Ref(), target.String())
		}
	}
	for _, row := range g.plan.Leave {
		switch refusal := sent.refused[row.Target]; {
		case sent.done[row.Target], refusal != nil && g.absent(row):
			p.ledger.strike([]plan.Row{row})
		case refusal != nil:
			p.tally.Fail(g.Group.Ref(), row.String(), refusal)
		}
	}
	if sent.err != nil {
		p.tally.Fail(g.Group.Ref(), "", sent.err)
	}
}

// absent tells whether a target that ELB would not deregister is not there to begin with.
func (g *group) absent(row plan.Row) bool {
	if g.Scope.Audit {
		return !g.Health[row.Target].Registered()
	}
	return row.ID == row.Instance && g.Fleet.Instances[row.Instance].State == plan.Terminated
}
