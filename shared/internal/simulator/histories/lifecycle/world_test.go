package lifecycle

import (
	"cmp"
	"fmt"
	"io"
	"time"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
	"github.com/elbsync/elbsync/shared/internal/simulator/stack"
	"github.com/elbsync/elbsync/shared/settings"
)

const (
	group  = "fleet"
	zoneID = "Z1"
	// staleness bounds a read with the fault Stale, and slack the time from a read to the write that rests on it.
	staleness, slack = 5 * time.Second, 25 * time.Second
)

var (
	balancerNames = []string{"blue", "green"}
	names         = []string{"www.example.com", "api.example.com"}
)

// world is a history being played.
type world struct {
	history
	*stack.Stack
	log       io.Writer
	violation string
	seen      map[string]bool
	faulty    bool
	emptiedAt time.Time

	// balancers holds the ARN that each name has now, or had last.
	balancers map[string]string
	zone      *awssim.HostedZone
	hookWatch
	drainWatch
	nameWatch
}

func play(h history, log io.Writer) *world {
	s, config := settings.Default(), awssim.DefaultConfig()
	s.DNS.Mode, s.AddOns.HostedZones = settings.DNSOff, zoneID
	config.EC2Lag, config.AutoScalingLag, config.Staleness, config.ProvisioningTime = h.EC2Lag, h.AutoScalingLag, staleness, 20*time.Second
	w := &world{history: h, log: log, seen: map[string]bool{}, balancers: map[string]string{}}
	w.Stack = stack.New(stack.Options{Seed: h.Seed, Settings: &s, AWS: &config})
	defer w.Close()
	w.setUp()

	w.faulty = true
	for _, s := range h.Steps {
		verbs[s.Verb](w, s.Pick)
		w.Run(s.Pause)
	}
	w.Run(10 * time.Second)
	w.faulty = false
	for _, check := range []func(){w.letSettle, w.checkMembers, w.checkHooks, w.checkNames, w.checkNothingIsLeft} {
		if w.violation == "" {
			check()
		}
	}
	return w
}

func (w *world) setUp() {
	w.zone = w.AWS.CreateZone(model.HostedZone{ID: zoneID, Name: "example.com"})
	w.watchHooks()
	w.watchNames()
	w.granted, w.tagged = map[string]time.Time{}, map[string]bool{}
	w.Deliver, w.AWS.FaultOf, w.AWS.BeforeWrite, w.AWS.OnCall = w.deliver, w.faultOf, w.beforeWrite, w.afterCall
	hook := func(name string, launching bool, timeout time.Duration) awssim.LifecycleHook {
		return awssim.LifecycleHook{Hook: model.Hook{Name: name, Launching: launching, Timeout: timeout}, Continues: !launching}
	}
	w.AWS.LifecycleHooks[group] = lo.Compact([]awssim.LifecycleHook{
		lo.Ternary(w.Terminates, hook("elbsync-drain", false, w.HookTimeout), awssim.LifecycleHook{}),
		lo.Ternary(w.Launches, hook("elbsync-join", true, max(w.HookTimeout, 3*time.Minute)), awssim.LifecycleHook{}),
		lo.Ternary(w.OthersHooked, hook("backup", false, 3*time.Minute), awssim.LifecycleHook{}),
	})
	for range w.Instances {
		lo.Must(w.AWS.LaunchIn(group, awssim.Instance{State: awssim.Running, Tags: map[string]string{"role": "web"}}, false))
	}
	w.createBalancer("blue", names[:1])
	w.createBalancer("green", nil)
	w.Run(2 * time.Minute)
}

func (w *world) createBalancer(name string, declared []string) {
	listener := fmt.Sprintf("target-type=%s health-interval=10 attribute.deregistration_delay.timeout_seconds=%d", w.TargetType, w.Drain/lo.Ternary(name == "blue", 1, 2))
	w.balancers[name] = lo.Must(w.AWS.CreateBalancer(awssim.Balancer{Name: name, Tags: map[string]string{
		api.TagEnabled: "true", api.TagMatch + "role": "web", api.TagMinHealthy: fmt.Sprint(w.MinHealthy), api.TagListener + "80": listener,
	}})).ARN
	w.declare(name, declared)
}

// groups returns those that a load balancer forwards to.
func (w *world) groups() []awssim.Group {
	return lo.Filter(w.AWS.Groups(), func(g awssim.Group, _ int) bool { return g.Balancer != "" })
}

func (w *world) chance(percent int) bool { return w.faulty && int(w.Clock.Random()%100) < percent }

func (w *world) deliver(e awssim.Event) []time.Duration {
	switch {
	case w.chance(w.LostEvents):
		w.tell("event %s %s is lost", e.Name, e.Resource)
		w.lostFor[e.Resource] = w.lostFor[e.Resource] || e.Source == awssim.AutoScalingSource
		return nil
	case w.chance(2 * w.Faults):
		late := time.Duration(w.Clock.Random()%40) * time.Second
		w.tell("event %s %s comes after %s", e.Name, e.Resource, late)
		return lo.Ternary(w.chance(50), []time.Duration{late}, []time.Duration{stack.EventDelay, late})
	}
	w.tell("event %s %s", e.Name, e.Resource)
	return []time.Duration{stack.EventDelay}
}

// faultOf gives the rare calls that matter most here a higher chance.
func (w *world) faultOf(c *awssim.Call) awssim.Fault {
	rare := c.Write && (c.Service == awssim.AutoScaling || c.Service == awssim.Route53 || c.Service == awssim.States)
	if !w.chance(w.Faults*lo.Ternary(rare, 4, 1)) || c.Service == awssim.Table && !w.chance(25) {
		return ""
	}
	return noise[w.Clock.Random()%uint64(len(noise))]
}

func (w *world) beforeWrite(c *awssim.Call) {
	switch c.Operation {
	case "RegisterTargets":
		w.checkRegistration(c)
	case "CompleteLifecycleAction":
		w.checkCompletion(c)
	}
}

func (w *world) afterCall(c *awssim.Call) {
	w.noteAutoScalingCall(c)
	if w.log != nil && (c.Fault != "" || c.Service != awssim.Table && c.Service != awssim.SQS) {
		w.tell("  %s#%d %s %s %s %v %s %s", c.Function, c.Invocation, c.Operation, lo.Ternary(c.Write, c.Resource, ""), c.Detail, c.Targets, c.Fault, c.ErrorCode)
	}
}

func (w *world) tell(format string, args ...any) {
	if w.log != nil {
		_, _ = fmt.Fprintf(w.log, "%7.1f %s\n", w.Clock.Now().Sub(stack.Start).Seconds(), fmt.Sprintf(format, args...))
	}
}

func (w *world) fail(format string, args ...any) {
	w.tell("VIOLATION: "+format, args...)
	w.violation = cmp.Or(w.violation, fmt.Sprintf("at %.1f s: ", w.Clock.Now().Sub(stack.Start).Seconds())+fmt.Sprintf(format, args...))
}

func (w *world) within(d time.Duration, then time.Time) bool { return w.Clock.Now().Sub(then) <= d }

// healthyLately returns the instances that the group has had healthy at any time that a read made for a write now could show.
func (w *world) healthyLately(groupARN string) map[string]bool {
	healthy := map[string]bool{}
	for back := time.Duration(0); back <= lo.Ternary(w.calm(), time.Second, staleness+slack); back += time.Second {
		for _, t := range w.AWS.TargetsAt(groupARN, w.Clock.Now().Add(-back)) {
			healthy[t.Instance] = healthy[t.Instance] || t.State == awssim.Healthy
		}
	}
	return lo.PickByValues(healthy, []bool{true})
}
