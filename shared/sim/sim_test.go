package sim_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/sim"
)

const scenarios = "../../events/scenarios/"

func TestScenarios(t *testing.T) {
	files, err := filepath.Glob(scenarios + "*.yaml")
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			text, err := os.ReadFile(file)
			require.NoError(t, err)
			var out strings.Builder
			result, err := sim.Run(text, sim.Options{Name: file, Output: &out})
			t.Log("\n" + out.String())
			require.NoError(t, err)
			assert.Empty(t, result.Failures)
		})
	}
}

func TestTheDemoIsTheShippedScenario(t *testing.T) {
	text, err := os.ReadFile(scenarios + "demo.yaml")
	require.NoError(t, err)
	assert.Equal(t, string(text), string(sim.Demo()), "copy events/scenarios/demo.yaml to shared/sim")
}

func TestARunRepeatsExactly(t *testing.T) {
	var first, second strings.Builder
	result, err := sim.Run(sim.Demo(), sim.Options{Output: &first, Verbose: true})
	require.NoError(t, err)
	again, err := sim.Run(sim.Demo(), sim.Options{Output: &second, Verbose: true})
	require.NoError(t, err)
	assert.Equal(t, first.String(), second.String())
	assert.Equal(t, result, again)
	assert.Equal(t, sim.BalancersQueue, result.Events[0].Queue)
	assert.True(t, slices.ContainsFunc(result.Events, func(e sim.Event) bool { return e.Queue == sim.InstancesQueue }))
	assert.Contains(t, first.String(), api.EventReady)
}

func TestTheManualsExamplePasses(t *testing.T) {
	page, err := os.ReadFile("../../docs/simulator.md")
	require.NoError(t, err)
	_, example, _ := strings.Cut(string(page), "```yaml\n")
	example, _, _ = strings.Cut(example, "```")
	result, err := sim.Run([]byte(example), sim.Options{})
	require.NoError(t, err)
	assert.Empty(t, result.Failures)
}

func TestAnErrorLeadsWithTheName(t *testing.T) {
	_, err := sim.Run([]byte("step: []"), sim.Options{Name: "mine.yaml"})
	assert.ErrorContains(t, err, "mine.yaml: line 1: ")
}
