// Package member keeps the targets of a tagged resource's groups in step with its policy.
package member

import (
	"context"
	"slices"
	"time"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/aws/call"
	"github.com/elbsync/elbsync/shared/internal/aws/cloud"
	"github.com/elbsync/elbsync/shared/internal/aws/store"
	"github.com/elbsync/elbsync/shared/internal/clock"
	"github.com/elbsync/elbsync/shared/internal/input/tags"
	"github.com/elbsync/elbsync/shared/internal/plan"
	"github.com/elbsync/elbsync/shared/internal/tally"
)

// parallel is how many groups are read or written at once.
const parallel = 8

// Syncer observes, plans and applies membership.
type Syncer struct {
	Cloud *cloud.Cloud
	Store *store.Store
	Clock clock.Clock
}

// Job is one pass over some of a policy's groups. Unless it only plans, the caller holds the lease.
type Job struct {
	Policy plan.Policy
	// Fresh is set when Policy comes from tags read under this lease, and not from the catalog.
	Fresh  bool
	Groups []plan.Group
	// Ledger, if set, stands in for the stored rows: a pass that only plans cannot store what it has struck.
	Ledger store.Ledger
	// Scope is widened if a removal calls for it.
	Scope plan.Scope
	// Instances are the ones to look at, and Fleet is what was just read of them.
	// A whole pass can do without either.
	Instances []string
	Fleet     plan.Fleet
	Force     bool
	// Thorough also reads matching instances in other VPCs, to report them.
	Thorough bool
	// Describe fills Result.Groups.
	Describe bool
}

// Result is what a Job leaves besides its tally.
type Result struct {
	// Filled counts, by name, the targets of each group that now has all that it can get.
	Filled map[string]int
	// Fleet is the read that it decided on. It has no time if the read failed.
	Fleet plan.Fleet
	// Joined holds the instances that were registered.
	Joined map[string]bool
	Groups []api.Group
}

// group is one group's part of a pass.
type group struct {
	plan.Membership
	plan plan.Members
	// unread is why its targets could not be read.
	unread error
}

type pass struct {
	Syncer
	job    Job
	tally  *tally.Tally
	ledger ledger
	groups []*group
	result Result
}

// Sync adds, and then removes.
func (s Syncer) Sync(ctx context.Context, job Job, t *tally.Tally) Result {
	p := &pass{Syncer: s, job: job, tally: t, result: Result{Filled: map[string]int{}, Joined: map[string]bool{}}}
	if err := p.decide(ctx); err != nil {
		t.Abort(job.Policy.ARN, err)
		return p.result
	}
	if err := p.apply(ctx); err != nil {
		t.Abort(job.Policy.ARN, err)
	}
	for _, g := range p.groups {
		t.Skipped = append(t.Skipped, g.plan.Skipped...)
		t.Report(g.plan.Problems...)
		if g.plan.Waiting != "" {
			t.Wait(g.Group.Ref(), g.plan.Waiting)
		}
		t.Recheck = t.Recheck || g.plan.Reverses
		if g.unread != nil {
			t.Abort(g.Group.Ref(), g.unread)
		}
		if job.Describe {
			p.result.Groups = append(p.result.Groups, g.Status(g.plan))
		}
	}
	return p.result
}

// decide reads and plans, more widely each time, until no removal needs more.
func (p *pass) decide(ctx context.Context) error {
	for scope := p.job.Scope; ; {
		if err := p.observe(ctx, scope); err != nil {
			return err
		}
		needs := scope
		for _, g := range p.groups {
			g.replan()
			if g.unread == nil {
				needs = needs.With(g.plan.Needs)
			}
		}
		if needs == scope {
			return p.confirm(ctx)
		}
		scope = needs
	}
}

func (g *group) replan() {
	if g.plan = g.Plan(); g.unread != nil { // nothing is removed after a failed read
		g.plan.Leave, g.plan.Forget = nil, nil
	}
	if call.Is(g.unread, call.NotFound) {
		g.plan.Join = nil
	}
}

// confirm checks the catalog against the tags before a serving target is let go. When a
// selector and its instances are retagged together, the instances' events can come first.
func (p *pass) confirm(ctx context.Context) error {
	if p.job.Fresh || !slices.ContainsFunc(p.groups, func(g *group) bool { return g.plan.Releases }) {
		return nil
	}
	resourceTags, err := p.Cloud.Tags(ctx, p.job.Policy.ARN)
	if err != nil {
		return err
	}
	parsed := tags.Parse(p.job.Policy.Kind, resourceTags)
	outdated := !p.job.Policy.Follows(parsed)
	if outdated || len(parsed.Errors) > 0 { // nobody means to force a declaration that is no longer theirs
		for _, g := range p.groups {
			g.Outdated, g.Force = outdated, false
			g.replan()
		}
	}
	return nil
}

// Read reads instances and the Spot warnings that stand, adding those that are not stored.
func (s Syncer) Read(ctx context.Context, ids []string, unstored map[string]time.Time) (plan.Fleet, error) {
	var fleet plan.Fleet
	err := clock.All(s.Clock,
		func() (err error) { fleet.Instances, err = s.Cloud.Instances(ctx, ids); return err },
		func() (err error) { fleet.Warnings, err = s.Store.Warnings(ctx); return err },
	)
	if err != nil {
		return plan.Fleet{}, err
	}
	for id, at := range unstored {
		if at.After(fleet.Warnings[id]) {
			fleet.Warnings[id] = at
		}
	}
	fleet.Now = s.Clock.Now()
	return fleet, nil
}
