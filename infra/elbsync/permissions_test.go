package elbsync

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/settings"
)

var (
	someGroup    = testARN(elbService, "targetgroup/web/0123456789abcdef")
	someBalancer = testARN(elbService, "loadbalancer/net/web/0123456789abcdef")
	someListener = testARN(elbService, "listener/net/web/0123456789abcdef/0123456789abcdef")
	albListener  = testARN(elbService, "listener/app/web/0123456789abcdef/0123456789abcdef")
	albRule      = testARN(elbService, "listener-rule/app/web/0123456789abcdef/0123456789abcdef/0123456789abcdef")
	nlbRule      = testARN(elbService, "listener-rule/net/web/0123456789abcdef/0123456789abcdef/0123456789abcdef")
	someClassic  = testARN(elbService, "loadbalancer/web")
	ownerTag     = map[string]string{api.TagOwner: someBalancer}
)

func TestELBWritesNeedOurTags(t *testing.T) {
	tags := map[string]map[string]string{
		"untagged": nil,
		"foreign":  {"team": "web", api.TagMatch + "role": "web"},
		"off":      {api.TagEnabled: "false"},
		"observed": {api.TagEnabled: "observe"},
		"enabled":  {api.TagEnabled: "True"},
		"owned":    ownerTag,
	}
	both := []settings.Function{settings.Register, settings.Reconcile}
	reconcile := []settings.Function{settings.Reconcile}
	for _, c := range []struct {
		operations, resource, where string
		by                          []settings.Function
	}{
		{"RegisterTargets DeregisterTargets", someGroup, "enabled owned", both},
		{"RegisterInstancesWithLoadBalancer DeregisterInstancesFromLoadBalancer", someClassic, "enabled", both},
		{"ModifyTargetGroup ModifyTargetGroupAttributes DeleteTargetGroup", someGroup, "owned", reconcile},
		{"ModifyListener DeleteListener", someListener, "owned", reconcile},
		{"ModifyListenerAttributes AddListenerCertificates RemoveListenerCertificates", someListener, "owned", reconcile},
		{"CreateListener", someBalancer, "enabled", reconcile},
		{"CreateRule ModifyListenerAttributes AddListenerCertificates RemoveListenerCertificates", albListener, "owned", reconcile},
		{"ModifyRule DeleteRule", albRule, "owned", reconcile},
		{"CreateRule", someListener, "", nil},
		{"ModifyRule DeleteRule", nlbRule, "", nil},
		{"SetRulePriorities AddTags RemoveTags", albRule, "", nil},
		{"AddTags RemoveTags", someGroup, "", nil},
		{"AddTags RemoveTags CreateLoadBalancer DeleteLoadBalancer ModifyLoadBalancerAttributes SetSubnets", someBalancer, "", nil},
	} {
		for _, name := range functionNames {
			role := policyOf(t, synthesized(t, "default"), name)
			for operation := range strings.FieldsSeq(c.operations) {
				for state, has := range tags {
					want := slices.Contains(c.by, name) && slices.Contains(strings.Fields(c.where), state)
					assert.Equal(t, want, role.allows(t, elbRequest(operation, c.resource, has, ownerTag)),
						"%s calls %s on a resource that is %s", name, operation, state)
				}
			}
		}
	}
}

func TestCreatesCarryTheOwnerTagAndNoOther(t *testing.T) {
	role := policyOf(t, synthesized(t, "default"), settings.Reconcile)
	enabled := map[string]string{api.TagEnabled: "true"}
	more := map[string]string{api.TagOwner: someBalancer, api.TagEnabled: "true"}
	for _, c := range []struct {
		operation, on, makes string
		has                  map[string]string
	}{
		{"CreateTargetGroup", someGroup, someGroup, nil},
		{"CreateListener", someBalancer, someListener, enabled},
		{"CreateRule", albListener, albRule, ownerTag},
	} {
		assert.True(t, role.allows(t, elbRequest(c.operation, c.on, c.has, ownerTag)), c.operation)
		assert.True(t, role.allows(t, tagOnCreate(c.operation, c.makes, ownerTag)), c.operation)
		assert.False(t, role.allows(t, elbRequest(c.operation, c.on, c.has, nil)), c.operation)
		assert.False(t, role.allows(t, elbRequest(c.operation, c.on, c.has, more)), c.operation)
		assert.False(t, role.allows(t, tagOnCreate(c.operation, c.makes, more)), c.operation)
	}
}

func TestOnlyTheRolesThatPlanReadListenerAttributes(t *testing.T) {
	for _, name := range functionNames {
		allowed := policyOf(t, synthesized(t, "default"), name).allows(t, elbRequest("DescribeListenerAttributes", "*", nil, nil))
		assert.Equal(t, name == settings.Reconcile || name == settings.Sweep, allowed, name)
	}
}

func TestOnlyTheRoleThatMovesListenersCanKeepACognitoAction(t *testing.T) {
	byCode := request{"cognito-idp:DescribeUserPoolClient", testARN("cognito-idp", "userpool/us-east-1_example"), nil}
	check := byCode
	byCode.context, check.context = map[string][]string{"aws:ViaAWSService": {"false"}}, map[string][]string{"aws:ViaAWSService": {"true"}}
	for _, name := range functionNames {
		assert.Equal(t, name == settings.Reconcile, policyOf(t, synthesized(t, "default"), name).allows(t, check), name)
		assert.False(t, policyOf(t, synthesized(t, "observe"), name).allows(t, check), name)
		assert.False(t, policyOf(t, synthesized(t, "default"), name).allows(t, byCode), name)
	}
}

func TestOnlyOurOwnEventsCanBePublished(t *testing.T) {
	publish := func(bus, source string) request {
		return request{"events:PutEvents", testARN("events", "event-bus/"+bus), map[string][]string{"events:source": {source}}}
	}
	for _, name := range functionNames {
		role := policyOf(t, synthesized(t, "default"), name)
		assert.Equal(t, name != settings.Sweep, role.allows(t, publish("default", "elbsync")), name)
		assert.False(t, role.allows(t, publish("default", "billing")), name)
		assert.False(t, role.allows(t, publish("other", "elbsync")), name)
	}
}

func TestObserveGrantsEveryReadAndNoELBWrite(t *testing.T) {
	granted := func(configuration string, name settings.Function) (reads, writes []string) {
		for _, s := range policyOf(t, synthesized(t, configuration), name) {
			for _, action := range s.Action {
				assert.NotContains(t, action, "*")
				if strings.HasPrefix(action, elbService+":Describe") {
					reads = append(reads, action)
				} else if strings.HasPrefix(action, elbService) || strings.HasPrefix(action, "iam:") {
					writes = append(writes, action)
				}
			}
		}
		return reads, writes
	}
	for _, name := range functionNames {
		wanted, _ := granted("default", name)
		reads, writes := granted("observe", name)
		assert.Equal(t, wanted, reads, name)
		assert.Empty(t, writes, name)
	}
}

// A read-only operator may invoke the sweep function, so nothing that it is sent may be able to change traffic.
func TestTheSweepWritesOnlyToTheStacksOwnResources(t *testing.T) {
	var others []string
	for _, s := range policyOf(t, synthesized(t, "add-ons"), settings.Sweep) {
		if s.Effect == "Allow" {
			others = append(others, lo.Reject(s.Action, func(action string, _ int) bool { return isRead.MatchString(action) })...)
		}
	}
	assert.ElementsMatch(t, []string{
		"dynamodb:BatchWriteItem", "sqs:SendMessage", "logs:CreateLogStream", "logs:PutLogEvents", "ec2:DeleteNetworkInterface",
	}, lo.Uniq(others))
}

var isRead = regexp.MustCompile(`:(Get|BatchGet|List|Describe|Query)`)

func TestManualNamesEveryGrantedAction(t *testing.T) {
	called, implied, found := strings.Cut(string(readFile(t, "../../docs/security.md")), "## Implicit actions")
	assert.True(t, found)
	for _, name := range functionNames {
		for _, s := range slices.Concat(policyOf(t, synthesized(t, "custom"), name), policyOf(t, synthesized(t, "add-ons"), name)) {
			section := called
			if strings.HasPrefix(s.Sid, implicit) || s.Effect == "Deny" {
				section = implied
			}
			for _, action := range s.Action {
				_, operation, _ := strings.Cut(action, ":")
				assert.True(t, strings.Contains(section, operation+"`"), "docs/security.md lacks %s", action)
			}
		}
	}
}
