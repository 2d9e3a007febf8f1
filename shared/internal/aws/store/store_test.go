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
	"github.com/elbsync/elbsync/shared/internal/plan"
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
	fullRecord = store.Record{
		Policy: plan.Policy{
			ARN: balancerARN, Name: "api", Kind: api.KindNetwork, Mode: api.ModeSync, VPC: "vpc-1", Zones: []string{"us-east-1a"},
			Selector: map[string]string{"role": "api"}, Interface: 1, MinHealthy: 2, Digest: "0011223344556677", ResumedAt: now,
			Groups: []plan.Group{{ARN: groupARN, Name: "api-443-0123456789", TargetType: "ip", AddressType: "ipv4", Ports: []int32{8443}}},
		},
		Status: store.Status{
			ARN: balancerARN, CreatedAt: now, FirstSeen: now, CheckedAt: now, Calls: 7, WaitingSince: now, UntaggedAt: now, Attempt: 2, AttemptAt: now,
			Groups: map[string]plan.Memo{"api-443-0123456789": {
				CreatedAt: now, ChangedAt: now, Forced: true,
				Originals: map[string]string{"stickiness.enabled": "false"}, Restored: []string{"stickiness.enabled"},
			}},
			InUse:    map[string]time.Time{"api-443-0123456789": now},
			Problems: []store.Problem{{Problem: plan.NewProblem(groupARN, api.Conflict, "subject", "message"), Published: true}},
		},
		Outcome: store.Outcome{ARN: balancerARN, Attempt: 1, Ready: true, Reason: "reason"},
	}
	fullLedger = store.Ledger{instanceID: {{
		Group: groupARN, Target: plan.Target{ID: "10.0.0.5", Port: 8443}, Instance: instanceID, State: plan.Present, Since: now,
	}}}
	fullRota = store.Rota{LastRun: now, Queued: map[string]int64{store.RotaKey(balancerARN): now.Unix()}}
)

func fill(t *testing.T, s *store.Store) {
	ctx := t.Context()
	require.NoError(t, s.SavePolicy(ctx, fullRecord.Policy))
	require.NoError(t, s.SaveStatus(ctx, fullRecord.Status))
	require.NoError(t, s.SaveOutcome(ctx, fullRecord.Outcome))
	require.NoError(t, s.SaveRows(ctx, balancerARN, fullLedger, []string{instanceID}))
	require.NoError(t, s.SaveWarning(ctx, instanceID, now))
	require.NoError(t, s.SaveRota(ctx, fullRota))
	_, err := s.Claim(ctx, s.NewLease(balancerARN), now.Add(time.Minute))
	require.NoError(t, err)
}

// The file is what the first release stored. Never edit it: add one for each new format.
func TestFormat1StaysReadable(t *testing.T) {
	data, err := os.ReadFile("testdata/format1.json")
	require.NoError(t, err)
	var items []store.Item
	require.NoError(t, json.Unmarshal(data, &items))
	stored, written := &memtable.Table{}, &memtable.Table{}
	require.NoError(t, stored.Transact(t.Context(), store.Batch{Puts: items}))
	fill(t, open(written))

	for _, table := range []*memtable.Table{stored, written} {
		s, ctx := open(table), t.Context()
		is(t, []store.Record{fullRecord})(s.Records(ctx))
		is(t, fullRecord)(s.Record(ctx, balancerARN))
		is(t, fullLedger)(s.Ledger(ctx, balancerARN))
		is(t, []string{balancerARN})(s.Holders(ctx, instanceID))
		is(t, map[string]time.Time{instanceID: now})(s.Warnings(ctx))
		is(t, map[string]time.Time{balancerARN: now})(s.Leased(ctx))
		is(t, fullRota)(s.Rota(ctx))
	}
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

		s, ctx, errs := open(table), t.Context(), make([]error, 7)
		_, errs[0] = s.Catalog(ctx)
		_, errs[1] = s.Record(ctx, balancerARN)
		_, errs[2] = s.Ledger(ctx, balancerARN)
		_, errs[3] = s.LedgersOf(ctx, map[string][]string{balancerARN: {instanceID}})
		_, errs[4] = s.Warnings(ctx)
		_, errs[5] = s.Leased(ctx)
		_, errs[6] = s.Rota(ctx)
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
		policy := plan.Policy{ARN: balancerARN, MinHealthy: i}
		require.NoError(t, writer.SavePolicy(t.Context(), policy))
		first, err := reader.Catalog(t.Context())
		require.NoError(t, err)
		assert.Equal(t, []plan.Policy{policy}, first.Policies)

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
	s, ledger := open(strained{&memtable.Table{}}), store.Ledger{}
	var ids []string
	for i := range 60 {
		id := fmt.Sprintf("i-%08d", i)
		ids, ledger[id] = append(ids, id), []plan.Row{{Group: groupARN, Instance: id}}
	}
	require.NoError(t, s.SaveRows(t.Context(), balancerARN, ledger, ids))
	is(t, ledger)(s.Ledger(t.Context(), balancerARN))
}
