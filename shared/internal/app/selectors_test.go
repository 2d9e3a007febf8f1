package app_test

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
	"github.com/elbsync/elbsync/shared/internal/simulator/stack"
	"github.com/elbsync/elbsync/shared/settings"
)

func TestInstanceEventsFillEachGroupFromItsOwnSelector(t *testing.T) {
	w := newWorld(t)
	arn := w.balancer("api", map[string]string{api.TagListener + "5432": "match.role=db"})
	w.settle()
	w.OnBegin = func(i stack.Invocation) {
		assert.Equal(t, settings.Register, i.Function, "a full pass would hide what the events left undone")
	}
	listeners := w.AWS.Listeners(arn)
	require.Len(t, listeners, 2)
	members := func(listener int) []string { return w.targets(listeners[listener].Group) }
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
