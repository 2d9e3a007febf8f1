package plan

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
)

// This file decides when a lifecycle hook of elbsync's is completed, and when it gets a heartbeat.

const (
	// A new wait is looked at every quickLook for quickFor, and then every slowLook.
	quickLook, quickFor = 5 * time.Second, 2 * time.Minute
	slowLook            = 20 * time.Second
)

// HookState is all that one look knows of the waiting instances.
type HookState struct {
	Pause   model.Pause
	Mode    api.Mode
	Actions []model.LifecycleAction
	Fleet   model.Fleet
	Catalog *model.Catalog
	// InLedgerOf and Deregistrations say, by instance, where it has targets that no selector may find any more.
	InLedgerOf      map[string][]string
	Deregistrations map[string][]model.Deregistration
	// Ledgers holds the instances' rows, by tagged resource, and Health the targets of each group that could be read, by its ARN.
	Ledgers map[string]model.Ledger
	Health  map[string]map[model.Target]model.Health
}

// Sort tells the actions that Auto Scaling shows from those that it may show soon, and those that are over.
func (s HookState) Sort() (shown, unseen, over []model.LifecycleAction) {
	for _, a := range s.Actions {
		read := s.Fleet.Lifecycles[a.Instance]
		// An instance's next wait can begin while a read still shows its last one, and must not be completed as that.
		superseded := slices.ContainsFunc(s.Actions, func(b model.LifecycleAction) bool {
			return b.Instance == a.Instance && b.Since.After(a.Since) && ChangeLag.MayHide(b.Since, s.Fleet.ReadAt)
		})
		switch {
		case read.State == a.State && !superseded:
			a.Group = read.Group
			shown = append(shown, a)
		case read.State == a.State || actionLag.MayHide(a.Since, s.Fleet.ReadAt):
			unseen = append(unseen, a)
		default:
			over = append(over, a)
		}
	}
	return shown, unseen, over
}

// HooksOf returns our hooks that may hold the instance. The wait in the warm pool is that of both kinds.
func HooksOf(a model.LifecycleAction) []model.Hook {
	return lo.Filter(a.Hooks, func(hook model.Hook, _ int) bool {
		return a.State == model.WarmedPendingWait || hook.Launching == (a.State == model.PendingWait)
	})
}

// EntriesOf returns the resources that are switched on, and that select the instance or have it.
func (s HookState) EntriesOf(a model.LifecycleAction) []model.CatalogEntry {
	return lo.Filter(s.Catalog.Entries, func(entry model.CatalogEntry, _ int) bool {
		return entry.Mode != api.ModeOff && (slices.Contains(s.InLedgerOf[a.Instance], entry.ARN) || EntrySelects(entry, s.Fleet.Instances[a.Instance]))
	})
}

// HookVerdict is what a look makes of one action.
type HookVerdict struct {
	// Awaited is empty once the hooks can be completed.
	Awaited string
	// Heartbeats is false for a launch, because the hook's own timeout decides on an instance that is seen not to get healthy.
	Heartbeats bool
	// Behind holds the resources in which the instance still has to be registered or deregistered.
	Behind []string
}

// Judge says what the action waits for.
func (s HookState) Judge(a model.LifecycleAction) HookVerdict {
	entries := s.EntriesOf(a)
	synced := lo.Filter(entries, func(entry model.CatalogEntry, _ int) bool { return entry.Mode == api.ModeSync })
	if s.Mode == api.ModeObserve || len(entries) > 0 && len(synced) == 0 {
		return HookVerdict{Awaited: "elbsync only observes, so somebody else has to complete the hook", Heartbeats: true}
	}
	launching := a.State == model.PendingWait
	// A launch that a pause has held gets one more heartbeat, so that it has its hook's whole timeout to get healthy.
	v := HookVerdict{Heartbeats: !launching || lo.Latest(a.Since, a.HeartbeatAt).Before(s.Pause.ResumedAt)}
	instance, found := s.Fleet.Instances[a.Instance]
	switch {
	case !found && (launching || actionLag.MayHide(a.Since, s.Fleet.ReadAt)):
		v.Awaited = "EC2 does not show it yet"
	case launching && instance.State != model.Running:
		v.Awaited = "its state in EC2 is " + instance.State
	case a.State == model.WarmedPendingWait && ChangeLag.MayHide(a.TriedAt, s.Fleet.ReadAt):
		// The same hook holds the instance again as soon as it leaves the pool, and a second call would end that wait.
		v.Awaited = "an earlier call may have completed its hook, and Auto Scaling may not show that yet"
	case len(s.Catalog.Unreadable) > 0:
		v.Awaited = "the catalog entry of " + slices.Min(lo.Keys(s.Catalog.Unreadable)) + " cannot be read"
	}
	if v.Awaited != "" {
		return v
	}
	for _, arn := range s.GroupsOf(a) {
		if !lo.HasKey(s.Health, arn) {
			return HookVerdict{Awaited: "the targets of " + model.ParseARN(arn).Name + " cannot be read", Heartbeats: true}
		}
	}
	for _, entry := range synced {
		for _, group := range entry.Groups {
			awaited, behind := s.awaitedIn(entry, group, a)
			if v.Awaited = cmp.Or(v.Awaited, awaited); behind {
				v.Behind = append(v.Behind, entry.ARN)
			}
		}
	}
	for _, d := range s.deregistrationsOf(a) {
		if health := s.Health[d.GroupARN][d.Target]; health.State == model.Draining || health.Registered() && ChangeLag.MayHide(d.At, s.Fleet.ReadAt) {
			v.Awaited = cmp.Or(v.Awaited, draining(d.Target, model.ParseARN(d.GroupARN).Name))
		}
	}
	return v
}

func draining(target model.Target, group string) string {
	return fmt.Sprintf("%s is draining in %s", target, group)
}

// GroupsOf returns the ARNs of the groups in which the instance may have a target that its hook has to wait for.
func (s HookState) GroupsOf(a model.LifecycleAction) (arns []string) {
	for _, entry := range s.EntriesOf(a) {
		for _, group := range entry.Groups {
			if entry.Mode == api.ModeSync && s.concerns(group, a) {
				arns = append(arns, group.ARN)
			}
		}
	}
	return append(arns, lo.Map(s.deregistrationsOf(a), func(d model.Deregistration, _ int) string { return d.GroupARN })...)
}

func (s HookState) concerns(group model.CatalogGroup, a model.LifecycleAction) bool {
	return a.State != model.PendingWait || group.Members.Selector.Matches(s.Fleet.Instances[a.Instance].Tags)
}

func (s HookState) deregistrationsOf(a model.LifecycleAction) []model.Deregistration {
	return lo.Filter(s.Deregistrations[a.Instance], func(d model.Deregistration, _ int) bool {
		return a.State != model.PendingWait && s.Fleet.ReadAt.Sub(d.At) < model.LongestDrain
	})
}

func (s HookState) awaitedIn(entry model.CatalogEntry, group model.CatalogGroup, a model.LifecycleAction) (awaited string, behind bool) {
	if !s.concerns(group, a) {
		return "", false
	}
	state := TargetState{Entry: entry, Group: group, Fleet: s.Fleet.Only(a.Instance), Rows: s.Ledgers[entry.ARN][a.Instance], Health: s.Health[group.ARN]}
	state.Scope.TargetHealth = true
	if a.State == model.PendingWait {
		return new(Targets(state)).awaitedHealth(a.Instance)
	}
	return new(Targets(state)).awaitedDrain()
}

// awaitedHealth says why the instance does not serve in the group yet.
func (p *TargetPlan) awaitedHealth(id string) (awaited string, behind bool) {
	if len(p.keptOut[api.NotInService]) > 0 {
		return "it has only just entered service", true
	}
	if problem, found := lo.Find(p.Problems, func(problem model.Problem) bool { return problem.Resource == id }); found {
		return problem.Message, false
	}
	for _, target := range slices.SortedFunc(maps.Keys(p.wanted), compareTargets) {
		switch health := p.Health[target]; {
		case !health.Registered():
			return fmt.Sprintf("%s is not registered in %s yet", target, p.Group.Name), true
		case health.Serving():
		case health.NotInUse() && !p.Group.Weighted: // An empty weighted group is about to be put back.
		default:
			return fmt.Sprintf("%s is %s in %s", target, health.State, p.Group.Name), false
		}
	}
	return "", false
}

// awaitedDrain says why the instance may still have requests from the group. A target that somebody else registered is theirs to remove.
func (p *TargetPlan) awaitedDrain() (awaited string, behind bool) {
	if staying := append(lo.Keys(p.unwanted), lo.Keys(p.wanted)...); len(staying) > 0 {
		return fmt.Sprintf("%s has not been deregistered from %s yet", slices.MinFunc(staying, compareTargets), p.Group.Name), true
	}
	leaving := lo.Filter(lo.Keys(p.Health), func(target model.Target, _ int) bool {
		return p.Health[target].State == model.Draining && p.instanceOf()[target.ID] != ""
	})
	if len(leaving) > 0 {
		return draining(slices.MinFunc(leaving, compareTargets), p.Group.Name), false
	}
	return "", false
}

// NeedsCall tells whether the hooks are to be completed, or are due a heartbeat.
func (s HookState) NeedsCall(a model.LifecycleAction, v HookVerdict) bool {
	hooks := HooksOf(a)
	return len(hooks) > 0 && (v.Awaited == "" || v.Heartbeats && s.Fleet.ReadAt.Sub(a.HeartbeatAt) >= heartbeatEvery(hooks))
}

// heartbeatEvery leaves room for two heartbeats that fail.
func heartbeatEvery(hooks []model.Hook) time.Duration {
	return lo.Min(lo.Map(hooks, func(hook model.Hook, _ int) time.Duration { return hook.Timeout })) / 3
}

// NextLook is how long the actions that are left can wait.
func (s HookState) NextLook(left []model.LifecycleAction) time.Duration {
	delay := slowLook
	for _, a := range left {
		delay = min(delay, lo.Ternary(s.Fleet.ReadAt.Sub(a.Since) < quickFor, quickLook, slowLook), cmp.Or(heartbeatEvery(HooksOf(a)), slowLook))
	}
	return max(delay, quickLook)
}

// MayNotHaveBegun tells whether Auto Scaling may say that an action is not active only because it is so new.
func MayNotHaveBegun(a model.LifecycleAction, now time.Time) bool {
	return ChangeLag.MayHide(a.Since, now)
}

// HookTooShort warns of a termination hook that ends before a group has drained, unless heartbeats keep it going.
func HookTooShort(autoScalingGroup string, hook model.Hook, group model.CatalogGroup, drain time.Duration) []api.Finding {
	if hook.Launching || hook.Timeout >= drain {
		return nil
	}
	message := fmt.Sprintf("the hook %s of %s times out after %s, and %s drains for %s, so an instance is terminated while it drains "+
		"if a heartbeat is late; raise the hook's heartbeat timeout", hook.Name, autoScalingGroup, hook.Timeout, group.Name, drain)
	return []api.Finding{{Resource: group.Ref(), Reason: api.HookTimeoutTooShort, Message: message}}
}

// AutoScalingGroups returns the groups of the instances that the target group wants.
func (p TargetPlan) AutoScalingGroups() []string {
	groups := lo.MapToSlice(p.wanted, func(_ model.Target, id string) string { return p.Fleet.Lifecycles[id].Group })
	return slices.Sorted(slices.Values(lo.Compact(lo.Uniq(groups))))
}
