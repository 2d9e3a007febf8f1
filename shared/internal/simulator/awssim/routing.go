package awssim

import (
	"cmp"
	"strconv"
	"time"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
)

// ClassicPort is the one port of a Classic load balancer, and the port of its instances.
const ClassicPort = 80

// router works out where one load balancer sends requests at one moment, and which of them are answered.
type router struct {
	view
	// before is what routed was at the last change.
	before, routed map[groupTarget]routing
	// groups holds what has been worked out of each group so far.
	groups map[string]groupState
	// due is the next moment at which time alone can change the result.
	due time.Time
}

type groupTarget struct {
	group string
	TargetID
}

// routing is what the load balancer believes of a target.
type routing struct {
	state string
	// noticedAt is when health checks notice that its instance has stopped. It is zero while the instance runs.
	noticedAt time.Time
}

func (r *router) lookAgainAt(at time.Time) {
	if at.After(r.at) && (r.due.IsZero() || at.Before(r.due)) {
		r.due = at
	}
}

// Destination is where a request goes at one moment.
type Destination struct {
	// Rule is the priority of the rule that the request meets, or 0 for the default action.
	Rule int32
	// Redirected is true when that action is a redirect. The other fields then tell where the client ends up.
	Redirected bool
	// FixedResponse is its status code, if it gets one.
	FixedResponse string
	// Groups gives the share of such requests, from 0 to 1, of each group that gets any.
	Groups map[string]float64
	// Answered and Failed are shares too. A fixed response of 5xx is deliberate, so it counts as neither.
	Answered, Failed float64
}

// mostRedirects is how many a client follows.
const mostRedirects = 10

// active returns a load balancer if it takes requests.
func (r *router) active(balancer string) *Balancer {
	b := r.balancers.get(balancer, r.at)
	if b != nil && b.State(r.at) != "active" {
		r.lookAgainAt(b.ActiveAt)
		return nil
	}
	return b
}

func (r *router) send(e Endpoint, request Request) Destination {
	switch b := r.active(e.Balancer); {
	case b == nil:
		return Destination{Failed: 1}
	case b.Kind == api.KindClassic && e.Port == ClassicPort:
		return forward(Route{Group: b.ARN}, r.group)
	default:
		return r.follow(r.onPort(b.ARN, e.Port), request.withDefaults(b.DNSName), mostRedirects)
	}
}

// follow gives a request to a listener, which may be nil.
func (r *router) follow(l *Listener, request Request, redirectsLeft int) (d Destination) {
	if l == nil || redirectsLeft < 0 {
		return Destination{Failed: 1}
	}
	rule := l.ruleFor(request)
	switch {
	case rule.Redirect.Host != "": // The client goes to another host, of which nothing is known.
		d = Destination{Redirected: true, Answered: 1}
	case rule.Redirect != Redirect{}:
		d = r.follow(r.redirectedTo(l, rule.Redirect), request.after(rule.Redirect), redirectsLeft-1)
		d.Redirected = true
	case rule.FixedResponse != "":
		if d.FixedResponse = rule.FixedResponse; d.FixedResponse[0] != '5' {
			d.Answered = 1
		}
	default:
		d = forward(rule.Route, r.group)
	}
	d.Rule = rule.Priority
	return r.withStragglers(d, l, request)
}

// forward lets a group keep its weight however empty or unhealthy it is.
func forward(route Route, stateOf func(string) groupState) Destination {
	d := Destination{Groups: map[string]float64{}}
	total := float64(lo.SumBy(route.Forwards(), func(to WeightedGroup) int32 { return to.Weight }))
	for _, to := range route.Forwards() {
		if to.Weight > 0 {
			d.Groups[to.Group] = float64(to.Weight) / total
			d.Answered += float64(to.Weight) * stateOf(to.Group).answered
		}
	}
	d.Answered /= max(total, 1)
	d.Failed = 1 - d.Answered
	return d
}

// redirectedTo returns the listener that a redirect leads to, if there is one and it speaks the redirect's protocol.
func (r *router) redirectedTo(l *Listener, redirect Redirect) *Listener {
	port := l.Port
	if given, err := strconv.ParseInt(redirect.Port, 10, 32); err == nil {
		port = int32(given)
	}
	if to := r.onPort(l.Balancer, port); to != nil && to.Protocol == cmp.Or(redirect.Protocol, l.Protocol) {
		return to
	}
	return nil
}

// tally counts targets, and those of them that answer.
type tally struct{ targets, answering int }

func (t *tally) add(answers bool) {
	if t.targets++; answers {
		t.answering++
	}
}

func (t tally) share() float64 { return float64(t.answering) / float64(max(t.targets, 1)) }

// groupState is how a group would do with requests.
type groupState struct {
	// answered is the share of them that it answers.
	answered float64
	// healthy is true when a read shows a healthy target.
	healthy bool
}

// group returns the state of a group that is in use, which therefore exists.
func (r *router) group(arn string) groupState {
	state, known := r.groups[arn]
	if !known {
		g, _ := r.pool(arn)
		state = r.spread(g, func(t Target, in *Instance) string { return r.believedState(g, t, in) })
		r.groups[arn] = state
	}
	return state
}

// spread sends requests evenly to the healthy targets. With none, and some unhealthy, every load balancer but a
// Classic one fails open, to all the targets that are neither draining nor unused.
func (r *router) spread(g Group, believed func(Target, *Instance) string) groupState {
	var healthy, inUse tally
	var anyFailed, anyHealthy bool
	for _, t := range r.health(g) {
		in := r.instances.get(t.Instance, r.at)
		answers := in.answers(cmp.Or(t.Port, ClassicPort))
		anyHealthy = anyHealthy || t.State == Healthy
		switch state := believed(t, in); state {
		case Healthy:
			healthy.add(answers)
			inUse.add(answers)
		case Initial, Unhealthy:
			inUse.add(answers)
			anyFailed = anyFailed || state == Unhealthy
		}
	}
	if healthy.targets > 0 || !anyFailed || isClassic(g.ARN) {
		return groupState{healthy.share(), anyHealthy}
	}
	return groupState{inUse.share(), anyHealthy}
}

// believedState is the target's state, except just after its instance has stopped. Reads show the stop at once,
// but requests go on as before until enough health checks in a row have failed.
func (r *router) believedState(g Group, t Target, in *Instance) string {
	key := groupTarget{g.ARN, t.TargetID}
	r.lookAgainAt(t.initialUntil)
	if in != nil && in.State == Running {
		r.routed[key] = routing{state: t.State}
		return t.State
	}
	old, known := r.before[key]
	if old.noticedAt.IsZero() {
		old.noticedAt = r.at.Add(time.Duration(g.Health.Interval*g.Health.UnhealthyThreshold) * time.Second)
	}
	if !known || t.State == Draining || !r.at.Before(old.noticedAt) {
		return t.State
	}
	r.routed[key] = old
	r.lookAgainAt(old.noticedAt)
	if in != nil && in.State == Terminated {
		r.lookAgainAt(in.Since.Add(terminatedListed))
	}
	return old.state
}
