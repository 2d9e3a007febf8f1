package reconcile

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/aws/call"
	"github.com/elbsync/elbsync/shared/internal/aws/cloud"
	"github.com/elbsync/elbsync/shared/internal/model"
	"github.com/elbsync/elbsync/shared/internal/plan"
)

// addOnPass is one turn of one add-on for one load balancer. It has a lease, a record and a queue of
// its own, so that a service which does not answer delays neither membership nor another add-on.
type addOnPass struct {
	*pass
	kind api.AddOnKind
	// items is what the record is to hold.
	items []model.AddOnItem
	// announced holds the ids of the changes in Route 53 that have been announced, and found the names that a search of the zones found.
	announced []string
	found     []model.AddOnItem
	// These keep what many names would each read of ELB, the table and the Tagging API.
	tagged      func() ([]cloud.Tagged, error)
	dnsRecords  func() ([]model.AddOnRecord, error)
	others      map[string]plan.ResourceState
	whyUnserved func() (string, error)
}

func (p *addOnPass) addOn() plan.AddOnState {
	return plan.AddOnState{ResourceState: p.state, Kind: p.kind}
}

// addOnPassFor returns the run's one pass over the add-on. It must not be called in parallel.
func (r *run) addOnPassFor(arn string, kind api.AddOnKind) *addOnPass {
	p, started := lo.Find(r.addOnPasses, func(p *addOnPass) bool { return p.Resource == arn && p.kind == kind })
	if !started {
		p = &addOnPass{pass: r.newPass(arn), kind: kind}
		r.addOnPasses = append(r.addOnPasses, p)
	}
	return p
}

func (r *run) addOnErrand(arn string, kind api.AddOnKind, after time.Duration) Outcome {
	return r.errand(r.Settings.AddOns.Queue(kind), api.Request{LoadBalancers: []string{arn}, AddOn: kind}, after)
}

// handOverAddOns follows a full pass. Its add-ons are run for a person who waits, and otherwise queued.
func (r *run) handOverAddOns(p *pass) {
	for _, kind := range p.addOnsAtStake {
		if plan.InlineAddOns(r.options) {
			r.addOnPassFor(p.Resource, kind)
		} else if p.state.AddOnDue(kind) {
			p.followUps = append(p.followUps, r.addOnErrand(p.Resource, kind, 0))
		}
	}
}

// resolveAddOn starts the passes that a request for one add-on asks for.
func (r *run) resolveAddOn(ctx context.Context, position int, request model.Request) {
	note := r.newNote(position)
	switch {
	case !r.Settings.AddOns.Has(request.AddOn):
		note.skip(string(request.AddOn), api.AddOnDisabled, "its context key is not set")
	case len(request.Resources) == 0:
		r.searchZones(ctx, note)
	default:
		for _, event := range request.Resources {
			arns, err := r.arnsOf(ctx, &model.Catalog{}, event)
			if err != nil {
				note.abort(event.Name, err)
			}
			for _, arn := range arns {
				p := r.addOnPassFor(arn, request.AddOn)
				p.Requests, p.announced = append(p.Requests, position), append(p.announced, request.AnnouncedChange)
			}
		}
	}
}

// sync is the add-on flow.
func (p *addOnPass) sync(ctx context.Context) {
	// Take the add-on's lease, and read the load balancer as it is now.
	err := p.whileBusy(ctx, p.acquireLeaseUnlessPaused, p.Resource+"#"+string(p.kind))
	if err == nil {
		defer p.releaseLease()
		err = p.readBalancer(ctx, &p.state)
	}
	if errors.Is(err, errBusy) {
		p.wait(plan.AddOnsKey, p.Resource, "another invocation is working on "+p.kind.Tag())
		p.comeBack(plan.Soon)
		return
	} else if err != nil {
		p.abort(p.Resource, err)
		return
	}

	// Bring the add-on in step. Its calls do not wait long for a turn, because the message can come back.
	p.restrictIf(p.state.Mode() == api.ModeObserve, writeTable)
	if stored, found := p.state.Record.AddOns[p.kind]; found {
		p.state.Record.AddOns[p.kind] = plan.AddOnAfterPause(stored, p.state.Pause)
	}
	p.items = p.addOn().Stored().Items
	paced := call.WithPatience(ctx, addOnPatience)
	switch {
	case p.state.Mode() == api.ModeOff:
		p.items = p.addOn().ItemsWhileOff()
	case p.kind == api.AddOnDNS:
		p.syncNames(paced)
	case p.kind == api.AddOnWAF:
		p.fail(plan.AddOnsKey, p.syncWebACL(paced))
	default:
		p.fail(plan.AddOnsKey, p.syncProtection(paced))
	}

	// Store the record, and publish new problems.
	if err := p.unlessDryRun(func() error { return p.concludeAddOn(ctx) }); err != nil {
		p.abort(p.Resource, err)
	}
}

const addOnPatience = 10 * time.Second

// readBalancer fills in a load balancer's record, state and tags. It believes in a deletion only after a second read.
func (r *run) readBalancer(ctx context.Context, state *plan.ResourceState) (err error) {
	if state.Record, err = r.Store.Record(ctx, state.Resource.ARN); err != nil {
		return err
	}
	state.ReadAt = r.Clock.Now()
	read := reader{Reconciler: r.Reconciler, ResourceState: state}
	if err = read.resourceAndTags(ctx); err == nil && !state.Found {
		_ = r.Clock.Sleep(ctx, time.Duration(plan.DeletionLag)) // If time has run out, the read says so.
		err = read.resourceAndTags(ctx)
	}
	state.Now = r.Clock.Now()
	return err
}

// fail records a failed call. It never fails the message, which would fill the dead-letter queue while a service is away.
func (p *addOnPass) fail(key plan.Key, err error) {
	if err == nil {
		return
	}
	p.Unchecked = append(p.Unchecked, key)
	if slices.Contains([]call.Class{call.Throttled, call.OutOfTime, call.Paused, call.InUse}, call.As(err).Class) {
		p.Await(key, plan.Wait{Resource: p.Resource, Message: err.Error(), Until: p.Clock.Now().Add(addOnPatience)}, p.Clock.Now())
	} else {
		p.report(key, unanswered(p.Resource, p.kind.Tag(), err))
	}
}

// undo takes back a web ACL or a protection whose tag has gone, after the grace, and only if elbsync made it.
func (p *addOnPass) undo(item model.AddOnItem, ours bool, change api.Change, write func() error) error {
	if !ours {
		p.items = nil
		return nil
	}
	item, wait := p.addOn().LeavingAfterGrace(item)
	if p.items = []model.AddOnItem{item}; wait != nil {
		p.await(plan.AddOnsKey, *wait)
		return nil
	}
	err := p.write(plan.AddOnsKey, change, write)
	p.items = lo.Ternary(err != nil || p.Planned, p.items, nil)
	return err
}

// await records a wait that says nothing against clearing the problems of its step.
func (p *addOnPass) await(key plan.Key, wait plan.Wait) {
	p.AwaitFor(key, wait, wait.Delay(p.Clock.Now()))
}

func (p *addOnPass) concludeAddOn(ctx context.Context) error {
	if p.Planned { // Nothing comes of waiting for changes that were only planned.
		p.Waits = nil
	}
	record, after := p.ConcludeAddOn(p.addOn(), p.items)
	record.Problems = p.updated(record.Problems).Standing
	if err := p.publish(ctx, record.Problems); err != nil {
		p.Setbacks = append(p.Setbacks, err)
	}
	p.comeBack(lo.Ternary(p.Planned, 0, after))
	return p.Store.SaveAddOn(ctx, record)
}

// comeBack asks for the next pass. Of several messages that led to this one, only the first comes back for it.
func (p *addOnPass) comeBack(after time.Duration) {
	if p.RequeueAfter = 0; after == 0 {
		return
	}
	again := p.addOnErrand(p.Resource, p.kind, after)
	if p.options.Cause == model.Queued {
		again.Requests = lo.Ternary(p.tookLease(), lo.Subset(p.Requests, 0, 1), p.Requests)
		again.Waits = lo.Subset(slices.Concat(p.Waits, p.Problems), 0, 1)
	}
	p.followUps = append(p.followUps, again)
}
