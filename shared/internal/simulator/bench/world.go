package main

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
	"github.com/elbsync/elbsync/shared/internal/simulator/stack"
)

// seeds is how many times a simulated row is run. It reports the worst.
const seeds = 5

// patience is how long a world may take to settle. The baseline needs most of it.
const patience = 30 * time.Minute

// web is the role that the three groups select.
const web = "web"

// world is a deployed stack in an account of its own. It must be closed.
type world struct {
	*stack.Stack
	balancers []awssim.Balancer
	// happened holds when each instance was announced running.
	happened map[string]time.Time
	// While holding is set, the instances queue's events go to held instead.
	holding bool
	held    []awssim.Event
}

// newWorld has the documented rate limits and no sweep. Events take 0.25 to 0.75 s, so they overtake each other.
func newWorld(seed uint64, log slog.Handler) *world {
	config := awssim.DefaultConfig()
	config.ProvisioningTime, config.DNSDelay = 0, 0
	config.Quotas.Groups, config.Quotas.TargetsPerGroup = 4000, 2000
	w := &world{Stack: stack.New(stack.Options{Seed: seed, AWS: &config, Log: log, NoSweep: true}), happened: map[string]time.Time{}}
	w.Deliver = func(e awssim.Event) []time.Duration {
		if e.Name == awssim.Running {
			w.happened[e.Resource] = e.Time
		}
		if w.holding {
			w.held = append(w.held, e)
			return nil
		}
		return []time.Duration{stack.EventDelay/2 + w.upTo(stack.EventDelay)}
	}
	return w
}

// threeGroups returns a world in which 2 NLBs, with 3 groups between them, select web.
func threeGroups(seed uint64) *world {
	w := newWorld(seed, nil)
	w.prepare(func() {
		w.addBalancer("internal", web, 6443, 22623)
		w.addBalancer("external", web, 6443)
	})
	return w
}

// estate adds NLBs of 2 listeners, each with a role and instances of its own.
func (w *world) estate(balancers, instances int) {
	w.prepare(func() {
		for i := range balancers {
			w.launch(instances, roleOf(i))
			w.addBalancer(roleOf(i), roleOf(i), 80, 443)
		}
	})
}

func roleOf(balancer int) string { return fmt.Sprintf("service-%03d", balancer) }

// prepare builds what was there all along. It leaves the buckets full, the functions cold and no call on record.
func (w *world) prepare(build func()) {
	latency := w.AWS.Latency
	w.AWS.Quiet, w.AWS.Latency, w.AWS.RateLimits = true, 0, false
	build()
	w.Run(2 * time.Minute)
	w.AWS.Quiet, w.AWS.Latency, w.AWS.RateLimits = false, latency, true
	w.Redeploy()
	w.AWS.Calls = nil
}

// addBalancer creates an NLB, and has the real handler give it its listeners.
func (w *world) addBalancer(name, role string, ports ...int) {
	b := w.createBalancer(name, role, ports...)
	w.Redeploy() // a cold function has not used up its share of calls
	must(w.Ask(api.Request{LoadBalancers: []string{b.ARN}}))
	w.balancers = append(w.balancers, b)
}

func (w *world) createBalancer(name, role string, ports ...int) awssim.Balancer {
	tags := map[string]string{api.TagEnabled: "true", api.TagMatch + "role": role}
	for _, port := range ports {
		tags[fmt.Sprint(api.TagListener, port)] = ""
	}
	return must(w.AWS.CreateBalancer(awssim.Balancer{Name: name, Tags: tags}))
}

// launch returns instances that are running, and have each said so in an event.
func (w *world) launch(n int, role string) []string {
	ids := make([]string, n)
	for i := range ids {
		ids[i] = must(w.AWS.Launch(awssim.Instance{Tags: map[string]string{"role": role}})).ID
		check(w.AWS.Start(ids[i]))
	}
	return ids
}

func (w *world) upTo(d time.Duration) time.Duration {
	return time.Duration(w.Clock.Random() % uint64(d))
}

// groupsOf returns the ARNs of the groups behind the balancers' listeners.
func (w *world) groupsOf(balancers ...awssim.Balancer) (arns []string) {
	for _, b := range balancers {
		for _, listener := range w.AWS.Listeners(b.ARN) {
			arns = append(arns, listener.Group)
		}
	}
	return arns
}

// registered counts the balancers' targets that are not draining.
func (w *world) registered(balancers ...awssim.Balancer) (n int) {
	for _, arn := range w.groupsOf(balancers...) {
		n += lo.CountBy(w.AWS.Targets(arn), func(t awssim.Target) bool { return t.State != awssim.Draining })
	}
	return n
}

// finish runs until the stack is idle. It reports whether the balancers then have so many targets, with no dead letter.
func (w *world) finish(targets int, balancers ...awssim.Balancer) bool {
	return w.Settle(patience) && w.registered(balancers...) == targets && w.AWS.DeadLetters.Len() == 0
}

// calls counts the calls on record, throttled ones too, that a word of awssim.Selectors stands for.
func (w *world) calls(selector string) int {
	return lo.CountBy(w.AWS.Calls, func(c *awssim.Call) bool { return c.Is(selector) })
}

// delays returns, shortest first, the time from each instance's event to the reply to its last registration.
func (w *world) delays() []time.Duration {
	last := map[string]time.Duration{}
	for _, c := range w.AWS.Calls {
		if c.Is("RegisterTargets") && c.Applied {
			for _, target := range c.Targets {
				last[target.ID] = c.Time.Add(w.AWS.Latency).Sub(w.happened[target.ID])
			}
		}
	}
	return slices.Sorted(maps.Values(last))
}

func encode[T any](value T) []byte { return must(json.Marshal(value)) }

// must and check are for setting up the embedded AWS. It is deterministic, so an error is a bug here.
func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(fmt.Errorf("set up the benchmark: %w", err))
	}
}
