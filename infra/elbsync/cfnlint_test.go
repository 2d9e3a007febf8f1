//go:build e2e

package elbsync

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const cfnLint = "from cfnlint.runner import main; main()"

func python(t *testing.T, args ...string) []byte {
	t.Helper()
	path := os.Getenv("ELBSYNC_PYTHON")
	require.NotEmpty(t, path, "ELBSYNC_PYTHON is not set; run make e2e")
	output, err := exec.Command(path, args...).CombinedOutput()
	require.NoError(t, err, "%s", output)
	return output
}

func TestCfnLintFindsNoError(t *testing.T) {
	args := []string{"-c", cfnLint, "--non-zero-exit-code", "error", "--"}
	for configuration := range configurations {
		args = append(args, filepath.Join(synthesized(t, configuration).assembly, "Elbsync.template.json"))
	}
	python(t, args...)
}

// The plain template is what users lint themselves, so it may not have even a warning.
func TestCfnLintFindsNothingInThePlainTemplate(t *testing.T) {
	python(t, "-c", cfnLint, "--", plainFile(t, "default"), plainFile(t, "add-ons"), plainFile(t, "custom"))
}

func TestReplacingPropertiesAreThoseOfTheSchemas(t *testing.T) {
	const script = `
import json, sys
from cfnlint.schema import PROVIDER_SCHEMA_MANAGER as schemas
def replacing(kind):
    schema = schemas.get_resource_schema("us-east-1", kind).schema
    paths = schema.get("createOnlyProperties", []) + schema.get("conditionalCreateOnlyProperties", [])
    return sorted({path.split("/")[2] for path in paths})
print(json.dumps({kind: replacing(kind) for kind in sys.argv[1:]}))`
	found := python(t, append([]string{"-c", script}, lo.Keys(replacingProperties)...)...)
	assert.Equal(t, replacingProperties, decode[map[string][]string](t, found))
}
