package scenario

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/internal/model"
	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
)

func (r *reader) readAutoScalingGroup(key, value *node) {
	hooks := []awssim.LifecycleHook{}
	r.object(value, "Auto Scaling group key", fields{"hooks": func(n *node) {
		r.pairs(n, func(name, n *node) { hooks = append(hooks, r.readHook(name, n)) })
	}})
	r.hooks = lo.Assign(r.hooks, map[string][]awssim.LifecycleHook{r.text(key): hooks})
}

func (r *reader) readHook(name, n *node) awssim.LifecycleHook {
	hook, transition := awssim.LifecycleHook{Hook: model.Hook{Name: r.text(name), Timeout: time.Hour}}, ""
	r.object(n, "hook key", fields{
		"transition":     into(&transition, oneOf(r, "transition", "launch", "terminate")),
		"timeout":        into(&hook.Timeout, r.between(30*time.Second, 2*time.Hour)),
		"default-result": func(n *node) { hook.Continues = oneOf(r, "result", "continue", "abandon")(n) == "continue" },
	})
	if hook.Launching = transition == "launch"; transition == "" {
		r.fail(name, "a hook needs a transition, which is launch or terminate")
	}
	return hook
}

func (r *reader) autoScalingGroup(n *node) string {
	return oneOf(r, "Auto Scaling group", slices.Sorted(maps.Keys(r.hooks))...)(n)
}

func (r *reader) autoScalingVerbs() map[string]func(*node) action {
	instances := func(n *node) []ref { return r.refs(n, instanceKind) }
	return map[string]func(*node) action{
		"scale-in":       r.onInstances((*awssim.AWS).ScaleIn),
		"scale-out":      r.onInstances((*awssim.AWS).ScaleOut),
		"return-to-pool": r.onInstances((*awssim.AWS).ReturnToPool),
		"enter-standby":  r.onInstances((*awssim.AWS).EnterStandby),
		"exit-standby":   r.onInstances((*awssim.AWS).ExitStandby),
		"complete-hook": keyed(r, instances, r.text, func(x *run, f ref, hook string) error {
			return x.with(f, func(id string) error { return x.aws.CompleteHook(id, hook) })
		}),
	}
}

// perInstance makes a check of a word that each of the named instances must have.
func (r *reader) perInstance(key *node, claim, wanted string, found func(x *run, id string) string) check {
	refs := r.refs(key, instanceKind)
	return check{key.line, fmt.Sprintf("%s of %s is %s", claim, key.text, wanted), func(x *run) string {
		for _, f := range refs {
			if word := cmp.Or(found(x, x.ids[f.name]), none); word != wanted {
				return fmt.Sprintf("found %s for %s", word, f.name)
			}
		}
		return ""
	}}
}

func (r *reader) lifecycleCheck(key, value *node) check {
	return r.perInstance(key, "the lifecycle state", r.text(value), func(x *run, id string) string { return x.aws.Lifecycle(id).State })
}

// hookChecks reads how the latest action of each hook stands, by instance.
func (r *reader) hookChecks(n *node) (checks []check) {
	result := oneOf(r, "result", awssim.ActionWaiting, awssim.ActionCompleted, awssim.ActionTimedOut, awssim.ActionCutShort)
	r.pairs(n, func(instances, hooks *node) {
		r.pairs(hooks, func(hook, wanted *node) {
			checks = append(checks, r.perInstance(instances, "the hook "+r.text(hook), result(wanted), func(x *run, id string) string {
				latest, _, _ := lo.FindLastIndexOf(x.aws.LifecycleActions, func(a *awssim.LifecycleAction) bool { return a.Instance == id && a.Name == hook.text })
				return lo.FromPtr(latest).Result
			}))
		})
	})
	return checks
}

// undrained counts the instances that Auto Scaling let go while they still had a target.
func (x *run) undrained() int {
	return lo.CountBy(x.aws.Departures, func(d awssim.Departure) bool { return len(d.Targets) > 0 })
}

// touchedHooks names the hooks of others that got a call from a function.
func (x *run) touchedHooks() string {
	touched, _ := lo.Find(x.aws.LifecycleActions, func(a *awssim.LifecycleAction) bool { return a.Own && !model.IsOurHook(a.Name) })
	return lo.FromPtr(touched).Name
}
