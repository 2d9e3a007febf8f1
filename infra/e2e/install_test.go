//go:build e2e

package e2e_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/infra/e2e/internal/localaws"
)

// This file is what the tests of each way to install have in common.

// emptyWorld is an account of the test's own, with no stack and no bootstrap. Such tests need not take turns.
func emptyWorld(t *testing.T) *world {
	t.Parallel()
	log := &journal{}
	fresh, err := localaws.Start(interrupted, localaws.Options{OnLine: log.add})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, fresh.Close()) })
	return worldIn(t, fresh, log)
}

// registersAnInstance starts a stack that asks the shared account's zone for names, and has it do its main job.
func (w *world) registersAnInstance(stack string) {
	w.t.Helper()
	require.NoError(w.t, w.StartStack(w.ctx, stack, deployed.Zone))
	b := w.createNLB("web", listening(80))
	deployed.Zone.Publish(b.dnsName)
	w.awaitServing(b, nil, 80)
	w.awaitReady(b.name)
	w.settle()
	w.awaitServing(b, w.launch(1, web), 80)
	assert.NotEmpty(w.t, w.elbCalls("RegisterTargets"), "calls by the deployed functions")
}

// grantedELBWrites returns the actions in all of the account's roles and managed policies that could change something in ELB.
func (w *world) grantedELBWrites() []string {
	w.t.Helper()
	var roles []struct{ Actions, Managed []string }
	require.NoError(w.t, json.Unmarshal([]byte(w.awsCLI("", "iam", "get-account-authorization-details", "--filter", "Role",
		"--output", "json", "--query",
		"RoleDetailList[].{Actions: RolePolicyList[].PolicyDocument.Statement[].Action[], Managed: AttachedManagedPolicies[].PolicyArn}")), &roles))
	var granted []string
	for _, role := range roles {
		require.Empty(w.t, role.Managed, "a managed policy could hold anything")
		granted = append(granted, role.Actions...)
	}
	// moto does not attach the stack's own managed policies to their roles, so all of them count.
	var managed []string
	require.NoError(w.t, json.Unmarshal([]byte(w.awsCLI("", "iam", "get-account-authorization-details", "--filter", "LocalManagedPolicy",
		"--output", "json", "--query", "Policies[].PolicyVersionList[] | [?IsDefaultVersion].Document.Statement[].Action[]")), &managed))
	granted = append(granted, managed...)
	require.Subset(w.t, granted, []string{"elasticloadbalancing:DescribeTargetHealth", "elasticloadbalancing:GetLoadBalancerWebACL"}, "the policies were not read")
	return lo.Filter(granted, func(action string, _ int) bool {
		service, operation, _ := strings.Cut(action, ":")
		reads := strings.HasPrefix(operation, "Describe") || strings.HasPrefix(operation, "Get")
		return service == "*" || service == localaws.ServiceELB && !reads
	})
}

// unpackArchive runs make dist once, and returns the folder in which the archive is unpacked.
// The archive has the shared account's settings, so its stacks ask that account's zone for names.
var unpackArchive = sync.OnceValues(func() (string, error) {
	dist, unpacked := filepath.Join(binDir, "dist"), filepath.Join(binDir, "archive")
	if err := os.Mkdir(unpacked, 0o700); err != nil {
		return "", err
	}
	for _, args := range [][]string{
		{"make", "-C", checkout, "dist", "PLATFORMS=linux/amd64", "VERSION=test", "DIST_DIR=" + dist, "ARGS=" + strings.Join(deployed.Context(), " ")},
		{"tar", "-C", unpacked, "--strip-components=1", "-xzf", filepath.Join(dist, "elbsync_test_linux_amd64.tar.gz")},
	} {
		if output, err := deployed.Command(interrupted, args[0], args[1:]...).CombinedOutput(); err != nil {
			return "", fmt.Errorf("%s: %w\n%s", args[0], err, output)
		}
	}
	return unpacked, nil
})

func archive(t *testing.T) string {
	t.Helper()
	unpacked, err := unpackArchive()
	require.NoError(t, err)
	return unpacked
}
