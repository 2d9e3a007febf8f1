package histories

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
	"github.com/elbsync/elbsync/shared/settings"
)

// A move is a step with its resource and instance looked up. An action that does not fit them does nothing.
type move struct {
	*world
	slot   int
	r      *resource
	m      *machine
	choice int
	lasts  time.Duration
}

type action struct {
	name   string
	weight int
	do     func(move)
}

// changes holds what happens in a history that the model judges.
var changes = []action{
	{"wait", 3, func(m move) { m.stack.Run(pick(m, time.Minute, time.Minute, 2*time.Minute, 5*time.Minute)) }},
	{"launch", 6, func(m move) { m.launch(instanceChoice(m.choice), "") }},
	{"stop", 4, move.stop},
	{"start", 4, move.start},
	{"terminate", 2, move.terminate},
	{"reuse an address", 4, move.reuseAddress},
	{"drain or undrain", 4, move.drain},
	{"retag", 5, move.retag},
	{"Spot warning", 3, move.warn},
	{"fall sick or recover", 2, func(m move) {
		ports := pick(m, []int32{}, servedPorts, listenerPorts)
		m.try(fmt.Sprint(m.m.id, " serves ", ports), m.aws.Serve(m.m.id, ports))
	}},

	{"edit the selector", 4, edit(func(_ move, d *declaration) { d.Role = otherRole(d.Role) })},
	{"edit the target port", 4, edit(editTargetPort)},
	{"edit the target type", 3, edit(func(m move, d *declaration) { m.editListener(d, func(l *listener) { l.IP = !l.IP }) })},
	{"edit a group's settings", 1, edit(func(m move, d *declaration) { m.editListener(d, func(l *listener) { l.Tuned = !l.Tuned }) })},
	{"add or remove a listener", 4, edit(func(m move, d *declaration) {
		port, l := pick(m, listenerPorts...), &listener{IP: m.choice >= choices/2}
		if _, declared := d.Listeners[port]; declared {
			l = nil
		}
		*d = d.withListener(port, l)
	})},
	{"edit min-healthy", 1, edit(func(m move, d *declaration) { d.MinHealthy = pick(m, 2, 0, 1, 3) })},
	{"switch off, observe or on", 2, edit(func(m move, d *declaration) {
		if d.Enabled == on {
			d.Enabled = pick(m, observe, off, observe, "")
		} else {
			d.Enabled = on
		}
	})},
	{"make a mistake", 2, edit(func(m move, d *declaration) { d.Flaw = pick(m, flaws...) })},
	{"put the tags right", 4, edit(func(_ move, d *declaration) { d.Enabled, d.Flaw = on, "" })},
	{"delete or create again", 2, move.deleteOrCreate},
	{"delete during set-up", 1, move.deleteDuringSetUp},

	{"deregister by hand", 2, move.deregisterByHand},
	{"keep deregistering by hand", 1, move.contest},
	{"register by hand", 2, move.registerByHand},
	{"tamper with a listener", 4, move.tamper},
	{"take a port", 1, move.takePort},

	{"replay", 3, func(m move) { m.replay(api.Request{DryRun: m.choice >= choices*3/4}) }},
	{"replay with force", 1, func(m move) { m.replay(api.Request{Force: true}) }},
	{"force an edit through", 3, move.forceEdit},
	{"empty the table", 1, func(m move) { m.emptyTable(); m.saw(tableEmptied) }},
	{"pause", 1, move.pauseForAWhile},
	{"send rubbish", 1, func(m move) {
		m.rubbish = append(m.rubbish, fmt.Sprint("rubbish ", len(m.rubbish)))
		pick(m, m.aws.SourceQueues()...).Send(m.rubbish[len(m.rubbish)-1])
	}},
	{"outage", 1, move.outage},
}

var changeNames = weightedNames(changes)

func weightedNames(actions []action) (names []string) {
	for _, a := range actions {
		names = append(names, slices.Repeat([]string{a.name}, a.weight)...)
	}
	return names
}

func (w *world) take(s step) {
	w.stack.Run(s.After)
	w.countHolds()
	if s.Fault.Fault != "" {
		w.aws.Inject(s.Fault)
	}
	living := slices.DeleteFunc(slices.Clone(w.machines), func(m *machine) bool {
		in, _ := w.aws.Instance(m.id)
		return in.VPC == ""
	})
	if len(living) == 0 {
		living = w.machines
	}
	slot, actions := s.Resource%len(w.slots), changes
	if w.Slips {
		actions = slips
	} else if w.Routing != nil {
		actions = routingMoves
	}
	at := slices.IndexFunc(actions, func(a action) bool { return a.name == s.Action })
	actions[at].do(move{w, slot, w.slots[slot], living[s.Instance%len(living)], s.Choice, s.Lasts})
}

func pick[T any](m move, variants ...T) T { return variants[m.choice%len(variants)] }

// try notes what was done, unless AWS refused because it did not fit.
func (w *world) try(what string, err error) bool {
	if err == nil {
		w.note("%s", what)
	}
	return err == nil
}

func otherRole(role string) string { return roles[(slices.Index(roles, role)+1)%len(roles)] }

func (m move) stop() { m.try("stop "+m.m.id, m.aws.Stop(m.m.id)) }

func (m move) terminate() { m.try("terminate "+m.m.id, m.aws.Terminate(m.m.id)) }

func (m move) start() {
	for _, in := range m.aws.Instances() {
		if in.State == awssim.Stopped {
			m.try("start "+in.ID, m.aws.Start(in.ID))
			return
		}
	}
}

// reuseAddress replaces an instance. Half the time its successor is there before anyone has heard of its end.
func (m move) reuseAddress() {
	if m.choice/4%2 == 0 {
		m.stack.HoldEvents()
		defer m.stack.ReleaseEvents()
	}
	if m.try("terminate "+m.m.id, m.aws.Terminate(m.m.id)) {
		m.stack.Run(m.aws.StopTime)
		in := m.launch(instancePlan{roles[m.choice%4/3], ordinary}, "")
		if m.choice < choices*3/4 {
			check(m.aws.Start(in.ID))
		}
		for _, g := range m.aws.Groups() {
			if slices.ContainsFunc(m.aws.Targets(g.ARN), func(t awssim.Target) bool { return t.Instance == in.ID && t.State != awssim.Draining }) {
				m.saw(addressReused)
			}
		}
	}
}

func (m move) drain() {
	if in, _ := m.aws.Instance(m.m.id); in.Tags[api.TagDrain] != "" {
		m.try("undrain "+in.ID, m.aws.Tag(in.ID, nil, api.TagDrain))
	} else {
		m.try("drain "+in.ID, m.aws.Tag(in.ID, map[string]string{api.TagDrain: "true"}))
	}
}

func (m move) retag() { m.giveRole(m.m, otherRole(m.m.role())) }

// giveRole sets an instance's tag, or removes it if the role is empty.
func (w *world) giveRole(m *machine, role string) {
	m.roles = append(m.roles, role)
	if role == "" {
		w.try("untag "+m.id, w.aws.Tag(m.id, nil, "role"))
	} else {
		w.try("retag "+m.id+" as "+role, w.aws.Tag(m.id, map[string]string{"role": role}))
	}
}

func (m move) warn() {
	if !m.try("Spot warning for "+m.m.id, m.aws.WarnSpot(m.m.id)) {
		return
	}
	m.warnings = append(m.warnings, &warning{instance: m.m.id, at: m.now().Truncate(time.Second)})
	if end := pick(m, nil, m.aws.Terminate, m.aws.Stop); end != nil {
		m.stack.Clock.After(2*time.Minute, func() { m.try("interrupt "+m.m.id, end(m.m.id)) })
	}
}

type tagEdit func(move, *declaration)

func edit(change tagEdit) func(move) {
	return func(m move) {
		if v := m.r.latest(); !v.gone {
			change(m, &v.declaration)
			m.declare(m.r, v.declaration)
		}
	}
}

// declaredPort returns the port of one of the declared listeners, if there is one.
func (m move) declaredPort(d declaration) int32 {
	at := m.choice / (choices / 2)
	if _, declared := d.Listeners[listenerPorts[at]]; !declared {
		at = 1 - at
	}
	return listenerPorts[at]
}

func (m move) editListener(d *declaration, change func(*listener)) {
	port := m.declaredPort(*d)
	if l, declared := d.Listeners[port]; declared {
		change(&l)
		*d = d.withListener(port, &l)
	}
}

func editTargetPort(m move, d *declaration) {
	d.Ports = pick(m, []int32{80 + liveShift}, []int32{80 + deadShift}, nil, []int32{80, 80 + liveShift})
	m.editListener(d, func(l *listener) { l.Shift = pick[int32](m, liveShift, deadShift, 0, liveShift) })
}

func (m move) deleteOrCreate() {
	v := m.r.latest()
	if v.gone {
		m.slots[m.slot] = m.create(m.r.name, m.r.kind, v.declaration)
		return
	}
	if m.r.kind.isGroup() {
		g, _ := m.aws.Group(m.r.arn)
		for _, l := range m.aws.Listeners(g.Balancer) {
			if l.Group == g.ARN {
				check(m.aws.DeleteListener(l.ARN))
			}
		}
		check(m.aws.DeleteGroup(g.ARN))
	} else {
		check(m.aws.DeleteBalancer(m.r.arn))
	}
	v.since, v.gone = m.now(), true
	m.r.versions = append(m.r.versions, v)
	m.note("delete %s", m.r.name)
}

// deleteDuringSetUp creates a load balancer, and deletes it just after one of elbsync's first writes.
func (m move) deleteDuringSetUp() {
	d := declaration{Enabled: on, Role: roles[0], MinHealthy: 1, Listeners: map[int32]listener{80: {}, 443: {IP: true}}}
	m.r = m.create(fmt.Sprint("brief", len(m.resources)), nlb, d)
	until := m.writes + 1 + m.choice%4
	for end := m.now().Add(20 * time.Second); m.writes < until && m.now().Before(end); {
		m.stack.Run(m.Account.Latency / 4)
	}
	if len(m.groupsOf(m.r)) > 0 && len(m.aws.Listeners(m.r.arn)) < len(d.Listeners) {
		m.saw(deletedDuringSetUp)
	}
	m.deleteOrCreate()
}

func (m move) replay(request api.Request) {
	function, name := settings.Reconcile, []string{m.r.name}
	switch {
	case m.choice%4 == 3:
		function, request.Instances = settings.Register, []string{m.m.id}
	case m.r.kind.isGroup():
		request.TargetGroups = name
	default:
		request.LoadBalancers = name
	}
	payload := must(json.Marshal(request))
	m.note("replay %s", payload)
	m.stack.Clock.Go(func() {
		if _, err := m.stack.Replay(function, payload); err != nil && !request.DryRun {
			m.needsSweep = true // it has told the person who ran it, and no message brings it back
		}
	})
}

// forceEdit makes an edit that is likely to be held, and then overrules the hold.
func (m move) forceEdit() {
	edit(func(m move, d *declaration) {
		if m.r.kind.hasListeners() && m.choice%4 != 0 {
			m.editListener(d, func(l *listener) { l.IP = !l.IP })
		} else {
			d.Role = otherRole(d.Role)
		}
	})(m)
	m.stack.Run(time.Duration(m.choice/4%4) * time.Second)
	m.choice = 0
	m.replay(api.Request{Force: true})
}

const outageLasts = 15 * time.Minute

// outage strikes once in a history, since the queues promise to outlast no more.
func (m move) outage() {
	if !m.outageEnds.IsZero() || m.choice < choices/2 {
		return
	}
	rule := awssim.Rule{Calls: pick(m, "all", "elb", "ec2", "table"), For: outageLasts}
	rule.Fault = []awssim.Fault{awssim.ServerError, awssim.Throttle, awssim.Hang}[m.choice%3]
	m.aws.Inject(rule)
	m.outageEnds = m.now().Add(outageLasts)
	m.note("outage: %s on %s for %v", rule.Fault, rule.Calls, rule.For)
}
