package store_test

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/shared/internal/aws/store"
	"github.com/elbsync/elbsync/shared/internal/model"
	"github.com/elbsync/elbsync/shared/internal/simulator/memtable"
)

func TestWhatRoutingRemembersReadsBack(t *testing.T) {
	at := func(minutes time.Duration) time.Time { return now.Add(minutes * time.Minute) }
	record := fullRecord
	record.Entry.Routes, record.Entry.SettingTags = true, []string{"elbsync:listener:443:respond"}
	record.Entry.Members = model.Members{Selector: model.Selector{"role": {"api", "web"}, "stage": {"live"}}, PortsTag: "ports"}
	record.Entry.Groups = []model.CatalogGroup{{
		ARN: groupARN, Name: "web", TargetType: "ip", AddressType: "ipv4", Weighted: true,
		Members: model.Members{Selector: model.Selector{"version": {"1", "2"}}, Ports: []int32{80}, PortsTag: "own", Interface: 2, MinHealthy: 3},
	}}
	record.Status.Groups = map[string]model.GroupRecord{"web": {CreatedAt: now, LeftAt: at(1), DetachedAt: at(2)}}
	record.Status.ListenerRecords = map[int32]model.ListenerRecord{443: {
		Certificates: []string{"a", "b"},
		AttributeRecord: model.AttributeRecord{
			Originals: map[string]string{"tcp.idle_timeout.seconds": "350", "header": ""}, Restored: []string{"header"},
			ChangedAt: at(3), Written: map[string]string{"new.feature": "on"},
		},
	}}
	record.Status.Routes = map[model.Place]model.RouteMemory{
		{Port: 443}: {
			ListenerMemory: model.ListenerMemory{DeclaredAt: at(4), LostAt: at(5), Served: true},
			Route:          model.Route{Forward: []model.Share{{Group: "canary"}, {Group: "web", Weight: 90}}, Sticky: true, StickySeconds: 60},
			SetAt:          at(6), Replaced: "digest", CreatedAt: at(7),
			Awaited: map[string]time.Time{"canary": at(8)}, Yielded: []string{"empty"}, Detached: map[string]string{"tls": "why"},
			Shares: map[model.GroupID]int32{"web": 90, "empty": 10}, Interrupted: model.Route{Forward: []model.Share{{Group: "old", Weight: 1}}},
		},
		{Port: 443, Priority: 10}: {Route: model.Route{
			Conditions: []model.Condition{{Field: model.HTTPHeader, Header: "x-beta", Values: []string{"1", "yes"}}},
			Redirect:   model.Redirect{Port: 8443, Host: "www.example.com", Path: "/new"},
		}},
		{Port: 80}:               {Route: model.Route{Response: model.Response{Code: 503, ContentType: "text/plain", Body: "Back soon"}}},
		{Port: 80, Priority: 10}: {Route: model.Route{Undeclarable: true}},
		{Port: 80, Priority: 20}: {},
	}

	s := open(&memtable.Table{})
	fill(t, s)
	require.NoError(t, s.SaveEntry(t.Context(), record.Entry))
	require.NoError(t, s.SaveStatus(t.Context(), record.Status))
	is(t, record)(s.Record(t.Context(), balancerARN))
}

// Such a function would select by the other keys alone, or register every instance on the group's port.
func TestAnOlderFunctionOverlooksAGroupWhoseMembersItCannotWorkOut(t *testing.T) {
	for name, members := range map[string]model.Members{
		"match-any": {Selector: model.Selector{"role": {"api", "web"}, "stage": {"live"}}},
		"ports tag": {Selector: model.Selector{"role": {"api"}}, PortsTag: "ports"},
	} {
		t.Run(name, func(t *testing.T) {
			entry, group := fullRecord.Entry, fullRecord.Entry.Groups[0]
			entry.Members, group.Members = members, members
			group.Members.Ports = []int32{80}
			entry.Groups = []model.CatalogGroup{group}
			table := &memtable.Table{}
			require.NoError(t, open(table).SaveEntry(t.Context(), entry))

			var format1 struct {
				ARN    string
				Groups []struct{ Name string }
			}
			require.NoError(t, json.Unmarshal([]byte(table.Items()[0].Data), &format1))
			assert.Equal(t, balancerARN, format1.ARN)
			assert.Empty(t, format1.Groups)

			record, err := open(table).Record(t.Context(), balancerARN)
			require.NoError(t, err)
			assert.Equal(t, entry, record.Entry)
			assert.True(t, store.SameEntry(entry, record.Entry), "it is not written again by every pass")
		})
	}
}
