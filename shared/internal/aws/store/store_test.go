package store_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/aws/call"
	"github.com/elbsync/elbsync/shared/internal/aws/store"
	"github.com/elbsync/elbsync/shared/internal/model"
	"github.com/elbsync/elbsync/shared/internal/simulator/memtable"
	"github.com/elbsync/elbsync/shared/internal/simulator/virtual"
)

const (
	balancerARN = "arn:aws:elasticloadbalancing:us-east-1:123456789012:loadbalancer/net/api/50dc6c495c0c9188"
	groupARN    = "arn:aws:elasticloadbalancing:us-east-1:123456789012:targetgroup/api-443-0123456789/73e2d6bc24d8a067"
	instanceID  = "i-0123456789abcdef0"
)

var now = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

func open(table store.Table) *store.Store {
	return store.New(table, "state", call.Service{Prefix: "dynamodb", Clock: virtual.NewClock(now, 1)})
}

// These have every field set, as testdata/format1.json holds them.
var (
	fullRecord = model.Record{
		Entry: model.CatalogEntry{
			ARN: balancerARN, Name: "api", Kind: api.KindNetwork, Mode: api.ModeSync, VPC: "vpc-1", Zones: []string{"us-east-1a"},
			Members: model.Members{Selector: model.Selector{"role": {"api"}}, Interface: 1, MinHealthy: 2},
			Digest:  "0011223344556677", ReenabledAt: now,
			Groups: []model.CatalogGroup{{
				ARN: groupARN, Name: "api-443-0123456789", TargetType: "ip", AddressType: "ipv4",
				Members: model.Members{Selector: model.Selector{"role": {"api"}}, Ports: []int32{8443}, Interface: 1, MinHealthy: 2},
			}},
		},
		Status: model.Status{
			ARN: balancerARN, CreatedAt: now, FirstSeen: now, CheckedAt: now, Calls: 7, WaitingSince: now, UntaggedAt: now, Attempt: 2, AttemptAt: now,
			Groups: map[string]model.GroupRecord{"api-443-0123456789": {
				CreatedAt: now, ForcedAt: now, InUseSince: now, AttributeRecord: model.AttributeRecord{
					ChangedAt: now, Originals: map[string]string{"stickiness.enabled": "false"}, Restored: []string{"stickiness.enabled"},
				},
			}},
			Problems: []model.Problem{{
				Finding: api.Finding{Resource: groupARN, Reason: api.Conflict, Message: "message"}, Subject: "subject", Published: true,
			}},
		},
		Readiness: model.ReadinessResult{ARN: balancerARN, Attempt: 1, Ready: true, Reason: "reason"},
	}
	fullLedger = model.Ledger{instanceID: {{
		GroupARN: groupARN, Target: model.Target{ID: "10.0.0.5", Port: 8443}, Instance: instanceID, State: model.Present, Since: now,
	}}}
	warned         = model.Exclusions{instanceID: {{Instance: instanceID, Reason: api.SpotWarned, Since: now, Until: now.Add(10 * time.Minute)}}}
	fullSweepState = store.SweepState{LastRun: now, Queued: map[string]int64{store.SweepKey(balancerARN): now.Unix()}}
)

func fill(t *testing.T, s *store.Store) {
	ctx := t.Context()
	require.NoError(t, s.SaveEntry(ctx, fullRecord.Entry))
	require.NoError(t, s.SaveStatus(ctx, fullRecord.Status))
	require.NoError(t, s.SaveReadiness(ctx, fullRecord.Readiness))
	require.NoError(t, s.SaveRows(ctx, balancerARN, fullLedger, []string{instanceID}))
	require.NoError(t, s.ChangeExclusions(ctx, model.ExclusionChange{Add: warned[instanceID]}))
	require.NoError(t, s.SaveSweepState(ctx, fullSweepState))
	_, err := s.Claim(ctx, s.NewLease(balancerARN), now.Add(time.Minute))
	require.NoError(t, err)
}

// format1 returns what the first release stored. Never edit the file: add one for each new format.
func format1(t *testing.T) (items []store.Item) {
	t.Helper()
	data, err := os.ReadFile("testdata/format1.json")
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(data, &items))
	return items
}

func TestFormat1StaysReadable(t *testing.T) {
	stored, written := &memtable.Table{}, &memtable.Table{}
	require.NoError(t, stored.Transact(t.Context(), store.Batch{Puts: format1(t)}))
	fill(t, open(written))

	for _, table := range []*memtable.Table{stored, written} {
		s, ctx := open(table), t.Context()
		is(t, []model.Record{fullRecord})(s.Records(ctx))
		is(t, fullRecord)(s.Record(ctx, balancerARN))
		is(t, fullLedger)(s.Ledger(ctx, balancerARN))
		is(t, map[string][]string{instanceID: {balancerARN}})(s.ResourcesWithRows(ctx, []string{instanceID}))
		is(t, warned)(s.Exclusions(ctx))
		is(t, map[string]time.Time{balancerARN: now})(s.Leased(ctx))
		is(t, fullSweepState)(s.SweepState(ctx))
		is(t, model.Pause{})(s.Pause(ctx, now))
	}
}

// The functions of two releases run side by side during a deployment.
func TestWhatIsWrittenTodayIsFormat1(t *testing.T) {
	released, table := format1(t), &memtable.Table{}
	fill(t, open(table))

	written := table.Items()
	require.Len(t, written, len(released))
	for i, item := range released {
		assert.Equal(t, item.Key, written[i].Key)
		assert.JSONEq(t, item.Data, written[i].Data, item.Partition)
	}
}

func TestAnOlderFunctionOverlooksAGroupWithItsOwnSelector(t *testing.T) {
	entry, canary := fullRecord.Entry, fullRecord.Entry.Groups[0]
	canary.Name, canary.Members.Selector = "canary", model.Selector{"version": {"2"}}
	entry.Groups = []model.CatalogGroup{canary, entry.Groups[0]}
	table := &memtable.Table{}
	require.NoError(t, open(table).SaveEntry(t.Context(), entry))

	var format1 struct{ Groups []struct{ Name string } }
	require.NoError(t, json.Unmarshal([]byte(table.Items()[0].Data), &format1))
	assert.Equal(t, []struct{ Name string }{{"api-443-0123456789"}}, format1.Groups)

	record, err := open(table).Record(t.Context(), balancerARN)
	require.NoError(t, err)
	assert.ElementsMatch(t, entry.Groups, record.Entry.Groups)
	assert.True(t, store.SameEntry(entry, record.Entry), "it is not written again by every pass")
}

func is[T any](t *testing.T, want T) func(T, error) {
	return func(got T, err error) {
		t.Helper()
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
}

func TestAnUnreadableItemIsNeverTakenForAbsent(t *testing.T) {
	for cure, spoil := range map[string]func(*store.Item){
		"deploy the release that wrote it": func(i *store.Item) { i.Format++ },
		"delete the item":                  func(i *store.Item) { i.Data = "{" },
	} {
		table := &memtable.Table{}
		fill(t, open(table))
		items := table.Items()
		for i := range items {
			spoil(&items[i])
		}
		require.NoError(t, table.Transact(t.Context(), store.Batch{Puts: items}))

		s, ctx, errs := open(table), t.Context(), make([]error, 5)
		catalog, err := s.Catalog(ctx)
		require.NoError(t, err)
		records, err := s.Records(ctx)
		require.NoError(t, err)
		errs[0], errs[1] = catalog.Unreadable[balancerARN], records[0].Unreadable
		_, errs[2] = s.Record(ctx, balancerARN)
		_, errs[3] = s.Ledger(ctx, balancerARN)
		_, errs[4] = s.LedgersOf(ctx, map[string][]string{balancerARN: {instanceID}})
		is(t, warned)(s.Exclusions(ctx))
		is(t, map[string]time.Time{balancerARN: {}})(s.Leased(ctx))
		for _, err := range errs {
			require.ErrorContains(t, err, cure)
		}
	}
}

func TestPurgeLeavesNothingOfTheResource(t *testing.T) {
	table := &memtable.Table{}
	s := open(table)
	fill(t, s)
	require.NoError(t, s.Purge(t.Context(), balancerARN, nil))

	var left []string
	for _, item := range table.Items() {
		left = append(left, item.Partition)
	}
	assert.Equal(t, []string{"lease", "meta", "meta", "spot"}, left)
}

func TestAWarmCatalogSeesEveryChange(t *testing.T) {
	table := &memtable.Table{}
	reader, writer := open(table), open(table)
	for i, change := range []func(){func() {}, func() {}, table.Clear} {
		change()
		entry := model.CatalogEntry{ARN: balancerARN, Members: model.Members{MinHealthy: i}}
		require.NoError(t, writer.SaveEntry(t.Context(), entry))
		first, err := reader.Catalog(t.Context())
		require.NoError(t, err)
		assert.Equal(t, []model.CatalogEntry{entry}, first.Entries)

		again, err := reader.Catalog(t.Context())
		require.NoError(t, err)
		assert.Same(t, first, again)
	}
}

// strained takes one write of each batch, as a partition at its limit might.
type strained struct{ *memtable.Table }

func (s strained) Write(ctx context.Context, batch store.Batch) (store.Batch, error) {
	_, err := s.Table.Write(ctx, store.Batch{Puts: batch.Puts[:1]})
	return store.Batch{Puts: batch.Puts[1:]}, err
}

func TestALargeWriteGoesOnWhileTheTableTakesSome(t *testing.T) {
	s, ledger := open(strained{&memtable.Table{}}), model.Ledger{}
	var ids []string
	for i := range 60 {
		id := fmt.Sprintf("i-%08d", i)
		ids, ledger[id] = append(ids, id), []model.Row{{GroupARN: groupARN, Instance: id}}
	}
	require.NoError(t, s.SaveRows(t.Context(), balancerARN, ledger, ids))
	is(t, ledger)(s.Ledger(t.Context(), balancerARN))
}

func TestWhatTheGuardRemembersReadsBack(t *testing.T) {
	at := func(minutes time.Duration) time.Time { return now.Add(minutes * time.Minute) }
	record := fullRecord
	record.Entry.Members.Strict, record.Entry.GraceEnds = true, at(15)
	record.Entry.Groups = []model.CatalogGroup{fullRecord.Entry.Groups[0]}
	record.Entry.Groups[0].HealthPort, record.Entry.Groups[0].Members.Strict = 9000, true
	record.Status.Groups = map[string]model.GroupRecord{
		"api-443-0123456789": {CreatedAt: now, ForcedAt: at(1), Held: true, AttributeRecord: model.AttributeRecord{Written: map[string]string{"new.feature": "on"}}},
	}
	record.Status.Memory = model.Memory{
		Steady:       model.Steady{Mode: api.ModeSync, ModeSince: at(2), Digest: "digest", Since: at(3)},
		Listeners:    map[int32]model.ListenerMemory{443: {DeclaredAt: at(4), LostAt: at(5), Served: true}, 80: {}},
		Selectors:    map[string]bool{"matched": true, "first": false},
		FailingSince: map[string]time.Time{"api-443-0123456789": at(6)},
		Contests: []model.Contest{{
			Repair: model.Repair{Step: "step", Target: "target"}, Undone: []time.Time{at(7)}, RepairedAt: at(8), Contested: true, Caller: "caller",
		}},
		RecheckAt: at(9), RecheckUntil: at(10),
	}
	row := fullLedger[instanceID][0]
	row.State, row.JoinedAt, row.Leaving = model.Left, at(11), model.Leaving{
		UnwantedSince: at(12), StoppedSince: at(13), LeftAt: at(14), RemovingSince: at(15), GivingWaySince: at(16),
	}
	ledger := model.Ledger{instanceID: {row}}

	s, ctx := open(&memtable.Table{}), t.Context()
	fill(t, s)
	require.NoError(t, s.SaveEntry(ctx, record.Entry))
	require.NoError(t, s.SaveStatus(ctx, record.Status))
	require.NoError(t, s.SaveRows(ctx, balancerARN, ledger, []string{instanceID}))
	is(t, record)(s.Record(ctx, balancerARN))
	is(t, ledger)(s.Ledger(ctx, balancerARN))
}
