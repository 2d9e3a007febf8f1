package plan

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
)

// summary names the writes to groups and listeners that run if every write succeeds, and the holds.
func summary(steps []Step) string {
	var words []string
	for word := range strings.FieldsSeq(tried(steps)) {
		if !slices.Contains([]string{"SaveGroupRecords", "SaveEntry", "SyncTargets"}, word) {
			name, _, _ := strings.Cut(word, ":")
			words = append(words, name)
		}
	}
	return strings.Join(words, " ")
}

// twoSelectors has port 443 serve role=web, and port 5432 serve role=db.
func twoSelectors(t *testing.T, port5432 string) model.Declaration {
	t.Helper()
	d := declare(t, "", model.ListenerTag(5432), port5432)
	d.Groups[1].Members.Selector = dbSelector
	return d
}

func TestEachGroupIsStoredWithItsOwnSelector(t *testing.T) {
	selectors := func(s ResourceState) (all []model.Selector) {
		for _, group := range only[SaveEntry](t, Resource(s)).Entry.Groups {
			all = append(all, group.Members.Selector)
		}
		return all
	}
	want := []model.Selector{webSelector, dbSelector}
	assert.Equal(t, want, selectors(firstSeen(balancer, twoSelectors(t, ""))))

	s := converged(twoSelectors(t, ""))
	s.Declaration = twoSelectors(t, "target-type=ip")
	assert.Equal(t, "ReplacementRequired", summary(Resource(s)))
	assert.Equal(t, want, selectors(s), "a group whose replacement is held follows its successor's selector")
}

func TestAGroupWithAnotherIDIsNotTheOneBeingReplaced(t *testing.T) {
	// The listener on port 443 forwards to both groups, and the other group's name sorts first.
	behindOneListener := func() (s ResourceState, old string) {
		s = converged(declare(t, "", model.ListenerTag(1000), ""))
		s.Listeners[0].Route = forwardTo("group-1000", "group-443")
		s.Declaration = declare(t, "target-type=ip", model.ListenerTag(1000), "")
		return s, nameOf(declare(t, ""))
	}
	t.Run("the hold names the group with the same id", func(t *testing.T) {
		s, old := behindOneListener()
		assert.Contains(t, only[Hold](t, Resource(s)).Message, old+" keeps serving")
	})
	t.Run("the other group's healthy targets hold nothing back, and it is not deleted", func(t *testing.T) {
		s, old := behindOneListener()
		s.editGroup(old, func(g *model.TargetGroup) { g.Targets = nil })
		steps := Resource(s)
		assert.Equal(t, "CreateGroup SetListener DeleteGroup", summary(steps))
		assert.Equal(t, old, only[SetListener](t, steps).Replaces)
		assert.Equal(t, old, only[DeleteGroup](t, steps).Name)
	})
	t.Run("nothing is replaced when only the other group has the traffic", func(t *testing.T) {
		s, _ := behindOneListener()
		s.Listeners[0].Route = forwardTo("group-1000")
		assert.Empty(t, only[SetListener](t, Resource(s)).Replaces)
	})
}

func TestAResourceThatHoldsTargetsIsItsOwnGroup(t *testing.T) {
	for _, c := range []struct {
		name     string
		resource model.Resource
		tags     []string
		ports    []int32
	}{
		{"a user's group is filled on its own port", usersGroup, nil, []int32{8080}},
		{"declared ports replace that port", usersGroup, []string{api.TagPorts, "81 82"}, []int32{81, 82}},
		{"a Classic load balancer has no port", classic, nil, []int32{0}},
	} {
		t.Run(c.name, func(t *testing.T) {
			steps := Resource(firstSeen(c.resource, tagged(c.resource, c.tags...)))
			assert.Equal(t, []model.CatalogGroup{{
				ARN: c.resource.ARN, Name: c.resource.Name, TargetType: c.resource.Group.Shape.TargetType,
				AddressType: model.IPv4, Members: model.Members{Selector: webSelector, Ports: c.ports, MinHealthy: 1},
			}}, only[SaveEntry](t, steps).Entry.Groups)
			assert.Empty(t, all[CreateGroup](steps))
		})
	}
}

func TestWhichGroupsKeepTheirTargetsInStep(t *testing.T) {
	plain, ip := declare(t, ""), declare(t, "target-type=ip target-port=9000")
	name := nameOf(plain)
	for _, c := range []struct {
		name   string
		change func(s *ResourceState)
		want   map[string][]int32
	}{
		{"ours does while a foreign listener has its port", func(s *ResourceState) { s.Listeners[0].Foreign = true },
			map[string][]int32{name: {443}}},
		{"somebody else's group with our name does not", func(s *ResourceState) {
			s.Listeners[0].Foreign = true
			s.editGroup(name, func(g *model.TargetGroup) { g.Ours = false })
		}, map[string][]int32{}},
		{"a held group does on the ports in the catalog", func(s *ResourceState) {
			s.Declaration, s.Record.Entry.Members = ip, ip.Members
			s.Record.Entry.Groups = []model.CatalogGroup{
				{ARN: "group-443", Members: model.Members{Ports: []int32{7000}}},
				{ARN: "another", Members: model.Members{Ports: []int32{1}}},
			}
		}, map[string][]int32{name: {7000}}},
		{"without the catalog each port counts once, and that of a draining target not at all", func(s *ResourceState) {
			s.Declaration = ip
			s.Groups[name].Targets[model.Target{ID: "b", Port: 8443}] = model.Health{State: model.Initial}
			s.Groups[name].Targets[model.Target{ID: "b", Port: 80}] = model.Health{State: model.Unhealthy}
			s.Groups[name].Targets[model.Target{ID: "c", Port: 81}] = model.Health{State: model.Draining}
		}, map[string][]int32{name: {80, 8443}}},
		{"a new group whose replacement is held does not yet", func(s *ResourceState) {
			s.Declaration, s.Groups[nameOf(ip)] = ip, model.TargetGroup{ARN: "new", Name: nameOf(ip), Ours: true}
		}, map[string][]int32{name: {8443}}},
		{"a group that is asked for again does on its declared ports while the move back is held", func(s *ResourceState) {
			s.Declaration, s.Groups[nameOf(ip)] = ip, model.TargetGroup{ARN: "idle", Name: nameOf(ip), Ours: true}
			s.Record.Entry.Groups = []model.CatalogGroup{{ARN: "idle", Members: model.Members{Ports: []int32{7000}}}}
		}, map[string][]int32{name: {8443}, nameOf(ip): {9000}}},
		{"a spare group that nothing uses does not", func(s *ResourceState) {
			s.Declaration.Desired, s.Listeners = model.Desired{}, nil
		}, map[string][]int32{}},
		{"a spare group that a rule uses does", func(s *ResourceState) {
			s.Declaration.Desired, s.Listeners = model.Desired{}, nil
			s.editGroup(name, func(g *model.TargetGroup) { g.Balancers = []string{balancer.ARN} })
		}, map[string][]int32{name: {8443}}},
	} {
		t.Run(c.name, func(t *testing.T) {
			s, ports := converged(plain), map[string][]int32{}
			c.change(&s)
			for _, group := range only[SaveEntry](t, Resource(s)).Entry.Groups {
				ports[group.Name] = group.Members.Ports
			}
			assert.Equal(t, c.want, ports)
		})
	}
}

func TestWhatIsRememberedOfGroups(t *testing.T) {
	type records = map[string]model.GroupRecord
	plain, ip := declare(t, ""), declare(t, "target-type=ip")
	name, originals := nameOf(plain), map[string]string{"a": "b"}
	for _, c := range []struct {
		name         string
		change       func(s *ResourceState)
		stored, want records
		steps        string
	}{
		{"a name is stored before its group is made", func(s *ResourceState) { s.Groups, s.Listeners = nil, nil },
			records{name: {CreatedAt: ago(time.Second)}}, records{name: {CreatedAt: now}}, "CreateGroup SetListener"},
		{"a force is stored with the new group alone", func(s *ResourceState) {
			s.Declaration, s.Options.Force = ip, true
		}, records{name: {ForcedAt: now, InUseSince: now}},
			records{name: {}, nameOf(ip): {CreatedAt: now, ForcedAt: now}}, "CreateGroup SetListener DeleteGroup"},
		{"a force outlives the creation of its group", func(s *ResourceState) {
			s.Declaration, s.Groups[nameOf(ip)] = ip, model.TargetGroup{
				ARN: "new", Name: nameOf(ip), Health: ip.Groups[0].Health, Ours: true,
			}
			s.Options.Force = true
		}, nil, records{name: {}, nameOf(ip): {ForcedAt: now}}, "SetListener DeleteGroup"},
		{"a replacement that needs no force stores none", func(s *ResourceState) {
			s.Declaration = ip
			s.editGroup(name, func(g *model.TargetGroup) { g.Targets = nil })
		}, nil, records{name: {}, nameOf(ip): {CreatedAt: now}}, "CreateGroup SetListener DeleteGroup"},
		{"a force with nothing to replace is not kept for later", func(s *ResourceState) { s.Options.Force = true },
			records{name: {ForcedAt: now}}, records{name: {}}, ""},
		{"a group that is needed again forgets its refused deletion", func(*ResourceState) {},
			records{name: {InUseSince: now}}, records{name: {}}, ""},
		{"a spare group remembers since when its deletion has been refused", func(s *ResourceState) {
			s.Declaration.Desired, s.Listeners = model.Desired{}, nil
		}, records{name: {InUseSince: now}}, records{name: {InUseSince: now}}, "DeleteGroup"},
		{"a needed group forgets that even without its listener", func(s *ResourceState) { s.Listeners = nil },
			records{name: {InUseSince: now}}, records{name: {}}, "SetListener"},
		{"originals are kept and looked at after their tag has gone", func(*ResourceState) {},
			records{name: {AttributeRecord: model.AttributeRecord{Originals: originals}}}, records{name: {AttributeRecord: model.AttributeRecord{Originals: originals}}}, "SyncAttributes"},
		{"a spare group that ELB does not show is looked for until it is a minute old", func(*ResourceState) {},
			records{"new": {CreatedAt: ago(59 * time.Second), ForcedAt: now}},
			records{name: {}, "new": {CreatedAt: ago(59 * time.Second)}}, "Wait"},
		{"then it is forgotten", func(*ResourceState) {}, records{"new": {CreatedAt: ago(time.Minute)}},
			records{name: {}}, ""},
		{"one that ELB shows without the owner tag is looked at for as long", func(s *ResourceState) {
			s.Groups["new"] = model.TargetGroup{}
		}, records{"new": {CreatedAt: now}}, records{name: {}, "new": {CreatedAt: now}}, "Wait"},
		{"then it is somebody else's, and forgotten", func(s *ResourceState) {
			s.Groups["new"] = model.TargetGroup{}
		}, records{"new": {CreatedAt: ago(time.Minute)}}, records{name: {}}, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := converged(plain)
			s.Record.Status.Groups = c.stored
			c.change(&s)
			steps := Resource(s)
			assert.Equal(t, c.want, only[SaveGroupRecords](t, steps).Records)
			assert.Equal(t, c.steps, summary(steps))
		})
	}
}

func TestAGroupThatStaysInUseForTwoMinutesIsAConflict(t *testing.T) {
	assert.IsType(t, Wait{}, StillInUse("group", ago(119*time.Second), now))
	assert.Equal(t, "Conflict", label(StillInUse("group", ago(2*time.Minute), now)))
}

func TestEachDesiredGroupHasAName(t *testing.T) {
	d := twoSelectors(t, "")
	assert.Equal(t, []string{"control-plane-443-97ba13d592", model.GroupName(balancer, d.Groups[1])},
		converged(d).DesiredNames())
}

func TestGroupsAndListeners(t *testing.T) {
	plain, ip := declare(t, ""), declare(t, "target-type=ip")
	name := nameOf(plain)
	const replace = "CreateGroup SetListener DeleteGroup"
	for _, c := range []struct {
		name   string
		change func(s *ResourceState)
		want   string
	}{
		{"converged", func(*ResourceState) {}, ""},
		{"a path that a TCP check does not use is no difference", func(s *ResourceState) {
			s.editGroup(name, func(g *model.TargetGroup) { g.Health.Path = "/" })
		}, ""},
		{"nothing yet", func(s *ResourceState) { s.Listeners, s.Groups = nil, nil }, "CreateGroup SetListener"},
		{"a group without its listener", func(s *ResourceState) { s.Listeners = nil }, "SetListener"},
		{"a repointed listener", func(s *ResourceState) { s.Listeners[0].Route = forwardTo("theirs") }, "SetListener"},
		{"an edited health check", func(s *ResourceState) {
			s.editGroup(name, func(g *model.TargetGroup) { g.Health.Interval = 30 })
		}, "SetHealthCheck"},
		{"a removed tag", func(s *ResourceState) {
			s.Declaration.Desired = model.Desired{}
		}, "DeleteListener DeleteGroup"},
		{"a foreign listener on the port holds both the group and the listener", func(s *ResourceState) {
			s.Groups, s.Listeners[0].Foreign = nil, true
		}, "Conflict Conflict"},
		{"a foreign group with our name", func(s *ResourceState) {
			s.Listeners = nil
			s.editGroup(name, func(g *model.TargetGroup) { g.Ours = false })
		}, "Conflict"},
		{"a foreign listener on our spare group", func(s *ResourceState) {
			s.Declaration.Desired, s.Listeners[0].Foreign = model.Desired{}, true
		}, "Conflict"},
		{"a new shape over healthy targets", func(s *ResourceState) { s.Declaration = ip }, "ReplacementRequired"},
		{"a new shape, forced", func(s *ResourceState) { s.Declaration, s.Options.Force = ip, true }, replace},
		{"a new shape, forced before a crash", func(s *ResourceState) {
			s.Declaration, s.Record.Status.Groups[nameOf(ip)] = ip, model.GroupRecord{ForcedAt: now}
		}, replace},
		{"a new shape with nothing to lose", func(s *ResourceState) {
			s.Declaration = ip
			s.editGroup(name, func(g *model.TargetGroup) { g.Targets = nil })
		}, replace},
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

func TestAGroupWhoseTagHasGoneKeepsItsMembersUntilItIsDeleted(t *testing.T) {
	s := converged(declare(t, "", model.ListenerTag(80), ""))
	s.Declaration = declare(t, "")
	groups := only[SaveEntry](t, Resource(s)).Entry.Groups
	require.Len(t, groups, 2)
	assert.Equal(t, model.Members{Selector: webSelector, Ports: []int32{8443}, MinHealthy: 1}, groups[1].Members)
}

func TestAForeignListenerOnASpareGroupIsReportedWhateverBecomesOfOurs(t *testing.T) {
	s := converged(declare(t, ""))
	s.Declaration.Desired = model.Desired{}
	s.Listeners = append(s.Listeners, model.LiveListener{
		ARN: "theirs", Port: 8443, Route: forwardTo("group-443"), Foreign: true,
	})
	assert.Contains(t, tried(Resource(s), listenerKey(443)), "DeleteListener:443 Conflict")
}

func TestAGroupThatIsNoLongerDeclaredKeepsASelectorOfItsOwn(t *testing.T) {
	resources, own := map[string]string{"role": "earlier"}, map[string]string{"role": "db"}
	for want, stored := range map[string]map[string]string{"web": resources, "db": own} {
		s := ResourceState{Declaration: model.Declaration{Members: model.Members{Selector: model.Selector{"role": {"web"}}}}}
		s.Record.Entry = model.CatalogEntry{
			Members: model.Members{Selector: model.NewSelector(resources, nil)},
			Groups:  []model.CatalogGroup{{ARN: "old", Members: model.Members{Selector: model.NewSelector(stored, nil), Ports: []int32{81}}}},
		}
		members := s.onItsOldPorts(model.TargetGroup{ARN: "old"}).Members
		assert.Equal(t, model.Members{Selector: model.Selector{"role": {want}}, Ports: []int32{81}}, members)
	}
}
