package app_test

import (
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
	"github.com/elbsync/elbsync/shared/settings"
)

func TestTheListedTagsAreCopiedAtCreationOnly(t *testing.T) {
	s := settings.Default()
	s.CopyTags, s.AddOns.Shield = "Cost Center,Team,Missing", true
	w := newWorldWith(t, s)
	balancer, err := w.AWS.CreateBalancer(awssim.Balancer{Name: "shop", Kind: api.KindApplication, Tags: map[string]string{
		api.TagEnabled: "true", api.TagMatch + "role": "web", api.TagListener + "80": "", "elbsync:rule:80:10": "path=/gone respond=410",
		api.TagShield: "true", "Cost Center": "42", "Team": "", "Other": "not listed",
	}})
	require.NoError(t, err)
	require.True(t, w.Settle(settings.Default().DNS.Timeout.Duration))

	copied := map[string]string{"Cost Center": "42", "Team": ""}
	owned := lo.Assign(copied, map[string]string{api.TagOwner: balancer.ARN})
	created := map[string]map[string]string{}
	for _, call := range w.AWS.Calls {
		if len(call.RequestTags) > 0 {
			created[call.Operation] = call.RequestTags
		}
	}
	assert.Equal(t, map[string]map[string]string{
		"CreateTargetGroup": owned, "CreateListener": owned, "CreateRule": owned, "CreateProtection": copied,
	}, created)

	w.settle()
	require.NoError(t, w.AWS.Tag(balancer.ARN, map[string]string{"Cost Center": "43"}))
	assert.Empty(t, w.ask(api.Request{LoadBalancers: []string{"shop"}}).Changes)
}
