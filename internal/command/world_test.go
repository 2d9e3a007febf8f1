package command

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/elbsync/elbsync/shared/api"
)

const (
	one   = "i-0aaaaaaaaaaaaaaa1"
	two   = "i-0bbbbbbbbbbbbbbb2"
	three = "i-0ccccccccccccccc3"
	stray = "i-0ddddddddddddddd4"

	arnPrefix  = "arn:aws:elasticloadbalancing:us-east-1:123456789012:"
	checkTime  = 20 * time.Second
	drainTime  = 5 * time.Minute
	settleTime = 90 * time.Second
)

var epoch = time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)

// world is what the functions know: instances, and resources that select them by role.
type world struct {
	now       time.Time
	lastSweep time.Time
	instances map[string]map[string]string
	resources []*resource
}

type resource struct {
	api.Resource
	// outcome is how a readiness run ends, at readyAt.
	outcome api.Readiness
	readyAt time.Time
	// byIP makes its targets addresses.
	byIP    bool
	members map[string]*member
	// fleets replace its one group, and planned is what a dry run adds to its changes.
	fleets  []*fleet
	planned []api.Change
}

// fleet is a named group, which wants the instances of one role.
type fleet struct {
	*resource
	id     string
	unused bool
}

type member struct {
	since         time.Time
	left, foreign bool
	failing       bool
}

// newWorld has the load balancer web, serving from three healthy instances.
func newWorld() world {
	w := world{now: epoch.Add(time.Hour), lastSweep: epoch.Add(58 * time.Minute), instances: map[string]map[string]string{
		one: {"role": "web"}, two: {"role": "web"}, three: {"role": "web"}, stray: {"role": "Web"},
	}}
	web := w.add("web", api.KindNetwork)
	web.Readiness, web.MinHealthy = api.ReadinessReady, 2
	web.members = map[string]*member{one: {}, two: {}, three: {}}
	return w
}

func (w *world) add(name string, kind api.Kind) *resource {
	r := &resource{outcome: api.ReadinessReady, members: map[string]*member{}, Resource: api.Resource{
		ARN: arnPrefix + "targetgroup/" + name + "/1", Name: name, Kind: kind, Mode: api.ModeSync,
		Selector: map[string]string{"role": name}, MinHealthy: 1, CheckedAt: w.lastSweep,
	}}
	if kind != api.KindTargetGroup {
		r.ARN, r.State, r.DNSName = arnPrefix+"loadbalancer/net/"+name+"/1", "active", name+"-1.elb.us-east-1.amazonaws.com"
		r.Listeners = []api.Listener{{Port: 443, Protocol: "TCP", Exists: true, Group: r.group()}}
	}
	w.resources = append(w.resources, r)
	return r
}

func (w *world) web() *resource { return w.resources[0] }

func (r *resource) group() string {
	if r.Kind == api.KindTargetGroup {
		return r.Name
	}
	return r.Name + "-443-5f2c"
}

func (w *world) verdict(r *resource, id string) api.Verdict {
	v := api.Verdict{Instance: id, Resource: r.ARN, Name: r.Name}
	role, wanted := w.instances[id]["role"], r.Selector["role"]
	switch {
	case role != wanted:
		v.Reason, v.Message, v.NearMiss = api.TagMismatch, fmt.Sprintf("role is %q, wanted %q", role, wanted), strings.EqualFold(role, wanted)
	case slices.ContainsFunc(slices.Collect(maps.Keys(w.instances[id])), func(k string) bool { return strings.EqualFold(k, api.TagDrain) }):
		v.Reason, v.Message = api.Drained, "it has the tag "+api.TagDrain
	case w.instances[id]["ports"] == "many":
		v.Wanted, v.Reason, v.Message = true, api.InvalidPorts, `its tag ports = "many" is wrong`
	default:
		v.Wanted = true
	}
	return v
}

func (w *world) view(r *resource) api.Resource {
	if r.Readiness == api.ReadinessWaiting && !w.now.Before(r.readyAt) {
		r.Readiness = r.outcome
	}
	if r.fleets != nil {
		return w.viewFleets(r)
	}
	g := api.Group{Name: r.group()}
	for i, id := range slices.Sorted(maps.Keys(w.instances)) {
		v := w.verdict(r, id)
		t := api.Target{ID: id, Port: 443, Instance: id, Wanted: v.Wanted && v.Reason == ""}
		switch m := r.members[id]; {
		case m == nil, m.left && w.now.Sub(m.since) >= drainTime:
		case m.left:
			t.Health = "draining"
		case m.failing:
			t.Ours, t.Health, t.HealthReason = true, "unhealthy", "Target.FailedHealthChecks: Health checks failed"
		case w.now.Sub(m.since) < checkTime:
			t.Ours, t.Health = true, "initial"
		default:
			t.Ours, t.Health = !m.foreign, "healthy"
		}
		if r.byIP {
			t.ID = fmt.Sprintf("10.0.0.%d", i+1)
			if !t.Wanted && !t.Ours {
				t.Instance = ""
			}
		}
		if t.Wanted {
			g.Wanted++
			if t.Health == "healthy" {
				g.Healthy++
			}
		}
		if t.Wanted || t.Health != "" {
			g.Targets = append(g.Targets, t)
		}
	}
	view := r.Resource
	view.Groups = []api.Group{g}
	return view
}

func (w *world) pass(r *resource, only []string, report *api.Report) {
	apply := !report.DryRun && r.Mode == api.ModeSync
	for _, f := range r.fleets {
		w.pass(f.resource, only, report)
	}
	if report.DryRun {
		report.Changes = append(report.Changes, r.planned...)
	}
	for _, id := range slices.Sorted(maps.Keys(w.instances)) {
		m, wanted := r.members[id], r.fleets == nil && w.verdict(r, id).Wanted
		if present := m != nil && !m.left; present == wanted || m != nil && m.foreign || only != nil && !slices.Contains(only, id) {
			continue
		}
		action := map[bool]string{true: "RegisterTargets", false: "DeregisterTargets"}[wanted]
		report.Changes = append(report.Changes, api.Change{Action: action, Resource: arnPrefix + "targetgroup/" + r.group() + "/1", Detail: id + ":443"})
		if apply {
			r.members[id] = &member{since: w.now, left: !wanted}
		}
	}
	report.Problems = append(report.Problems, r.Problems...)
	listening := len(r.Listeners) > 0 && r.Listeners[0].Exists
	if apply && only == nil && listening && (r.Readiness == "" || r.Readiness == api.ReadinessNotReady) {
		r.Readiness, r.readyAt = api.ReadinessWaiting, w.now.Add(settleTime)
	}
}

func (w *world) answer(function string, in api.Request) api.Report {
	report := emptyReport(in.DryRun || in.Status || in.Explain)
	// Which drains are refused is tested against the real handlers, in the simulator.
	report.Granted, in.Instances = in.GrantDrain, slices.Concat(in.Instances, in.RevokeDrain)
	skip := func(name string, reason api.Reason) {
		report.Skipped = append(report.Skipped, api.Finding{Resource: name, Reason: reason})
	}
	for _, id := range in.Instances {
		if w.instances[id] == nil {
			skip(id, api.NotFound)
		}
	}
	for i, r := range w.resources {
		switch {
		case function == "SweepFunction" && in.Status:
		case function == "SweepFunction" && i > 0:
			skip(r.ARN, api.NotReached)
		case function == "SweepFunction":
			w.pass(r, nil, &report)
		case in.Explain:
			report.Resources = append(report.Resources, withoutListeners(w.view(r)))
			for _, id := range in.Instances {
				report.Verdicts = append(report.Verdicts, w.verdicts(r, id)...)
			}
		case in.Instances != nil:
			w.pass(r, in.Instances, &report)
		case in.Status && in.LoadBalancers == nil:
			stored := r.Resource
			stored.Listeners = nil
			report.Resources = append(report.Resources, stored)
			report.Sweep = &api.Sweep{LastRun: w.lastSweep, IntervalSeconds: 300}
		}
	}
	for i, name := range slices.Concat(in.LoadBalancers, in.TargetGroups) {
		asGroup := i >= len(in.LoadBalancers)
		at := slices.IndexFunc(w.resources, func(r *resource) bool {
			return r.ARN == name || asGroup && r.group() == name || !asGroup && r.Name == name && r.Kind != api.KindTargetGroup
		})
		if at < 0 {
			skip(name, api.NotFound)
			continue
		}
		w.pass(w.resources[at], nil, &report)
		if in.Status {
			report.Resources = append(report.Resources, w.view(w.resources[at]))
		}
	}
	return report
}
