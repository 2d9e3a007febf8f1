package reconcile

import (
	"context"
	"slices"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/aws/cloud"
	"github.com/elbsync/elbsync/shared/internal/input/tags"
	"github.com/elbsync/elbsync/shared/internal/model"
	"github.com/elbsync/elbsync/shared/internal/plan"
)

// This file is what a name that moves between two load balancers has to read of them.

// otherBalancer reads each load balancer once for all the names of a pass.
func (p *addOnPass) otherBalancer(ctx context.Context, arn string) (plan.ResourceState, error) {
	state, read := p.others[arn]
	if !read {
		state.Settings, state.Resource.ARN = p.Settings, arn
		if err := p.readBalancer(ctx, &state); err != nil {
			return state, err
		}
		p.others[arn] = state
	}
	return state, nil
}

// readHeirs finds the heirs that the table knows. Before the name is deleted it also looks for one whose tag
// has not been handled yet, because the tag's events can be lost, and clients would cache the name's absence.
func (p *addOnPass) readHeirs(ctx context.Context, s *plan.NameState) error {
	name := s.Item.Value
	records, err := p.dnsRecords()
	if err != nil {
		return err
	}
	known := lo.FilterMap(records, func(record model.AddOnRecord, _ int) (string, bool) { return record.ARN, record.Wants(name) })
	if s.Heirs, err = p.heirsAmong(ctx, known); err != nil || !s.Deletes() {
		return err
	}
	tagged, err := p.tagged()
	if err != nil { // Force is an order to delete the name now.
		return lo.Ternary(s.Options.Force, nil, err)
	}
	declaring := lo.FilterMap(tagged, func(other cloud.Tagged, _ int) (string, bool) {
		return other.ARN, slices.Contains(tags.DNSNames(other.Tags), name)
	})
	heirs, err := p.heirsAmong(ctx, declaring)
	// The Tagging API can go on listing a tag that has been removed.
	s.Heirs = lo.Filter(heirs, func(heir plan.ResourceState, _ int) bool { return heir.DeclaresName(name) })
	return err
}

// heirsAmong returns the other load balancers that still exist, and that elbsync may give a name to.
func (p *addOnPass) heirsAmong(ctx context.Context, arns []string) (heirs []plan.ResourceState, err error) {
	for _, arn := range lo.Without(arns, p.Resource) {
		other, err := p.otherBalancer(ctx, arn)
		if err != nil {
			return nil, err
		}
		if other.Found && other.Mode() == api.ModeSync {
			heirs = append(heirs, other)
		}
	}
	return heirs, nil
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
