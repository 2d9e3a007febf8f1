package reconcile

import (
	"context"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/aws/call"
	"github.com/elbsync/elbsync/shared/internal/model"
	"github.com/elbsync/elbsync/shared/internal/plan"
)

// describeResource tells a person what a full pass has found. An ordinary event has no reader, and pays for none of it.
func (p *pass) describeResource(ctx context.Context) {
	if p.options.DryRun {
		p.Warnings = plan.Warnings(p.state)
	}
	if p.options.DryRun && !p.options.Polls {
		warnings, err := p.hookWarnings(ctx)
		if p.Warnings = append(p.Warnings, warnings...); err != nil {
			p.report(plan.AutoScalingKey, unanswered(p.Resource, "the lifecycle hooks cannot be checked", err))
			p.ReadFailed = true
		}
	}
	if !p.options.Status {
		return
	}
	var attached []model.TargetGroup
	if p.state.Found && p.state.Record.Entry.OwnsGroups() && !p.state.ManagesListeners() && !p.ReadFailed {
		var err error
		if attached, err = p.Cloud.GroupsOf(ctx, p.Resource); err != nil {
			p.abort(p.Resource, err)
		}
	}
	unmanaged := p.readUnmanaged(ctx, attached)
	p.addDescription(plan.Describe(p.state, p.Progress), unmanaged)
}

// describeMembers tells where the instances of an explanation are in this resource.
func (p *pass) describeMembers(ctx context.Context) {
	if p.options.Explain {
		unmanaged := p.readUnmanaged(ctx, nil)
		p.addDescription(plan.DescribeMembers(p.state), unmanaged)
	}
}

func (p *pass) addDescription(resource api.Resource, unmanaged []api.Group) {
	// The groups of a deleted load balancer are listed already, but without their targets.
	resource.Groups = slices.DeleteFunc(resource.Groups, func(listed api.Group) bool {
		return slices.ContainsFunc(unmanaged, func(g api.Group) bool { return g.Name == listed.Name })
	})
	resource.Groups, resource.Partial = append(resource.Groups, unmanaged...), p.ReadFailed
	p.Descriptions = []api.Resource{resource}
	for _, synced := range p.state.Synced {
		p.noteNames(synced.Fleet)
	}
}

// readUnmanaged reads the groups that the pass had no work in. Without them, an instance that
// serves in one would seem to be in no group. After a failed read nobody knows which groups those are.
func (p *pass) readUnmanaged(ctx context.Context, attached []model.TargetGroup) []api.Group {
	if p.ReadFailed {
		return nil
	}
	var groups []model.TargetGroup
	for _, group := range plan.UnmanagedGroups(p.state, attached) {
		var err error
		if group.Targets, err = p.Cloud.Health(ctx, group.ARN); err == nil {
			groups = append(groups, group)
		} else if !call.Is(err, call.NotFound) { // The catalog does not follow deletions while a resource is off.
			p.abort(p.Resource, err)
		}
	}
	entry, fleet := p.state.Record.Entry, model.Fleet{Instances: lo.Assign(p.fleet.Instances)}
	if len(groups) > 0 { // Only EC2 can tell whose an address is.
		if err := p.Cloud.Selected(ctx, entry.Selectors(), entry.VPC, fleet.Instances); err != nil {
			p.abort(p.Resource, err)
		}
	}
	p.noteNames(fleet)
	return lo.Map(groups, func(g model.TargetGroup, _ int) api.Group { return plan.DescribeUnmanaged(entry, g, fleet) })
}

// hookWarnings compares our termination hooks with the drains that they have to wait out. It reads only for a person who plans.
func (p *pass) hookWarnings(ctx context.Context) (warnings []api.Finding, err error) {
	hooks := map[string][]model.Hook{}
	for _, synced := range p.state.Synced {
		readAttributes := sync.OnceValues(func() (map[string]string, error) { return p.Cloud.Attributes(ctx, synced.Group.ARN) })
		for _, name := range synced.AutoScalingGroups() {
			if !lo.HasKey(hooks, name) {
				if hooks[name], err = p.Cloud.OurHooks(ctx, name); err != nil {
					return warnings, err
				}
			}
			if len(hooks[name]) == 0 || model.ParseARN(synced.Group.ARN).Type != model.GroupARN {
				continue
			}
			attributes, err := readAttributes()
			if err != nil {
				return warnings, err
			}
			seconds, _ := strconv.Atoi(attributes["deregistration_delay.timeout_seconds"]) // A group without it has no drain.
			for _, hook := range hooks[name] {
				warnings = append(warnings, plan.HookTooShort(name, hook, synced.Group, time.Duration(seconds)*time.Second)...)
			}
		}
	}
	return warnings, nil
}
