package plan

import (
	"strings"
	"testing"
	"time"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
)

func TestMode(t *testing.T) {
	const sync, observe, off = api.ModeSync, api.ModeObserve, api.ModeOff
	for _, c := range []struct {
		name              string
		resource          model.Resource
		enabled           string
		last, stack, want api.Mode
	}{
		{"the tag switches it on", balancer, "true", off, sync, sync},
		{"the tag can ask only to observe", balancer, "observe", sync, sync, observe},
		{"the tag switches it off", balancer, "false", sync, sync, off},
		{"a stack that observes overrules the tag", balancer, "true", sync, observe, observe},
		{"a stack that observes switches nothing on", balancer, "false", sync, observe, off},
		{"a wrong value keeps a load balancer on", balancer, "ture", sync, sync, sync},
		{"a wrong value keeps a load balancer observed", balancer, "ture", observe, sync, observe},
		{"a wrong value switches nothing on", usersGroup, "ture", off, sync, off},
		{"a wrong value leaves a user's group only observed", usersGroup, "ture", sync, sync, observe},
		{"a wrong value leaves a Classic load balancer only observed", classic, "ture", sync, sync, observe},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := remembered(c.resource, c.last, tagged(c.resource, api.TagEnabled, c.enabled))
			s.Settings.Mode = c.stack
			assert.Equal(t, c.want, s.Mode())
		})
	}
	t.Run("a wrong value means off where there is no group to keep", func(t *testing.T) {
		s := remembered(balancer, sync, tagged(balancer, api.TagEnabled, "ture"))
		s.Record.Entry.Groups = nil
		assert.Equal(t, off, s.Mode())
	})
}

func TestTheEntryHoldsTheLastValidDeclaration(t *testing.T) {
	on, off := tagged(balancer), tagged(balancer, api.TagEnabled, "false")
	earlier := []string{"earlier"}
	for _, c := range []struct {
		name     string
		state    ResourceState
		selector map[string]string
		digest   string
		zones    []string
	}{
		{"a valid one replaces it", remembered(balancer, api.ModeSync, on), web, on.Digest, balancer.Zones},
		{"an invalid one changes only the zones",
			remembered(balancer, api.ModeSync, tagged(balancer, api.TagMinHealthy, "x")),
			db, "earlier", balancer.Zones},
		{"while it is off it stays as its groups are", remembered(balancer, api.ModeSync, off), db, "earlier", earlier},
		{"without groups it follows the tags though it is off", firstSeen(balancer, off), web, off.Digest, nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			entry := only[SaveEntry](t, Resource(c.state)).Entry
			assert.Equal(t, model.CatalogEntry{
				ARN: balancer.ARN, Name: balancer.Name, Kind: api.KindNetwork, VPC: "vpc",
				Mode:  c.state.Declaration.Mode,
				Zones: c.zones, Members: model.Members{Selector: model.NewSelector(c.selector, nil), MinHealthy: entry.Members.MinHealthy},
				GraceEnds: lo.Ternary(c.digest == on.Digest && entry.Mode != api.ModeOff, now.Add(grace), time.Time{}),
				Digest:    c.digest, Groups: entry.Groups,
			}, entry)
		})
	}
}

func TestTheEntryNotesWhenAUsersIPGroupIsSwitchedBackOn(t *testing.T) {
	for _, c := range []struct {
		name     string
		resource model.Resource
		last     api.Mode
		enabled  string
		want     time.Time
	}{
		{"it was off", usersGroup, api.ModeOff, "true", now},
		{"it was observed", usersGroup, api.ModeObserve, "true", now},
		{"staying on is not noted", usersGroup, api.ModeSync, "true", time.Time{}},
		{"being observed is not being on", usersGroup, api.ModeOff, "observe", time.Time{}},
		{"instance ids cannot pass to a stranger", classic, api.ModeOff, "true", time.Time{}},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := remembered(c.resource, c.last, tagged(c.resource, api.TagEnabled, c.enabled))
			assert.Equal(t, c.want, only[SaveEntry](t, Resource(s)).Entry.ReenabledAt)
		})
	}
}

func TestWhetherAnEntryIsStillInForce(t *testing.T) {
	for _, c := range []struct {
		name string
		mode api.Mode
		tags []string
		want bool
	}{
		{"unchanged tags keep it", api.ModeSync, nil, true},
		{"another selector outdates it", api.ModeSync, []string{api.TagMatch + "role", "db"}, false},
		{"invalid tags keep it", api.ModeSync, []string{api.TagMatch + "role", "db", api.TagMinHealthy, "x"}, true},
		{"switching off outdates it", api.ModeSync, []string{api.TagEnabled, "false"}, false},
		{"switching to observe outdates it", api.ModeSync, []string{api.TagEnabled, "observe"}, false},
		{"staying observed keeps it", api.ModeObserve, []string{api.TagEnabled, "observe"}, true},
	} {
		t.Run(c.name, func(t *testing.T) {
			entry := model.CatalogEntry{Mode: c.mode, Digest: tagged(balancer).Digest}
			assert.Equal(t, c.want, matchesTags(entry, tagged(balancer, c.tags...)))
		})
	}
}

func TestAGroupThatCannotBeFilledIsNoErrorWhileItIsOff(t *testing.T) {
	lambda := holdingTargets(usersGroup.ARN, "pool", api.KindTargetGroup, "lambda", 0)
	assert.Empty(t, tagged(lambda, api.TagEnabled, "false").Errors)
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

func TestTheEntryListsANewGroupOnlyIfItWasCreatedAndIsOurs(t *testing.T) {
	s := ResourceState{Groups: map[string]model.TargetGroup{
		"created": {ARN: "new", Ours: true}, "planned": {Ours: true}, "taken": {ARN: "theirs"},
	}}
	entry := s.WithCreatedGroups(model.CatalogEntry{Groups: []model.CatalogGroup{
		{Name: "existing", ARN: "old"}, {Name: "created"}, {Name: "planned"}, {Name: "taken"}, {Name: "failed"},
	}})
	want := []model.CatalogGroup{{Name: "existing", ARN: "old"}, {Name: "created", ARN: "new"}, {Name: "planned"}}
	assert.Equal(t, want, entry.Groups)
}
