package histories

import (
	"fmt"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
)

// These actions are somebody else's edits to what elbsync looks after.

func (m move) somePool() (pool, bool) {
	pools := m.pools(m.r)
	if len(pools) == 0 || m.r.latest().gone {
		return pool{}, false
	}
	return pools[m.choice/8%len(pools)], true
}

func (m move) deregisterByHand() {
	p, ok := m.somePool()
	if targets := m.aws.Targets(p.arn); ok && len(targets) > 0 {
		t := pick(m, targets...).TargetID
		m.try(fmt.Sprint("deregister ", t, " by hand from ", p.arn), m.aws.Deregister(p.arn, t))
		m.meddled++
		delete(m.r.added, t)
		delete(m.held, poolTarget{p.arn, t})
	}
}

// contest is another tool that keeps undoing a repair.
func (m move) contest() {
	for range 7 {
		m.choice = 0
		m.deregisterByHand()
		m.stack.Run(8 * second)
	}
	m.sawIf(contested, m.stands(m.r, api.Contested))
}

func (m move) registerByHand() {
	p, ok := m.somePool()
	if !ok {
		return
	}
	t := m.strangeTarget(p)
	if in, _ := m.aws.Instance(m.m.id); m.choice%4 > 0 && in.VPC == awssim.DefaultVPC {
		t.ID = p.idOf(in)
	}
	if m.choice%4 == 3 && p.kind != classic {
		t.Port = strangePort
	}
	m.meddled++
	m.try(fmt.Sprint("register ", t, " by hand in ", p.arn), m.aws.Register(p.arn, t))
}

func (m move) tamper() {
	l, ok := m.listenerOn(m.r, m.declaredPort(m.r.latest().declaration))
	if !ok || m.foreign[l.ARN] || m.foreign[l.Group] {
		return
	}
	g, _ := m.aws.Group(l.Group)
	how := pick(m, "delete it", "delete it and its group", "edit its health check", "edit its attribute",
		"point it elsewhere", "take its group's name", "take its group's name", "take its place")
	m.meddled++
	m.note("tamper with %s:%d: %s", m.r.name, l.Port, how)
	switch how {
	case "edit its health check":
		check(m.aws.SetHealthCheck(g.ARN, awssim.HealthCheck{Interval: 15}))
	case "edit its attribute":
		check(m.aws.SetAttributes(g.ARN, map[string]string{delayAttribute: "45"}))
	case "point it elsewhere":
		check(m.aws.ModifyListener(l.ARN, awssim.Route{Group: m.foreignGroup(m.r.kind)}))
	default:
		check(m.aws.DeleteListener(l.ARN))
	}
	switch how {
	case "delete it and its group":
		check(m.aws.DeleteGroup(g.ARN))
	case "take its place": // with the very settings that elbsync would ask for
		m.foreignListener(m.r.arn, l.Port, g.ARN)
	case "take its group's name": // likewise, so that elbsync's create call succeeds and returns this group
		check(m.aws.DeleteGroup(g.ARN))
		twin := must(m.aws.CreateGroup(awssim.Group{Name: g.Name, Shape: g.Shape, Health: g.Health}))
		m.foreign[twin.ARN], m.takenNames[poolOf(m.r, g).slot(m.r)] = true, true
	}
}

// A groupSlot is a place for one group: a listener of a load balancer, with a target type.
type groupSlot struct {
	balancer string
	listener int32
	ip       bool
}

func (p pool) slot(r *resource) groupSlot { return groupSlot{r.arn, p.listener, p.ip} }

// takePort makes a foreign listener on a port that can be declared, or deletes the one that is there.
func (m move) takePort() {
	if !m.r.kind.hasListeners() || m.r.latest().gone {
		return
	}
	port := pick(m, listenerPorts...)
	switch l, taken := m.listenerOn(m.r, port); {
	case !taken:
		m.foreignListener(m.r.arn, port, m.foreignGroup(m.r.kind))
		m.note("a foreign listener takes %s:%d", m.r.name, port)
	case m.foreign[l.ARN]:
		m.try(fmt.Sprint("the foreign listener leaves ", m.r.name, ":", port), m.aws.DeleteListener(l.ARN))
	}
}
