package plan

import (
	"strings"
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
)

func TestExplain(t *testing.T) {
	for _, c := range []struct {
		name   string
		tags   map[string]string
		change func(s *InstanceState, entry *model.CatalogEntry)
		want   string
	}{
		{"each group judges by its own selector", web, nil, "web: wanted, data: TagMismatch"},
		{"a group can want what the resource's selector does not", map[string]string{"tier": "data"}, nil,
			"web: TagMismatch, data: wanted"},
		{"an instance that no group wants is told what each lacks", db, nil, "web: TagMismatch, data: TagMismatch"},
		{"groups that share a selector give one verdict", db, func(_ *InstanceState, e *model.CatalogEntry) {
			e.Groups[1].Members.Selector = webSelector
		}, ": TagMismatch"},
		{"so does a drained instance", map[string]string{"role": "web", api.TagDrain: "true"}, nil, ": Drained"},
		{"a resource without groups gives one verdict", web, func(_ *InstanceState, e *model.CatalogEntry) {
			e.Groups = nil
		}, ": wanted"},
		{"a resource that is off is a near miss", web, func(_ *InstanceState, e *model.CatalogEntry) {
			e.Mode = api.ModeOff
		}, ": nearly NotEnabled"},
		{"an unserved zone is named only where the instance is wanted", web,
			func(_ *InstanceState, e *model.CatalogEntry) {
				e.Zones = []string{"zone-b"}
			}, "web: wanted ZoneNotEnabled, data: TagMismatch"},
		{"so is a missing address, which keeps it out", web, func(_ *InstanceState, e *model.CatalogEntry) {
			e.Zones, e.Groups[0].TargetType, e.Groups[1].TargetType = []string{"zone-b"}, model.TargetIP, model.TargetIP
		}, "web: nearly NoSuchAddress, data: TagMismatch"},
		{"an instance of one fleet is no near miss for the next", web, func(_ *InstanceState, e *model.CatalogEntry) {
			e.Groups[1].Members.Selector["role"] = []string{"web"}
		}, "web: wanted, data: TagMismatch"},
		{"a slip in another VPC is no near miss", map[string]string{"role": "Web"},
			func(s *InstanceState, _ *model.CatalogEntry) {
				s.editInstance(func(i *model.Instance) { i.VPC = "other" })
			}, "web: TagMismatch, data: TagMismatch"},
	} {
		t.Run(c.name, func(t *testing.T) {
			s, entry := oneEvent(c.tags), twoGroups()
			if c.change != nil {
				c.change(&s, &entry)
			}
			var verdicts []string
			for _, v := range Explain(entry, s.Fleet, "a") {
				words := []string{
					v.Group + ":", lo.Ternary(v.Wanted, "wanted", ""), lo.Ternary(v.NearMiss, "nearly", ""),
					string(v.Reason),
				}
				verdicts = append(verdicts, strings.Join(lo.Compact(words), " "))
			}
			assert.Equal(t, c.want, strings.Join(verdicts, ", "))
		})
	}
}

func TestWhyLeftOut(t *testing.T) {
	because := func(id string, reason api.Reason, message string) []api.Finding {
		return []api.Finding{{Resource: id, Reason: reason, Message: message}}
	}
	for _, c := range []struct {
		name, id, state, role string
		affectsAny            bool
		want                  []api.Finding
	}{
		{"an unknown instance is not found", "x", model.Running, "web", false,
			because("x", api.NotFound, "EC2 does not know this instance")},
		{"an exclusion is given even where a pass ran", "a", model.Stopped, "web", true,
			because("a", api.NotRunning, "state is stopped")},
		{"otherwise that pass does the reporting", "a", model.Running, "Web", true, nil},
		{"a near miss names its resource", "a", model.Running, "Web", false,
			because("a", api.TagMismatch, `lb: role is "Web", wanted "web"`)},
		{"a plain mismatch names none", "a", model.Running, "db", false,
			because("a", api.TagMismatch, "no enabled load balancer or target group selects it")},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := oneEvent(map[string]string{"role": c.role})
			s.editInstance(func(i *model.Instance) { i.State = c.state })
			assert.Equal(t, c.want, WhyLeftOut(s.Catalog, s.Fleet, c.id, c.affectsAny))
		})
	}
}

func TestHowAnInstanceIsRegistered(t *testing.T) {
	instance := model.Instance{ID: "a", Interfaces: []model.Interface{
		{Index: 1, IPv4: "10.0.1.1"}, {Index: 0, IPv4: "10.0.0.1", IPv6: "2001:db8::1"},
	}}
	for _, c := range []struct {
		name, targetType, addressType string
		index                         int32
		want                          string
	}{
		{"an IP group takes the address of the declared interface", model.TargetIP, model.IPv4, 1, "10.0.1.1"},
		{"an IPv6 group takes the IPv6 address", model.TargetIP, model.IPv6, 0, "2001:db8::1"},
		{"no other interface's address stands in", model.TargetIP, model.IPv6, 1, ""},
		{"an IPv6 instance group takes the id, and looks only at the first interface", model.TargetInstance, model.IPv6,
			1, "a"},
	} {
		t.Run(c.name, func(t *testing.T) {
			group := model.CatalogGroup{
				TargetType: c.targetType, AddressType: c.addressType, Members: model.Members{Interface: c.index},
			}
			id, missing := targetID(group, instance)
			assert.Equal(t, c.want, id)
			assert.Equal(t, c.want == "", missing != "")
		})
	}
}

func TestEvaluateNamesNearMisses(t *testing.T) {
	s := newScene()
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
		verdict := Evaluate(s.Entry, s.Group.Members.Selector, model.Fleet{
			Instances: map[string]model.Instance{"a": {State: model.Running, VPC: c.vpc, Tags: c.tags}},
		}, "a")
		require.Equal(t, api.Verdict{Instance: "a", Name: "lb", Reason: c.reason, NearMiss: c.near, Message: c.message},
			verdict)
	}
}

func TestWhatIsNoNearMiss(t *testing.T) {
	for _, c := range []struct {
		name           string
		selector, tags map[string]string
		message        string
	}{
		{"no selector is none", nil, web, "lb has no selector"},
		{"a similar key with another value is none", web, map[string]string{"Role": "db"},
			`it has no tag role, wanted "web"`},
		{"a missing tag is not an empty one", map[string]string{"canary": ""}, web, `it has no tag canary, wanted ""`},
		{"two missing tags are none", map[string]string{"a": "1", "b": "2"}, nil,
			`it has no tag a, wanted "1"; it has no tag b, wanted "2"`},
	} {
		t.Run(c.name, func(t *testing.T) {
			want := api.Verdict{Instance: "a", Resource: "lb", Name: "lb", Reason: api.TagMismatch, Message: c.message}
			assert.Equal(t, want, Evaluate(twoGroups(), model.NewSelector(c.selector, nil), oneEvent(c.tags).Fleet, "a"))
		})
	}
}

func TestAnUnknownInstanceIsNotFoundBeforeAnyOtherReason(t *testing.T) {
	off := model.CatalogEntry{Mode: api.ModeOff, VPC: "vpc"}
	assert.Equal(t, api.NotFound, Evaluate(off, nil, model.Fleet{}, "a").Reason)
}
