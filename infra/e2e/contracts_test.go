//go:build e2e

package e2e_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/shared/settings"
)

func TestEverySampleGetsAReport(t *testing.T) {
	w := newWorld(t)
	samples, err := filepath.Glob(filepath.Join(checkout, "events", "*.json"))
	require.NoError(t, err)
	require.NotEmpty(t, samples)
	for _, sample := range samples {
		t.Run(filepath.Base(sample), func(t *testing.T) {
			payload, err := os.ReadFile(sample)
			require.NoError(t, err)
			function := settings.Reconcile
			if strings.HasSuffix(sample, "sweep.json") {
				function = settings.Sweep
			}
			answer, err := w.Invoke(w.ctx, function, payload)
			require.NoError(t, err)
			var report map[string]json.RawMessage
			require.NoError(t, json.Unmarshal(answer, &report))
			assert.Contains(t, report, "dryRun")
			for _, list := range []string{"changes", "skipped", "problems"} {
				assert.Regexp(t, `^\[`, string(report[list]), list)
			}
		})
	}
}

func TestTableContract(t *testing.T) {
	w := newWorld(t)
	cmd := w.Command(w.ctx, "go", "test", "-v", "-tags", "e2e", "-count=1", "-run", "TestDynamo", "./shared/internal/aws/store")
	cmd.Dir, cmd.Env = checkout, append(cmd.Env, "ELBSYNC_TEST_ENDPOINT="+w.Endpoint)
	output, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s", output)
	assert.Contains(t, string(output), "--- PASS: TestDynamo")
}
