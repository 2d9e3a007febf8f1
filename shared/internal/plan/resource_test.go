package plan

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
)

func TestAResourceThatIsOffIsLeftAlone(t *testing.T) {
	untagged, off := Declare(balancer, nil), tagged(balancer, api.TagEnabled, "false")
	for _, c := range []struct {
		name           string
		d              model.Declaration
		before, stored time.Time
		want           string
	}{
		{"switching it off is stored, so that instance events see it", off, time.Time{}, time.Time{},
			"NotEnabled SaveEntry"},
		{"the loss of its last tag starts the clock", untagged, time.Time{}, now, "NotEnabled SaveEntry"},
		{"it is remembered for an hour", untagged, ago(time.Hour), ago(time.Hour), "NotEnabled SaveEntry"},
		{"then it is forgotten", untagged, ago(time.Hour + time.Second), time.Time{}, "NotEnabled Purge"},
		{"any tag of ours stops the clock", off, ago(2 * time.Hour), time.Time{}, "NotEnabled SaveEntry"},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := remembered(balancer, api.ModeSync, c.d)
			s.Record.Status.UntaggedAt = c.before
			steps := Resource(s)
			assert.Equal(t, c.want, tried(steps))
			for _, save := range all[SaveEntry](steps) {
				assert.Equal(t, c.stored, save.UntaggedAt)
				assert.Equal(t, api.ModeOff, save.Entry.Mode)
			}
		})
	}
}

func TestWhatIsStoredAndReportedOfAResourceThatWasNeverOn(t *testing.T) {
	for _, c := range []struct {
		name string
		tags map[string]string
		want string
	}{
		{"nothing is stored of somebody else's", nil, "NotEnabled"},
		{"a wrong enabled tag is a problem",
			map[string]string{api.TagEnabled: "ture", api.TagMatch + "a": "b", api.TagListener + "80": ""},
			"InvalidDeclaration NotEnabled SaveEntry"},
		{"a wrong tag is a problem without the enabled tag", map[string]string{"elbsync:enabeld": "true"},
			"InvalidDeclaration NotEnabled SaveEntry"},
		{"switching off silences wrong tags", map[string]string{api.TagEnabled: "false", "elbsync:nonsense": ""},
			"NotEnabled SaveEntry"},
	} {
		t.Run(c.name, func(t *testing.T) {
			assert.Equal(t, c.want, tried(Resource(firstSeen(balancer, Declare(balancer, c.tags)))))
		})
	}
}

func TestUnderAnInvalidDeclarationOnlyTargetsFollowTheLastValidOne(t *testing.T) {
	s := remembered(balancer, api.ModeSync, tagged(balancer, api.TagMinHealthy, "many", api.TagInterface, "first"))
	made := converged(declare(t, "", model.ListenerTag(80), ""))
	s.Groups, s.Listeners = made.Groups, made.Listeners
	steps := Resource(s)

	const problems = "InvalidDeclaration InvalidDeclaration "
	assert.Equal(t, problems+"SaveEntry SyncTargets", tried(steps))
	assert.Equal(t, problems+"SaveEntry", tried(steps, entryKey))
	assert.Equal(t, s.Record.Entry.Groups, only[SaveEntry](t, steps).Entry.Groups)
	assert.Equal(t, []string{"stored"}, only[SyncTargets](t, steps).Groups)
	holds := all[Hold](steps)
	assert.False(t, holds[0].Same(holds[1].Problem), "each wrong tag is a problem of its own")
}

func TestUnderAnInvalidDeclarationTheProblemsOfGroupsAndListenersStand(t *testing.T) {
	s := remembered(balancer, api.ModeSync, tagged(balancer, api.TagMinHealthy, "many"))
	s.Record.Status.Problems = []model.Problem{
		problemAt(listenerKey(443), api.Refused, ""), problemAt(createKey("a"), api.Quota, ""),
		problemAt("", api.Conflict, ""), problemAt(TargetsKey("a"), api.RemovalHeld, ""),
		problemAt(tagsKey, api.InvalidDeclaration, "mended since"),
	}
	assert.Equal(t, "InvalidDeclaration Refused Quota Conflict SaveEntry SyncTargets", tried(Resource(s)))
}

func TestEachFailureHoldsBackOnlyWhatDependsOnItInANewLoadBalancer(t *testing.T) {
	d := declare(t, "attribute.preserve_client_ip.enabled=false", model.ListenerTag(80), "")
	name := model.GroupName(balancer, d.Groups[1])
	const (
		create = "SaveGroupRecords CreateGroup:80 CreateGroup:443 "
		fill   = create + "SyncAttributes SaveEntry SyncTargets "
		whole  = fill + "SetListener:80 SetListener:443 StartReadiness"
	)
	for _, c := range []struct {
		name    string
		failing []Key
		want    string
	}{
		{"groups are made, stored and filled before their listeners", nil, whole},
		{"no group is made before its name is stored", []Key{recordsKey}, "SaveGroupRecords"},
		{"no instance is read before the entry is stored", []Key{entryKey}, create + "SyncAttributes SaveEntry"},
		{"a missing group holds back its attributes, its listener and readiness", []Key{createKey(name)},
			create + "SaveEntry SyncTargets SetListener:80"},
		{"a refused attribute holds back its listener and readiness", []Key{groupKey(name) + "attributes/"},
			fill + "SetListener:80"},
		{"a first listener does not wait for targets", []Key{allTargetsKey}, whole},
		{"a missing listener holds back only readiness", []Key{listenerKey(80)},
			fill + "SetListener:80 SetListener:443"},
	} {
		t.Run(c.name, func(t *testing.T) {
			assert.Equal(t, c.want, tried(Resource(firstSeen(balancer, d)), c.failing...))
		})
	}
}

func TestEachFailureHoldsBackOnlyWhatDependsOnItInAReplacement(t *testing.T) {
	s := converged(declare(t, ""))
	s.Declaration, s.Options.Force = declare(t, "target-type=ip"), true
	name := nameOf(s.Declaration)
	const (
		fill  = "SaveGroupRecords CreateGroup:443 SaveEntry SyncTargets "
		whole = fill + "SetListener:443 DeleteGroup:443 SyncTargets"
	)
	for _, c := range []struct {
		name    string
		failing []Key
		want    string
	}{
		{"the new group is filled, gets the traffic, and then the old one goes", nil, whole},
		{"without the new group the old one is kept in step", []Key{createKey(name)}, fill + "SyncTargets"},
		{"traffic does not move to a group that is not full", []Key{RegisterKey(name)}, fill + "SyncTargets"},
		{"nor does it when no instance could be read", []Key{allTargetsKey}, fill + "SyncTargets"},
		{"a held removal does not stop the switch", []Key{DeregisterKey(name)}, whole},
		{"the old group stays until its listener lets go", []Key{listenerKey(443)},
			fill + "SetListener:443 SyncTargets"},
	} {
		t.Run(c.name, func(t *testing.T) { assert.Equal(t, c.want, tried(Resource(s), c.failing...)) })
	}

	steps, old := Resource(s), nameOf(declare(t, ""))
	assert.Equal(t, []string{name, old}, groupNames(only[SaveEntry](t, steps).Entry.Groups))
	assert.Equal(t, []string{name}, all[SyncTargets](steps)[0].Groups)
	assert.Equal(t, []string{old}, all[SyncTargets](steps)[1].Groups)
}

func TestAFullPassReadsEverythingAndOnlyAReplayLooksInOtherVPCs(t *testing.T) {
	s := converged(declare(t, ""))
	want := TargetOptions{
		Scope: Scope{AllInstances: true, TargetHealth: true}, Declaration: &s.Declaration, GraceEnds: now.Add(grace), Sharing: map[string][]Heir{},
	}
	assert.Equal(t, want, only[SyncTargets](t, Resource(s)).TargetOptions)

	s.Options = model.Options{Cause: model.Replayed, Force: true}
	want.Force, want.IncludeOtherVPCs, want.GraceEnds = true, true, time.Time{}
	assert.Equal(t, want, only[SyncTargets](t, Resource(s)).TargetOptions)
}

func TestAnOwnerTagOnAGroupWithAnotherNameIsAConflict(t *testing.T) {
	s := firstSeen(usersGroup, Declare(usersGroup, nil))
	s.Tags = map[string]string{api.TagOwner: balancer.ARN}
	assert.Equal(t, "Conflict NotEnabled SaveEntry", tried(Resource(s)))
}
