package command

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/elbsync/elbsync/shared/api"
)

func TestPlanCoversWhatTheSweepDidNotReach(t *testing.T) {
	f := newFake(t)
	f.instances[three]["role"] = "db"
	f.add("db", api.KindTargetGroup)
	assert.Equal(t, `- DeregisterTargets  web-443-5f2c  i-0ccccccccccccccc3:443
+ RegisterTargets    db            i-0ccccccccccccccc3:443

2 changes planned, none made.
`, f.run(exitOK, "plan").out)
	assert.NotContains(t, f.run(exitOK, "plan", "db").out, "NotFound")
	assert.Empty(t, f.passes())
}
