package plan

import (
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
)

func TestDescribeJoinsWhatIsStoredWithWhatWasRead(t *testing.T) {
	s := converged(declare(t, ""))
	s.Resource.State, s.Resource.DNSName, s.Record.Status.CheckedAt = "active", "lb.example", ago(time.Minute)
	s.Record.Entry = model.CatalogEntry{Mode: api.ModeSync, Members: model.Members{Selector: webSelector, MinHealthy: 2}}
	for _, drained := range [][]string{{"c"}, {"b", "c"}} {
		targets := newScene()
		targets.instance("stopped", model.Stopped, "web")
		for _, id := range drained {
			targets.instance(id, model.Running, "web")
			targets.Fleet.Instances[id].Tags[api.TagDrain] = "true"
		}
		s.Synced = append(s.Synced, Targets(targets.TargetState))
	}
	met, fresh := problemAt(tagsKey, api.Conflict, "met again"), problemAt(tagsKey, api.Conflict, "new")
	untried, gone := problemAt(readinessKey, api.AccessDenied, "untried"), problemAt(tagsKey, api.Conflict, "gone")
	s.Record.Status.Problems = []model.Problem{untried, gone, met}

	assert.Equal(t, api.Resource{
		ARN: balancer.ARN, Name: balancer.Name, Kind: api.KindNetwork, Mode: api.ModeSync, State: "active",
		DNSName: "lb.example", Readiness: api.ReadinessReady, Selector: web, MinHealthy: 2, CheckedAt: ago(time.Minute),
		Listeners: []api.Listener{{Port: 443, Protocol: "TCP", Exists: true, Group: nameOf(s.Declaration)}},
		Groups:    []api.Group{{ARN: "group"}, {ARN: "group"}}, Drained: []string{"b", "c"},
		Problems: []api.Finding{met.Finding, fresh.Finding, untried.Finding},
	}, Describe(s, Progress{Problems: []model.Problem{met, fresh}, Unchecked: []Key{readinessKey}}))
}

func TestADeletedLoadBalancerIsDescribedWithTheGroupsThatAreLeft(t *testing.T) {
	s := deleted(t)
	s.Record = model.Record{}
	s.Groups["theirs"] = model.TargetGroup{ARN: "theirs"}
	assert.Equal(t, api.Resource{
		ARN: balancer.ARN, Name: balancer.Name, Mode: api.ModeOff, Gone: true, Problems: []api.Finding{},
		Groups: []api.Group{{ARN: "group-443", Name: nameOf(declare(t, ""))}},
	}, Describe(s, Progress{}))
}

func TestHowListenersAreDescribed(t *testing.T) {
	plain, ip := declare(t, ""), declare(t, "target-type=ip")
	missing := []api.Listener{{Port: 443, Protocol: "TCP", Group: nameOf(plain)}}
	outdated := func(d model.Declaration) []api.Listener {
		return []api.Listener{{Port: 443, Protocol: "TCP", Exists: true, Outdated: true, Group: nameOf(d)}}
	}
	for _, c := range []struct {
		name   string
		change func(s *ResourceState, p *Progress)
		want   []api.Listener
	}{
		{"a missing one is listed", func(s *ResourceState, _ *Progress) { s.Listeners = nil }, missing},
		{"a foreign one does not count", func(s *ResourceState, _ *Progress) {
			s.Listeners[0].Foreign = true
		}, missing},
		{"a held replacement shows the old group", func(s *ResourceState, _ *Progress) {
			s.Declaration = ip
		}, outdated(plain)},
		{"a forced one shows the new", func(s *ResourceState, _ *Progress) {
			s.Declaration, s.Options.Force = ip, true
		}, outdated(ip)},
		{"a problem with its group's settings outdates it", func(_ *ResourceState, p *Progress) {
			p.Problems = []model.Problem{problemAt(groupKey(nameOf(plain))+"attributes/", api.Refused, "no")}
		}, outdated(plain)},
		{"a redirect has no group", func(s *ResourceState, _ *Progress) {
			s.Declaration.Listeners[0].Default = model.Action{Redirect: model.Redirect{Port: 8443}}
		}, []api.Listener{{Port: 443, Protocol: "TCP", Exists: true, Outdated: true, RedirectTo: 8443}}},
		{"none is listed after a failed read", func(_ *ResourceState, p *Progress) { p.Unfinished = []Key{ReadKey} }, nil},
		{"none is listed while it is off", func(s *ResourceState, _ *Progress) {
			s.Declaration.Mode = api.ModeOff
		}, nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			s, p := converged(declare(t, "")), Progress{}
			c.change(&s, &p)
			assert.Equal(t, c.want, Describe(s, p).Listeners)
		})
	}
}

func TestASummaryHasTheStoredProblemsOrSaysThatTheyAreUnreadable(t *testing.T) {
	stored := problemAt(tagsKey, api.Conflict, "x")
	record := model.Record{Status: model.Status{ARN: classic.ARN, Problems: []model.Problem{stored}}}
	record.Entry.Kind = api.KindClassic
	assert.Equal(t,
		api.Resource{
			ARN: classic.ARN, Name: "old", Kind: api.KindClassic, Problems: []api.Finding{stored.Finding},
		}, Summary(record))

	record.Unreadable = errors.New("damaged")
	assert.Equal(t, []api.Finding{{Resource: classic.ARN, Reason: api.UnreadableItem, Message: "damaged"}},
		Summary(record).Problems)
}

func TestAnUnwantedTargetIsOursByItsRowOrByItsGroup(t *testing.T) {
	s := newScene()
	s.Group.TargetType = model.TargetIP
	s.row("forgotten", "10.0.0.9", 80, model.Present)
	s.target("10.0.0.9", 80, model.Unhealthy)
	s.target("10.0.1.1", 80, model.Draining)
	want := []api.Target{
		{ID: "10.0.0.9", Port: 80, Instance: "forgotten", Ours: true, Health: model.Unhealthy},
		{ID: "10.0.1.1", Port: 80, Ours: true, Health: model.Draining},
	}
	assert.Equal(t, want, Targets(s.TargetState).describe().Targets)

	s.Entry.Kind, want[1].Ours = api.KindTargetGroup, false
	assert.Equal(t, want, Targets(s.TargetState).describe().Targets)
}

func TestStatusTellsOursFromStrangers(t *testing.T) {
	s := newScene()
	s.Entry.Kind = api.KindTargetGroup
	s.member("a", model.Running, "web", model.Healthy)
	s.instance("b", model.Running, "web")
	s.instance("c", "stopped", "web")
	s.target("c", 80, model.Draining)
	s.instance("d", "stopped", "web")
	s.target("d", 80, model.Unhealthy)
	s.target("x", 80, model.Healthy)

	assert.Equal(t, api.Group{ARN: "group", Wanted: 2, Healthy: 1, Targets: []api.Target{
		{ID: "a", Port: 80, Instance: "a", Wanted: true, Ours: true, Health: model.Healthy},
		{ID: "b", Port: 80, Instance: "b", Wanted: true, Ours: true},
		{ID: "c", Port: 80, Instance: "c", Ours: true, Health: model.Draining},
		{ID: "d", Port: 80, Instance: "d", Health: model.Unhealthy},
		{ID: "x", Port: 80, Health: model.Healthy},
	}}, Targets(s.TargetState).describe())
}

func TestADrainingTargetInAUsersGroupIsOursOnlyIfItsInstanceIsSelected(t *testing.T) {
	for vpc, ours := range map[string]bool{"vpc": true, "": true, "other": false} {
		s := newScene()
		s.Entry.Kind = api.KindTargetGroup
		s.Fleet.Instances["a"] = model.Instance{ID: "a", State: "shutting-down", VPC: vpc, Tags: web}
		s.target("a", 80, model.Draining)
		assert.Equal(t, ours, Targets(s.TargetState).describe().Targets[0].Ours, "in VPC %q", vpc)
	}
}
