package plan

import (
	"testing"
	"time"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
)

// deleted returns a load balancer that ELB no longer knows, and that has left one group behind.
func deleted(t *testing.T) ResourceState {
	t.Helper()
	s := converged(declare(t, ""))
	s.Found, s.Resource, s.Declaration, s.Listeners = false, model.Resource{ARN: balancer.ARN}, model.Declaration{}, nil
	return s
}

func TestCleaningUpAfterADeletedLoadBalancer(t *testing.T) {
	name := nameOf(declare(t, ""))
	const start = "ConfirmDeleted SaveGroupRecords "
	const kept, purged = start + "DeleteGroup:443", start + "DeleteGroup:443 Purge"
	for _, c := range []struct {
		name    string
		change  func(s *ResourceState)
		failing Key
		want    string
	}{
		{name: "first its groups go, and then its record", want: purged},
		{name: "its last mode does not matter", change: func(s *ResourceState) {
			s.Record.Entry.Mode = api.ModeOff
		}, want: purged},
		{name: "its groups go though the table was emptied", change: func(s *ResourceState) {
			s.Record = model.Record{}
		}, want: purged},
		{name: "nothing goes unless a second read agrees", failing: confirmDeletedKey, want: "ConfirmDeleted"},
		{name: "nothing goes unless the names are stored", failing: recordsKey,
			want: "ConfirmDeleted SaveGroupRecords"},
		{name: "the record stays while a group does", failing: deleteKey(name), want: kept},
		{name: "the record stays if the search for groups failed", failing: ReadKey, want: kept},
		{name: "the record stays while a new group may yet show", want: kept + " Wait",
			change: func(s *ResourceState) { s.Record.Status.Groups["new"] = model.GroupRecord{CreatedAt: now} }},
		{name: "under observe the record stays with the groups", want: kept,
			change: func(s *ResourceState) { s.Settings.Mode = api.ModeObserve }},
		{name: "a record with no group goes even under observe", want: start + "NotFound Purge",
			change: func(s *ResourceState) { s.Settings.Mode, s.Groups = api.ModeObserve, nil }},
		{name: "with no group, the record still stays if the names cannot be stored", want: start + "NotFound",
			change: func(s *ResourceState) { s.Groups = nil }, failing: recordsKey},
		{name: "somebody else's group is nothing to clean up", want: "NotFound", change: func(s *ResourceState) {
			s.Record = model.Record{}
			s.editGroup(name, func(g *model.TargetGroup) { g.Ours = false })
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := deleted(t)
			if c.change != nil {
				c.change(&s)
			}
			assert.Equal(t, c.want, tried(Resource(s), lo.Compact([]Key{c.failing})...))
		})
	}
}

func TestALedgerIsNotDroppedOnAnAbsenceThatMayBeLag(t *testing.T) {
	for _, c := range []struct {
		name, arn string
		age       time.Duration
		verb      model.Verb
		tooSoon   bool
	}{
		{"a user's group has a minute of grace", usersGroup.ARN, 59 * time.Second, model.Tagged, true},
		{"so has a Classic load balancer", classic.ARN, 59 * time.Second, model.Asked, true},
		{"after that the reads are believed", usersGroup.ARN, time.Minute, model.Tagged, false},
		{"an announced deletion is believed at once", usersGroup.ARN, 0, model.Deleted, false},
		{"a load balancer needs no grace, because ELB protects groups in use", balancer.ARN, 0, model.Tagged, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := ResourceState{
				Now: now, Resource: model.Resource{ARN: c.arn}, Events: []model.ResourceEvent{{Verb: c.verb}},
			}
			s.Record.Status = model.Status{ARN: c.arn, FirstSeen: ago(c.age)}
			assert.Equal(t, c.tooSoon, only[ConfirmDeleted](t, Resource(s)).TooSoon)
		})
	}
}

func TestARecreatedClassicLoadBalancerStartsAfresh(t *testing.T) {
	known := func(createdAt time.Time, enabled string) ResourceState {
		s := remembered(classic, api.ModeSync, tagged(classic, api.TagEnabled, enabled))
		s.Resource.CreatedAt, s.Record.Status.CreatedAt, s.Record.Readiness.Ready = ago(time.Minute), createdAt, true
		return s
	}
	const usual = "SaveGroupRecords SaveEntry SyncTargets"
	again := Resource(known(ago(time.Hour), "true"))
	assert.Equal(t, "ResetRecreatedClassic "+usual+" StartReadiness", tried(again))
	assert.Equal(t, "ResetRecreatedClassic", tried(again, purgeKey), "nothing is done with the old ledger")
	assert.Equal(t, api.ModeOff, known(ago(time.Hour), "ture").Mode(), "it inherits no mode")

	assert.Equal(t, usual, tried(Resource(known(ago(time.Minute), "true"))), "the same time is the same load balancer")
	assert.Equal(t, usual, tried(Resource(known(now, "true"))), "a stale read of the deleted one resets nothing")
	assert.Equal(t, usual, tried(Resource(known(time.Time{}, "true"))), "an unknown time proves nothing")
}

func TestWhichRowsARecreatedClassicLoadBalancerKeeps(t *testing.T) {
	for _, c := range []struct {
		name   string
		state  model.RowState
		before time.Duration
		kept   bool
	}{
		{"what was added to the new one stays ours", model.Present, 0, true},
		{"what was added to the old one does not", model.Present, time.Second, false},
		{"a call that was tried in the minute before may have reached it", model.Adding, time.Minute, true},
		{"an earlier one cannot have", model.Adding, 61 * time.Second, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			ledger := model.Ledger{"a": {{Instance: "a", State: c.state, Since: ago(c.before)}}}
			assert.Equal(t, lo.Ternary(c.kept, ledger, model.Ledger{}), RowsOfRecreatedClassic(ledger, now))
		})
	}
}

func TestOnlyTheRowsOfGroupsThatLeftTheEntryAreDropped(t *testing.T) {
	entry := model.CatalogEntry{ARN: "itself", Groups: []model.CatalogGroup{{ARN: "listed"}}}
	ledger := model.Ledger{"a": {{GroupARN: "itself"}, {GroupARN: "deleted"}, {GroupARN: "listed"}}}
	assert.Equal(t, []model.Row{{GroupARN: "deleted"}}, RowsOfDeletedGroups(entry, ledger))
	assert.Len(t, ledger["a"], 3)
}
