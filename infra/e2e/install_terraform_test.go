//go:build e2e

package e2e_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/shared/settings"
)

// rootModule is the example of docs/terraform.md, with a provider that knows only the endpoint that it is given.
const rootModule = `
provider "aws" {
  s3_use_path_style = true
  endpoints {
    cloudformation = %[1]q
    iam            = %[1]q
    s3             = %[1]q
    sts            = %[1]q
  }
}

variable "mode" {}

module "elbsync" {
  source      = "./elbsync/terraform"
  code_bucket = "acme-code"
  mode        = var.mode
}

output "table" {
  value = module.elbsync.state_table
}
`

func TestInstallWithTerraform(t *testing.T) {
	w, root := emptyWorld(t), t.TempDir()
	for _, folder := range []string{"terraform", "cloudformation"} {
		require.NoError(t, os.CopyFS(filepath.Join(root, "elbsync", folder), os.DirFS(filepath.Join(archive(t), folder))))
	}
	require.NoError(t, os.WriteFile(filepath.Join(root, "main.tf"), fmt.Appendf(nil, rootModule, w.Endpoint), 0o600))
	terraform := func(command string, args ...string) *exec.Cmd {
		cmd := w.in(root, installed(t, "ELBSYNC_TERRAFORM"), append([]string{command, "-no-color"}, args...)...)
		cmd.Env = append(cmd.Env, "CHECKPOINT_DISABLE=1", "TF_CLI_CONFIG_FILE="+os.DevNull, "TF_INPUT=0")
		return cmd
	}
	keys := func() []string {
		return strings.Fields(w.awsCLI(root, "s3api", "list-objects-v2", "--bucket", "acme-code", "--query", "Contents[].Key", "--output", "text"))
	}
	w.awsCLI(root, "s3", "mb", "s3://acme-code")
	succeed(t, terraform("init", "-plugin-dir="+installed(t, "ELBSYNC_TERRAFORM_PLUGINS")))

	succeed(t, terraform("apply", "-auto-approve", "-var=mode=observe"))
	assert.Empty(t, w.grantedELBWrites())
	first := keys()
	require.Len(t, first, 5)

	// Bytes after a zip's directory change its content and not its files, which makes this an upgrade too.
	zip := filepath.Join(root, "elbsync", "cloudformation", "sweep.zip")
	content, err := os.ReadFile(zip)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(zip, append(content, 0), 0o600))
	succeed(t, terraform("apply", "-auto-approve", "-var=mode=sync"))
	assert.Contains(t, w.grantedELBWrites(), "elasticloadbalancing:RegisterTargets")
	second := keys()
	require.Len(t, second, 5, "the old files are deleted")
	assert.NotEqual(t, filepath.Dir(first[0]), filepath.Dir(second[0]))
	assert.Equal(t, filepath.Dir(second[0])+"/\n", w.awsCLI(root, "cloudformation", "describe-stacks", "--stack-name", settings.StackName,
		"--query", "Stacks[0].Parameters[?ParameterKey=='CodePrefix'].ParameterValue", "--output", "text"))

	w.registersAnInstance(settings.StackName)
	assert.Equal(t, w.Stack.Table, succeed(t, terraform("output", "-raw", "table")))
	// The exit code is 2 if a further apply would change anything.
	succeed(t, terraform("plan", "-detailed-exitcode", "-var=mode=sync"))
}
