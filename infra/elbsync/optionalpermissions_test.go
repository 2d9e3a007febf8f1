package elbsync

import (
	"strings"
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"

	"github.com/elbsync/elbsync/shared/settings"
)

// actionsOf returns all that the roles may do in these services.
func actionsOf(t *testing.T, configuration string, services ...string) (actions []string) {
	for _, name := range functionNames {
		for _, s := range policyOf(t, synthesized(t, configuration), name) {
			actions = append(actions, lo.Filter(s.Action, func(action string, _ int) bool {
				service, _, _ := strings.Cut(action, ":")
				return lo.Contains(services, service) || strings.Contains(strings.ToLower(action), "webacl") && lo.Contains(services, "wafv2")
			})...)
		}
	}
	return lo.Uniq(actions)
}

func TestWithoutItsContextKeyAServiceGetsNoPermission(t *testing.T) {
	assert.Empty(t, actionsOf(t, "default", "route53", "wafv2", "shield"))
	assert.Empty(t, actionsOf(t, "vpc", "route53", "wafv2", "shield", "autoscaling"))
	assert.NotContains(t, synthesized(t, "vpc").Resources, "AutoScaling")
}

func TestUnderObserveOnlyHeartbeatsAreWritten(t *testing.T) {
	writes := lo.Reject(actionsOf(t, "observed-add-ons", "route53", "wafv2", "shield", "autoscaling"), func(action string, _ int) bool {
		return isRead.MatchString(action)
	})
	assert.Equal(t, []string{"autoscaling:RecordLifecycleActionHeartbeat"}, writes)
}

func TestRecordsCanBeChangedOnlyInListedZonesAndNeverOverwritten(t *testing.T) {
	const action = "route53:ChangeResourceRecordSets"
	role := policyOf(t, synthesized(t, "add-ons"), settings.Reconcile)
	allows := func(zone, change, kind string) bool {
		return role.allows(t, request{action, "arn:aws:route53:::hostedzone/" + zone, map[string][]string{action + "Actions": {change}, action + "RecordTypes": {kind}}})
	}
	assert.True(t, allows("ZPUBLIC", "CREATE", "A"))
	assert.False(t, allows("ZOTHER", "CREATE", "A"))
	assert.False(t, allows("ZPUBLIC", "UPSERT", "A"))
	assert.False(t, allows("ZPUBLIC", "DELETE", "NS"))
}
