package main

import (
	"fmt"
	"time"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
)

const (
	// prod is the role of the instances whose departure is timed. They are in one group.
	prod = "prod"
	// busyRate is the unrelated events of a busy account, in a minute.
	busyRate = 10000
	// wideBalancer is how many listeners a wide NLB has.
	wideBalancer = 48
)

// departure times an instance from an event to the reply to its last deregistration.
type departure struct {
	began, left time.Time
	calls       int
}

func (d *departure) took() time.Duration { return d.left.Sub(d.began) }

// withProd adds an NLB, and returns the ids of its instances.
func (w *world) withProd(n int) (ids []string) {
	w.prepare(func() {
		ids = w.launch(n, prod)
		w.addBalancer(prod, prod, 443)
	})
	return ids
}

// depart lets something happen to an instance. Its result fills in as time passes.
func (w *world) depart(id string, cause func(id string) error) *departure {
	d, others := &departure{began: w.Clock.Now()}, w.AWS.OnCall
	w.AWS.OnCall = func(c *awssim.Call) {
		if c.Is("DeregisterTargets") && c.Applied && lo.CountBy(c.Targets, func(t awssim.TargetID) bool { return t.ID == id }) > 0 {
			d.left, d.calls = c.Time.Add(w.AWS.Latency), d.calls+1
		}
		if others != nil {
			others(c)
		}
	}
	check(cause(id))
	return d
}

// noise makes instances that nothing selects start and end, at an even pace. Each sends three events that a rule matches.
func (w *world) noise(eventsAMinute int, span time.Duration) {
	for at := time.Duration(0); at < span; at += 3 * time.Minute / time.Duration(eventsAMinute) {
		w.Clock.After(at, func() {
			id := w.launch(1, "ci")[0]
			w.Clock.After(5*time.Second, func() { check(w.AWS.Terminate(id)) })
		})
	}
}

// addWide adds NLBs with many listeners, which all select the role.
func (w *world) addWide(balancers int, role string) {
	ports := make([]int, wideBalancer)
	for i := range ports {
		ports[i] = 1000 + i
	}
	w.prepare(func() {
		for i := range balancers {
			w.balancers = append(w.balancers, w.createBalancer(fmt.Sprint("wide-", i), role, ports...))
			w.AWS.BalancersQueue.Send(string(encode(api.Request{LoadBalancers: []string{w.balancers[len(w.balancers)-1].ARN}})))
		}
		w.Settle(patience)
	})
}

// crowds are the kinds of other work that a Spot warning must not wait for. Each has just begun when it returns.
var crowds = []struct {
	name  string
	begin func(*world)
}{
	{"300 groups that start in the morning", func(w *world) {
		w.estate(150, 0)
		for i := range 150 {
			w.launch(1, roleOf(i))
		}
	}},
	{"10,000 unrelated events a minute", func(w *world) { w.noise(busyRate, time.Minute) }},
	{"another resource's job of 96 groups", func(w *world) {
		w.addWide(2, web)
		w.launch(1, web)
	}},
}

// spotWarnings sends a warning every 10 s while the crowd is at work, and gives the slowest.
func spotWarnings() (rows []row) {
	for _, crowd := range crowds {
		w := newWorld(0, nil)
		ids := w.withProd(5)
		crowd.begin(w)
		r, slowest := row{work: "A Spot warning behind " + crowd.name, target: "out of its group within 5 s"}, time.Duration(0)
		for _, id := range ids {
			w.Run(5 * time.Second)
			d := w.depart(id, w.AWS.WarnSpot)
			w.Run(5 * time.Second)
			slowest, r.undone = max(slowest, d.took()), r.undone || d.calls == 0
		}
		w.Close()
		r.measured, r.met = seconds(slowest), slowest <= 5*time.Second
		rows = append(rows, r)
	}
	return rows
}

// leavingInTheMorning has 30 instances leave the very groups that are waiting to be filled, one every 4 s.
func leavingInTheMorning() (rows []row) {
	const balancers, leaving = 150, 30
	for _, way := range []struct {
		name   string
		cause  func(*awssim.AWS, string) error
		within time.Duration
	}{{"Spot warnings", (*awssim.AWS).WarnSpot, 5 * time.Second}, {"stops", (*awssim.AWS).Stop, 30 * time.Second}} {
		w := newWorld(0, nil)
		w.estate(balancers, 1)
		old := w.AWS.Instances()
		for i := range balancers {
			w.launch(1, roleOf(i))
		}
		var departures []*departure
		for i := range leaving {
			w.Run(4 * time.Second)
			departures = append(departures, w.depart(old[i*37%balancers].ID, func(id string) error { return way.cause(w.AWS, id) }))
		}
		morning := w.effort(2 * (2*balancers - leaving))
		w.Close()
		slowest := lo.Max(lo.Map(departures, func(d *departure, _ int) time.Duration { return d.took() }))
		rows = append(rows, row{
			work:     "30 " + way.name + " in the same 300 groups that start in the morning",
			target:   "each out within " + seconds(way.within),
			measured: fmt.Sprintf("%s; the morning takes %s", seconds(slowest), seconds(morning.slowest)),
			met:      slowest <= way.within,
			undone:   morning.undone,
		})
	}
	return rows
}

// stops is how long stops took behind unrelated events.
type stops struct {
	// early and late are the slowest of the first half, and of the second.
	early, late time.Duration
	describes   float64
	undone      bool
}

// keptUp allows the second half a little more than the first, because the waits differ by chance.
func (s stops) keptUp() bool {
	return !s.undone && max(s.early, s.late) <= 30*time.Second && s.late <= s.early+2*time.Second
}

// stopsBehind stops an instance every 30 s.
func stopsBehind(eventsAMinute int, span time.Duration) (s stops) {
	const every = 30 * time.Second
	w := newWorld(0, nil)
	defer w.Close()
	ids := w.withProd(int(span / every))
	w.noise(eventsAMinute, span)
	var departures []*departure
	for _, id := range ids {
		w.Run(every)
		departures = append(departures, w.depart(id, w.AWS.Stop))
		s.describes, w.AWS.Calls = s.describes+float64(w.calls("ec2"))/span.Seconds(), nil
	}
	w.Run(every)
	for i, d := range departures {
		if s.undone = s.undone || d.calls == 0; 2*i < len(departures) {
			s.early = max(s.early, d.took())
		} else {
			s.late = max(s.late, d.took())
		}
	}
	return s
}

func stopBehindNoise() []row {
	s := stopsBehind(busyRate, 10*time.Minute)
	return []row{{
		work:   "A stop behind 10,000 unrelated events a minute, for 10 minutes",
		target: "within 30 s, and not growing; at most 10 of EC2's 20 describes a second",
		measured: fmt.Sprintf("%s in the first 5 minutes, %s in the last; %.1f describes a second",
			seconds(s.early), seconds(s.late), s.describes),
		met:    s.keptUp() && s.describes <= 10,
		undone: s.undone,
	}}
}

func wideInstance() []row {
	const groups = 2 * wideBalancer
	w := newWorld(0, nil)
	defer w.Close()
	w.addWide(2, web)
	id := w.launch(1, web)[0]
	in := w.effort(groups)
	w.prepare(func() {})
	d := w.depart(id, w.drain)
	out := w.effort(0)
	return []row{{
		work:     "1 instance into 96 groups, with the sweep off; then its drain",
		target:   "at most 110 ELB calls and 2 minutes each way",
		measured: fmt.Sprintf("%d calls and %s in; %d calls and %s out", in.calls, seconds(in.slowest), out.calls, seconds(d.took())),
		met:      max(in.calls, out.calls) <= 110 && max(in.slowest, d.took()) <= 2*time.Minute,
		undone:   in.undone || out.undone,
	}}
}

func (w *world) drain(id string) error { return w.AWS.Tag(id, map[string]string{api.TagDrain: "true"}) }

func unrelatedWarnings() []row {
	readUnits := func(minutes int) (units float64, done bool) {
		w := threeGroups(0)
		defer w.Close()
		var ids []string
		w.prepare(func() { ids = w.launch(100*minutes, "ci") })
		for _, id := range ids {
			check(w.AWS.WarnSpot(id))
			w.Run(time.Minute / 100)
		}
		done = w.finish(0)
		for _, c := range w.AWS.Calls {
			units += c.ReadUnits
		}
		return units, done
	}
	short, shortDone := readUnits(2)
	long, longDone := readUnits(10)
	return []row{{
		work:     "100 unrelated Spot warnings a minute, for 2 and for 10 minutes",
		target:   "table reads grow linearly: at most 5.5-fold",
		measured: fmt.Sprintf("%.0f and %.0f read units, %.1f-fold", short, long, long/short),
		met:      long <= 5.5*short,
		undone:   !shortDone || !longDone,
	}}
}
