package awssim

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"github.com/elbsync/elbsync/shared/api"
)

// ClassicPort is the one port of a Classic load balancer, and the port of its instances.
const ClassicPort = 80

// router works out where one load balancer sends requests at one moment, and which of them are answered.
type router struct {
	view
	// before is what routed was at the last change.
	before, routed map[groupTarget]routing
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

// shares returns, for each port that has a listener, the share of its requests that is answered.
func (r *router) shares(balancer string) map[int32]float64 {
	shares := map[int32]float64{}
	switch b := r.balancers.get(balancer, r.at); {
	case b == nil:
	case b.State(r.at) != "active":
		r.lookAgainAt(b.ActiveAt)
	case b.Kind == api.KindClassic:
		shares[ClassicPort] = r.groupShare(balancer)
	default:
		for l := range r.listeners[balancer].all(r.at) {
			shares[l.Port] = r.listenerShare(l, nil)
		}
	}
	return shares
}

// listenerShare follows the default action. visited holds the ports that redirected to this one.
func (r *router) listenerShare(l *Listener, visited []int32) float64 {
	switch {
	case l.Redirect != Redirect{}:
		to := r.destination(l)
		if to == nil || slices.Contains(visited, to.Port) {
			return 0
		}
		return r.listenerShare(to, append(visited, l.Port))
	case l.FixedResponse != "" && l.FixedResponse[0] != '5':
		return 1
	}
	// A group keeps its weight however empty or unhealthy it is.
	var answered, total float64
	for _, to := range l.Forwards() {
		answered += float64(to.Weight) * r.groupShare(to.Group)
		total += float64(to.Weight)
	}
	return answered / max(total, 1)
}

// destination returns the listener that a redirect leads to, if there is one and it speaks the redirect's protocol.
func (r *router) destination(l *Listener) *Listener {
	port, protocol := l.Port, l.Redirect.Protocol
	if given, err := strconv.ParseInt(l.Redirect.Port, 10, 32); err == nil {
		port = int32(given)
	}
	if protocol == "" {
		protocol = l.Protocol
	}
	if to := r.onPort(l.Balancer, port); to != nil && to.Protocol == protocol {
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

// groupShare spreads requests evenly over the healthy targets. With none, and some unhealthy, every load balancer but a
// Classic one fails open, to all the targets that are neither draining nor unused.
func (r *router) groupShare(arn string) float64 {
	g, _ := r.pool(arn) // A group that is in use cannot be deleted.
	var healthy, inUse tally
	anyFailed := false
	for _, t := range r.health(g) {
		in := r.instances.get(t.Instance, r.at)
		answers := in.answers(cmp.Or(t.Port, ClassicPort))
		switch state := r.believedState(g, t, in); state {
		case Healthy:
			healthy.add(answers)
			inUse.add(answers)
		case Initial, Unhealthy:
			inUse.add(answers)
			anyFailed = anyFailed || state == Unhealthy
		}
	}
	if healthy.targets > 0 || !anyFailed || isClassic(arn) {
		return healthy.share()
	}
	return inUse.share()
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
