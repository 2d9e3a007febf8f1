package plan

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/elbsync/elbsync/shared/api"
)

func TestAGrantGuardsATargetOfUnknownHealth(t *testing.T) {
	group := api.Group{Targets: []api.Target{{ID: "a", Wanted: true, Ours: true, Health: "unavailable"}}}
	assert.Len(t, Shortfalls([]string{"a"}, []api.Resource{{Mode: api.ModeSync, MinHealthy: 1, Groups: []api.Group{group}}}), 1)
}
