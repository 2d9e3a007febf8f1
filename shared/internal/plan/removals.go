package plan

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/input/tags"
)

// ec2Lag is how long after a registration EC2 may still wrongly deny knowing the instance.
const ec2Lag = 2 * time.Minute

// TagLag is how long EC2 is allowed for showing the same tags to every read.
const TagLag = 10 * time.Second

// cause is why a target is not wanted, from the most certain to the least.
type cause int

const (
	// dead is a stopped, terminated, drained or Spot-warned instance.
	dead cause = iota
	// unwanted is an instance that may be serving well.
	unwanted
	// unseen is an instance that EC2 denies, too soon after it was seen running to believe it.
	unseen
	// starting is a pending instance. Its running event decides.
	starting
)

func (m Membership) cause(row Row) cause {
	switch reason, _ := m.Fleet.Unfit(row.Instance); {
	case reason == api.NotFound && m.Fleet.Now.Sub(row.Since) < ec2Lag:
		return unseen
	case reason == api.NotFound, reason == "":
		return unwanted
	case m.Fleet.Instances[row.Instance].State == Pending:
		return starting
	}
	return dead
}

// planRemovals makes before it breaks: a serving target that is merely no longer wanted
// stays until enough wanted ones serve.
func (m Membership) planRemovals(p *Members) {
	if len(p.claims) == 0 {
		return
	}
	ready, holders := m.readiness(p), sync.OnceValue(m.Fleet.holders)
	var waiting, stuck hold
	for _, target := range slices.SortedFunc(maps.Keys(p.claims), compareTargets) {
		// Rows share a target when an address was reused. The most cautious one decides.
		rows := p.claims[target]
		row := slices.MaxFunc(rows, func(a, b Row) int { return int(m.cause(a) - m.cause(b)) })
		why, health := m.cause(row), m.Health[target]
		if why == starting {
			m.track(p, row)
			continue
		}
		doubted := m.doubted(rows, holders)
		needs := Scope{Whole: why != dead || m.Group.TargetType == tags.TargetIP, Audit: why != dead || doubted}
		if m.Scope.With(needs) != m.Scope {
			p.Needs = p.Needs.With(needs)
			continue
		}
		if doubted && m.handedOn(health) {
			p.Forget = append(p.Forget, rows...)
			continue
		}
		if doubted && (health.Serving() || health.State == Initial) {
			waiting.add(target, "its instance went while the group was not switched on, so it may be somebody else's")
			continue
		}
		lack, settles := "", false
		p.Releases = p.Releases || why != dead
		switch {
		case why == dead:
		case m.Outdated:
			lack, settles = "the tags have changed, and reconcile has yet to read them", true
		case m.Force && (len(m.Named) == 0 || slices.Contains(m.Named, row.Instance)):
		case why == unseen && (health.Serving() || health.State == Initial):
			lack, settles = "EC2 does not show its instance yet", true
		case health.Serving():
			lack, settles = ready.lack(row.Instance, m.Policy.MinHealthy)
		}
		switch {
		case lack == "":
			p.Leave, p.Reverses = append(p.Leave, rows...), p.Reverses || m.reverses(row)
			continue
		case settles:
			waiting.add(target, lack)
		default:
			stuck.add(target, lack)
		}
		m.track(p, row)
	}
	if waiting.why != "" {
		p.Waiting = waiting.String()
		p.Skipped = append(p.Skipped, api.Finding{Resource: m.Group.Ref(), Reason: api.RemovalHeld, Message: p.Waiting})
	}
	if stuck.why != "" {
		p.Problems = append(p.Problems, NewProblem(m.Group.Ref(), api.RemovalHeld, "",
			"%s; check the selector and the port, or replay with force", stuck))
	}
}

// track enters a target that stays for now in the ledger, so that its instance's events
// find it. It is not Present: if the instance comes to be wanted, its call is still made.
func (m Membership) track(p *Members, row Row) {
	if row.Instance != "" && (row.State == "" || m.unchecked(row)) {
		p.Adopt = append(p.Adopt, m.row(row.Target, row.Instance, cmp.Or(row.State, Adding)))
	}
}

func (m Membership) reverses(row Row) bool {
	if m.Fleet.Now.Sub(row.Since) >= TagLag || slices.Contains(m.Named, row.Instance) {
		return false
	}
	reason := m.Policy.Judge(m.Fleet, row.Instance).Reason
	return reason == api.Drained || reason == api.TagMismatch
}

// standing counts wanted targets by health.
type standing struct{ all, healthy, initial int }

func (s standing) plus(h Health) standing {
	s.all++
	switch h.State {
	case Healthy:
		s.healthy++
	case Initial, Unavailable:
		s.initial++
	}
	return s
}

type readiness struct {
	group     standing
	instances map[string]standing
}

func (m Membership) readiness(p *Members) readiness {
	joining := make(map[Target]bool, len(p.Join))
	for _, row := range p.Join {
		joining[row.Target] = !m.Refused[row.Target]
	}
	r := readiness{instances: make(map[string]standing, len(p.wanted))}
	for target, instance := range p.wanted {
		health := m.Health[target]
		if joining[target] {
			health.State = Initial
		}
		r.group, r.instances[instance] = r.group.plus(health), r.instances[instance].plus(health)
	}
	return r
}

// lack says why a serving target of the instance cannot leave yet, and whether health
// checks under way can change that.
func (r readiness) lack(instance string, minHealthy int) (why string, settles bool) {
	own := r.instances[instance]
	settles = r.group.healthy+r.group.initial >= minHealthy && own.healthy+own.initial == own.all
	switch {
	case own.healthy < own.all:
		return instance + " is not healthy on its new port or address", settles
	case r.group.healthy < minHealthy:
		return fmt.Sprintf("%d wanted targets are healthy, and min-healthy is %d", r.group.healthy, minHealthy), settles
	case r.group.initial > 0:
		return "new targets are still being checked", settles
	}
	return "", false
}

// hold gathers held targets into one message.
type hold struct {
	targets []string
	why     string
}

func (h *hold) add(target Target, why string) {
	if h.targets = append(h.targets, target.String()); h.why == "" {
		h.why = why
	}
}

func (h hold) String() string {
	const shown = 5
	list := strings.Join(h.targets[:min(len(h.targets), shown)], ", ")
	if more := len(h.targets) - shown; more > 0 {
		list += fmt.Sprintf(" and %d more", more)
	}
	return fmt.Sprintf("keeping %s in service: %s", list, h.why)
}
