package commands

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
	"github.com/elbsync/elbsync/shared/internal/simulator/stack"
)

func TestDrainWorksFromAReportOverLambdasLimit(t *testing.T) {
	e := newEmbedded(t, "")
	e.launch(100)
	// Each verdict quotes the selector that it misses, so long ones make a large report of few resources.
	for i := range 180 {
		_, err := e.AWS.CreateBalancer(awssim.Balancer{Name: fmt.Sprint("other-", i), Tags: map[string]string{
			api.TagEnabled: "true", api.TagMatch + strings.Repeat("k", 110): strings.Repeat("v", 250),
		}})
		require.NoError(t, err)
	}
	e.Run(6 * time.Minute)
	compressed := false
	e.OnInvocation = func(i stack.Invocation) {
		compressed = compressed || bytes.Contains(i.Output, []byte(`"compressed":`))
	}

	assert.Contains(t, e.run(exitRefused, append([]string{"drain"}, e.ids...)...).log, "would be left with 0 healthy")
	assert.True(t, compressed, "the report was too small to test anything")
	e.run(exitOK, append([]string{"drain"}, e.ids[1:]...)...)
	assert.Equal(t, 1, e.targetsIn("healthy"))
}
