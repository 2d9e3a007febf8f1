package app_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
	"github.com/elbsync/elbsync/shared/settings"
)

func TestADeletedZoneIsReportedAndHoldsUpNoOther(t *testing.T) {
	s := settings.Default()
	s.AddOns.HostedZones = "ZDELETED,ZPUBLIC"
	w := newWorldWith(t, s)
	zone := w.AWS.CreateZone(model.HostedZone{ID: "ZPUBLIC", Name: "example.com"})
	arn := w.balancer("api", map[string]string{api.TagDNSName: "api.example.com"})
	w.instance("web")
	w.settle()

	balancer, _ := w.AWS.Balancer(arn)
	assert.Equal(t, strings.ToLower(balancer.DNSName), zone.Answer("api.example.com", model.TypeA))
	problems := w.ask(api.Request{Status: true}).Problems
	require.Equal(t, []api.Reason{api.Refused}, reasons(problems))
	assert.Equal(t, arn, problems[0].Resource)
	assert.Contains(t, problems[0].Message, "the hosted zone ZDELETED does not exist; take it out of the context key elbsync:hosted-zones")
	assert.Zero(t, w.AWS.DeadLetters.Len())

	w.Settings.AddOns.HostedZones = "ZPUBLIC"
	w.Redeploy()
	assert.Empty(t, w.ask(api.Request{LoadBalancers: []string{"api"}}).Problems)
	assert.Empty(t, w.ask(api.Request{Status: true}).Problems)
}
