package commands

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
	"github.com/elbsync/elbsync/shared/settings"
)

func TestADrainWeighsAllInstancesTogether(t *testing.T) {
	e := newEmbedded(t, "min-healthy=2")
	assert.Contains(t, e.run(exitRefused, "drain", e.ids[0], e.ids[1]).log, "would be left with 1 healthy, below min-healthy 2")
	e.Run(3 * time.Minute)
	assert.Equal(t, 3, e.targetsIn(awssim.Healthy))

	e.run(exitOK, "drain", e.ids[0], e.ids[0])
	e.run(exitRefused, "drain", e.ids[1])
	e.run(exitOK, "drain", e.ids[0])
	assert.Contains(t, e.run(exitOK, "drain", e.ids[1], e.ids[2], "--force").log, "forced")
	assert.Zero(t, e.targetsIn(awssim.Healthy))
}

func TestADrainOfAnUnhealthyInstanceCostsNothing(t *testing.T) {
	e := newEmbedded(t, "min-healthy=2")
	require.NoError(t, e.AWS.Serve(e.ids[0], []int32{}))
	require.NoError(t, e.AWS.Serve(e.ids[1], []int32{}))
	e.run(exitOK, "drain", e.ids[0], e.ids[1])
	e.run(exitRefused, "drain", e.ids[2])
}

func TestADrainGuardsATargetWhoseRemovalIsHeld(t *testing.T) {
	e := newEmbedded(t, "")
	e.tag(e.balancer, api.TagMatch+"role", "next")
	e.run(exitRefused, "drain", e.ids[0])
}

func TestTenDrainsAtOnceNeverGoBelowMinHealthy(t *testing.T) {
	e := newEmbedded(t, "min-healthy=7")
	e.launch(7)
	e.Run(3 * time.Minute)
	e.AWS.EC2Lag = 25 * time.Second
	lowest, granted := e.watchLowest(), 0
	e.Clock.Each(len(e.ids), len(e.ids), func(i int) {
		request, _ := json.Marshal(api.Request{GrantDrain: e.ids[i : i+1]})
		report, err := e.Report(settings.Register, request)
		if assert.NoError(t, err) && len(report.Granted) > 0 {
			granted++
			assert.NoError(t, e.AWS.Tag(e.ids[i], map[string]string{api.TagDrain: "true"}))
		}
	})
	e.Run(10 * time.Minute)
	assert.Equal(t, []int{3, 7, 7}, []int{granted, *lowest, e.targetsIn(awssim.Healthy)})
}

func TestAQueuedDrainWaitsForItsTurnAndKeepsItsReason(t *testing.T) {
	e := newEmbedded(t, "min-healthy=2")
	lowest := e.watchLowest()
	e.run(exitOK, "drain", e.ids[0])
	assert.Contains(t, e.run(exitTimeout, "drain", e.ids[1], "--queue", "--timeout", "1m").log, "below min-healthy 2")
	assert.Empty(t, e.tagOf(e.ids[1], api.TagDrain))

	// Taking the tag away by hand ends the grant too.
	e.onSleep = func() { require.NoError(t, e.AWS.Tag(e.ids[0], nil, api.TagDrain)) }
	e.run(exitOK, "drain", e.ids[1], "--queue", "--timeout", "90s", "--reason", "kernel update")
	assert.Equal(t, 2, *lowest)
	explained := e.run(exitOK, "explain", e.ids[1])
	assert.Contains(t, explained.out, "because: kernel update")
	assert.Empty(t, explained.log)
}

func TestAGrantWhoseTagIsDeniedCostsNothing(t *testing.T) {
	e := newEmbedded(t, "min-healthy=2")
	e.taggingDenied = true
	e.run(exitFailed, "drain", e.ids[0])
	e.taggingDenied = false
	e.run(exitOK, "drain", e.ids[1])
	assert.Equal(t, 2, e.targetsIn(awssim.Healthy))
}

func TestAnUndrainStraightAfterADrainOutlastsALaggingEC2(t *testing.T) {
	e := newEmbedded(t, quickDrain)
	e.Sweeping, e.AWS.EC2Lag = false, 25*time.Second
	e.run(exitOK, "drain", e.ids[0], "--wait")
	e.run(exitOK, "undrain", e.ids[0], "--wait")
	lowest := e.watchLowest()
	e.Run(5 * time.Minute)
	assert.Equal(t, 3, *lowest)
}

func TestADrainGoesByEachGroupsOwnMinHealthy(t *testing.T) {
	e := newEmbedded(t, "")
	e.tag(e.balancer, api.TagListener+"81", "min-healthy=3")
	e.Run(time.Minute)
	assert.Regexp(t, `web/web-81-\S+ would be left with 2 healthy, below min-healthy 3; drain fewer`, e.run(exitRefused, "drain", e.ids[0]).log)
}
