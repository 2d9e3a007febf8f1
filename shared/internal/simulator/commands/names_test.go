package commands

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
	"github.com/elbsync/elbsync/shared/internal/simulator/stack"
	"github.com/elbsync/elbsync/shared/settings"
)

func TestATagWithoutItsContextKeyIsNamed(t *testing.T) {
	e := newEmbedded(t, "")
	assert.Contains(t, e.run(exitProblem, "wait", "web", "--for", "dns").log, "declares no name")
	e.tag(e.balancer, api.TagDNSName, "www.example.com")
	assert.Contains(t, e.run(exitProblem, "wait", "web", "--for", "dns").log, "elbsync:hosted-zones")
	assert.Regexp(t, `warning +add-ons +web: elbsync:dns-name: .*elbsync:hosted-zones`, e.run(exitOK, "doctor").out)
	e.run(exitOK, "wait", "web", "--for", "ready")
}

func TestWaitingForNamesEndsOnlyOnceTheyAreAnnounced(t *testing.T) {
	s := settings.Default()
	s.AddOns = settings.AddOns{HostedZones: "Z1", Shield: true}
	e := newEmbeddedWith(t, stack.Options{Settings: &s}, api.KindApplication, "")
	zone := e.AWS.CreateZone(model.HostedZone{ID: "Z1", Name: "example.com"})
	e.AWS.Inject(awssim.Rule{Fault: awssim.Hang, Calls: "shield"})
	e.Deliver = func(awssim.Event) []time.Duration { return nil }
	e.Sweeping = false
	require.NoError(t, e.AWS.Tag(e.balancer, map[string]string{api.TagDNSName: "www.example.com", api.TagShield: "true"}))
	assert.Regexp(t, `ChangeResourceRecordSets +web +www.example.com in Z1: alias to web`, e.run(exitOK, "plan", "web").out)
	assert.Zero(t, zone.Len())
	e.tag(e.balancer, api.TagEnabled, "observe")
	e.run(exitProblem, "replay", "web", "--dry-run")
	e.run(exitProblem, "wait", "web", "--for", "dns")
	assert.Contains(t, e.run(exitOK, "plan").out, "alias to web")
	e.tag(e.balancer, api.TagEnabled, "true")

	assert.Regexp(t, `dns-name +www.example.com \(Z1\) +active`, e.run(exitOK, "wait", "web", "--for", "dns").out)
	assert.NotEmpty(t, zone.Answer("www.example.com", model.TypeA))
	assert.Equal(t, api.EventDNSNameReady, e.Published[len(e.Published)-1].Type)
	assert.Regexp(t, `(?s)shield +true +pending.*Unreachable.*shield.us-east-1.amazonaws.com`, e.run(exitOK, "status", "web").out)
	e.run(exitOK, "drain", e.ids[0])
}

func TestWaitingForANameDoesNotTrustWhatWasTrueBeforeASwitchOff(t *testing.T) {
	s := settings.Default()
	s.AddOns = settings.AddOns{HostedZones: "Z1"}
	e := newEmbeddedWith(t, stack.Options{Settings: &s}, api.KindApplication, "")
	e.AWS.CreateZone(model.HostedZone{ID: "Z1", Name: "example.com"})
	e.tag(e.balancer, api.TagDNSName, "www.example.com")
	e.tag(e.balancer, api.TagEnabled, "false")
	e.untag(e.balancer, api.TagDNSName)
	green := map[string]string{api.TagEnabled: "true", api.TagMatch + "role": "web", api.TagListener + "80": "", api.TagDNSName: "www.example.com"}
	_, err := e.AWS.CreateBalancer(awssim.Balancer{Name: "green", Kind: api.KindApplication, Tags: green})
	require.NoError(t, err)
	e.run(exitOK, "wait", "green", "--for", "dns")
	require.NoError(t, e.AWS.Tag(e.balancer, map[string]string{api.TagEnabled: "true", api.TagDNSName: "www.example.com"}))
	assert.Contains(t, e.run(exitTimeout, "wait", "web", "--for", "dns", "--timeout", "2m").log, "green has it")
}
