package plan

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
)

func TestTargets(t *testing.T) {
	asUsersGroup := func(s *scene) { s.Entry.Kind = api.KindTargetGroup }
	ipGroup := func(s *scene) { s.Group.TargetType = model.TargetIP }
	reenabled := func(s *scene, ago time.Duration, health string) {
		asUsersGroup(s)
		ipGroup(s)
		s.Entry.ReenabledAt = now.Add(-ago)
		s.instance("a", model.Terminated, "web")
		s.row("a", "10.0.0.1", 80, model.Present)
		s.target("10.0.0.1", 80, health)
	}
	for _, c := range []struct {
		name  string
		build func(s *scene)
		want  string
	}{
		{"only a running match joins", func(s *scene) {
			s.instance("a", model.Running, "web")
			s.instance("b", model.Pending, "web")
			s.instance("c", model.Running, "db")
		}, "join a:80"},
		{"a selector's empty value does not match a missing tag", func(s *scene) {
			s.Group.Members.Selector = model.Selector{"canary": {""}}
			s.instance("a", model.Running, "web")
		}, ""},
		{"an empty selector wants nobody", func(s *scene) {
			s.Group.Members.Selector = nil
			s.instance("a", model.Running, "web")
		}, ""},
		{"an event trusts a present row", func(s *scene) {
			s.Scope = Scope{}
			s.instance("a", model.Running, "web")
			s.row("a", "a", 80, model.Present)
		}, ""},
		{"an event does not trust an adding row", func(s *scene) {
			s.Scope = Scope{}
			s.instance("a", model.Running, "web")
			s.row("a", "a", 80, model.Adding)
		}, "join a:80"},
		{"an audit does not trust a present row", func(s *scene) {
			s.instance("a", model.Running, "web")
			s.row("a", "a", 80, model.Present)
		}, "join a:80"},
		{"a draining target is registered again", func(s *scene) {
			s.member("a", model.Running, "web", model.Draining)
		}, "join a:80"},
		{"an unhealthy target in its grace period is left", func(s *scene) {
			s.member("a", model.Running, "web", "unhealthy.draining")
		}, ""},
		{"a removal that may have landed is undone", func(s *scene) {
			s.instance("a", model.Running, "web")
			s.row("a", "a", 80, model.Removing)
			s.target("a", 80, model.Healthy)
		}, "join a:80"},
		{"a match that someone else registered is adopted", func(s *scene) {
			s.instance("a", model.Running, "web")
			s.target("a", 80, model.Healthy)
		}, "adopt a:80"},

		{"a stopped instance leaves though it is the last", func(s *scene) {
			s.member("a", "stopping", "web", model.Healthy)
			s.AnnouncedDown = map[string]time.Time{"a": now}
		}, "leave a:80"},
		{"without an event, one that ELB calls healthy waits for a second read", func(s *scene) {
			s.member("a", "stopping", "web", model.Healthy)
		}, "mark a:80, waiting"},
		{"so it does after an event from before it joined", func(s *scene) {
			s.member("a", model.Stopped, "web", model.Healthy)
			s.AnnouncedDown = map[string]time.Time{"a": ago(2 * time.Hour)}
		}, "mark a:80, waiting"},
		{"a second read within 30 s is not enough", func(s *scene) {
			s.member("a", model.Stopped, "web", model.Healthy)
			s.Rows[0].StoppedSince = ago(29 * time.Second)
		}, "waiting"},
		{"one after 30 s is", func(s *scene) {
			s.member("a", model.Stopped, "web", model.Healthy)
			s.Rows[0].StoppedSince = ago(30 * time.Second)
		}, "leave a:80"},
		{"a read that shows it running takes the mark away", func(s *scene) {
			s.member("a", model.Running, "web", model.Healthy)
			s.Rows[0].StoppedSince = ago(time.Minute)
		}, "mark a:80"},
		{"a drained instance leaves", func(s *scene) {
			s.member("a", model.Running, "web", model.Healthy)
			s.Fleet.Instances["a"].Tags[api.TagDrain] = "true"
		}, "leave a:80"},
		{"a warned instance leaves", func(s *scene) {
			s.member("a", model.Running, "web", model.Healthy)
			s.warn("a", now.Add(-9*time.Minute))
		}, "leave a:80"},
		{"a warning expires", func(s *scene) {
			s.instance("a", model.Running, "web")
			s.warn("a", now.Add(-10*time.Minute))
		}, "join a:80"},
		{"a start outdates a warning", func(s *scene) {
			s.Fleet.Instances["a"] = model.Instance{
				ID: "a", State: model.Running, VPC: "vpc", Tags: web, StartedAt: now,
			}
			s.warn("a", now.Add(-time.Minute))
		}, "join a:80"},
		{"a pending instance is neither added nor removed", func(s *scene) {
			s.member("a", model.Pending, "web", model.Healthy)
		}, ""},

		{"the last healthy target is held", func(s *scene) {
			s.member("a", model.Running, "db", model.Healthy)
		}, "mark a:80, RemovalHeld"},
		{"force lifts the hold", func(s *scene) {
			s.member("a", model.Running, "db", model.Healthy)
			s.Force = true
		}, "leave a:80"},
		{"an unhealthy unwanted target just goes", func(s *scene) {
			s.Group.Members.MinHealthy = 2
			s.member("a", model.Running, "db", model.Unhealthy)
			s.member("b", model.Running, "web", model.Healthy)
		}, "leave a:80"},
		{"it is held if its group fails open", func(s *scene) {
			s.member("a", model.Running, "db", model.Unhealthy)
		}, "mark a:80, RemovalHeld"},
		{"a Classic load balancer does not fail open", func(s *scene) {
			s.Entry.Kind = api.KindClassic
			s.member("a", model.Running, "db", model.Unhealthy)
		}, "leave a:80"},
		{"a healthy replacement frees it", func(s *scene) {
			s.member("a", model.Running, "db", model.Healthy)
			s.member("b", model.Running, "web", model.Healthy)
		}, "leave a:80"},
		{"unknown health is neither dropped nor counted on", func(s *scene) {
			s.member("a", model.Running, "db", model.Unavailable)
			s.member("b", model.Running, "web", model.Unavailable)
		}, "mark a:80, waiting"},
		{"min-healthy counts", func(s *scene) {
			s.Group.Members.MinHealthy = 2
			s.member("a", model.Running, "db", model.Healthy)
			s.member("b", model.Running, "web", model.Healthy)
		}, "mark a:80, RemovalHeld"},
		{"any initial target holds it", func(s *scene) {
			s.member("a", model.Running, "db", model.Healthy)
			s.member("b", model.Running, "web", model.Healthy)
			s.member("c", model.Running, "web", model.Initial)
		}, "mark a:80, waiting"},
		{"a joining target counts as initial", func(s *scene) {
			s.member("a", model.Running, "db", model.Healthy)
			s.instance("b", model.Running, "web")
		}, "join b:80, mark a:80, waiting"},
		{"nothing waits for a refused target", func(s *scene) {
			s.member("a", model.Running, "db", model.Healthy)
			s.instance("b", model.Running, "web")
			s.Refused = map[model.Target]bool{{ID: "b", Port: 80}: true}
		}, "join b:80, mark a:80, RemovalHeld"},
		{"an outdated entry releases nobody", func(s *scene) {
			s.member("a", model.Running, "db", model.Healthy)
			s.member("b", model.Running, "web", model.Healthy)
			s.Declaration = &model.Declaration{Mode: api.ModeSync, Digest: "newer"}
		}, "mark a:80, waiting"},
		{"a port change goes instance by instance", func(s *scene) {
			s.Group.Members.Ports = []int32{81}
			for id, health := range map[string]string{"a": model.Healthy, "b": model.Unhealthy} {
				s.member(id, model.Running, "web", model.Healthy)
				s.row(id, id, 81, model.Present)
				s.target(id, 81, health)
			}
		}, "mark b:80, leave a:80, RemovalHeld"},
		{"an empty listing removes nothing that serves", func(s *scene) {
			s.row("a", "a", 80, model.Present)
			s.target("a", 80, model.Healthy)
		}, "mark a:80, RemovalHeld"},
		{"EC2 is not believed that a new member is gone", func(s *scene) {
			s.member("b", model.Running, "web", model.Healthy)
			s.Rows = append(s.Rows, model.Row{
				GroupARN: "group", Target: model.Target{ID: "a", Port: 80}, Instance: "a", State: model.Present,
				Since: now,
			})
			s.target("a", 80, model.Initial)
		}, "waiting"},
		{"an event alone cannot release a running instance", func(s *scene) {
			s.Scope = Scope{}
			s.member("a", model.Running, "db", "")
		}, "read more"},

		{"every target in our group is ours", func(s *scene) {
			s.member("b", model.Running, "web", model.Healthy)
			s.target("x", 80, model.Healthy)
		}, "leave x:80"},
		{"a held target enters the ledger", func(s *scene) {
			s.instance("a", model.Running, "db")
			s.target("a", 80, model.Healthy)
		}, "adopt a:80, RemovalHeld"},
		{"a stranger in a user's group stays", func(s *scene) {
			asUsersGroup(s)
			s.instance("x", "stopped", "db")
			s.target("x", 80, model.Unhealthy)
		}, ""},
		{"so does a match on a stranger's port", func(s *scene) {
			asUsersGroup(s)
			s.member("a", model.Running, "web", model.Healthy)
			s.target("a", 32768, model.Healthy)
		}, ""},
		{"a drained match leaves a user's group, whoever added it", func(s *scene) {
			asUsersGroup(s)
			s.instance("a", model.Running, "web")
			s.Fleet.Instances["a"].Tags[api.TagDrain] = "true"
			s.target("a", 80, model.Healthy)
		}, "leave a:80"},

		{"an address leaves though EC2 has forgotten it", func(s *scene) {
			ipGroup(s)
			s.row("a", "10.0.0.1", 80, model.Present)
			s.target("10.0.0.1", 80, model.Unhealthy)
		}, "leave 10.0.0.1:80"},
		{"a reused address stays", func(s *scene) {
			ipGroup(s)
			s.instance("a", model.Terminated, "web")
			s.row("a", "10.0.0.1", 80, model.Present)
			s.instance("b", model.Running, "web")
			s.target("10.0.0.1", 80, model.Healthy)
		}, "adopt 10.0.0.1:80, forget 10.0.0.1:80"},
		{"an equal address in another VPC is another instance's", func(s *scene) {
			ipGroup(s)
			s.instance("twin", "stopped", "web")
			twin := s.Fleet.Instances["twin"]
			twin.VPC = "other"
			s.Fleet.Instances["twin"] = twin
			s.target("10.0.0.1", 80, model.Healthy)
		}, "RemovalHeld"},
		{"an event alone cannot remove an address", func(s *scene) {
			ipGroup(s)
			s.Scope = Scope{}
			s.instance("a", model.Terminated, "web")
			s.row("a", "10.0.0.1", 80, model.Present)
		}, "read more"},
		{"a pending instance's address is tracked until its event decides", func(s *scene) {
			ipGroup(s)
			s.instance("a", model.Pending, "web")
			s.target("10.0.0.1", 80, model.Initial)
		}, "adopt 10.0.0.1:80"},
		{"once switched back on, a departed address that reads healthy waits", func(s *scene) {
			reenabled(s, time.Minute, model.Healthy)
		}, "waiting"},
		{"force does not lift that wait", func(s *scene) {
			reenabled(s, time.Minute, model.Healthy)
			s.Force = true
		}, "waiting"},
		{"it waits for as long as it is initial", func(s *scene) {
			reenabled(s, 10*time.Minute, model.Initial)
		}, "waiting"},
		{"it leaves once it is unhealthy", func(s *scene) {
			reenabled(s, time.Minute, model.Unhealthy)
		}, "leave 10.0.0.1:80"},
		{"it waits for five minutes", func(s *scene) { reenabled(s, 299*time.Second, model.Healthy) }, "waiting"},
		{"it is a stranger's if it stays healthy", func(s *scene) {
			reenabled(s, 5*time.Minute, model.Healthy)
		}, "forget 10.0.0.1:80"},
		{"in our own group it leaves at once", func(s *scene) {
			reenabled(s, time.Minute, model.Healthy)
			s.Entry.Kind = api.KindNetwork
		}, "leave 10.0.0.1:80"},
		{"once switched back on, a member's row is renewed", func(s *scene) {
			reenabled(s, time.Minute, model.Healthy)
			s.instance("a", model.Running, "web")
		}, "adopt 10.0.0.1:80"},
		{"so is a held one's", func(s *scene) {
			reenabled(s, time.Minute, model.Healthy)
			s.instance("a", model.Running, "db")
		}, "adopt 10.0.0.1:80, RemovalHeld"},
		{"another group's row is not this group's", func(s *scene) {
			s.row("a", "a", 80, model.Present)
			s.Rows[0].GroupARN = "other"
		}, ""},
		{"after a failed read targets join, and none leaves", func(s *scene) {
			s.HealthErr, s.Scope.TargetHealth = assert.AnError, false
			s.instance("a", model.Running, "web")
			s.member("b", model.Stopped, "web", "")
			s.member("c", model.Running, "db", "")
		}, "join a:80, mark c:80"},
		{"after a failed read no row is forgotten", func(s *scene) {
			ipGroup(s)
			s.HealthErr, s.Scope.TargetHealth = assert.AnError, false
			s.row("a", "10.0.0.1", 80, model.Present)
			s.instance("b", model.Running, "web")
		}, "join 10.0.0.1:80"},
		{"nothing joins a group that ELB does not know", func(s *scene) {
			s.HealthErr, s.GroupMissing = assert.AnError, true
			s.instance("a", model.Running, "web")
		}, ""},
		{"the most cautious row of a reused address decides", func(s *scene) {
			ipGroup(s)
			s.instance("a", model.Terminated, "web")
			s.row("a", "10.0.0.1", 80, model.Present)
			s.instance("b", model.Running, "db")
			s.row("b", "10.0.0.1", 80, model.Present)
			s.target("10.0.0.1", 80, model.Healthy)
		}, "mark 10.0.0.1:80, RemovalHeld"},
		{"once switched back on, a removal that may have landed is still undone", func(s *scene) {
			reenabled(s, time.Minute, model.Healthy)
			s.instance("a", model.Running, "web")
			s.Rows[0].State = model.Removing
		}, "join 10.0.0.1:80"},
		{"an address that was seen since the group was switched back on leaves at once", func(s *scene) {
			reenabled(s, 2*time.Hour, model.Healthy)
		}, "leave 10.0.0.1:80"},
		{"while a user's group is observed, a healthy departed address is a stranger's", func(s *scene) {
			reenabled(s, time.Minute, model.Healthy)
			s.Entry.Mode, s.Rows[0].Since = api.ModeObserve, now
		}, "forget 10.0.0.1:80"},
		{"an uncertain address needs its health read", func(s *scene) {
			reenabled(s, time.Minute, "")
			s.Scope.TargetHealth = false
		}, "read more"},
		{"a deselected instance needs its health read", func(s *scene) {
			s.Scope.TargetHealth = false
			s.member("a", model.Running, "db", "")
		}, "read more"},
		{"it also needs the whole selector read", func(s *scene) {
			s.Scope.AllInstances = false
			s.member("a", model.Running, "db", model.Unhealthy)
		}, "read more"},
		{"a new member that EC2 does not know leaves if it is unhealthy", func(s *scene) {
			s.row("a", "a", 80, model.Present)
			s.Rows[0].Since = now
			s.target("a", 80, model.Unhealthy)
		}, "leave a:80"},
		{"a draining target is not removed again", func(s *scene) { s.target("x", 80, model.Draining) }, ""},
		{"a read of some instances judges only their targets", func(s *scene) {
			s.Scope.AllInstances = false
			s.instance("a", model.Stopped, "web")
			s.target("a", 80, model.Unhealthy)
			s.target("x", 80, model.Unhealthy)
		}, "leave a:80"},
		{"in our group a match leaves a port that is not declared", func(s *scene) {
			s.member("a", model.Running, "web", model.Healthy)
			s.target("a", 81, model.Healthy)
		}, "leave a:81"},
		{"a running stranger in a user's group stays", func(s *scene) {
			asUsersGroup(s)
			s.instance("x", model.Running, "db")
			s.target("x", 80, model.Unhealthy)
		}, ""},
		{"so does a stopped match that is not in the ledger", func(s *scene) {
			asUsersGroup(s)
			s.instance("a", model.Stopped, "web")
			s.target("a", 80, model.Unhealthy)
		}, ""},
		{"so does another address of a match", func(s *scene) {
			asUsersGroup(s)
			ipGroup(s)
			s.instance("a", model.Running, "web")
			s.Fleet.Instances["a"].Interfaces[0].IPv6 = "2001:db8::1"
			s.target("2001:db8::1", 80, model.Unhealthy)
		}, "join 10.0.0.1:80"},
		{"an instance in a served zone is no problem", func(s *scene) {
			s.Entry.Zones = []string{"z"}
			s.Fleet.Instances["a"] = model.Instance{ID: "a", State: model.Running, VPC: "vpc", Zone: "z", Tags: web}
		}, "join a:80"},
		{"a missing interface has no fallback", func(s *scene) {
			ipGroup(s)
			s.Group.Members.Interface = 1
			s.instance("a", model.Running, "web")
		}, "NoSuchAddress"},
		{"an IPv6 group needs a primary address", func(s *scene) {
			s.Group.AddressType = model.IPv6
			s.instance("a", model.Running, "web")
		}, "NoSuchAddress"},
		{"an unserved zone is reported", func(s *scene) {
			s.Entry.Zones = []string{"z"}
			s.instance("a", model.Running, "web")
		}, "join a:80, ZoneNotEnabled"},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := newScene()
			c.build(s)
			assert.Equal(t, c.want, s.summary())
		})
	}
}

func TestFindingsAreSortedAndLeaveOutTerminatedInstances(t *testing.T) {
	s := newScene()
	s.Group.AddressType = model.IPv6
	s.instance("gone", model.Terminated, "web")
	s.instance("stopped", model.Stopped, "web")
	want := strings.Fields("a b c d e f g h i j")
	for _, id := range want {
		s.instance(id, model.Running, "web")
	}
	p, resource := Targets(s.TargetState), func(f api.Finding, _ int) string { return f.Resource }
	assert.Equal(t, append(slices.Clone(want), "stopped"), lo.Map(p.Skipped, resource))
	assert.Equal(t, want, lo.Map(Findings(p.Problems), resource))
}

func TestOfTwoInstancesWithOneAddressTheOneThatStartedLaterHoldsIt(t *testing.T) {
	s := newScene()
	for id, age := range map[string]time.Duration{"a": time.Hour, "b": time.Minute, "c": time.Hour} {
		s.Fleet.Instances[id] = model.Instance{
			ID: id, VPC: "vpc", StartedAt: ago(age), Interfaces: []model.Interface{{IPv4: "10.0.0.1"}},
		}
	}
	for range 50 { // The order in which a map is read changes each time.
		assert.Equal(t, map[string]string{"a": "a", "b": "b", "c": "c", "10.0.0.1": "b"}, mapInstances(s.Entry, s.Fleet))
	}
}

func TestAnAddressOnTwoWantedInstancesAlwaysGetsTheSameRow(t *testing.T) {
	s := newScene()
	s.Group.TargetType = model.TargetIP
	s.instance("a", model.Running, "web")
	s.instance("b", model.Running, "web")
	first := Targets(s.TargetState).Register
	require.Len(t, first, 1)
	for range 100 { // The order in which a map is read changes each time.
		assert.Equal(t, first, Targets(s.TargetState).Register)
	}
}
