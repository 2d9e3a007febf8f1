package scenario

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
	"github.com/elbsync/elbsync/shared/settings"
)

// action is what a step does. An error means that the scenario asks the impossible.
type action func(*run) error

type step struct {
	line int
	verb string
	text string
	do   action
}

func (r *reader) readSteps(n *node) {
	if n.shape != sequence && !n.empty() || len(n.items) > maxSteps {
		r.fail(n, "steps must be a list of at most %d, each starting with a dash", maxSteps)
	}
	verbs := r.verbs()
	maps.Copy(verbs, r.listenerVerbs())
	maps.Copy(verbs, r.autoScalingVerbs())
	maps.Copy(verbs, r.addOnVerbs())
	r.steps = list(r, n, func(n *node) step {
		key, value := n, &node{line: n.line, bare: true}
		if len(n.keys) > 1 {
			r.fail(n.keys[1], "a step does one thing; start %q with a dash, or indent it further", n.keys[1].text)
		}
		if len(n.keys) > 0 {
			key, value = n.keys[0], n.items[0]
		}
		read := verbs[r.text(key)]
		if read == nil {
			r.unknown(key, "step", key.text, slices.Sorted(maps.Keys(verbs)))
			return step{}
		}
		if value.empty() && !slices.Contains([]string{"sweep", "empty-table", "heal", "events"}, key.text) {
			r.fail(key, "the step %s needs a value", key.text)
		}
		return step{line: key.line, verb: key.text, text: key.text + " " + value.String(), do: read(value)}
	})
}

func (r *reader) verbs() map[string]func(*node) action {
	names := func(kinds ...kind) func(*node) []ref { return func(n *node) []ref { return r.refs(n, kinds...) } }
	taggable := func(n *node) []ref {
		if strings.Count(n.text, ":") == 2 {
			return []ref{r.routeRef(n)}
		}
		return r.refs(n, instanceKind, groupKind, balancerKind)
	}
	group := func(n *node) []ref { return []ref{r.groupRef(n)} }
	create := func(x *run, f ref) error { return x.create(f.resource, "") }
	return map[string]func(*node) action{
		"create":       each(r.lifecycle(true, groupKind, balancerKind), create),
		"delete":       each(r.lifecycle(false, groupKind, balancerKind), (*run).remove),
		"launch":       each(r.lifecycle(true, instanceKind), create),
		"terminate":    each(r.lifecycle(false, instanceKind), (*run).remove),
		"start":        r.onInstances((*awssim.AWS).Start),
		"stop":         r.onInstances((*awssim.AWS).Stop),
		"spot-warning": r.onInstances((*awssim.AWS).WarnSpot),
		"serve": keyed(r, names(instanceKind), r.serves, func(x *run, f ref, ports []int32) error {
			return x.with(f, func(id string) error { return x.aws.Serve(id, ports) })
		}),
		"tag": keyed(r, taggable, r.words, func(x *run, f ref, tags map[string]string) error {
			return x.with(f, func(id string) error { return x.aws.Tag(id, x.expandTags(tags)) })
		}),
		"untag": keyed(r, taggable, r.texts, func(x *run, f ref, keys []string) error {
			return x.with(f, func(id string) error { return x.aws.Tag(id, nil, keys...) })
		}),
		"zones": keyed(r, names(balancerKind), r.zones, func(x *run, f ref, zones []string) error {
			return x.with(f, func(arn string) error { return x.aws.SetZones(arn, zones...) })
		}),

		"edit": keyed(r, group, r.readEdit, (*run).edit),
		"register": keyed(r, group, r.targets, func(x *run, f ref, targets []targetRef) error {
			return x.changeTargets(f, targets, x.aws.Register)
		}),
		"deregister": keyed(r, group, r.targets, func(x *run, f ref, targets []targetRef) error {
			return x.changeTargets(f, targets, x.aws.Deregister)
		}),

		"wait":        r.readWait,
		"mark":        r.readMark,
		"expect":      r.readExpect,
		"replay":      r.readReplay,
		"fault":       r.readFault,
		"events":      r.readEvents,
		"aws":         r.readAWSChange,
		"heal":        r.plain(func(x *run) { x.aws.Heal() }),
		"empty-table": r.plain(func(x *run) { x.aws.Table.Clear() }),
		"sweep":       r.plain(func(x *run) { _, _ = x.stack.Replay(settings.Sweep, []byte("{}")) }), // the timeline shows a failure
	}
}

func (r *reader) onInstances(act func(*awssim.AWS, string) error) func(*node) action {
	instances := func(n *node) []ref { return r.refs(n, instanceKind) }
	return each(instances, func(x *run, f ref) error { return x.with(f, func(id string) error { return act(x.aws, id) }) })
}

// each makes a step that does the same to every name in a list.
func each(names func(*node) []ref, act func(*run, ref) error) func(*node) action {
	return func(n *node) action {
		refs := names(n)
		return func(x *run) error {
			for _, f := range refs {
				if err := act(x, f); err != nil {
					return err
				}
			}
			return nil
		}
	}
}

// keyed makes a step that maps names to values.
func keyed[T any](r *reader, names func(*node) []ref, read func(*node) T, act func(*run, ref, T) error) func(*node) action {
	return keyedBy(r, names, func(_ ref, n *node) T { return read(n) }, act)
}

// keyedBy is keyed for a value whose meaning depends on its name.
func keyedBy[T any](r *reader, names func(*node) []ref, read func(ref, *node) T, act func(*run, ref, T) error) func(*node) action {
	return func(n *node) action {
		var actions []action
		r.pairs(n, func(key, n *node) {
			for _, f := range names(key) {
				value := read(f, n)
				actions = append(actions, func(x *run) error { return act(x, f, value) })
			}
		})
		return func(x *run) error {
			for _, do := range actions {
				if err := do(x); err != nil {
					return err
				}
			}
			return nil
		}
	}
}

// infallible makes an action of something that cannot go wrong.
func infallible(do func(*run)) action {
	return func(x *run) error {
		do(x)
		return nil
	}
}

func (r *reader) plain(do func(*run)) func(*node) action {
	return func(n *node) action {
		if !n.empty() {
			r.fail(n, "this step takes no value")
		}
		return infallible(do)
	}
}

// lifecycle reads the names of a step that creates or deletes. What is created first does not exist at the start.
func (r *reader) lifecycle(creates bool, kinds ...kind) func(*node) []ref {
	return func(n *node) []ref {
		refs := r.refs(n, kinds...)
		for _, f := range refs {
			switch {
			case f.port != 0 && creates:
				r.fail(n, "use the step forward to create the listener %s", f)
			case f.made != "" && creates:
				r.fail(n, "only elbsync can create %s; declare it in a tag", f)
			case f.declared() && !f.mentioned:
				f.late, f.mentioned = creates, true
			}
		}
		return refs
	}
}

func (x *run) remove(f ref) error {
	switch {
	case f.kind == instanceKind:
		return x.with(f, x.aws.Terminate)
	case f.kind == balancerKind && f.declared():
		return x.with(f, x.aws.DeleteBalancer)
	}
	return x.with(f, x.aws.DeleteGroup)
}

func (r *reader) readWait(n *node) action {
	d := r.duration(n)
	if r.waited += d; r.waited > maxDuration {
		r.fail(n, "the waits can add up to at most %s", maxDuration)
	}
	return func(x *run) error { return x.wait(d) }
}

func (r *reader) readMark(n *node) action {
	r.marks = append(r.marks, r.text(n))
	return infallible(func(x *run) { x.setMark(n.text) })
}

func (r *reader) readExpect(n *node) action {
	checks := r.readChecks(n)
	return infallible(func(x *run) { x.verify(checks) })
}

func (r *reader) readAWSChange(n *node) action {
	r.readAWS(n, new(awssim.Config))
	return infallible(func(x *run) { new(reader).readAWS(n, &x.aws.Config) })
}

func (r *reader) readFault(n *node) action {
	rule := awssim.Rule{Calls: "all"}
	r.object(n, "fault key", fields{
		"kind":     into(&rule.Fault, oneOf(r, "kind", awssim.Faults...)),
		"calls":    into(&rule.Calls, oneOf(r, "call", awssim.Selectors...)),
		"function": into(&rule.Function, oneOf(r, "function", settings.Register, settings.Reconcile, settings.DNSCheck, settings.Sweep)),
		"skip":     into(&rule.Skip, r.number(0, maxCalls)),
		"count":    into(&rule.Count, r.number(1, maxCalls)),
		"for":      into(&rule.For, r.between(time.Millisecond, maxDuration)),
	})
	if rule.Fault == "" {
		r.fail(n, "a fault needs a kind, such as throttle")
	}
	return infallible(func(x *run) { x.aws.Inject(rule) })
}
