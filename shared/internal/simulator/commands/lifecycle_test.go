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

func TestTheCommandShowsWhatAutoScalingIsDoing(t *testing.T) {
	e := newEmbedded(t, "")
	e.AWS.LifecycleHooks["fleet"] = []awssim.LifecycleHook{{Hook: model.Hook{Name: "elbsync-drain", Timeout: time.Minute}}}
	instance := awssim.Instance{State: awssim.Running, Tags: map[string]string{"role": "web"}}
	member, err := e.AWS.LaunchIn("fleet", instance, false)
	require.NoError(t, err)
	warm, err := e.AWS.LaunchIn("fleet", instance, true)
	require.NoError(t, err)
	e.Run(2 * time.Minute)

	assert.Regexp(t, `warning +hooks +the hook elbsync-drain of fleet times out after 1m0s, and \S+ drains for 5m0s`, e.run(exitOK, "doctor").out)
	assert.Regexp(t, `NotInService +its state in Auto Scaling is Warmed:Running`, e.run(exitOK, "explain", warm.ID).out)

	require.NoError(t, e.AWS.ScaleIn(member.ID))
	e.Run(time.Minute)
	waits := `in a hook +` + member.ID + ` +Terminating:Wait for \S+ \(\S+ is draining in web-80`
	assert.Regexp(t, waits, e.run(exitOK, "status", "web").out)
	assert.Regexp(t, waits, e.run(exitOK, "explain", member.ID).out)
	assert.ElementsMatch(t, []string{member.ID, warm.ID}, e.report("status", "web").Resources[0].NotInService)

	e.AWS.Inject(awssim.Rule{Fault: awssim.Hang, Calls: "auto-scaling"})
	assert.Contains(t, e.run(exitRefused, "drain", e.ids[0]).log, "autoscaling.us-east-1.amazonaws.com")
}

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

func TestADrainUnderObserveSaysThatItsChangesWereOnlyPlanned(t *testing.T) {
	e, _ := patchable(t, "5")
	assert.NotContains(t, e.run(exitOK, "drain", e.ids[0]).out, "only planned")
	e.tag(e.balancer, api.TagEnabled, "observe")
	assert.Regexp(t, `(?s)DeregisterTargets.*only planned`, e.run(exitProblem, "drain", e.ids[1]).out)
}
