package histories

import (
	"maps"
	"slices"
	"time"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
)

const bulkEdit = "edit instances' tags in bulk"

// slips holds what happens in a history of slips.
var slips = []action{
	{"wait", 2, func(m move) { m.stack.Run(pick(m, time.Minute, 2*time.Minute, 5*time.Minute, 11*time.Minute)) }},

	{"rewrite the tags one call at a time", 5, move.rewriteTags},
	{"leave out a listener", 6, slip(dropListener)},
	{"leave out a selector's key", 3, slip(dropSelectorKey)},
	{"leave out a setting", 2, slip(func(_ move, d *declaration) { d.Strict, d.MinHealthy, d.Ports = false, 1, nil })},
	{"mistype a key or a value", 2, slip(dropListener, func(m move, d *declaration) { d.Flaw = pick(m, flaws...) })},
	{"mistype the selector", 6, slip(func(m move, d *declaration) { d.Role = pick(m, "bleu", otherRole(d.Role)) })},
	{"mistype a listener's port", 3, move.mistypeListenerPort},
	{"edit the target port", 4, slip(editTargetPort)},
	{"edit the health port", 2, slip(onListener(func(m move, l *listener) { l.Check = pick[int32](m, deadCheck, liveCheck, deadCheck, 0) }))},
	{"edit the target type", 4, slip(onListener(func(_ move, l *listener) { l.IP = !l.IP }))},
	{"redirect", 2, slip(redirect)},
	{"move to HTTPS", 4, move.moveToHTTPS},
	{"issue the certificate", 1, func(m move) {
		m.aws.Certificates = append(m.aws.Certificates, unissued)
		m.note("issue the certificate")
	}},
	{"edit min-healthy", 1, edit(func(m move, d *declaration) { d.MinHealthy = pick(m, 0, 2, 0, 1) })},
	{"edit the guard", 1, edit(func(_ move, d *declaration) { d.Strict = !d.Strict })},
	{"put the tags right", 3, edit(func(m move, d *declaration) { *d = m.r.versions[0].declaration })},

	{bulkEdit, 6, move.retagInBulk},
	{"health checks fail", 4, move.failHealthChecks},
	{"launch", 2, func(m move) { m.launch(instanceChoice(m.choice), "") }},
	{"stop", 1, move.stop},
	{"start", 1, move.start},
	{"restart, and read stale states", 2, move.restart},
	{"drain or undrain", 3, move.drain},

	{"add to a listener", 6, move.addToListener},
	{"replay", 2, func(m move) { m.replay(api.Request{KeepGrace: m.choice >= choices/2}) }},
	{"replay with force", 2, func(m move) { m.replay(api.Request{Force: true}) }},
	{"force an edit through", 3, move.forceEdit},
}

var slipNames = weightedNames(slips)

// slip makes edits a moment apart, and undoes them all at once if the step says so.
func slip(edits ...tagEdit) func(move) {
	return func(m move) {
		d := m.r.latest().declaration
		var path []declaration
		for _, change := range edits {
			change(m, &d)
			path = append(path, d)
		}
		m.walk(path, m.lasts > 0)
	}
}

// walk takes the tags through some declarations, and then back to where they began if the slip is undone.
func (m move) walk(path []declaration, undone bool) {
	meant, first, began := m.r.latest().declaration, len(m.r.versions), m.now()
	gap := 1500 * ms
	if undone {
		gap = m.lasts / time.Duration(len(path))
	}
	for i, d := range path {
		if i > 0 {
			m.stack.Run(gap)
		}
		m.declare(m.r, d)
		for v := first; v < len(m.r.versions); v++ {
			m.r.versions[v].brief = undone && m.lasts < grace
		}
	}
	if undone {
		m.stack.Run(began.Add(m.lasts).Sub(m.now()))
		m.declare(m.r, meant)
		m.r.versions[len(m.r.versions)-1].brief = false
	}
}

// rewriteTags removes every tag and then adds each again, in some order, as a script would.
func (m move) rewriteTags() {
	d := m.r.latest().declaration
	removals := []func(*declaration){
		func(d *declaration) { d.Role = "" }, func(d *declaration) { d.Env = "" },
		func(d *declaration) { d.Strict = false }, func(d *declaration) { d.MinHealthy = 1 }, func(d *declaration) { d.Ports = nil },
	}
	if m.choice%4 == 0 {
		removals = append(removals, func(d *declaration) { d.Enabled = "" })
	}
	for _, port := range slices.Sorted(maps.Keys(d.Listeners)) {
		removals = append(removals, func(d *declaration) { *d = d.withListener(port, nil) })
	}
	m.random.Shuffle(len(removals), func(i, j int) { removals[i], removals[j] = removals[j], removals[i] })

	var path []declaration
	for calls := 1; calls < 2*len(removals); calls++ {
		partial := d
		for _, remove := range removals[max(0, calls-len(removals)):min(calls, len(removals))] {
			remove(&partial)
		}
		path = append(path, partial)
	}
	m.lasts = max(m.lasts, 3*second)
	m.walk(path, true)
}

func dropListener(m move, d *declaration) { *d = d.withListener(m.declaredPort(*d), nil) }

func dropSelectorKey(m move, d *declaration) {
	if d.Env != "" && m.choice%4 != 0 {
		d.Env = ""
	} else {
		d.Role = ""
	}
}

func onListener(change func(move, *listener)) tagEdit {
	return func(m move, d *declaration) { m.editListener(d, func(l *listener) { change(m, l) }) }
}

func (m move) mistypeListenerPort() {
	port := m.declaredPort(m.r.latest().declaration)
	l, declared := m.r.latest().Listeners[port]
	if !declared {
		return
	}
	remove := func(_ move, d *declaration) { *d = d.withListener(port, nil) }
	add := func(_ move, d *declaration) { *d = d.withListener(mistypedPort, &l) }
	pick(m, slip(remove, add), slip(add, remove), slip(func(m move, d *declaration) { remove(m, d); add(m, d) }))(m)
}

func redirect(m move, d *declaration) {
	if m.r.kind == alb {
		*d = d.withListener(80, &listener{RedirectTo: pick[int32](m, mistypedPort, 443)})
	}
}

// moveToHTTPS opens 443, and has 80 redirect to it or go.
func (m move) moveToHTTPS() {
	secure, declared := m.r.latest().Listeners[80]
	if !declared || secure.RedirectTo != 0 {
		return
	}
	secure.Certificate = pick(m, unissued, issued, unissued)
	open := func(_ move, d *declaration) { *d = d.withListener(443, &secure) }
	leave := func(m move, d *declaration) {
		if *d = d.withListener(80, nil); m.r.kind == alb && m.choice%4 != 0 {
			*d = d.withListener(80, &listener{RedirectTo: 443})
		}
	}
	m.lasts = 0
	ways := []func(move){slip(func(m move, d *declaration) { open(m, d); leave(m, d) }), slip(open, leave), slip(leave, open)}
	ways[m.choice*len(ways)/choices](m)
}

// retagInBulk is a script that takes the role from most instances, or swaps the roles of all.
func (m move) retagInBulk() {
	edited := slices.Clone(m.machines[pick(m, 1, 0, 1, len(m.machines)/3):])
	before := make([]string, len(edited))
	for i, machine := range edited {
		if before[i] = machine.role(); m.choice < choices*3/4 {
			m.giveRole(machine, "")
		} else {
			m.giveRole(machine, otherRole(before[i]))
		}
		m.stack.Run(time.Duration(m.choice/4%3) * 400 * ms)
	}
	if m.lasts > 0 {
		m.stack.Run(m.lasts)
		for i, machine := range edited {
			m.giveRole(machine, before[i])
		}
	}
}

// failHealthChecks is a blip of 40 s on every instance, during which a program has elbsync look.
// Either all ports fail, or only that of the health check.
func (m move) failHealthChecks() {
	if m.blip {
		return
	}
	m.blip = true
	fleet := m.aws.Instances()
	for _, in := range fleet {
		left := slices.DeleteFunc(slices.Clone(in.Serves), func(port int32) bool { return port == liveCheck || m.choice%4 != 0 })
		check(m.aws.Serve(in.ID, append([]int32{}, left...)))
	}
	m.note("health checks fail")
	m.stack.Clock.After(40*second, func() {
		for _, in := range fleet {
			check(m.aws.Serve(in.ID, in.Serves))
		}
		m.blip = false
		m.note("health checks pass again")
	})
	m.stack.Run(5 * second)
	m.countHolds()
	m.choice = 0
	m.replay(api.Request{KeepGrace: true})
}

// restart lets an instance become healthy again, and then has a pass read EC2 as it may have been a while ago.
func (m move) restart() {
	m.stop()
	m.stack.Run(50 * second)
	m.try("start "+m.m.id, m.aws.Start(m.m.id))
	m.try("boot "+m.m.id, m.aws.Start(m.m.id))
	m.stack.Run(25 * second)
	m.aws.Inject(awssim.Rule{Fault: awssim.Stale, Calls: "ec2", Count: pick(m, 1, 4)})
	m.choice = 0
	m.replay(api.Request{KeepGrace: true})
}
