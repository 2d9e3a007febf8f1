package balancer

import (
	"cmp"
	"context"
	"maps"
	"reflect"
	"slices"
	"time"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/aws/call"
	"github.com/elbsync/elbsync/shared/internal/input/tags"
	"github.com/elbsync/elbsync/shared/internal/member"
	"github.com/elbsync/elbsync/shared/internal/plan"
)

// inUsePatience is how long ELB may go on calling a group in use after its listener is gone.
const inUsePatience = 2 * time.Minute

// build creates forwards and deletes backwards. Each group and listener succeeds or
// fails alone, and holds back only what depends on it.
func (p *pass) build(ctx context.Context, policy plan.Policy, declared []tags.Listener) error {
	site := p.newSite(declared)
	if err := p.readSite(ctx, &site); err != nil {
		return err
	}
	layout, err := p.prepare(ctx, &site)
	if err != nil {
		return err
	}
	p.tally.Report(layout.Problems...)
	p.awaitUnseen(layout)

	serving := slices.DeleteFunc(layout.Serving, func(g plan.Group) bool { return g.ARN == "" && !p.tally.Planning })
	policy.Groups = slices.Concat(serving, layout.Retiring)
	members, err := p.fill(ctx, policy, serving)
	if err != nil {
		return err
	}

	stuck := map[int32]bool{}
	for _, step := range layout.Connect {
		stuck[step.Want.Port] = !p.maySwitch(step, members) || !p.take(ctx, &site, step)
	}
	p.dropSpentForce(layout.Connect, stuck)
	complete := true
	for i, listener := range layout.Listeners {
		failed, tried := stuck[listener.Port]
		exists := listener.Exists || tried && !failed
		complete, layout.Listeners[i].Exists = complete && exists, listener.Exists || exists && !p.tally.Planning
	}
	p.result.Resource.Listeners = layout.Listeners
	deleted := p.dispose(ctx, &site, layout.Dispose, stuck)

	// A group that could not be deleted may still have traffic, so its membership goes on.
	if len(layout.Retiring) > 0 && !p.tally.Planning {
		survivors := slices.DeleteFunc(layout.Retiring, func(g plan.Group) bool { return deleted[g.Name] })
		policy.Groups = slices.Concat(serving, survivors)
		if _, err := p.fill(ctx, policy, survivors); err != nil {
			return err
		}
	}
	if complete {
		p.startReadiness(ctx)
	}
	return nil
}

// awaitUnseen has the pass repeated until a group that may have just been made can be deleted.
func (p *pass) awaitUnseen(layout plan.Layout) {
	for _, name := range layout.Unseen {
		p.tally.Wait(p.job.ARN, "ELB may not show the new group "+name+" yet")
	}
}

// maySwitch holds traffic back from a group that is not yet full, and from one that is
// empty while the old one serves. Force does not reach that far.
func (p *pass) maySwitch(step plan.Step, members member.Result) bool {
	if !step.Switch {
		return true
	}
	targets, filled := members.Filled[step.Group]
	if filled && targets == 0 && step.Serves {
		tag := plan.ListenerTag(step.Want.Port)
		p.tally.Report(plan.NewProblem(p.job.ARN, api.ReplacementRequired, tag,
			"%s: the new group would have no target, so the old one keeps serving; undo the edit, or mend the cause and force again", tag))
		return false
	}
	return filled
}

// dropSpentForce forgets a force that met a problem. It is stored to outlive a crash, not
// to strike days later, when the cause goes and nobody is watching.
func (p *pass) dropSpentForce(steps []plan.Step, stuck map[int32]bool) {
	if p.tally.Planning || p.tally.Partial || len(p.tally.Waits) > 0 {
		return
	}
	for _, step := range steps {
		if memo := p.record.Status.Groups[step.Group]; memo.Forced && stuck[step.Want.Port] {
			memo.Forced = false
			p.record.Status.Groups[step.Group] = memo
		}
	}
}

// prepare creates the missing groups, plans again with them in view, and sets up all groups.
func (p *pass) prepare(ctx context.Context, site *plan.Site) (plan.Layout, error) {
	layout := site.Plan()
	if err := p.remember(ctx, site, layout.Memos); err != nil {
		return layout, err
	}
	created := false
	for _, step := range layout.Prepare {
		if step.Action == plan.CreateTargetGroup {
			created = p.take(ctx, site, step) || created
		}
	}
	if created && !p.tally.Planning {
		if err := p.readDetails(ctx, site); err != nil {
			return layout, err
		}
		layout = site.Plan()
		if err := p.remember(ctx, site, layout.Memos); err != nil {
			return layout, err
		}
	}
	for _, step := range layout.Prepare {
		if step.Action != plan.CreateTargetGroup && p.take(ctx, site, step) && !p.tally.Planning {
			memos := p.record.Status.Groups
			memos[step.Group] = memos[step.Group].Taken(step)
		}
	}
	return layout, nil
}

// remember stores names before their groups exist, and values before they are overwritten.
func (p *pass) remember(ctx context.Context, site *plan.Site, memos map[string]plan.Memo) error {
	status := &p.record.Status
	same := maps.EqualFunc(memos, status.Groups, func(a, b plan.Memo) bool { return reflect.DeepEqual(a, b) })
	if same || p.tally.Planning {
		return nil
	}
	site.Memos, status.Groups, p.keep = memos, memos, true
	maps.DeleteFunc(status.InUse, func(name string, _ time.Time) bool { _, ours := memos[name]; return !ours })
	return p.saveStatus(ctx)
}

// dispose deletes groups, other than those that a stuck listener still forwards to.
func (p *pass) dispose(ctx context.Context, site *plan.Site, steps []plan.Step, stuck map[int32]bool) (deleted map[string]bool) {
	deleted = map[string]bool{}
	status := &p.record.Status
	maps.DeleteFunc(status.InUse, func(name string, _ time.Time) bool {
		return !slices.ContainsFunc(steps, func(step plan.Step) bool { return step.Group == name })
	})
	for _, step := range steps {
		if slices.ContainsFunc(step.After, func(port int32) bool { return stuck[port] }) || !p.take(ctx, site, step) {
			continue
		}
		if deleted[step.Group] = true; !p.tally.Planning {
			delete(status.Groups, step.Group)
			delete(status.InUse, step.Group)
		}
	}
	return deleted
}

// take takes one step, and tells whether it is done.
func (p *pass) take(ctx context.Context, site *plan.Site, step plan.Step) bool {
	if !p.tally.Planning {
		if step.Group != "" && step.Action != plan.CreateTargetGroup && !site.Groups[step.Group].Ours {
			return false // its creation failed, and said why
		}
		if err := p.write(ctx, site, step); err != nil {
			p.failed(site, step, err)
			return false
		}
	}
	p.tally.Change(step.Action, stepResource(site, step), step.Detail)
	if step.Action == plan.CreateTargetGroup && !p.tally.Planning {
		// ELB may have returned somebody else's group.
		if err := p.readOwners(ctx, site, []string{step.Group}); err != nil {
			p.tally.Abort(p.job.ARN, err)
			delete(site.Groups, step.Group)
			return false
		}
	}
	return true
}

func (p *pass) write(ctx context.Context, site *plan.Site, step plan.Step) error {
	groupARN := site.Groups[step.Group].ARN
	switch step.Action {
	case plan.CreateTargetGroup:
		group, err := p.Cloud.CreateGroup(ctx, site.Balancer, step.Group, step.Want)
		if err == nil {
			site.Groups[step.Group] = group
		}
		return err
	case plan.ModifyTargetGroup:
		return p.Cloud.SetHealthCheck(ctx, groupARN, step.Want)
	case plan.ModifyTargetGroupAttributes:
		return p.Cloud.SetAttributes(ctx, groupARN, step.Attributes)
	case plan.CreateListener:
		return p.Cloud.CreateListener(ctx, p.job.ARN, step.Want, groupARN)
	case plan.ModifyListener:
		return p.Cloud.ModifyListener(ctx, step.Have, step.Want, groupARN)
	case plan.DeleteListener:
		return p.Cloud.DeleteListener(ctx, step.Have.ARN)
	default:
		return p.Cloud.DeleteGroup(ctx, groupARN)
	}
}

func stepResource(site *plan.Site, step plan.Step) string {
	if step.Action == plan.CreateListener {
		return site.Balancer.ARN
	}
	return cmp.Or(step.Have.ARN, site.Groups[step.Group].ARN, step.Group)
}

func (p *pass) failed(site *plan.Site, step plan.Step, err error) {
	resource := stepResource(site, step)
	switch failure := call.As(err); {
	case failure.Code == "DuplicateListener" || failure.Code == "DuplicateTargetGroupName":
		p.tally.Wait(resource, step.Action+" met something that was not there when read: "+failure.Code)
		p.tally.Partial = true
	case step.Action != plan.DeleteTargetGroup:
		p.tally.Fail(p.job.ARN, plan.ListenerTag(step.Want.Port), err)
	case failure.Class != call.InUse:
		p.tally.Fail(resource, "", err)
	case p.inUseFor(step.Group) < inUsePatience:
		p.tally.Wait(resource, "ELB still calls the group in use")
	default:
		p.tally.Report(plan.NewProblem(resource, api.Conflict, "",
			"no tag needs this group, but a listener or rule that elbsync did not make uses it; point that elsewhere"))
	}
}

// inUseFor returns how long ago ELB first refused to delete the group.
func (p *pass) inUseFor(name string) time.Duration {
	status := &p.record.Status
	if status.InUse == nil {
		status.InUse = map[string]time.Time{}
	}
	if status.InUse[name].IsZero() {
		status.InUse[name] = p.Clock.Now()
	}
	return p.Clock.Now().Sub(status.InUse[name])
}
