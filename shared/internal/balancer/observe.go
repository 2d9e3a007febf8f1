package balancer

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/aws/call"
	"github.com/elbsync/elbsync/shared/internal/clock"
	"github.com/elbsync/elbsync/shared/internal/input/tags"
	"github.com/elbsync/elbsync/shared/internal/model"
	"github.com/elbsync/elbsync/shared/internal/plan"
)

// parallel is how many lookups of one pass are in flight.
const parallel = 4

// readSubject reads the tagged resource and its tags.
func (p *pass) readSubject(ctx context.Context) (err error) {
	found := false
	if model.ParseARN(p.job.ARN).Type == model.GroupARN {
		p.group, found, err = p.Cloud.Group(ctx, p.job.ARN)
		p.subject = plan.Balancer{ARN: p.group.ARN, Name: p.group.Name, Kind: api.KindTargetGroup, VPC: p.group.VPC}
	} else {
		p.subject, found, err = p.Cloud.Balancer(ctx, p.job.ARN)
	}
	if call.Malformed(err) && !p.record.Exists() {
		err = nil
	}
	if found {
		p.result.Tags, err = p.Cloud.Tags(ctx, p.job.ARN)
	}
	p.result.Read, p.result.Found = err == nil, found
	return err
}

// zones returns the zones served. For a target group they are its load balancer's,
// and only a report depends on them, so a failure does not stop the pass.
func (p *pass) zones(ctx context.Context) []string {
	if len(p.group.Balancers) == 0 {
		return p.subject.Zones
	}
	user, _, err := p.Cloud.Balancer(ctx, p.group.Balancers[0])
	if err != nil {
		p.tally.Abort(p.job.ARN, err)
		return p.record.Policy.Zones
	}
	return user.Zones
}

func (p *pass) newSite(declared []tags.Listener) plan.Site {
	subject := p.subject
	subject.ARN = p.job.ARN // a deleted load balancer has no more than that
	return plan.Site{
		Balancer: subject, Declared: declared, Groups: map[string]plan.TargetGroup{},
		Memos: p.record.Status.Groups, Previous: p.record.Policy.Groups, Force: p.job.Force, Now: p.Clock.Now(),
	}
}

// readSite reads a load balancer's listeners, and the groups that are or may be ours.
func (p *pass) readSite(ctx context.Context, site *plan.Site) error {
	var attached []plan.TargetGroup
	err := clock.All(p.Clock,
		func() (err error) { site.Listeners, err = p.Cloud.Listeners(ctx, p.job.ARN); return err },
		func() (err error) { attached, err = p.Cloud.GroupsOf(ctx, p.job.ARN); return err },
	)
	if err != nil {
		return err
	}
	for _, group := range attached {
		// Other people's groups behind an ALB's rules must cost no calls.
		if plan.ListenerPort(group.Name) != 0 {
			site.Groups[group.Name] = group
		}
	}
	if err := p.findGroups(ctx, site, p.job.Leftovers); err != nil {
		return err
	}
	if err := p.readDetails(ctx, site); err != nil {
		return err
	}
	return p.findForeignListeners(ctx, site)
}

// findGroups adds the groups that no listener leads to, and reads who owns each group.
func (p *pass) findGroups(ctx context.Context, site *plan.Site, leftovers []string) error {
	names := slices.Collect(maps.Keys(site.Memos))
	for _, want := range site.Declared {
		names = append(names, site.GroupFor(want))
	}
	for _, arn := range leftovers {
		names = append(names, model.ParseARN(arn).Name)
	}
	names = slices.DeleteFunc(names, func(name string) bool { _, seen := site.Groups[name]; return seen || name == "" })
	slices.Sort(names)
	names = slices.Compact(names)

	groups, errs := make([]plan.TargetGroup, len(names)), make([]error, len(names))
	p.Clock.Each(len(names), parallel, func(i int) { groups[i], _, errs[i] = p.Cloud.GroupNamed(ctx, names[i]) })
	if err := cmp.Or(errs...); err != nil {
		return err
	}
	for _, group := range groups {
		if group.ARN != "" {
			site.Groups[group.Name] = group
		}
	}
	return p.readOwners(ctx, site, slices.Sorted(maps.Keys(site.Groups)))
}

func (p *pass) readOwners(ctx context.Context, site *plan.Site, names []string) error {
	arns := make([]string, len(names))
	for i, name := range names {
		arns[i] = site.Groups[name].ARN
	}
	resourceTags, err := p.Cloud.TagsOf(ctx, arns)
	for _, name := range names {
		group := site.Groups[name]
		group.Ours = tags.Owner(resourceTags[group.ARN]) == p.job.ARN
		site.Groups[name] = group
	}
	return err
}

// readDetails reads the attributes of groups that have or had one declared, and the
// targets of groups that are in use but no longer declared.
func (p *pass) readDetails(ctx context.Context, site *plan.Site) error {
	declared := map[string]tags.Listener{}
	for _, want := range site.Declared {
		declared[site.GroupFor(want)] = want
	}
	for _, name := range slices.Sorted(maps.Keys(site.Groups)) {
		group := site.Groups[name]
		var err error
		switch want, wanted := declared[name]; {
		case !group.Ours:
		case wanted && group.Attributes == nil && len(want.Attributes)+len(site.Memos[name].Originals) > 0:
			group.Attributes, err = p.Cloud.Attributes(ctx, group.ARN)
		case !wanted && group.Targets == nil && site.InUse(group):
			group.Targets, err = p.Cloud.Health(ctx, group.ARN)
		}
		if err != nil {
			return err
		}
		site.Groups[name] = group
	}
	return nil
}

func (p *pass) findForeignListeners(ctx context.Context, site *plan.Site) error {
	var doubtful []string
	for _, listener := range site.Listeners {
		if !site.Settled(listener) {
			doubtful = append(doubtful, listener.ARN)
		}
	}
	resourceTags, err := p.Cloud.TagsOf(ctx, doubtful)
	for i, listener := range site.Listeners {
		site.Listeners[i].Foreign = slices.Contains(doubtful, listener.ARN) && tags.Owner(resourceTags[listener.ARN]) != p.job.ARN
	}
	return err
}
