package sim_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/sim"
)

const albDefaults = "target-protocol=HTTP protocol-version=HTTP1 target-type=instance ip-address-type=ipv4 " +
	"health-protocol=HTTP health-port=traffic-port health-path=/ health-matcher=200-399 " +
	"health-interval=10 health-timeout=5 healthy-threshold=2 unhealthy-threshold=2"

func TestValidationOfReleasedTagsHasNoNewField(t *testing.T) {
	got, err := json.Marshal(sim.Validate(api.KindApplication, map[string]string{
		"elbsync:enabled": "true", "elbsync:match:role": "web", "elbsync:min-healthy": "2", "elbsync:listener:80": "",
	}))
	require.NoError(t, err)
	assert.JSONEq(t, `{"mode":"`+string(api.ModeSync)+`","errors":[],"warnings":[],"selector":{"role":"web"},
		"listeners":["80: protocol=HTTP target-port=80 `+albDefaults+`"]}`, string(got))
}

func TestValidationFillsInGroupsAndRules(t *testing.T) {
	got := sim.Validate(api.KindApplication, map[string]string{
		"elbsync:enabled":                  "true",
		"elbsync:match-any:env":            "b+a",
		"elbsync:group:web":                "target-port=3000 match.tier=web",
		"elbsync:listener:80":              "forward=web respond=503",
		"elbsync:listener:80:respond-body": "Back soon",
		"elbsync:listener:81":              "min-healthy=0 replace=auto",
		"elbsync:listener:82":              "respond=404",
		"elbsync:rule:80:5":                "host=.Example.com redirect-host=example.org",
	})
	assert.Equal(t, sim.Validation{
		Mode: api.ModeSync, Errors: []string{}, Warnings: []string{},
		Selector: map[string]string{}, SelectorAny: map[string][]string{"env": {"a", "b"}},
		Groups: []string{"web: match-any.env=a+b match.tier=web min-healthy=1 interface=0 target-port=3000 " + albDefaults + " replace=hold"},
		Listeners: []string{
			`80: protocol=HTTP forward=web respond=503 respond-type=text/plain respond-body="Back soon"`,
			"81: protocol=HTTP min-healthy=0 target-port=81 " + albDefaults + " replace=auto",
			"82: protocol=HTTP respond=404 respond-type=text/plain",
		},
		Rules: []string{"80:5: host=*.example.com redirect-host=example.org"},
	}, got)
}

func TestValidationPointsAQueryToItsSetting(t *testing.T) {
	got := sim.Validate(api.KindApplication, map[string]string{"elbsync:listener:80": "health-path=/up?full=1"})
	require.Len(t, got.Errors, 1)
	assert.Contains(t, got.Errors[0], "health-query=")
}

func TestValidate(t *testing.T) {
	validate := func(listener string) sim.Validation {
		return sim.Validate(api.KindNetwork, map[string]string{api.TagEnabled: "true", api.TagMatch + "role": "api", api.TagListener + "443": listener})
	}
	plain := validate("")
	assert.Equal(t, api.ModeSync, plain.Mode)
	assert.Empty(t, plain.Errors)
	assert.Contains(t, plain.Listeners[0], "443: protocol=TCP target-port=443 ")
	assert.Contains(t, plain.Warnings[0], "attribute.preserve_client_ip.enabled=false")
	assert.Equal(t, plain, validate(strings.TrimPrefix(plain.Listeners[0], "443: ")), "a line can be pasted back")

	assert.Empty(t, validate("attribute.preserve_client_ip.enabled=false").Warnings)
	assert.Empty(t, validate("target-type=ip").Warnings)
	assert.Contains(t, validate("helth-path=/").Errors[0], "health-path")
	assert.Contains(t, strings.Join(validate("health-path=/a?b").Errors, "\n"), "ELB would refuse")
}
