package plan

import (
	"slices"
	"testing"
	"time"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
)

// twoGroups returns the entry of a load balancer for role=web, whose second group has a selector of its own.
func twoGroups() model.CatalogEntry {
	group := func(name string, selector map[string]string) model.CatalogGroup {
		members := model.Members{Selector: model.NewSelector(selector, nil), Ports: []int32{80}}
		return model.CatalogGroup{
			ARN: name, Name: name, TargetType: model.TargetInstance, AddressType: model.IPv4, Members: members,
		}
	}
	return model.CatalogEntry{
		ARN: "lb", Name: "lb", Kind: api.KindNetwork, Mode: api.ModeSync, VPC: "vpc",
		Members: model.Members{Selector: webSelector},
		Groups:  []model.CatalogGroup{group("web", web), group("data", map[string]string{"tier": "data"})},
	}
}

// oneEvent returns an event of a minute ago about the running instance a, which has these tags.
func oneEvent(instanceTags map[string]string) InstanceState {
	instance := model.Instance{ID: "a", State: model.Running, VPC: "vpc", Zone: "zone-a", Tags: instanceTags}
	return InstanceState{
		Events:  []model.InstanceEvent{{ID: "a", Origin: model.Origin{Time: ago(time.Minute)}}},
		Catalog: &model.Catalog{Entries: []model.CatalogEntry{twoGroups()}},
		Fleet:   model.Fleet{Instances: map[string]model.Instance{"a": instance}, ReadAt: now},
	}
}

func (s InstanceState) editInstance(change func(*model.Instance)) {
	instance := s.Fleet.Instances["a"]
	change(&instance)
	s.Fleet.Instances["a"] = instance
}

func TestASpotWarningHoldsForTenMinutesFromItsOwnTime(t *testing.T) {
	for _, c := range []struct {
		name       string
		sent, want time.Time
		expired    string
	}{
		{"a late one keeps its time", ago(599 * time.Second), ago(599 * time.Second), ""},
		{"one without a time counts from now", time.Time{}, now, ""},
		{"so does one from the future", now.Add(time.Hour), now, ""},
		{"an old one has expired", ago(10 * time.Minute), ago(10 * time.Minute),
			"the Spot warning of 2026-01-01T11:50:00Z has expired: one holds for 10m0s"},
	} {
		t.Run(c.name, func(t *testing.T) {
			warning, expired := SpotWarning(model.InstanceEvent{Origin: model.Origin{Time: c.sent}}, now)
			assert.Equal(t, c.want, warning.Since)
			assert.Equal(t, c.expired, expired)
		})
	}
}

func TestWhichInstanceEventsAreRelevant(t *testing.T) {
	for _, c := range []struct {
		name   string
		change *model.TagChange
		mode   api.Mode
		cause  model.Cause
		want   int
	}{
		{"a state change is, even with nothing enabled", nil, api.ModeOff, model.Queued, 1},
		{"setting a selector's tag is, whatever the value", setting("role", "other"), api.ModeSync, model.Queued, 1},
		{"removing it is, also under observe", removing("role"), api.ModeObserve, model.Queued, 1},
		{"a tag that only one group selects by is", setting("tier", "data"), api.ModeSync, model.Queued, 1},
		{"the drain tag is", setting(api.TagDrain, "true"), api.ModeSync, model.Queued, 1},
		{"another tag is not", setting("team", "a"), api.ModeSync, model.Queued, 0},
		{"the selector of a resource that is off does not count", setting("role", "web"), api.ModeOff, model.Queued, 0},
		{"a replay always is", setting("team", "a"), api.ModeSync, model.Replayed, 1},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := oneEvent(nil)
			s.Events[0].Tags, s.Catalog.Entries[0].Mode, s.Options.Cause = c.change, c.mode, c.cause
			assert.Len(t, s.RelevantEvents(), c.want)
		})
	}
}

func TestWhichResourcesAnInstanceAffectsAndWhetherTheyNeedAPass(t *testing.T) {
	const unaffected, idle, due = "unaffected", "affected, with nothing to do", "in need of a pass"
	data := map[string]string{"tier": "data"}
	row := func(group string, state model.RowState) []model.Row {
		return []model.Row{{GroupARN: group, Target: model.Target{ID: "a", Port: 80}, Instance: "a", State: state}}
	}
	present := row("web", model.Present)
	leased := func(s *InstanceState, afterEvent time.Duration) {
		s.LeasedSince = map[string]time.Time{"lb": ago(time.Minute).Add(afterEvent)}
	}
	for _, c := range []struct {
		name   string
		tags   map[string]string
		rows   []model.Row
		change func(s *InstanceState)
		want   string
	}{
		{"a new match needs a pass", web, nil, nil, due},
		{"so does a match of one group's own selector", data, nil, nil, due},
		{"a present row lets the event skip it", web, present, nil, idle},
		{"each group is judged by its own selector and rows", data, row("data", model.Present), nil, idle},
		{"a row in one group does not stand for another", lo.Assign(web, data), present, nil, due},
		{"an unfinished row does not let it skip", web, row("web", model.Adding), nil, due},
		{"an instance that no selector wants affects nothing", db, nil, nil, unaffected},
		{"it does while the ledger holds it", db, present, nil, due},
		{"a match in another VPC affects nothing", web, nil,
			func(s *InstanceState) { s.editInstance(func(i *model.Instance) { i.VPC = "other" }) }, unaffected},
		{"a stopped member has to leave", web, present,
			func(s *InstanceState) { s.editInstance(func(i *model.Instance) { i.State = model.Stopped }) }, due},
		{"a problem has to be stored", web, present, func(s *InstanceState) {
			s.Catalog.Entries[0].Zones = []string{"b"}
		}, due},
		{"a resource without groups is still affected", web, nil, func(s *InstanceState) {
			s.Catalog.Entries[0].Groups = nil
		}, idle},
		{"a resource that is off is not", web, present, func(s *InstanceState) {
			s.Catalog.Entries[0].Mode = api.ModeOff
		}, unaffected},
		{"another instance's work is not this one's", web, present, func(s *InstanceState) {
			s.Fleet.Instances["b"] = model.Instance{ID: "b", State: model.Running, Tags: web}
		}, idle},
		{"a replay trusts no row", web, present, func(s *InstanceState) { s.Options.Cause = model.Replayed }, due},
		{"no row is trusted when some are unreadable", web, present, func(s *InstanceState) {
			s.UnreadableRows = true
		}, due},

		{"a pass that may have begun before the change is not trusted", web, present, func(s *InstanceState) {
			leased(s, time.Second)
		}, due},
		{"one that began after it is", web, present, func(s *InstanceState) { leased(s, 3*time.Second) }, idle},
		{"an event without a time counts from the read", web, present,
			func(s *InstanceState) { leased(s, 3*time.Second); s.Events[0].Time = time.Time{} }, due},
		{"so does a change to an exclusion", web, present, func(s *InstanceState) {
			leased(s, 3*time.Second)
			s.Excluding = map[string]bool{"a": true}
		}, due},
		{"an older event of the instance does not hide the race", web, present, func(s *InstanceState) {
			leased(s, 0)
			s.Events = append(s.Events, model.InstanceEvent{ID: "a", Origin: model.Origin{Time: ago(time.Hour)}})
		}, due},
		{"a pass under way may yet add an instance that has just lost its tag", nil, nil,
			func(s *InstanceState) { leased(s, 0); s.Events[0].Tags = removing("role") }, due},
		{"without such a pass the lost tag affects nothing", nil, nil, func(s *InstanceState) {
			s.Events[0].Tags = removing("role")
		}, unaffected},
		{"a stranger's state change does not race", db, nil, func(s *InstanceState) { leased(s, 0) }, unaffected},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := oneEvent(c.tags)
			if len(c.rows) > 0 {
				s.InLedgerOf = map[string][]string{"a": {"lb"}}
			}
			if c.change != nil {
				c.change(&s)
			}
			got := unaffected
			for _, resource := range FindAffected(s) {
				assert.Equal(t, []string{"a"}, resource.Instances)
				got = lo.Ternary(slices.Equal(resource.NeedSync(s, model.Ledger{"a": c.rows}), []string{"a"}), due,
					idle)
			}
			assert.Equal(t, c.want, got)
		})
	}
}

func TestHowMuchAnInstanceEventReads(t *testing.T) {
	for _, c := range []struct {
		name    string
		options model.Options
		backlog bool
		want    Scope
	}{
		{"a single event reads only its instances", model.Options{}, false, Scope{}},
		{"a backlog reads the whole selector", model.Options{}, true, Scope{AllInstances: true}},
		{"a replay asks ELB, and does no other event's work", model.Options{Cause: model.Replayed, Force: true}, true,
			Scope{TargetHealth: true}},
		{"an explanation reads everything", model.Options{Cause: model.Replayed, Explain: true}, false,
			Scope{AllInstances: true, TargetHealth: true}},
	} {
		t.Run(c.name, func(t *testing.T) {
			want := SyncTargets{
				Groups:        []string{"web", "data"},
				TargetOptions: TargetOptions{Scope: c.want, Instances: []string{"a"}, Force: c.options.Force, AnnouncedDown: map[string]time.Time{}},
			}
			assert.Equal(t, []Step{{Key: allTargetsKey, Op: want}},
				InstanceState{Options: c.options}.Steps(twoGroups(), twoGroups(), []string{"a"}, c.backlog))
		})
	}
}

func TestAResourceWhoseModeChangedBeforeTheLeaseGetsNoSteps(t *testing.T) {
	off := twoGroups()
	off.Mode = api.ModeOff
	assert.Empty(t, InstanceState{}.Steps(twoGroups(), off, []string{"a"}, false))
}

func TestTheSignsOfABacklog(t *testing.T) {
	s := InstanceState{Fleet: model.Fleet{ReadAt: now}}
	assert.True(t, s.Backlog(1, ago(time.Minute), ago(1999*time.Millisecond)))
	assert.False(t, s.Backlog(1, ago(time.Minute), ago(2*time.Second)), "the write is not recent")
	assert.False(t, s.Backlog(1, ago(time.Second), ago(time.Second)), "the message did not wait for it")
	assert.True(t, s.Backlog(2, now, time.Time{}), "two instances need work")
	s.LeaseWasBusy = true
	assert.True(t, s.Backlog(1, now, time.Time{}))
}

func TestAPassKnowsOfTheLatestStopThatAnEventAnnounced(t *testing.T) {
	event := func(id, state string, at time.Time) model.InstanceEvent {
		return model.InstanceEvent{Origin: model.Origin{Time: at}, ID: id, State: state}
	}
	s := InstanceState{Events: []model.InstanceEvent{
		event("a", model.Stopped, now), event("a", model.Stopping, ago(time.Minute)), event("b", model.Running, now),
	}}
	entry := model.CatalogEntry{Mode: api.ModeSync}
	sync := only[SyncTargets](t, s.Steps(entry, entry, []string{"a", "b"}, false))
	assert.Equal(t, map[string]time.Time{"a": now}, sync.AnnouncedDown)
}
