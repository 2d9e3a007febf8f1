package scenario

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
	"github.com/elbsync/elbsync/shared/internal/simulator/stack"
)

// settleLimit is how long the end of a scenario waits for work to finish: longer than a message can live.
const settleLimit = 3 * time.Hour

// Result is what happened in a run.
type Result struct {
	// Failures has a line for each expectation that did not hold.
	Failures []string
	// Calls includes those of the runner's own replays.
	Calls  []*awssim.Call
	Events []Event
}

// Event is an event, with the queue that a rule routed it to, or nil.
type Event struct {
	awssim.Event
	Queue *awssim.Queue
}

// run is a scenario being played.
type run struct {
	*Scenario
	world
	// aws is the world's, not the scenario's settings for it.
	aws      *awssim.AWS
	stack    *stack.Stack
	traffic  *awssim.Traffic
	timeline timeline
	delivery delivery
	marks    map[string]*mark
	// calls leaves out those that only ask for the standing problems.
	calls     []*awssim.Call
	events    []Event
	answer    answer
	stepStart time.Duration
	reads     reads
	verdicts  []verdict
	// failing is true for each request that the timeline shows in an outage.
	failing    map[*awssim.Probe]bool
	recordGaps map[record]int
	// probes holds the record of each watched request, by its name.
	probes map[string]*awssim.Probe
}

// mark is where the counts of later expectations begin. The start has the empty name.
type mark struct {
	at                         time.Time
	calls, published, closures int
	lowest                     map[ref]int
}

type verdict struct {
	check
	at    time.Duration
	found string
}

// Run plays the scenario, and writes its timeline, final state and results to out. It returns an
// error when a step cannot be done, such as stopping an instance that is not running.
func (s *Scenario) Run(out io.Writer, verbose bool) (Result, error) {
	x := s.newRun(verbose)
	defer x.stack.Close()

	err := x.play()
	x.timeline.closed = true
	text := x.timeline.render(s.description)
	if err == nil {
		x.verify(s.final)
		text += x.renderState()
		err = x.verifyAlways()
		text += x.renderVerdicts()
	}
	result := Result{Calls: x.aws.Calls, Events: x.events}
	for _, v := range x.verdicts {
		if v.found != "" {
			result.Failures = append(result.Failures, v.String())
		}
	}
	_, unwritten := io.WriteString(out, text)
	return result, cmp.Or(err, unwritten)
}

// newRun starts a stack, which the caller closes.
func (s *Scenario) newRun(verbose bool) *run {
	x := &run{Scenario: s, delivery: promptly, marks: map[string]*mark{}, timeline: timeline{verbose: verbose}}
	x.stack = stack.New(stack.Options{Settings: &s.settings, AWS: &s.aws, NoSweep: s.noSweep, Log: logs{run: x}})
	x.aws = x.stack.AWS
	x.world = world{aws: x.aws, ids: map[string]string{}, names: map[string]string{}, made: map[string][]string{}, launched: map[*resource]awssim.Instance{}}
	x.observe()
	maps.Copy(x.aws.LifecycleHooks, s.hooks)
	x.createZones()
	return x
}

func (x *run) observe() {
	x.stack.Deliver = func(e awssim.Event) []time.Duration { return x.delivery.delays(e) }
	x.stack.OnEvent = func(e awssim.Event, queue *awssim.Queue) {
		x.events = append(x.events, Event{e, queue})
		x.tellEvent(e, queue)
	}
	x.stack.OnInvocation = func(i stack.Invocation) {
		delete(x.reads.byInvocation, i.ID)
		if i.Err != nil {
			x.timeline.repeatable(x.elapsed(), string(i.Function), "failed: "+x.readable(i.Err.Error()))
		}
	}
	x.aws.OnInstancesRead, x.aws.BeforeWrite = x.reads.note, x.reads.inspect
	x.traffic, x.failing, x.probes = x.aws.WatchTraffic(), map[*awssim.Probe]bool{}, map[string]*awssim.Probe{}
	x.traffic.OnChange, x.traffic.OnClosure = x.tellPlainTraffic, x.tellClosure
	x.aws.DeadLetters.OnSend = x.tellDeadLetter
	x.aws.OnCall = func(c *awssim.Call) {
		if c.Probe {
			return
		}
		if c.IsELB() && c.Write {
			x.noteListeners(cmp.Or(model.ParseARN(c.Resource).Balancer, c.Resource))
			if c.Operation == "CreateTargetGroup" || c.Operation == "DeleteTargetGroup" {
				x.noteGroups()
			}
			x.sample()
		}
		x.calls = append(x.calls, c)
		x.tellCall(c)
	}
}

func (x *run) elapsed() time.Duration { return x.stack.Clock.Now().Sub(stack.Start) }

func (x *run) play() error {
	for _, res := range x.resources {
		if res.late {
			continue
		}
		x.aws.Quiet = res.kind == instanceKind // they ran before the story began
		if err := x.create(res, awssim.Running); err != nil {
			return atLine(res.line, "create %s: %s", res.name, x.readable(err.Error()))
		}
	}
	x.aws.Quiet = false
	x.watchRequests()
	x.setMark("")
	for _, s := range x.steps {
		if x.stepStart = x.elapsed(); !slices.Contains([]string{"wait", "expect", "mark"}, s.verb) {
			x.timeline.step(x.stepStart, s.text)
		}
		if err := s.do(x); err != nil {
			return atLine(s.line, "%s: %s", s.verb, x.readable(err.Error()))
		}
		x.noteGroups()
		x.watchRequests()
		x.sample()
		x.stack.Run(0) // its events leave now, under the delivery that holds now
	}
	return x.settle()
}

func (x *run) wait(d time.Duration) error {
	for ; d > 0; d -= time.Minute {
		if x.stack.Run(min(d, time.Minute)); len(x.aws.Calls) > maxCalls {
			return fmt.Errorf("the scenario has made more than %d calls; shorten it, or set sweep-interval: off", maxCalls)
		}
	}
	return nil
}

// settle lets the stack finish its work, instances their changes of state, and targets their first checks.
func (x *run) settle() error {
	x.stack.Run(0)
	for end := x.elapsed() + settleLimit; x.elapsed() < end && (!x.stack.Idle() || x.changing()); {
		if err := x.wait(time.Second); err != nil {
			return err
		}
	}
	return nil
}

func (x *run) changing() bool {
	now := x.stack.Clock.Now()
	for _, in := range x.aws.Instances() {
		booting := in.State == awssim.Pending && !now.After(in.Since.Add(x.aws.BootTime))
		if booting || in.State == awssim.Stopping || in.State == awssim.ShuttingDown {
			return true
		}
	}
	return slices.ContainsFunc(x.pools(), func(arn string) bool {
		return slices.ContainsFunc(x.aws.Targets(arn), func(t awssim.Target) bool { return t.State == awssim.Initial })
	})
}

// pools lists everything that has targets.
func (x *run) pools() (arns []string) {
	for _, g := range x.aws.Groups() {
		arns = append(arns, g.ARN)
	}
	for _, b := range x.aws.Balancers() {
		if b.Kind == api.KindClassic {
			arns = append(arns, b.ARN)
		}
	}
	return arns
}

func (x *run) setMark(name string) {
	x.marks[name] = &mark{at: x.stack.Clock.Now(), calls: len(x.calls), published: len(x.stack.Published), closures: len(x.traffic.Closures()), lowest: map[ref]int{}}
	x.sample()
}

// sample follows each step and each ELB write: nothing else takes a healthy target away.
func (x *run) sample() {
	for _, f := range x.watched {
		healthy := lo.CountBy(x.aws.Targets(x.ids[f.String()]), func(t awssim.Target) bool { return t.State == awssim.Healthy })
		for _, m := range x.marks {
			if lowest, ok := m.lowest[f]; !ok || healthy < lowest {
				m.lowest[f] = healthy
			}
		}
	}
}

func (x *run) verify(checks []check) {
	for _, c := range checks {
		x.verdicts = append(x.verdicts, verdict{c, x.elapsed(), x.readable(c.differs(x))})
	}
}

// problems asks reconcile for the standing problems, in no time and past every fault.
func (x *run) problems() ([]api.Finding, error) {
	x.aws.NextIsProbe = true
	report, err := x.stack.Ask(api.Request{Status: true})
	standing := report.Problems
	for _, resource := range report.Resources {
		for _, problem := range resource.Problems {
			if !slices.Contains(standing, problem) {
				standing = append(standing, problem)
			}
		}
	}
	return standing, err
}
