package plan

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/input/tags"
)

var now = time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)

// scene is a Membership under construction: a whole, audited read of a group of ours on port 80.
type scene struct{ Membership }

func newScene() *scene {
	return &scene{Membership{
		Policy: Policy{Name: "lb", Kind: api.KindNetwork, Mode: api.ModeSync, VPC: "vpc", Selector: map[string]string{"role": "web"}, MinHealthy: 1},
		Group:  Group{ARN: "group", TargetType: tags.TargetInstance, AddressType: tags.IPv4, Ports: []int32{80}},
		Scope:  Scope{Whole: true, Audit: true},
		Fleet:  Fleet{Instances: map[string]Instance{}, Warnings: map[string]time.Time{}, Now: now},
		Health: map[Target]Health{},
	}}
}

// instance adds one with the address 10.0.0.1, unless it has terminated.
func (s *scene) instance(id, state, role string) {
	instance := Instance{ID: id, State: state, Tags: map[string]string{"role": role}, StartedAt: now.Add(-time.Hour)}
	if state != Terminated {
		instance.VPC, instance.Interfaces = "vpc", []Interface{{IPv4: "10.0.0.1"}}
	}
	s.Fleet.Instances[id] = instance
}

func (s *scene) row(instance, id string, port int32, state RowState) {
	s.Rows = append(s.Rows, Row{Group: "group", Target: Target{id, port}, Instance: instance, State: state, Since: now.Add(-time.Hour)})
}

func (s *scene) target(id string, port int32, health string) {
	s.Health[Target{id, port}] = Health{State: health}
}

// member adds an instance that is in the ledger and in the group.
func (s *scene) member(id, state, role, health string) {
	s.instance(id, state, role)
	s.row(id, id, 80, Present)
	s.target(id, 80, health)
}

func (s *scene) summary() string {
	p := s.Plan()
	var words []string
	for i, rows := range [][]Row{p.Join, p.Adopt, p.Leave, p.Forget} {
		for _, row := range rows {
			words = append(words, []string{"join ", "adopt ", "leave ", "forget "}[i]+row.String())
		}
	}
	if p.Waiting != "" {
		words = append(words, "waiting")
	}
	for _, problem := range p.Problems {
		words = append(words, string(problem.Reason))
	}
	if p.Needs != (Scope{}) {
		words = append(words, "read more")
	}
	return strings.Join(words, ", ")
}

func TestMembers(t *testing.T) {
	usersGroup := func(s *scene) { s.Policy.Kind = api.KindTargetGroup }
	ipGroup := func(s *scene) { s.Group.TargetType = tags.TargetIP }
	resumed := func(s *scene, ago time.Duration, health string) {
		usersGroup(s)
		ipGroup(s)
		s.Policy.ResumedAt = now.Add(-ago)
		s.instance("a", Terminated, "web")
		s.row("a", "10.0.0.1", 80, Present)
		s.target("10.0.0.1", 80, health)
	}
	for _, c := range []struct {
		name  string
		build func(s *scene)
		want  string
	}{
		{"only a running match joins", func(s *scene) {
			s.instance("a", Running, "web")
			s.instance("b", Pending, "web")
			s.instance("c", Running, "db")
		}, "join a:80"},
		{"an empty selector wants nobody", func(s *scene) { s.Policy.Selector = nil; s.instance("a", Running, "web") }, ""},
		{"an event trusts a present row", func(s *scene) { s.Scope = Scope{}; s.instance("a", Running, "web"); s.row("a", "a", 80, Present) }, ""},
		{"an event does not trust an adding row", func(s *scene) { s.Scope = Scope{}; s.instance("a", Running, "web"); s.row("a", "a", 80, Adding) }, "join a:80"},
		{"an audit does not trust a present row", func(s *scene) { s.instance("a", Running, "web"); s.row("a", "a", 80, Present) }, "join a:80"},
		{"a draining target is registered again", func(s *scene) { s.member("a", Running, "web", Draining) }, "join a:80"},
		{"an unhealthy target in its grace period is left", func(s *scene) { s.member("a", Running, "web", "unhealthy.draining") }, ""},
		{"a removal that may have landed is undone", func(s *scene) {
			s.instance("a", Running, "web")
			s.row("a", "a", 80, Removing)
			s.target("a", 80, Healthy)
		}, "join a:80"},
		{"a match that someone else registered is adopted", func(s *scene) { s.instance("a", Running, "web"); s.target("a", 80, Healthy) }, "adopt a:80"},

		{"a stopped instance leaves though it is the last", func(s *scene) { s.member("a", "stopping", "web", Healthy) }, "leave a:80"},
		{"a drained instance leaves", func(s *scene) {
			s.member("a", Running, "web", Healthy)
			s.Fleet.Instances["a"].Tags[api.TagDrain] = "true"
		}, "leave a:80"},
		{"a warned instance leaves", func(s *scene) {
			s.member("a", Running, "web", Healthy)
			s.Fleet.Warnings["a"] = now.Add(-9 * time.Minute)
		}, "leave a:80"},
		{"a warning expires", func(s *scene) { s.instance("a", Running, "web"); s.Fleet.Warnings["a"] = now.Add(-10 * time.Minute) }, "join a:80"},
		{"a start outdates a warning", func(s *scene) {
			s.Fleet.Instances["a"] = Instance{ID: "a", State: Running, VPC: "vpc", Tags: s.Policy.Selector, StartedAt: now}
			s.Fleet.Warnings["a"] = now.Add(-time.Minute)
		}, "join a:80"},
		{"a pending instance is neither added nor removed", func(s *scene) { s.member("a", Pending, "web", Healthy) }, ""},

		{"the last healthy target is held", func(s *scene) { s.member("a", Running, "db", Healthy) }, "RemovalHeld"},
		{"force lifts the hold", func(s *scene) { s.member("a", Running, "db", Healthy); s.Force = true }, "leave a:80"},
		{"an unhealthy unwanted target just goes", func(s *scene) { s.member("a", Running, "db", Unhealthy) }, "leave a:80"},
		{"a healthy replacement frees it", func(s *scene) { s.member("a", Running, "db", Healthy); s.member("b", Running, "web", Healthy) }, "leave a:80"},
		{"unknown health is neither dropped nor counted on", func(s *scene) {
			s.member("a", Running, "db", Unavailable)
			s.member("b", Running, "web", Unavailable)
		}, "waiting"},
		{"min-healthy counts", func(s *scene) {
			s.Policy.MinHealthy = 2
			s.member("a", Running, "db", Healthy)
			s.member("b", Running, "web", Healthy)
		}, "RemovalHeld"},
		{"any initial target holds it", func(s *scene) {
			s.member("a", Running, "db", Healthy)
			s.member("b", Running, "web", Healthy)
			s.member("c", Running, "web", Initial)
		}, "waiting"},
		{"a joining target counts as initial", func(s *scene) { s.member("a", Running, "db", Healthy); s.instance("b", Running, "web") }, "join b:80, waiting"},
		{"nothing waits for a refused target", func(s *scene) {
			s.member("a", Running, "db", Healthy)
			s.instance("b", Running, "web")
			s.Refused = map[Target]bool{{"b", 80}: true}
		}, "join b:80, RemovalHeld"},
		{"an outdated policy releases nobody", func(s *scene) {
			s.member("a", Running, "db", Healthy)
			s.member("b", Running, "web", Healthy)
			s.Outdated = true
		}, "waiting"},
		{"a port change goes instance by instance", func(s *scene) {
			s.Group.Ports = []int32{81}
			for id, health := range map[string]string{"a": Healthy, "b": Unhealthy} {
				s.member(id, Running, "web", Healthy)
				s.row(id, id, 81, Present)
				s.target(id, 81, health)
			}
		}, "leave a:80, RemovalHeld"},
		{"an empty listing removes nothing that serves", func(s *scene) { s.row("a", "a", 80, Present); s.target("a", 80, Healthy) }, "RemovalHeld"},
		{"EC2 is not believed that a new member is gone", func(s *scene) {
			s.member("b", Running, "web", Healthy)
			s.Rows = append(s.Rows, Row{Group: "group", Target: Target{"a", 80}, Instance: "a", State: Present, Since: now})
			s.target("a", 80, Initial)
		}, "waiting"},
		{"an event alone cannot release a running instance", func(s *scene) { s.Scope = Scope{}; s.member("a", Running, "db", "") }, "read more"},

		{"every target in our group is ours", func(s *scene) { s.member("b", Running, "web", Healthy); s.target("x", 80, Healthy) }, "leave x:80"},
		{"a held target enters the ledger", func(s *scene) { s.instance("a", Running, "db"); s.target("a", 80, Healthy) }, "adopt a:80, RemovalHeld"},
		{"a stranger in a user's group stays", func(s *scene) { usersGroup(s); s.instance("x", "stopped", "db"); s.target("x", 80, Unhealthy) }, ""},
		{"so does a match on a stranger's port", func(s *scene) { usersGroup(s); s.member("a", Running, "web", Healthy); s.target("a", 32768, Healthy) }, ""},
		{"a drained match leaves a user's group, whoever added it", func(s *scene) {
			usersGroup(s)
			s.instance("a", Running, "web")
			s.Fleet.Instances["a"].Tags[api.TagDrain] = "true"
			s.target("a", 80, Healthy)
		}, "leave a:80"},

		{"an address leaves though EC2 has forgotten it", func(s *scene) { ipGroup(s); s.row("a", "10.0.0.1", 80, Present); s.target("10.0.0.1", 80, Unhealthy) }, "leave 10.0.0.1:80"},
		{"a reused address stays", func(s *scene) {
			ipGroup(s)
			s.instance("a", Terminated, "web")
			s.row("a", "10.0.0.1", 80, Present)
			s.instance("b", Running, "web")
			s.target("10.0.0.1", 80, Healthy)
		}, "adopt 10.0.0.1:80, forget 10.0.0.1:80"},
		{"an event alone cannot remove an address", func(s *scene) {
			ipGroup(s)
			s.Scope = Scope{}
			s.instance("a", Terminated, "web")
			s.row("a", "10.0.0.1", 80, Present)
		}, "read more"},
		{"a pending instance's address is tracked until its event decides", func(s *scene) {
			ipGroup(s)
			s.instance("a", Pending, "web")
			s.target("10.0.0.1", 80, Initial)
		}, "adopt 10.0.0.1:80"},
		{"after a pause, a departed address that reads healthy waits", func(s *scene) { resumed(s, time.Minute, Healthy) }, "waiting"},
		{"force does not lift that wait", func(s *scene) { resumed(s, time.Minute, Healthy); s.Force = true }, "waiting"},
		{"it waits for as long as it is initial", func(s *scene) { resumed(s, 10*time.Minute, Initial) }, "waiting"},
		{"it leaves once it is unhealthy", func(s *scene) { resumed(s, time.Minute, Unhealthy) }, "leave 10.0.0.1:80"},
		{"it is a stranger's if it stays healthy", func(s *scene) { resumed(s, 5*time.Minute, Healthy) }, "forget 10.0.0.1:80"},
		{"in our own group it leaves at once", func(s *scene) { resumed(s, time.Minute, Healthy); s.Policy.Kind = api.KindNetwork }, "leave 10.0.0.1:80"},
		{"after a pause, a member's row is renewed", func(s *scene) { resumed(s, time.Minute, Healthy); s.instance("a", Running, "web") }, "adopt 10.0.0.1:80"},
		{"so is a held one's", func(s *scene) { resumed(s, time.Minute, Healthy); s.instance("a", Running, "db") }, "adopt 10.0.0.1:80, RemovalHeld"},
		{"a missing interface has no fallback", func(s *scene) { ipGroup(s); s.Policy.Interface = 1; s.instance("a", Running, "web") }, "NoSuchAddress"},
		{"an IPv6 group needs a primary address", func(s *scene) { s.Group.AddressType = tags.IPv6; s.instance("a", Running, "web") }, "NoSuchAddress"},
		{"an unserved zone is reported", func(s *scene) { s.Policy.Zones = []string{"z"}; s.instance("a", Running, "web") }, "join a:80, ZoneNotEnabled"},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := newScene()
			c.build(s)
			assert.Equal(t, c.want, s.summary())
		})
	}
}

func TestTargetString(t *testing.T) {
	assert.Equal(t, "i-1", Target{ID: "i-1"}.String())
	assert.Equal(t, "[2001:db8::1]:80", Target{"2001:db8::1", 80}.String())
}

func TestStatusTellsOursFromStrangers(t *testing.T) {
	s := newScene()
	s.Policy.Kind = api.KindTargetGroup
	s.member("a", Running, "web", Healthy)
	s.instance("b", Running, "web")
	s.instance("c", "stopped", "web")
	s.target("c", 80, Draining)
	s.target("x", 80, Healthy)

	assert.Equal(t, api.Group{ARN: "group", Wanted: 2, Healthy: 1, Targets: []api.Target{
		{ID: "a", Port: 80, Instance: "a", Wanted: true, Ours: true, Health: Healthy},
		{ID: "b", Port: 80, Instance: "b", Wanted: true, Ours: true},
		{ID: "c", Port: 80, Instance: "c", Ours: true, Health: Draining},
		{ID: "x", Port: 80, Health: Healthy},
	}}, s.Status(s.Plan()))
}

func TestJudgeNamesNearMisses(t *testing.T) {
	policy := newScene().Policy
	for _, c := range []struct {
		tags    map[string]string
		vpc     string
		reason  api.Reason
		near    bool
		message string
	}{
		{map[string]string{"role": "Web"}, "vpc", api.TagMismatch, true, `role is "Web", wanted "web"`},
		{map[string]string{"role": "web "}, "vpc", api.TagMismatch, true, `role is "web ", wanted "web"`},
		{map[string]string{"Role": "web"}, "vpc", api.TagMismatch, true, `its tag is spelled "Role", wanted "role"`},
		{map[string]string{"role": "db"}, "vpc", api.TagMismatch, false, `role is "db", wanted "web"`},
		{nil, "vpc", api.TagMismatch, false, `it has no tag role, wanted "web"`},
		{map[string]string{"role": "web"}, "other", api.OtherVPC, true, "it is in other, and lb in vpc"},
	} {
		verdict := policy.Judge(Fleet{Instances: map[string]Instance{"a": {State: Running, VPC: c.vpc, Tags: c.tags}}}, "a")
		require.Equal(t, api.Verdict{Instance: "a", Name: "lb", Reason: c.reason, NearMiss: c.near, Message: c.message}, verdict)
	}
}
