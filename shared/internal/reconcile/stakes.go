package reconcile

import (
	"context"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/internal/aws/cloud"
	"github.com/elbsync/elbsync/shared/internal/input/tags"
	"github.com/elbsync/elbsync/shared/internal/model"
	"github.com/elbsync/elbsync/shared/internal/plan"
)

// whatIsAtStake reads what the guard needs to know of the groups and listeners that the plan may take something from.
func (r reader) whatIsAtStake(ctx context.Context) (err error) {
	for i := range r.Listeners {
		// Only this listener's steps depend on it. But with nothing remembered, only this read tells whether rules are ours.
		if err := r.additions(ctx, &r.Listeners[i]); err != nil && r.RemembersNothing() {
			return err
		} else if err != nil {
			r.outcome.failRead(plan.AdditionsKey(r.Listeners[i].Port), r.Resource.ARN, err)
		}
	}
	for _, group := range r.GroupsAtStake() {
		if _, listed := r.Groups[group.Name]; !listed && model.NamedAfter(group.Name, r.Resource.Name) {
			// One of the reads is stale. Taking the group for a stranger's would move its traffic away as drift.
			return cloud.GroupNotShown(group.ARN)
		}
		if group.Targets, err = r.Cloud.Health(ctx, group.ARN); err == nil && !plan.HasHealthy(group.Targets) {
			err = r.running(ctx, &group)
		}
		if err != nil {
			return err
		}
		r.Groups[group.Name] = group
	}
	for _, name := range r.StickinessAtStake() {
		group := r.Groups[name]
		if group.Attributes, err = r.Cloud.Attributes(ctx, group.ARN); err != nil {
			return err
		}
		r.Groups[name] = group
	}
	return nil
}

// running finds the instance of each registered target, unless EC2 says that it is not running.
func (r reader) running(ctx context.Context, group *model.TargetGroup) error {
	ledger, err := r.Store.Ledger(ctx, r.Resource.ARN)
	if err != nil {
		return err
	}
	group.Targets = plan.WithUnseenTargets(*group, ledger, r.Now)
	instanceOf := plan.InstancesOf(*group, ledger)
	ids := lo.Filter(lo.Values(instanceOf), func(id string, _ int) bool { return strings.HasPrefix(id, "i-") })
	instances, err := r.Cloud.Instances(ctx, slices.Compact(slices.Sorted(slices.Values(ids))))
	group.Running = lo.PickBy(instanceOf, func(_ model.Target, id string) bool {
		return instances[id].State == model.Running || !strings.HasPrefix(id, "i-")
	})
	group.OutOfZone = lo.PickBy(instanceOf, func(_ model.Target, id string) bool {
		return lo.HasKey(instances, id) && !plan.ServesZone(r.Resource.Zones, instances[id])
	})
	return err
}

func (r reader) additions(ctx context.Context, listener *model.LiveListener) (err error) {
	if read, mayBeOurs := r.RulesAtStake(*listener); read {
		if listener.Rules, err = r.rules(ctx, listener.ARN, mayBeOurs); err != nil {
			return err
		}
		listener.RulesRead = true
	}
	if r.CertificatesAtStake(*listener) {
		listener.Certificates, err = r.Cloud.Certificates(ctx, listener.ARN)
	}
	return err
}

func (r reader) rules(ctx context.Context, listenerARN string, mayBeOurs bool) ([]model.LiveRule, error) {
	rules, err := r.Cloud.Rules(ctx, listenerARN)
	if err != nil || !mayBeOurs {
		return lo.Ternary(err == nil, rules, nil), err
	}
	tagsOf, err := r.Cloud.TagsOf(ctx, lo.Map(rules, func(rule model.LiveRule, _ int) string { return rule.ARN }))
	if err != nil {
		return nil, err
	}
	for i, rule := range rules {
		rules[i].Foreign = tags.Owner(tagsOf[rule.ARN]) != r.Resource.ARN
	}
	return rules, nil
}
