//go:build e2e

package e2e_test

import (
	"strings"
	"testing"

	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/shield"
	shieldtypes "github.com/aws/aws-sdk-go-v2/service/shield/types"
	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/infra/e2e/internal/localaws"
	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/settings"
)

// The stack's own tests show that the context key copy-tags leads to this setting.
func TestCopiedTagsComeWithEachCreation(t *testing.T) {
	w := newWorld(t)
	require.NoError(t, w.EditSettings(func(s *settings.Settings) { s.CopyTags = "cost-center,absent" }))
	b := w.createResolved("web", alb, lo.Assign(listening(80), tags{
		"elbsync:rule:80:10": "path-prefix=/old respond=410", api.TagShield: "true", "cost-center": "1234", "team": "not listed",
	}))
	w.awaitServing(b, nil, 80)
	listener := w.listener(b, 80).ListenerArn
	eventually(w, "rules", []string{"10", "default"}, func() []string { return w.priorities(listener) })
	var protection *shield.DescribeProtectionOutput
	eventually(w, "the protection", nil, func() (err error) {
		protection, err = w.Shield.DescribeProtection(w.ctx, &shield.DescribeProtectionInput{ResourceArn: &b.arn})
		return err
	})

	for _, arn := range []string{w.listeners(b)[80], *listener, *w.rules(listener)[0].RuleArn} {
		output, err := w.ELB.DescribeTags(w.ctx, &elb.DescribeTagsInput{ResourceArns: []string{arn}})
		require.NoError(t, err)
		assert.ElementsMatch(t, tags{api.TagOwner: b.arn, "cost-center": "1234"}.forELB(), output.TagDescriptions[0].Tags, arn)
	}
	output, err := w.Shield.ListTagsForResource(w.ctx, &shield.ListTagsForResourceInput{ResourceARN: protection.Protection.ProtectionArn})
	require.NoError(t, err)
	assert.Equal(t, []shieldtypes.Tag{{Key: new("cost-center"), Value: new("1234")}}, output.Tags)
	// A policy that demands the tag would refuse a creation that is tagged only afterwards.
	for _, call := range w.Calls(localaws.ServiceELB) {
		assert.True(t, !strings.HasPrefix(call.Operation, "Create") || call.Names("cost-center"), "%s lacks the tag", call)
	}
}
