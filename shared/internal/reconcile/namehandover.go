package reconcile

import (
	"context"
	"slices"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
	"github.com/elbsync/elbsync/shared/internal/plan"
)

// This file is what a name that moves between two load balancers has to read of them.

// otherBalancer reads each load balancer once for all the names of a pass.
func (p *addOnPass) otherBalancer(ctx context.Context, arn string) (plan.ResourceState, error) {
	state, read := p.others[arn]
	if !read {
		state.Resource.ARN = arn
		if err := p.readBalancer(ctx, &state); err != nil {
			return state, err
		}
		p.others[arn] = state
	}
	return state, nil
}

func (p *addOnPass) heirsTo(ctx context.Context, name string) (map[string]bool, error) {
	records, err := p.dnsRecords()
	heirs := map[string]bool{}
	for _, other := range records {
		if other.ARN != p.Resource && other.Wants(name) && err == nil {
			var heir plan.ResourceState
			if heir, err = p.otherBalancer(ctx, other.ARN); heir.Found && heir.Record.Entry.Mode == api.ModeSync {
				heirs[other.ARN] = heir.Record.Readiness.Ready && slices.Contains(heir.Declaration.AddOns[api.AddOnDNS].Values, name)
			}
		}
	}
	return heirs, err
}

// unserved says why the load balancer would fail some of the requests for a name, or returns "".
func (p *addOnPass) unserved(ctx context.Context) (why string, err error) {
	if !p.state.Record.Readiness.Ready {
		return "this load balancer is not ready yet", nil
	}
	groups := []string{p.Resource}
	if p.state.Resource.Kind != api.KindClassic {
		listeners, err := p.listenersWithRules(ctx)
		if lacks := plan.Unready(p.state.Declaration, listeners); err != nil || lacks != "" {
			return lacks, err
		} else if len(listeners) == 0 {
			return "this load balancer has no listener", nil
		}
		if groups, why = plan.GroupsWithTraffic(listeners); why != "" {
			return why, nil
		}
	}
	for _, arn := range groups {
		if health, err := p.Cloud.Health(ctx, arn); err != nil || !plan.HasHealthy(health) {
			return model.ParseARN(arn).Name + " has no healthy target", err
		}
	}
	return "", nil
}

func (p *addOnPass) listenersWithRules(ctx context.Context) ([]model.LiveListener, error) {
	listeners, err := p.Cloud.Listeners(ctx, p.Resource)
	for i := 0; i < len(listeners) && err == nil && p.state.Resource.Kind == api.KindApplication; i++ {
		listeners[i].Rules, err = p.Cloud.Rules(ctx, listeners[i].ARN)
	}
	return listeners, err
}
