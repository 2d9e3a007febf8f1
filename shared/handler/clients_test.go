package handler

import (
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
	"github.com/elbsync/elbsync/shared/internal/simulator/stack"
	"github.com/elbsync/elbsync/shared/settings"
)

// The simulator gives every function every client, so no scenario can show that one is missing.
func TestTheSweepHasTheClientsThatADryRunOfAddOnsCalls(t *testing.T) {
	const webACL = "arn:aws:wafv2:us-east-1:123456789012:regional/webacl/shop/1"
	s := settings.Default()
	s.AddOns = settings.AddOns{HostedZones: "ZPUBLIC", WAF: true, Shield: true}
	w := stack.New(stack.Options{NoSweep: true, Settings: &s})
	t.Cleanup(w.Close)
	w.AWS.WebACLs = []string{webACL}
	w.AWS.CreateZone(model.HostedZone{ID: "ZPUBLIC", Name: "example.com"})
	_, err := w.AWS.CreateBalancer(awssim.Balancer{Name: "shop", Kind: api.KindApplication, Tags: map[string]string{
		api.TagEnabled: "true", api.TagMatch + "role": "web", api.TagListener + "80": "",
		api.TagDNSName: "shop.example.com", api.TagWebACL: webACL, api.TagShield: "true",
	}})
	require.NoError(t, err)
	require.True(t, w.Settle(time.Hour))

	_, err = w.Report(settings.Sweep, []byte(`{"loadBalancers": ["shop"], "dryRun": true}`))
	require.NoError(t, err)
	called := map[awssim.Service]bool{}
	for _, call := range w.AWS.Calls {
		called[call.Service] = called[call.Service] || call.Function == settings.Sweep
	}
	clients := sweepClients(aws.Config{})
	for service, built := range map[awssim.Service]bool{
		awssim.Route53: clients.Route53 != nil, awssim.WAF: clients.WAF != nil, awssim.Shield: clients.Shield != nil,
	} {
		assert.True(t, called[service], "the sweep does not call %s", service)
		assert.True(t, built, "the sweep has no client for %s", service)
	}
}
