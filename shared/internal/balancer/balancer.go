// Package balancer is the full pass over one tagged resource: its declaration, groups,
// listeners, targets, leftovers, readiness and problems.
package balancer

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/aws/call"
	"github.com/elbsync/elbsync/shared/internal/aws/cloud"
	"github.com/elbsync/elbsync/shared/internal/aws/store"
	"github.com/elbsync/elbsync/shared/internal/clock"
	"github.com/elbsync/elbsync/shared/internal/input/tags"
	"github.com/elbsync/elbsync/shared/internal/member"
	"github.com/elbsync/elbsync/shared/internal/plan"
	"github.com/elbsync/elbsync/shared/internal/tally"
	"github.com/elbsync/elbsync/shared/settings"
)

// rememberUntagged is how long a record outlives the last of our tags, so that tags
// which are removed and put back lose nothing.
const rememberUntagged = time.Hour

// Reconciler makes full passes.
type Reconciler struct {
	Settings settings.Settings
	Cloud    *cloud.Cloud
	Store    *store.Store
	Clock    clock.Clock
	Members  member.Syncer
}

// Job is one pass. Unless it is a dry run, the caller holds the lease.
type Job struct {
	ARN string
	// Leftovers holds the ARNs of groups that may be this load balancer's.
	Leftovers []string
	DryRun    bool
	Force     bool
	// Asked is set for a replay or a sweep, which may start readiness over.
	Asked bool
	// Deleted is set when an event announced the deletion.
	Deleted bool
	// Thorough and Describe are as in member.Job.
	Thorough bool
	Describe bool
}

// Result is what a pass saw.
type Result struct {
	// Read is false when ELB could not be asked.
	Read  bool
	Found bool
	Tags  map[string]string
	// Resource has no ARN when there is nothing to tell.
	Resource api.Resource
}

type pass struct {
	Reconciler
	job    Job
	tally  *tally.Tally
	record store.Record
	// subject is the tagged resource. For a target group, group is set too.
	subject plan.Balancer
	group   plan.TargetGroup
	result  Result
	// ledger is as in member.Job.
	ledger store.Ledger
	// keep is set once the resource deserves a record.
	keep bool
}

// Reconcile brings one tagged resource in step with its tags.
func (r Reconciler) Reconcile(ctx context.Context, job Job, t *tally.Tally) Result {
	p := &pass{Reconciler: r, job: job, tally: t}
	t.Planning = job.DryRun || r.Settings.Mode == api.ModeObserve
	ctx, reads := call.CountReads(ctx)
	var err error
	if p.record, err = r.Store.Record(ctx, job.ARN); err != nil {
		t.Abort(job.ARN, err)
		return p.result
	}
	p.keep = p.record.Exists()
	if err := p.run(ctx); err != nil {
		t.Abort(job.ARN, err)
	}
	if !job.DryRun && (p.keep || len(t.Problems) > 0) {
		if !t.Partial {
			p.record.Status.CheckedAt, p.record.Status.Calls = r.Clock.Now(), int(reads.Load())
		}
		p.endWaiting()
		r.settle(ctx, job.ARN, &p.record.Status, t, !t.Partial)
		if err := p.saveStatus(ctx); err != nil {
			t.Abort(job.ARN, err)
		}
	}
	if job.Describe {
		p.describe()
	}
	return p.result
}

func (p *pass) run(ctx context.Context) error {
	if err := p.readSubject(ctx); err != nil {
		return err
	}
	if !p.result.Found {
		return p.bury(ctx)
	}
	if known := p.record.Status.CreatedAt; !known.IsZero() && p.subject.CreatedAt.After(known) {
		if err := p.forgetNamesake(ctx); err != nil {
			return err
		}
	}
	resourceTags := p.parse()
	policy := p.record.Policy
	policy.ARN, policy.Name, policy.Kind, policy.VPC = p.subject.ARN, p.subject.Name, p.subject.Kind, p.subject.VPC
	policy = policy.Switch(p.mode(resourceTags, policy), p.Clock.Now())
	valid := len(resourceTags.Errors) == 0 && len(resourceTags.Declaration.Selector) > 0
	// While it is off its groups' ports are not updated, so the rest must not be either.
	if valid && (policy.Mode != api.ModeOff || len(policy.Groups) == 0) {
		policy = policy.Declare(resourceTags.Declaration)
	}
	if p.keep = p.keep || resourceTags.Tagged; resourceTags.Tagged {
		p.record.Status.UntaggedAt = time.Time{}
	}
	if policy.Mode != api.ModeOff || !resourceTags.SwitchedOff {
		for _, message := range resourceTags.Errors {
			p.tally.Report(plan.NewProblem(policy.ARN, api.InvalidDeclaration, message, "%s", message))
		}
	}
	if policy.Mode == api.ModeOff {
		return p.leaveAlone(ctx, policy, resourceTags)
	}
	p.tally.Planning = p.tally.Planning || policy.Mode == api.ModeObserve
	policy.Zones = p.zones(ctx)

	switch {
	case !valid: // membership goes on under the last good declaration, which nobody means to force
		p.job.Force = false
		p.keepListenerProblems()
		policy.Groups = slices.DeleteFunc(slices.Clone(policy.Groups), func(g plan.Group) bool { return g.ARN == "" })
	case policy.OwnsGroups():
		return p.build(ctx, policy, resourceTags.Declaration.Listeners)
	case policy.Kind == api.KindClassic:
		self := plan.Group{ARN: policy.ARN, Name: policy.Name, TargetType: tags.TargetInstance, AddressType: tags.IPv4, Ports: []int32{0}}
		policy.Groups = []plan.Group{self}
	default:
		policy.Groups = []plan.Group{p.group.WithPorts(resourceTags.Declaration.Ports)}
	}
	if _, err := p.fill(ctx, policy, policy.Groups); err != nil {
		return err
	}
	if valid && policy.Kind == api.KindClassic {
		p.startReadiness(ctx)
	}
	return nil
}

func (p *pass) parse() tags.Parsed {
	resourceTags := tags.Parse(p.subject.Kind, p.result.Tags)
	if why := p.group.Unfillable(); why != "" && p.subject.Kind == api.KindTargetGroup && resourceTags.Mode != api.ModeOff {
		resourceTags.Errors = append(resourceTags.Errors, api.TagEnabled+": "+why)
	}
	return resourceTags
}

// mode is what elbsync may do here.
func (p *pass) mode(resourceTags tags.Parsed, last plan.Policy) api.Mode {
	mode := resourceTags.Mode
	switch {
	case mode != "":
	case len(last.Groups) == 0 || last.Mode == api.ModeOff:
		mode = api.ModeOff
	case last.OwnsGroups():
		mode = last.Mode
	default: // IAM allows writes to a user's group only under a right enabled tag
		mode = api.ModeObserve
	}
	if mode == api.ModeSync {
		return p.Settings.Mode
	}
	return mode
}

// leaveAlone stores only that the resource is off, so that register leaves it alone too.
func (p *pass) leaveAlone(ctx context.Context, policy plan.Policy, resourceTags tags.Parsed) error {
	p.tally.Skip(policy.ARN, api.NotEnabled, fmt.Sprintf("%s lacks the tag %s=true", policy.Name, api.TagEnabled))
	if !p.keep {
		return nil
	}
	if status := &p.record.Status; !resourceTags.Tagged {
		if status.UntaggedAt.IsZero() {
			status.UntaggedAt = p.Clock.Now()
		} else if p.Clock.Now().Sub(status.UntaggedAt) > rememberUntagged {
			return p.purge(ctx, nil)
		}
	}
	return p.savePolicy(ctx, policy)
}

// fill stores the policy and only then reads instances, so that one which starts in
// between is found either here or by register.
func (p *pass) fill(ctx context.Context, policy plan.Policy, groups []plan.Group) (member.Result, error) {
	if err := p.savePolicy(ctx, policy); err != nil {
		return member.Result{}, err
	}
	result := p.Members.Sync(ctx, member.Job{
		Policy: policy, Fresh: true, Groups: groups, Ledger: p.ledger, Scope: plan.Scope{Whole: true, Audit: true},
		Force: p.job.Force, Thorough: p.job.Thorough, Describe: p.job.Describe,
	}, p.tally)
	p.result.Resource.Groups = append(p.result.Resource.Groups, result.Groups...)
	return result, nil
}

func (p *pass) savePolicy(ctx context.Context, policy plan.Policy) error {
	if len(policy.Groups) == 0 {
		policy.Groups = nil // as it reads back
	}
	if !p.job.DryRun && !reflect.DeepEqual(policy, p.record.Policy) {
		if p.record.Status.ARN == "" {
			if err := p.saveStatus(ctx); err != nil {
				return err
			}
		}
		if err := p.Store.SavePolicy(ctx, policy); err != nil {
			return err
		}
	}
	p.record.Policy = policy
	return nil
}

func (p *pass) saveStatus(ctx context.Context) error {
	status := &p.record.Status
	if status.ARN == "" {
		status.ARN, status.FirstSeen = p.job.ARN, p.Clock.Now()
	}
	if status.CreatedAt.IsZero() && p.subject.Kind == api.KindClassic {
		status.CreatedAt = p.subject.CreatedAt
	}
	return p.Store.SaveStatus(ctx, *status)
}
