package command

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/elbsync/elbsync/shared/sim"
)

func TestSimulatePlaysTheDemoHoweverItWasSaved(t *testing.T) {
	f := offline(t)
	demo := f.run(exitOK, "simulate").out
	assert.Contains(t, demo, "RegisterTargets")
	saved, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(sim.Demo())
	require.NoError(t, err)
	assert.Equal(t, demo, f.run(exitOK, "simulate", writeFile(t, saved)).out)
	assert.Greater(t, len(f.run(exitOK, "simulate", "--verbose").out), len(demo))

	var result sim.Result
	require.NoError(t, json.Unmarshal([]byte(f.run(exitOK, "simulate", "--json").out), &result))
	assert.NotEmpty(t, result.Calls)
}

func TestSimulateFails(t *testing.T) {
	f := offline(t)
	f.stdin = []byte("nonsense: true\n")
	assertOneLine(t, f.run(exitFailed, "simulate", "-"), "standard input: ")
	f.stdin = []byte("expect:\n  published: {Load Balancer Ready: 1}\n")
	assert.Contains(t, f.run(exitProblem, "simulate", "-").log, "1 expectation failed")
}
