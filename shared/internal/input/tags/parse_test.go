package tags

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
)

const (
	alb   = api.KindApplication
	nlb   = api.KindNetwork
	group = api.KindTargetGroup
)

// enabled returns a valid declaration's tags, and then the given keys and values.
func enabled(pairs ...string) map[string]string {
	tags := map[string]string{"elbsync:enabled": "true", "elbsync:match:role": "web"}
	for i := 0; i < len(pairs); i += 2 {
		tags[pairs[i]] = pairs[i+1]
	}
	return tags
}

// withoutDigest lets a test spell out a whole declaration.
func withoutDigest(d model.Declaration) model.Declaration {
	d.Digest = ""
	return d
}

func onPorts(members model.Members, ports ...int32) model.Members {
	members.Ports = ports
	return members
}

func TestControlPlane(t *testing.T) {
	members := model.Members{Selector: model.Selector{"role": {"web"}}, MinHealthy: 1}
	shape := model.Shape{Protocol: "TCP", TargetType: "instance", AddressType: "ipv4"}
	health := func(path string, timeout int32) model.HealthCheck {
		return model.HealthCheck{
			Protocol: "HTTPS", Port: "traffic-port", Path: path, Matcher: "200-399",
			Interval: 10, Timeout: timeout, HealthyThreshold: 2, UnhealthyThreshold: 2,
		}
	}
	assert.Equal(t, model.Declaration{Tagged: true, Mode: api.ModeSync, Members: members, Desired: model.Desired{
		Groups: []model.Group{
			{
				ID: "6443", Shape: shape, Health: health("/readyz", 10), Members: onPorts(members, 6443),
				Attributes: map[string]string{"preserve_client_ip.enabled": "false"},
			},
			{ID: "22623", Shape: shape, Health: health("/healthz", 5), Members: onPorts(members, 22623)},
		},
		Listeners: []model.Listener{
			{Port: 6443, Protocol: "TCP", Default: model.ForwardTo("6443")},
			{Port: 22623, Protocol: "TCP", Default: model.ForwardTo("22623")},
		},
	}}, withoutDigest(Parse(nlb, enabled(
		"Name", "api",
		"elbsync:listener:6443", "health-protocol=HTTPS health-path=/readyz health-timeout=10 attribute.preserve_client_ip.enabled=false",
		"elbsync:listener:22623", "health-protocol=HTTPS health-path=/healthz",
	))))
}

func TestTargetGroupAsPeopleTypeIt(t *testing.T) {
	members := model.Members{
		Selector:  model.Selector{"Node_Role": {"Web Tier"}, "node_role": {""}, "aws:autoscaling:groupName": {"a"}},
		Interface: 1, MinHealthy: 0,
	}
	given := []string{api.TagPorts, api.TagInterface, api.TagMinHealthy}
	assert.Equal(t, model.Declaration{Tagged: true, Mode: api.ModeObserve, Members: members, Given: given, Desired: model.Desired{
		Groups: []model.Group{{Existing: true, Members: onPorts(members, 80, 8081)}},
	}}, withoutDigest(Parse(group, map[string]string{
		"ELBSync:Enabled":                         "Observe",
		"elbsync:MATCH:Node_Role":                 "Web Tier",
		"elbsync:match:node_role":                 "",
		"elbsync:match:aws:autoscaling:groupName": "a",
		"\u00a0elbsync : ports\u00a0":             " 8081\u00a0 80 80",
		"elbsync:ports":                           "80 8081",
		"elbsync:interface":                       " 1 ",
		"elbsync:Min_Healthy":                     "0",
	})))
}

func TestEachGroupHasTheResourcesMembersOnItsOwnPorts(t *testing.T) {
	// The listeners' keys sort before the selector's and min-healthy's, so they are read first.
	got := Parse(nlb, enabled(
		"elbsync:interface", "1", "elbsync:min-healthy", "3",
		"elbsync:listener:80", "", "elbsync:listener:443", "target-port=8443",
	))
	members := model.Members{Selector: model.Selector{"role": {"web"}}, Interface: 1, MinHealthy: 3}
	require.Empty(t, got.Errors)
	require.Len(t, got.Groups, 2)
	assert.Equal(t, members, got.Members)
	assert.Equal(t, onPorts(members, 80), withGroup(got, got.Listeners[0]).Members)
	assert.Equal(t, onPorts(members, 8443), withGroup(got, got.Listeners[1]).Members)
}

func TestARedirectHasNoGroup(t *testing.T) {
	got := Parse(alb, enabled("elbsync:listener:80", "redirect-to=443", "elbsync:listener:443", cert))
	require.Empty(t, got.Errors)
	require.Len(t, got.Listeners, 2)
	assert.Equal(t, model.Action{Redirect: model.Redirect{Port: 443}}, got.Listeners[0].Default)
	require.Len(t, got.Groups, 1)
	assert.Equal(t, model.ListenerGroupID(443), got.Groups[0].ID)
}

func TestAResourceThatHoldsTargetsIsOneExistingGroup(t *testing.T) {
	members := model.Members{Selector: model.Selector{"role": {"web"}}, MinHealthy: 1}
	for _, kind := range []api.Kind{group, api.KindClassic} {
		got := Parse(kind, enabled())
		require.Empty(t, got.Errors)
		assert.Equal(t, model.Desired{Groups: []model.Group{{Existing: true, Members: members}}}, got.Desired, kind)
	}
}

func TestMode(t *testing.T) {
	for name, c := range map[string]struct {
		tags   map[string]string
		tagged bool
		mode   api.Mode
		err    string
	}{
		"no tags":           {nil, false, api.ModeOff, ""},
		"owner only":        {map[string]string{"elbsync:owner": "arn", "elbsync": "x"}, false, api.ModeOff, ""},
		"off, no selector":  {map[string]string{"elbsync:enabled": "FALSE"}, true, api.ModeOff, ""},
		"mistyped key":      {map[string]string{"elbsync:enabeld": "true"}, true, api.ModeOff, "did you mean elbsync:enabled?"},
		"mistyped prefix":   {map[string]string{"elbsnyc:enabled": "true"}, true, api.ModeOff, "did you mean elbsync:enabled?"},
		"no selector":       {map[string]string{"elbsync:enabled": "observe"}, true, api.ModeObserve, "elbsync:match:KEY: missing"},
		"wrong value":       {enabled("elbsync:enabled", "ture"), true, "", `"ture" is not valid; did you mean true? accepted: true, observe, false`},
		"space in value":    {enabled("elbsync:enabled", "true\u00a0"), true, "", "IAM"},
		"space in key":      {enabled(" elbsync:enabled", "true"), true, "", "IAM"},
		"two that agree":    {enabled("ELBSYNC:ENABLED", "TRUE"), true, api.ModeSync, ""},
		"two that disagree": {enabled("ELBSYNC:ENABLED", "false"), true, "", "disagrees"},
	} {
		t.Run(name, func(t *testing.T) {
			got := Parse(nlb, c.tags)
			assert.Equal(t, c.tagged, got.Tagged)
			assert.Equal(t, c.mode, got.Mode)
			if c.err == "" {
				assert.Empty(t, got.Errors)
				return
			}
			require.Len(t, got.Errors, 1)
			assert.Contains(t, got.Errors[0], c.err)
		})
	}
}

func TestWrongTags(t *testing.T) {
	for _, c := range []struct {
		kind             api.Kind
		key, value, want string
	}{
		{nlb, "elbsync:listner:443", "", "did you mean elbsync:listener:PORT?"},
		{nlb, "elbsync:listener-443", "", "did you mean elbsync:listener:PORT?"},
		{nlb, "elbsnyc:listener:443", "", "did you mean elbsync:listener:PORT?"},
		{nlb, "elbsync-match:env", "", "did you mean elbsync:match:KEY?"},
		{nlb, "elbsync:colour", "", "unknown tag; accepted: elbsync:enabled, "},
		{nlb, "elbsync:owner:x", "", "unknown tag"},
		{nlb, "elbsync:", "", "unknown tag"},
		{group, "elbsync:port", "80", "did you mean elbsync:ports?"},
		{nlb, "elbsync:listener", "", "1 to 65535"},
		{nlb, "elbsync:listener:65536", "", `"65536" is not valid; accepted: 1 to 65535`},
		{group, "elbsync:listener:80", "", "membership only"},
		{api.KindClassic, "elbsync:listener:80", "", "membership only"},
		{alb, "elbsync:ports", "80", "belongs on a target group"},
		{group, "elbsync:ports", " ", "is empty"},
		{group, "elbsync:ports", "80-90", "with spaces between"},
		{nlb, "elbsync:drain", "true", "belongs on an instance"},
		{nlb, "elbsync:interface", "eth1", "0 to 255"},
		{nlb, "elbsync:min-healthy", "-1", "0 to 10000"},
		{nlb, "elbsync:match:", "web", "names no instance tag"},
		{nlb, "elbsync:match: env", "prod", `did you mean "env"?`},
		{nlb, "elbsync:match:env", "prod\u00a0", `did you mean "prod"?`},
		{nlb, "elbsync:match:role ", "web", `did you mean "role"?`},
	} {
		t.Run(c.key+"="+c.value, func(t *testing.T) {
			got := Parse(c.kind, enabled(c.key, c.value))
			require.Len(t, got.Errors, 1)
			assert.True(t, strings.HasPrefix(got.Errors[0], c.key+": "), got.Errors[0])
			assert.Contains(t, got.Errors[0], c.want)
			assert.Equal(t, api.ModeSync, got.Mode)
			assert.Equal(t, []string{"web"}, got.Members.Selector["role"], "the other tags are still read")
		})
	}
}

func TestTwoSpellingsMustAgree(t *testing.T) {
	for _, c := range []struct {
		kind                           api.Kind
		key, value, twin, same, differ string
	}{
		{nlb, "elbsync:listener:80", "", "elbsync:listener:080", "protocol=tcp", "target-port=81"},
		{nlb, "elbsync:match:env", "prod", "ELBSYNC:match:env", "prod", "Prod"},
		{nlb, "elbsync:min-healthy", "2", "elbsync:min_healthy", "02", "3"},
		{nlb, "elbsync:interface", "1", "elbsync:Interface", " 1", "0"},
		{group, "elbsync:ports", "80 81", "elbsync:Ports", "81 80", "80"},
	} {
		assert.Equal(t, Parse(c.kind, enabled(c.key, c.value)), Parse(c.kind, enabled(c.key, c.value, c.twin, c.same)))
		errs := Parse(c.kind, enabled(c.key, c.value, c.twin, c.differ)).Errors
		require.Len(t, errs, 1, c.key)
		assert.Contains(t, errs[0], c.key)
		assert.Contains(t, errs[0], c.twin)
	}
}

func TestGatewayPointsToItsGroup(t *testing.T) {
	got := Parse(api.KindGateway, enabled())
	assert.Equal(t, api.ModeSync, got.Mode)
	require.Len(t, got.Errors, 2)
	assert.Contains(t, got.Errors[0], "tag its target group")
}

func TestIsOurs(t *testing.T) {
	for _, key := range []string{
		"elbsync:owner", "ELBSYNC:anything", " elbsync :x", "elbsnyc:listener:443", "elb-sync:listener:80", "elb_sync:enabled",
		"elbsync-listener:80", "elbsync.min_healthy", "elbsynclistener:80", "elbsyncc:ports", "elbsyn:match:a", "albsync:enabled",
		"elbsync/listener/80", ":elbsync:enabled",
	} {
		assert.True(t, IsOurs(key), key)
	}
	for _, key := range []string{
		"", "Name", "elbsync", "elbsync-version", "elbsync-ownership", "dbsync:enabled", "websync:enabled", "sync:enabled",
		"elbv2.k8s.aws/cluster", "kubernetes.io/role/elb", "team:elbsync:enabled",
	} {
		assert.False(t, IsOurs(key), key)
	}
}

func TestOwnerIsOnlyTheKeyThatWeWrite(t *testing.T) {
	assert.Equal(t, "arn", Owner(map[string]string{"elbsync:owner": "arn"}))
	assert.Empty(t, Owner(map[string]string{"ELBSYNC:OWNER": "arn"}))
}

func TestEveryWordForStoppingSwitchesOff(t *testing.T) {
	for _, word := range []string{"false", "off", "No", "DISABLED", "0", " off\u00a0"} {
		got := Parse(nlb, enabled("elbsync:enabled", word))
		assert.Equal(t, api.ModeOff, got.Mode, word)
		assert.True(t, got.SwitchedOff, word)
		assert.Empty(t, got.Errors, word)
	}
	for _, word := range []string{"on", "yes", "1"} {
		assert.NotEmpty(t, Parse(nlb, enabled("elbsync:enabled", word)).Errors, "IAM would not read %s as true", word)
	}
}

func TestTheGuardTag(t *testing.T) {
	absent, standard := Parse(group, enabled()), Parse(group, enabled("elbsync:guard", "standard"))
	strict := Parse(group, enabled("elbsync:guard", "Strict"))
	assert.Equal(t, absent.Members, standard.Members)
	assert.Equal(t, absent.Digest, standard.Digest)
	assert.Equal(t, []string{api.TagGuard}, standard.Given, "saying the default is not losing the tag")
	assert.True(t, strict.Groups[0].Members.Strict)
	assert.NotEqual(t, absent.Digest, strict.Digest)

	wrong := Parse(nlb, enabled("elbsync:guard", "strcit")).Errors
	require.Len(t, wrong, 1)
	assert.Contains(t, wrong[0], "did you mean strict?")
}
