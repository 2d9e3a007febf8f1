package scenario

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/internal/model"
	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
)

// world ties a scenario's names to what the embedded AWS holds.
type world struct {
	aws *awssim.AWS
	// ids holds the id or ARN that each name last had, and names the reverse, for addresses and listeners too.
	ids, names map[string]string
	// made holds the ARNs, oldest first, of the groups that each BALANCER/NAME has stood for.
	made map[string][]string
	// launched remembers the addresses that EC2 forgets.
	launched map[*resource]awssim.Instance
}

// create makes a declared resource. An instance is in the given state unless it declares one.
func (w *world) create(res *resource, state string) error {
	switch res.kind {
	case instanceKind:
		return w.launch(res, state)
	case groupKind:
		g := res.group
		g.Tags = w.expandTags(g.Tags)
		g, err := w.aws.CreateGroup(g)
		if err != nil {
			return err
		}
		if w.ids[res.name] = g.ARN; len(res.targets) == 0 {
			return nil
		}
		return w.changeTargets(ref{resource: res}, res.targets, w.aws.Register)
	default:
		b, err := w.aws.CreateBalancer(res.balancer)
		if err != nil {
			return err
		}
		w.ids[res.name] = b.ARN
		for _, l := range res.listeners {
			if err := w.forward(ref{resource: res, port: l.port}, []weighted{{group: l.group}}); err != nil {
				return err
			}
		}
		return nil
	}
}

func (w *world) launch(res *resource, state string) error {
	if old, ok := w.aws.Instance(w.ids[res.name]); ok && old.State != awssim.Terminated {
		return fmt.Errorf("%s is already %s", res.name, old.State)
	}
	in := res.instance
	in.State = cmp.Or(in.State, state)
	launch := w.aws.Launch
	if res.scaled.group != "" {
		launch = func(in awssim.Instance) (awssim.Instance, error) {
			return w.aws.LaunchIn(res.scaled.group, in, res.scaled.warm)
		}
	}
	in, err := launch(in)
	if err != nil {
		return err
	}
	w.ids[res.name], w.names[in.ID], w.launched[res] = in.ID, res.name, in
	for i, nic := range in.Interfaces {
		name := res.name
		if i > 0 {
			name += "/" + strconv.Itoa(i)
		}
		// Instances in two VPCs can have one address. The timeline goes on calling it by the first one's name.
		if first, exists := w.aws.Instance(w.ids[w.names[nic.IPv4]]); !exists || first.VPC == "" || first.ID == in.ID {
			w.names[nic.IPv4] = name
		}
		w.names[nic.IPv6] = name
	}
	return nil
}

// noteListeners remembers the group behind each listener, so that BALANCER:PORT still names it once the listener is gone.
func (w *world) noteListeners(balancer string) {
	for _, l := range w.aws.Listeners(balancer) {
		name := fmt.Sprintf("%s:%d", model.ParseARN(balancer).Name, l.Port)
		heaviest := lo.MaxBy(l.Forwards(), func(a, b awssim.WeightedGroup) bool { return a.Weight > b.Weight })
		w.ids[name], w.names[l.ARN] = heaviest.Group, name
		for _, rule := range l.Rules {
			w.names[rule.ARN] = fmt.Sprintf("%s:%d", name, rule.Priority)
		}
	}
}

func (w *world) id(f ref) (string, error) {
	if f.priority != 0 {
		rule, err := w.rule(f)
		return rule.ARN, err
	}
	if id := w.ids[f.String()]; id != "" {
		return id, nil
	}
	if f.port != 0 {
		return "", fmt.Errorf("no listener %s forwards to a group", f)
	}
	return "", fmt.Errorf("%s has not been created yet", f)
}

// with calls act with the id or ARN of f.
func (w *world) with(f ref, act func(id string) error) error {
	id, err := w.id(f)
	if err != nil {
		return err
	}
	return act(id)
}

func (w *world) listener(f ref) (awssim.Listener, error) {
	for _, l := range w.aws.Listeners(w.ids[f.name]) {
		if l.Port == f.port {
			return l, nil
		}
	}
	return awssim.Listener{}, fmt.Errorf("there is no listener %s", f)
}

// rule returns the rule that f names. A listener's default action is its rule of priority 0.
func (w *world) rule(f ref) (awssim.ListenerRule, error) {
	l, err := w.listener(f)
	if err != nil || f.priority == 0 {
		return awssim.ListenerRule{Route: l.Route}, err
	}
	if rule, ok := l.Rule(f.priority); ok {
		return rule, nil
	}
	return awssim.ListenerRule{}, fmt.Errorf("there is no rule %s", f)
}

// forward points a listener or a rule at groups. It creates the listener if there is none.
func (w *world) forward(f ref, groups []weighted) error {
	if _, err := w.listener(f); err == nil || f.priority != 0 {
		return w.reroute(f, routing{groups: groups})
	}
	rule, err := w.ruleOf(f, routing{groups: groups})
	if err != nil {
		return err
	}
	return w.with(ref{resource: f.resource}, func(balancer string) error {
		defer w.noteListeners(balancer)
		_, err := w.aws.CreateListener(awssim.Listener{Balancer: balancer, Port: f.port, Route: rule.Route})
		return err
	})
}

// targetID is what a group would call a target.
func (w *world) targetID(arn string, t targetRef) (awssim.TargetID, error) {
	g, _ := w.aws.Group(arn) // a Classic load balancer has neither port nor type
	id := awssim.TargetID{ID: t.address, Port: cmp.Or(t.port, g.Port)}
	if t.instance == nil {
		return id, nil
	}
	switch in, ok := w.launched[t.instance]; {
	case !ok:
		return id, fmt.Errorf("%s has not been launched yet", t.instance.name)
	case t.nic >= len(in.Interfaces):
		return id, fmt.Errorf("%s has no interface %d", t.instance.name, t.nic)
	case g.TargetType != "ip":
		id.ID = in.ID
	case g.AddressType == "ipv6":
		id.ID = in.Interfaces[t.nic].IPv6
	default:
		id.ID = in.Interfaces[t.nic].IPv4
	}
	return id, nil
}

func (w *world) changeTargets(group ref, targets []targetRef, change func(string, ...awssim.TargetID) error) error {
	return w.with(group, func(arn string) (err error) {
		ids := make([]awssim.TargetID, len(targets))
		for i, t := range targets {
			if ids[i], err = w.targetID(arn, t); err != nil {
				return err
			}
		}
		return change(arn, ids...)
	})
}

func (w *world) targetName(t awssim.TargetID) string {
	t.ID = cmp.Or(w.names[t.ID], t.ID)
	return t.String()
}

var variable = regexp.MustCompile(`\$[A-Za-z0-9][A-Za-z0-9-]*(:\d+|/[a-z0-9-]+(/\d+)?)?`)

// expand replaces each $NAME by its id or ARN.
func (w *world) expand(text string) string {
	return variable.ReplaceAllStringFunc(text, func(name string) string {
		// A slash can also be plain text after a name.
		first, rest, _ := strings.Cut(name[1:], "/")
		if w.ids[name[1:]] == "" && w.ids[first] != "" {
			return w.ids[first] + "/" + rest
		}
		return cmp.Or(w.ids[name[1:]], name)
	})
}

func (w *world) expandTags(tags map[string]string) map[string]string {
	expanded := map[string]string{}
	for key, value := range tags {
		expanded[key] = w.expand(value)
	}
	return expanded
}

var identifier = regexp.MustCompile(`arn:aws:elasticloadbalancing:[\w:/*-]*[\w*]|i-[0-9a-f]{17}`)

// readable is the reverse of expand.
func (w *world) readable(text string) string {
	return identifier.ReplaceAllStringFunc(text, func(id string) string { return cmp.Or(w.names[id], model.ParseARN(id).Name, id) })
}
