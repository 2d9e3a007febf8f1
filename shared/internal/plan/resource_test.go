package plan

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
	"github.com/elbsync/elbsync/shared/settings"
)

var balancer = model.Resource{
	ARN:  "arn:aws:elasticloadbalancing:us-east-1:123456789012:loadbalancer/net/control-plane--internal/50dc6c495c0c9188",
	Name: "control-plane--internal", Kind: api.KindNetwork,
}

func declare(t *testing.T, settings string) model.Declaration {
	d := Declare(balancer, map[string]string{api.TagEnabled: "true", api.TagMatch + "role": "web", model.ListenerTag(443): settings})
	require.Empty(t, d.Errors)
	return d
}

func nameOf(d model.Declaration) string { return model.GroupName(balancer, d.Groups[0]) }

// converged returns a ready load balancer with one listener, whose group has a healthy target.
func converged(d model.Declaration) ResourceState {
	name, want := nameOf(d), d.Groups[0]
	return ResourceState{
		Settings: settings.Default(), Now: now, Resource: balancer, Found: true, Declaration: d,
		Record: model.Record{
			Status: model.Status{Groups: map[string]model.GroupRecord{}}, Readiness: model.ReadinessResult{Ready: true},
		},
		Listeners: []model.ObservedListener{{ARN: "listener", Port: 443, Protocol: "TCP", Groups: []string{"old"}}},
		Groups: map[string]model.TargetGroup{name: {
			ARN: "old", Name: name, Port: 443, Shape: want.Shape, Health: want.Health, Ours: true,
			Targets: map[model.Target]model.Health{{ID: "a", Port: 8443}: {State: model.Healthy}},
		}},
	}
}

// summary names the writes to groups and listeners that run if every write succeeds, and the holds.
func summary(steps []Step) string {
	var words []string
	var progress Progress
	for _, step := range steps {
		switch op := step.Op.(type) {
		case Hold:
			words, progress.Failed = append(words, string(op.Reason)), append(progress.Failed, step.Key)
		case CreateGroup, SetHealthCheck, SetListener, DeleteListener, DeleteGroup:
			if !progress.Blocks(step) {
				words = append(words, reflect.TypeOf(op).Name())
			}
		}
	}
	return strings.Join(words, " ")
}

// Groups that exist are found by these names: the values must never change.
func TestNamesAreFixed(t *testing.T) {
	assert.Equal(t, "control-plane-443-97ba13d592", nameOf(declare(t, "")))
	assert.Equal(t, "control-plane--internal-884c23724b68140a-1", model.ExecutionName(balancer, 1))
}

func TestGroupNameFollowsOnlyWhatAWSCannotChange(t *testing.T) {
	plain := nameOf(declare(t, ""))
	assert.Equal(t, plain, nameOf(declare(t, "target-port=8443 health-path=/ok")))
	for _, settings := range []string{"protocol=UDP", "target-type=ip", "ip-address-type=ipv6"} {
		assert.NotEqual(t, plain, nameOf(declare(t, settings)), settings)
	}
	longest := model.GroupName(model.Resource{Name: strings.Repeat("x", 32)}, model.Group{ID: "65535"})
	assert.Len(t, longest, 32)
	assert.EqualValues(t, "65535", model.GroupIDOf(longest))
	assert.Empty(t, model.GroupIDOf("web-443"))
}

func TestSomeGroupsCannotBeFilled(t *testing.T) {
	why := func(protocol, targetType string) string {
		group := model.TargetGroup{Shape: model.Shape{Protocol: protocol, TargetType: targetType}}
		enabled := map[string]string{api.TagEnabled: "true", api.TagMatch + "role": "web"}
		return strings.Join(Declare(model.Resource{Kind: api.KindTargetGroup, Group: group}, enabled).Errors, "")
	}
	assert.Empty(t, why("GENEVE", model.TargetIP))
	assert.Contains(t, why("", "lambda"), "takes lambda targets")
	assert.Contains(t, why("TCP_QUIC", model.TargetInstance), "server id")
}

func TestGroupsAndListeners(t *testing.T) {
	plain, ip := declare(t, ""), declare(t, "target-type=ip")
	name := nameOf(plain)
	edit := func(s *ResourceState, change func(*model.TargetGroup)) {
		g := s.Groups[name]
		change(&g)
		s.Groups[name] = g
	}
	const replace = "CreateGroup SetListener DeleteGroup"
	for _, c := range []struct {
		name   string
		change func(s *ResourceState)
		want   string
	}{
		{"converged", func(*ResourceState) {}, ""},
		{"a path that a TCP check does not use is no difference", func(s *ResourceState) { edit(s, func(g *model.TargetGroup) { g.Health.Path = "/" }) }, ""},
		{"nothing yet", func(s *ResourceState) { s.Listeners, s.Groups = nil, nil }, "CreateGroup SetListener"},
		{"a group without its listener", func(s *ResourceState) { s.Listeners = nil }, "SetListener"},
		{"a repointed listener", func(s *ResourceState) { s.Listeners[0].Groups = []string{"theirs"} }, "SetListener"},
		{"an edited health check", func(s *ResourceState) { edit(s, func(g *model.TargetGroup) { g.Health.Interval = 30 }) }, "SetHealthCheck"},
		{"a removed tag", func(s *ResourceState) { s.Declaration.Desired = model.Desired{} }, "DeleteListener DeleteGroup"},
		{"a foreign listener on the port", func(s *ResourceState) { s.Groups, s.Listeners[0].Foreign = nil, true }, "Conflict"},
		{"a foreign group with our name", func(s *ResourceState) { s.Listeners = nil; edit(s, func(g *model.TargetGroup) { g.Ours = false }) }, "Conflict"},
		{"a foreign listener on our spare group", func(s *ResourceState) { s.Declaration.Desired, s.Listeners[0].Foreign = model.Desired{}, true }, "Conflict"},
		{"a new shape over healthy targets", func(s *ResourceState) { s.Declaration = ip }, "ReplacementRequired"},
		{"a new shape, forced", func(s *ResourceState) { s.Declaration, s.Options.Force = ip, true }, replace},
		{"a new shape, forced before a crash", func(s *ResourceState) {
			s.Declaration, s.Record.Status.Groups[nameOf(ip)] = ip, model.GroupRecord{Forced: true}
		}, replace},
		{"a new shape with nothing to lose", func(s *ResourceState) { s.Declaration = ip; edit(s, func(g *model.TargetGroup) { g.Targets = nil }) }, replace},
	} {
		t.Run(c.name, func(t *testing.T) {
			state := converged(plain)
			c.change(&state)
			assert.Equal(t, c.want, summary(Resource(state)))
		})
	}
}

func TestAHeldGroupKeepsItsPortsWithoutTheCatalog(t *testing.T) {
	s := converged(declare(t, ""))
	s.Declaration = declare(t, "target-type=ip target-port=9000")
	staying := s.planGroups().staying
	require.Len(t, staying, 1)
	assert.Equal(t, []int32{8443}, staying[0].Members.Ports)
	assert.Equal(t, model.TargetInstance, staying[0].TargetType)
}

func TestARemovedAttributeGetsItsValueBack(t *testing.T) {
	const key = "deregistration_delay.timeout_seconds"
	one := func(value string) map[string]string { return map[string]string{key: value} }
	with, without := declare(t, "attribute."+key+"=30").Groups[0], declare(t, "").Groups[0]

	changes, record := Attributes(with, map[string]string{key: "120", "other": "x"}, model.GroupRecord{}, now)
	assert.Equal(t, one("30"), changes)
	assert.Equal(t, one("120"), record.Originals)

	changes, record = Attributes(without, one("120"), record, now.Add(time.Second))
	assert.Empty(t, changes)
	assert.Equal(t, one("120"), record.Originals, "a read this soon may be from before the change")

	changes, record = Attributes(without, one("30"), record, now.Add(time.Hour))
	assert.Equal(t, one("120"), changes)

	changes, record = Attributes(without, one("120"), record, now.Add(2*time.Hour))
	assert.Empty(t, changes)
	assert.Empty(t, record.Originals, "it is forgotten only once it is back")

	changes, record = Attributes(without, one("30"), model.GroupRecord{Originals: one("120")}, now)
	written := AfterAttributes(without, changes, record)
	changes, record = Attributes(without, one("30"), written, now.Add(time.Second))
	assert.Empty(t, changes, "it is written back once")
	_, record = Attributes(with, one("30"), record, now.Add(time.Second))
	assert.Equal(t, model.GroupRecord{Originals: one("120"), ChangedAt: now}, record, "declared again while reads lag, it keeps its earlier value")
	_, record = Attributes(with, one("45"), written, now.Add(time.Hour))
	assert.Equal(t, one("45"), record.Originals, "declared again later, it has the user's")

	_, record = Attributes(with, one("30"), model.GroupRecord{}, now)
	assert.Equal(t, one("300"), record.Originals, "with the table emptied, AWS's default stands in")
}
