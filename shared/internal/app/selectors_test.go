package app_test

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/aws/call"
	"github.com/elbsync/elbsync/shared/internal/aws/store"
	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
)

// No tag can give a group its own selector yet, so the test stores one. Only a full pass would undo that.
func TestInstanceEventsFillEachGroupFromItsOwnSelector(t *testing.T) {
	w := newWorld(t)
	arn := w.balancer("api", map[string]string{api.TagListener + "5432": ""})
	w.settle()

	table := store.New(&w.AWS.Table, awssim.TableName, call.Service{Clock: w.Clock})
	record, err := table.Record(t.Context(), arn)
	require.NoError(t, err)
	entry := record.Entry
	require.Len(t, entry.Groups, 2)
	entry.Groups[1].Members.Selector = map[string][]string{"role": {"db"}}
	require.NoError(t, table.SaveEntry(t.Context(), entry))

	members := func(group int) (ids []string) {
		for _, target := range w.AWS.Targets(entry.Groups[group].ARN) {
			if target.State != awssim.Draining {
				ids = append(ids, target.ID)
			}
		}
		return ids
	}
	launch := func(role string, count int) (ids []string) {
		for range count {
			ids = append(ids, w.instance(role))
		}
		return ids
	}

	web := launch("web", 1)
	w.settle()
	assert.Equal(t, web, members(0))
	assert.Empty(t, members(1))

	db := launch("db", 1)
	w.settle()
	assert.Equal(t, web, members(0))
	assert.Equal(t, db, members(1))

	// The events of these two are lost, so only a read of each whole selector can find them.
	w.Deliver = func(awssim.Event) []time.Duration { return nil }
	web, db = append(web, w.instance("web")), append(db, w.instance("db"))
	w.settle()
	require.Len(t, slices.Concat(members(0), members(1)), 2)
	w.Deliver = nil

	w.HoldEvents()
	web, db = append(web, launch("web", 15)...), append(db, launch("db", 15)...)
	launch("cache", 3)
	w.ReleaseEvents()
	w.settle()
	assert.ElementsMatch(t, web, members(0))
	assert.ElementsMatch(t, db, members(1))
}
