//go:build e2e

package e2e_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/elbsync/elbsync/shared/settings"
)

// The commands are those of docs/cloudformation.md.
func TestInstallWithTheAWSCLI(t *testing.T) {
	w, unpacked := emptyWorld(t), archive(t)
	w.awsCLI(unpacked, "s3", "mb", "s3://acme-code")
	w.awsCLI(unpacked, "s3", "cp", "--recursive", "cloudformation", "s3://acme-code/elbsync/test/")
	deploy := func(parameters ...string) {
		w.awsCLI(unpacked, append([]string{
			"cloudformation", "deploy", "--stack-name", settings.StackName, "--template-file", "cloudformation/elbsync.json",
			"--s3-bucket", "acme-code", "--capabilities", "CAPABILITY_IAM", "--parameter-overrides",
		}, parameters...)...)
	}

	deploy("CodeBucket=acme-code", "CodePrefix=elbsync/test/", "Mode=observe")
	assert.Empty(t, w.grantedELBWrites())

	deploy("Mode=sync")
	assert.Contains(t, w.grantedELBWrites(), "elasticloadbalancing:RegisterTargets")
	w.registersAnInstance(settings.StackName)
}
