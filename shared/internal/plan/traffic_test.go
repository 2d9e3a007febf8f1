package plan

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/elbsync/elbsync/shared/internal/model"
)

func TestTheLedgerTellsWhoseAnAddressIs(t *testing.T) {
	known, reused, draining := model.Target{ID: "10.0.0.1"}, model.Target{ID: "10.0.0.2"}, model.Target{ID: "10.0.0.3"}
	group := model.TargetGroup{ARN: "group", Targets: map[model.Target]model.Health{
		known: {State: model.Unhealthy}, reused: {State: model.Initial}, draining: {State: model.Draining},
	}}
	ledger := model.Ledger{
		"a": {{GroupARN: "group", Target: known, Instance: "a", State: model.Present}},
		"b": {{GroupARN: "group", Target: reused, Instance: "b", State: model.Left}},
		"c": {{GroupARN: "group", Target: draining, Instance: "c", State: model.Removing}},
	}
	assert.False(t, HasHealthy(group.Targets))
	assert.Equal(t, map[model.Target]string{known: "a", reused: reused.ID}, InstancesOf(group, ledger))
}

func TestAStaleReadCannotMakeANewlyFilledGroupSeemIdle(t *testing.T) {
	missing, unused, sick, old := model.Target{ID: "a"}, model.Target{ID: "b"}, model.Target{ID: "c"}, model.Target{ID: "d"}
	group := model.TargetGroup{ARN: "group", Targets: map[model.Target]model.Health{
		unused: {State: model.Unused}, sick: {State: model.Unhealthy},
	}}
	ledger := model.Ledger{}
	for target, age := range map[model.Target]time.Duration{missing: time.Minute, unused: time.Minute, sick: 0, old: 2 * time.Minute} {
		ledger[target.ID] = []model.Row{{GroupARN: "group", Target: target, State: model.Present, Since: ago(age)}}
	}
	assert.Equal(t, map[model.Target]model.Health{
		missing: {State: model.Initial}, unused: {State: model.Initial}, sick: {State: model.Unhealthy},
	}, WithUnseenTargets(group, ledger, now))
}
