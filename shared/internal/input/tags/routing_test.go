package tags

import (
	"strings"
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
)

const https = "listener:443 = " + cert

// typed returns the tags of "KEY = VALUE" lines that lack the prefix. A later line replaces an earlier one.
func typed(lines ...string) map[string]string {
	return lo.SliceToMap(lines, func(line string) (string, string) {
		key, value, _ := strings.Cut(line, " =")
		return api.TagPrefix + strings.TrimSpace(key), strings.TrimPrefix(value, " ")
	})
}

func valid(t *testing.T, kind api.Kind, lines ...string) model.Declaration {
	t.Helper()
	got := Parse(kind, lo.Assign(enabled(), typed(lines...)))
	require.Empty(t, got.Errors, lines)
	return got
}

func TestAGroupAddsToTheLoadBalancersMembers(t *testing.T) {
	got := valid(t, nlb, "match-any:env = b+a+b", "guard = strict", "min-healthy = 3", "interface = 1",
		"group:B = target-port=2 match.role=Api match-any.Zone_A=y+x min-healthy=0 interface=0 target-port-tag=Ports replace=Auto",
		"group:a = target-port=1", "group:a:match.aws:autoscaling:groupName = a b=c+d", "group:a:match.empty =", "listener:80 =")
	inherited := model.Selector{"role": {"web"}, "env": {"a", "b"}}
	assert.Equal(t, inherited, got.Members.Selector)
	assert.Equal(t, []model.Members{
		{Selector: inherited, Ports: []int32{80}, MinHealthy: 3, Interface: 1, Strict: true},
		{
			Selector: lo.Assign(inherited, model.Selector{"aws:autoscaling:groupName": {"a b=c+d"}, "empty": {""}}),
			Ports:    []int32{1}, MinHealthy: 3, Interface: 1, Strict: true,
		},
		{Selector: model.Selector{"role": {"Api"}, "env": {"a", "b"}, "Zone_A": {"x", "y"}}, Ports: []int32{2}, PortsTag: "Ports", Strict: true},
	}, lo.Map(got.Groups, func(g model.Group, _ int) model.Members { return g.Members }))
	assert.True(t, got.Groups[2].AutoReplace)
	assert.False(t, got.GroupsSelect)
}

func TestPortsTag(t *testing.T) {
	got := valid(t, group, "ports-tag = My_Ports")
	assert.Equal(t, "My_Ports", got.Members.PortsTag)
	assert.Equal(t, "My_Ports", got.Groups[0].Members.PortsTag)
	assert.Equal(t, []string{api.TagPortsTag}, got.Given)
}

func TestWhoNeedsASelector(t *testing.T) {
	for _, c := range []struct {
		lines        []string
		groupsSelect bool
		errors       []string
	}{
		{[]string{"listener:80 = match.a=b"}, true, nil},
		{[]string{"listener:80 = respond=404"}, true, nil},
		{[]string{"enabled = false", "group:a = target-port=1 match.a=b"}, true, nil},
		{[]string{"enabled = false", "group:a = target-port=1"}, false, nil},
		{[]string{"listener:80 = redirect-to=443"}, false, []string{"elbsync:match:KEY: missing"}},
		{[]string{"listener:80 = match.a=b", "listener:81 =", "group:A = target-port=1"}, false, []string{"group:A: its group has no", "listener:81: its group has no"}},
	} {
		got := Parse(alb, typed(append([]string{"enabled = true"}, c.lines...)...))
		assert.Equal(t, c.groupsSelect, got.GroupsSelect, c.lines)
		assertEach(t, c.errors, got.Errors, c.lines[0])
	}
	assertEach(t, []string{"elbsync:match:KEY: missing"}, Parse(group, typed("enabled = true", "ports-tag = p")).Errors, "an existing group")
}

func TestDefaultActions(t *testing.T) {
	type to = []model.WeightedGroup
	closed := model.Response{Code: 503, ContentType: "text/plain"}
	for settings, want := range map[string]model.Action{
		"forward=B:50":                         {Forward: to{{ID: "b", Weight: 1}}},
		"forward=b+a":                          {Forward: to{{ID: "b", Weight: 1}, {ID: "a", Weight: 1}}},
		"forward=b:0+a:999":                    {Forward: to{{ID: "b"}, {ID: "a", Weight: 999}}},
		"forward=a respond=503":                {Forward: to{{ID: "a", Weight: 1}}, Response: closed},
		"redirect-to=443 respond=503":          {Redirect: model.Redirect{Port: 443}, Response: closed},
		"redirect-host=A.com redirect-path=/B": {Redirect: model.Redirect{Host: "a.com", Path: "/B"}},
	} {
		got := valid(t, alb, "group:a = target-port=1", "group:b = target-port=2", "listener:80 = "+settings)
		assert.Equal(t, want, got.Listeners[0].Default, settings)
		assert.Len(t, got.Groups, 2, "the listener has no group of its own")
	}
}

func TestAResponseKeepsTheListenersOwnGroup(t *testing.T) {
	for settings, optional := range map[string]bool{"": true, "target-port=81": false} {
		want := valid(t, alb, "listener:80 = "+settings).Groups
		want[0].Optional = optional
		got := valid(t, alb, "listener:80 = "+settings, "listener:80:respond = 503")
		assert.Equal(t, want, got.Groups)
		assert.True(t, got.Listeners[0].Default.Names("80"))
	}
	assert.Empty(t, Parse(alb, typed("enabled = true", "listener:80 = respond=503")).Groups)
}

func TestRulesAreInELBsSpellingAndOrder(t *testing.T) {
	got := valid(t, alb, "listener:80 =",
		"rule:80:100 = source-ip=2001:DB8::1 path=/a path-prefix=/a Header.X_Beta=On redirect-to=443",
		"rule:80:20 =", "rule:80:20:path-prefix = /", "rule:80:20:respond = 200", "Rule:080:20: Respond_Body = a = b+c ")
	assert.Equal(t, []model.Rule{
		{
			Priority: 20, Conditions: []model.Condition{{Field: model.PathPattern, Values: []string{"/*"}}},
			Action: model.Action{Response: model.Response{Code: 200, ContentType: "text/plain", Body: "a = b+c "}},
		},
		{Priority: 100, Action: model.Action{Redirect: model.Redirect{Port: 443}}, Conditions: []model.Condition{
			{Field: model.HTTPHeader, Header: "x_beta", Values: []string{"On"}},
			{Field: model.PathPattern, Values: []string{"/a", "/a/*"}},
			{Field: model.SourceIP, Values: []string{"2001:db8::1/128"}},
		}},
	}, got.Listeners[0].Rules)
	assert.Equal(t, []string{"elbsync:rule:80:20:path-prefix", "elbsync:rule:80:20:respond", "elbsync:rule:80:20:respond-body"}, got.SettingTags)
}

func TestListenerExtras(t *testing.T) {
	const frame, server = "routing.http.response.x_frame_options.header_value", "routing.http.response.server.enabled"
	got := valid(t, alb, "listener:443 = protocol=HTTPS health-query=a=1+b=2 listener-attribute.new.thing=Aa", "listener:443:certificate = "+certARN,
		"listener:443:extra-certificate.a = "+certARN+"2", "listener:443:extra-certificate.b = "+certARN, "listener:443:extra-certificate.c = "+certARN,
		"listener:443:listener-attribute."+frame+" = DENY", "listener:443:listener_attribute."+server+" = False ")
	assert.Equal(t, []string{certARN, certARN + "2"}, got.Listeners[0].ExtraCertificates)
	assert.Equal(t, map[string]string{frame: "DENY", server: "false", "new.thing": "Aa"}, got.Listeners[0].Attributes)
	assert.Equal(t, "/?a=1&b=2", got.Groups[0].Health.Path)
}

func TestRedirectLoops(t *testing.T) {
	const toWWW = "rule:443:9 = host=.a.com redirect-host=www.a.com"
	for _, c := range []struct {
		loops bool
		lines []string
	}{
		{true, []string{toWWW}},
		{false, []string{toWWW, "rule:443:1 = host=www.a.com respond=200"}},
		{true, []string{toWWW, "rule:443:1 = path=/x respond=200", "rule:443:10 = host=www.a.com respond=200"}},
		{false, []string{"rule:443:9 = host=a.com redirect-host=www.a.com redirect-to=443"}},
		{false, []string{"rule:443:9 = path=/x redirect-host=b.com"}},
		{true, []string{"rule:443:9 = path-prefix=/a redirect-path=/a/b"}},
		{false, []string{"rule:443:9 = path-prefix=/a redirect-path=/ab"}},
		{false, []string{"rule:443:9 = path-prefix=/a redirect-path=/a/b redirect-to=8443"}},
		{true, []string{"rule:443:9 = method=GET redirect-path=/a redirect-to=443"}},
		{true, []string{"listener:80 = redirect-path=/a"}},
		{false, []string{"listener:80 = redirect-path=/a", "rule:80:1 = path=/a respond=200"}},
	} {
		got := Parse(alb, lo.Assign(enabled(), typed(https), typed(c.lines...)))
		assertEach(t, lo.Ternary(c.loops, []string{"would loop"}, nil), got.Errors, strings.Join(c.lines, "; "))
	}
}

// wrongRouting has tags that are each the one fault beside those of soundRouting.
var wrongRouting = []struct {
	kind      api.Kind
	tag, want string
}{
	{alb, "grup:a =", "did you mean elbsync:group:NAME?"},
	{alb, "rules:80:1 =", "did you mean elbsync:rule:PORT:PRIORITY?"},
	{alb, "matchany:a = b", "did you mean elbsync:match-any:KEY?"},
	{group, "port-tag = a", "did you mean elbsync:ports-tag?"},
	{group, "group:a = target-port=1", "membership only"},
	{group, "ports-tag =", "the key of an instance tag"},
	{alb, "ports-tag = a", "target-port-tag=KEY"},
	{nlb, "rule:80:1 = path=/ forward=web", "needs an Application"},
	{alb, "match-any:role = web+api", "disagrees"},
	{alb, "match-any:a = b+", "empty value"},
	{alb, "match-any:a = b + c", "starts or ends with a space"},
	{alb, "group:1a = target-port=1", "starting with a letter"},
	{alb, "group:thirteenchars = target-port=1", "1 to 12"},
	{alb, "group:a- = target-port=1", "inner hyphens"},
	{alb, "group:a =", "target-port is missing"},
	{alb, "group:WEB = target-port=1 protocol=HTTP", "did you mean target-protocol?"},
	{alb, "group:a = target-port=1 forward=web", "a setting of a listener, not of a group"},
	{alb, "group:a = target-port=1 match.a=b match-any.a=b+c", "as both"},
	{alb, "group:a:target-port = 1", "elbsync:group:a, and that tag is missing"},
	{alb, "group:web:target-port = 2", `both "1" and "2"`},
	{alb, "group:web:match:tier = a", "did you mean match.KEY?"},
	{alb, "group:web:mach.tier = a", "did you mean match.KEY?"},
	{alb, "group:web:match.tier = a ", `did you mean "a"?`},
	{alb, "group:web:replace = atuo", "did you mean auto?"},
	{alb, "group:web:health-query = a=1&b=2", "with + between"},
	{nlb, "group:web:health-query = a=1", "the check is TCP"},
	{alb, "listener:80: = a", "not a known key"},
	{alb, "listener:80:certificate = " + certARN, "needs protocol=HTTPS in elbsync:listener:80"},
	{alb, "listener:80:extra-certificate.a = " + certARN, "needs protocol=HTTPS"},
	{alb, "listener:443:extra-certificate.a = " + certARN + "+" + certARN, "not one ARN"},
	{alb, "listener:80:host = a.com", "a setting of a rule"},
	{alb, "listener:80:forward = wbe", "did you mean web?"},
	{alb, "listener:80:forward = web:0", "no weight above 0"},
	{alb, "listener:80:forward = web:0+odd:0", "no weight above 0"},
	{alb, "listener:80:forward = web:1000+odd:1", "0 to 999"},
	{alb, "listener:80:forward = web+odd:1", "web has no weight"},
	{alb, "listener:80:forward = web+Web", "twice"},
	{alb, "listener:80:forward = a+b+c+d+e+f", "allows 5"},
	{alb, "listener:80:forward = odd", "needs an HTTPS listener"},
	{alb, "listener:80 = forward=web health-path=/", "cannot go with forward"},
	{alb, "listener:80 = forward=web redirect-to=443", "cannot go with forward"},
	{alb, "listener:80 = redirect-host=a.com match.a=b", "cannot go with redirect-host"},
	{nlb, "listener:80 = protocol=UDP forward=web", "UDP listener cannot forward"},
	{nlb, "listener:443:forward = web+odd", "target-protocol=TCP and odd has TLS"},
	{nlb, "listener:80:forward = web+six", "ip-address-type=ipv4 and six has ipv6"},
	{nlb, "listener:443:forward = web+sticky", "sticky is sticky"},
	{nlb, "listener:80:respond = 503", "needs an Application"},
	{alb, "listener:80 = respond=200 canary:10", "join the groups of forward with +"},
	{alb, "listener:80:respond = 301", "200 to 299 or 400 to 599"},
	{alb, "listener:80 = respond-body=a", "needs respond=CODE"},
	{alb, "listener:80 = respond=200 respond-type=text/htm", "did you mean text/html?"},
	{alb, "listener:80:listener-attribute.tcp.idle_timeout.seconds = 60", "only for TCP and TCP_UDP"},
	{nlb, "listener:80:listener-attribute.tcp.idle_timeout.seconds = 59", "60 to 6000"},
	{nlb, "listener:80:listener-attribute.tcp.idle_timeout = 60", "did you mean tcp.idle_timeout.seconds?"},
	{nlb, "listener:80:listener-attribute.stickiness.enabled = true", "did you mean attribute.stickiness.enabled?"},
	{alb, "rule:80 = path=/ respond=200", "the priority in"},
	{alb, "rule:80:50000 = path=/ respond=200", "1 to 49999"},
	{alb, "rule:433:1 = path=/ respond=200", "did you mean 443?"},
	{alb, "rule:80:1 = respond=200", "no condition"},
	{alb, "rule:80:1 = path=/", "no action"},
	{alb, "rule:80:1 = path=/ forward=web respond=200", "one action"},
	{alb, "rule:80:1 = path=/ redirect-to=80", "own port"},
	{alb, "rule:80:1 = path-prefix=/a+/b+/c forward=web", "6 values"},
	{alb, "rule:80:1 = path=/a/* forward=web", "path-prefix="},
	{alb, "rule:80:1 = path=a forward=web", "starts with /"},
	{alb, "rule:80:1 = path=/a+ forward=web", "starts with /"},
	{alb, "rule:80:1 = path-prefix=/" + strings.Repeat("a", 126) + " forward=web", "129 characters"},
	{alb, "rule:80:1 = host=*.a.com forward=web", "did you mean .a.com?"},
	{alb, "rule:80:1 = host=a.com:80 forward=web", "no scheme or port"},
	{alb, "rule:80:1 = host=localhost forward=web", "last dot"},
	{alb, "rule:80:1 = method=G3T forward=web", "such as GET"},
	{alb, "rule:80:1 = source-ip=10.0.0/8 forward=web", "CIDR"},
	{alb, "rule:80:1 = source-ip=192.0.2.0 forward=web", "reserved"},
	{alb, "rule:80:1 = header.Host=a.com forward=web", "did you mean host?"},
	{alb, "rule:80:1 = path=/ host_header=a.com forward=web", "did you mean host?"},
}

func soundRouting(kind api.Kind) map[string]string {
	if kind == group {
		return enabled()
	}
	odd := lo.Ternary(kind == alb, "protocol-version=GRPC", "target-protocol=TLS")
	return lo.Assign(enabled(), typed(https, "listener:80 =", "group:web = target-port=1", "group:odd = target-port=1 "+odd,
		"group:six = target-port=1 ip-address-type=ipv6", "group:sticky = target-port=1 attribute.stickiness.enabled=true"))
}

func TestWrongRouting(t *testing.T) {
	for _, c := range wrongRouting {
		got := Parse(c.kind, lo.Assign(soundRouting(c.kind), typed(c.tag)))
		if assert.Len(t, got.Errors, 1, c.tag) {
			assert.Contains(t, got.Errors[0], lo.Keys(typed(c.tag))[0])
			assert.Contains(t, got.Errors[0], c.want)
		}
	}
}

func TestAMisspelledSettingIsNotAlsoMissing(t *testing.T) {
	for tag, nearest := range map[string]string{
		"group:extra = traget-port=80":              "target-port",
		"rule:443:77 = path-prefx=/api respond=403": "path-prefix",
		"rule:443:77 = path=/api repsond=403":       "respond",
	} {
		assertEach(t, []string{"did you mean " + nearest + "?"}, Parse(alb, lo.Assign(soundRouting(alb), typed(tag))).Errors, tag)
	}
}

func TestNearMissesOfNewWordsCountOnlyBesideANewTag(t *testing.T) {
	for _, key := range []string{"elbsync-group", "elbsnyc:rule:80:1"} {
		assert.False(t, IsOurs(key))
		assert.Equal(t, Parse(alb, enabled()), Parse(alb, enabled(key, "a")))
		assertEach(t, []string{"the prefix looks mistyped"}, Parse(alb, enabled(key, "a", "elbsync:group:a", "target-port=1")).Errors, key)
	}
}

func TestCautionsAndRefusalsOfRouting(t *testing.T) {
	got := valid(t, alb, https+" respond=404", "group:idle = target-port=1 health-path=/é", "group:web = target-port=443",
		"rule:443:1 = host=.a.com path-prefix=/a forward=web",
		"rule:443:2 = host=b.a.com path-prefix=/a/b method=GET respond=200",
		"rule:443:3 = host=a.com path=/a redirect-to=8443",
		"rule:443:4 = path=/a redirect-host=b.com redirect-to=8443")
	assertEach(t, []string{
		"rule:443:2: no request reaches it", "rule:443:3: redirects to port 8443", "group:idle: nothing forwards", "group:web: plain HTTP",
	}, Cautions(got.Desired), "cautions")
	assertEach(t, []string{"group:idle: ELB would refuse health-path"}, Refusals(got.Desired), "refusals")
	assertEach(t, []string{"elbsync:group:a:KEY"}, SizeRefusals(typed("group:a = "+strings.Repeat("a", 257))), "advice")
}
