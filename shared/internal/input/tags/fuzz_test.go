package tags

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
)

func FuzzTags(f *testing.F) {
	kinds := []api.Kind{nlb, alb, group, api.KindClassic, api.KindGateway}
	for _, c := range validSettings {
		f.Add(uint8(slices.Index(kinds, c.kind)), "elbsync:listener:80", c.settings, "elbsync:min_healthy", "2")
	}
	for _, c := range wrongSettings {
		f.Add(uint8(slices.Index(kinds, c.kind)), "elbsync:listener:80", c.settings, "elbsnyc:listener:81", "")
	}
	f.Add(uint8(2), "elbsync:ports", "81 80", "ELBSYNC:match:a b", "C")
	for _, c := range wrongRouting {
		key, value, _ := strings.Cut(c.tag, " =")
		f.Add(uint8(slices.Index(kinds, c.kind)), api.TagPrefix+key, value, "elbsync:listener:80", "")
	}
	f.Add(uint8(1), "elbsync:group:a", "target-port=1 match-any.b=c+d health-query=a=1", "elbsync:listener:80", "forward=a:5 respond=503")
	f.Add(uint8(1), "elbsync:listener:80", "respond=404", "elbsync:rule:80:1", "host=.a.com path-prefix=/a source-ip=::1 redirect-to=443")
	f.Add(uint8(0), "elbsync:listener:80", "protocol=TLS", "elbsync:listener:80:certificate", certARN)

	f.Fuzz(func(t *testing.T, which uint8, key1, value1, key2, value2 string) {
		kind, tags := kinds[int(which)%len(kinds)], enabled(key1, value1, key2, value2)
		got := Parse(kind, tags)
		require.Equal(t, got, Parse(kind, tags), "the result is deterministic")
		for _, message := range got.Errors {
			keys := []string{key1, key2, api.TagEnabled, api.TagMatch + "role"}
			require.True(t, slices.ContainsFunc(keys, func(key string) bool { return strings.HasPrefix(message, key+": ") }), message)
		}
		Refusals(got.Desired)
		Cautions(got.Desired)
		nearMiss := isNewTag(key2) && mistypedPrefix(key1, allTagWords) != ""
		if !IsOurs(key1) && !nearMiss && key1 != key2 {
			require.Equal(t, Parse(kind, enabled(key2, value2)), got, "other people's tags change nothing")
		}
		if len(got.Errors) > 0 {
			return
		}
		require.NotEmpty(t, got.Mode)
		require.Equal(t, []string{tags[api.TagMatch+"role"]}, got.Members.Selector["role"], "the selector is exact")
		for _, g := range got.Groups {
			require.True(t, slices.IsSorted(g.Members.Ports))
			require.True(t, got.Mode == api.ModeOff || len(g.Members.Selector) > 0)
			if !g.Existing {
				requireAcceptableGroup(t, kind, g)
			}
		}
		byPort := func(a, b model.Listener) int { return cmp.Compare(a.Port, b.Port) }
		require.True(t, slices.IsSortedFunc(got.Listeners, byPort))
		for _, l := range got.Listeners {
			requireAcceptable(t, kind, l)
			for _, rule := range l.AllRules() {
				requireAcceptableRule(t, got.Desired, rule)
			}
		}
	})
}

// requireAcceptable restates what ELB demands of a listener.
func requireAcceptable(t *testing.T, kind api.Kind, l model.Listener) {
	t.Helper()
	encrypted := l.Protocol == "TLS" || l.Protocol == "HTTPS"
	require.Equal(t, encrypted, l.TLS.Certificate != "")
	require.Equal(t, encrypted, l.TLS.Policy != "")
	require.Equal(t, kind == alb, strings.HasPrefix(l.Protocol, "HTTP"))
	require.True(t, l.TLS.ALPN == "" || l.Protocol == "TLS")
	require.True(t, encrypted || len(l.ExtraCertificates) == 0)
	require.True(t, kind == alb || len(l.Rules) == 0 && len(l.Default.Forward) > 0)
	require.NotEqual(t, model.Redirect{Port: l.Port}, l.Default.Redirect)
}

func requireAcceptableRule(t *testing.T, d model.Desired, rule model.Rule) {
	t.Helper()
	a := rule.Action
	forwards, redirects, responds := len(a.Forward) > 0, a.Redirect != model.Redirect{}, a.Response.Code != 0
	require.True(t, forwards || redirects || responds)
	require.False(t, forwards && redirects)
	require.False(t, rule.Priority > 0 && responds && (forwards || redirects))
	require.Equal(t, responds, a.Response.ContentType != "")
	for _, to := range a.Forward {
		_, declared := d.Group(to.ID)
		require.True(t, declared)
		require.True(t, len(a.Forward) > 1 || to.Weight == 1)
	}
	values := 0
	for _, c := range rule.Conditions {
		values += len(c.Values)
		require.True(t, slices.IsSorted(c.Values))
	}
	require.Equal(t, rule.Priority > 0, values > 0)
	require.LessOrEqual(t, values, 5)
}

func requireAcceptableGroup(t *testing.T, kind api.Kind, g model.Group) {
	t.Helper()
	h := g.Health
	require.Len(t, g.Members.Ports, 1)
	require.True(t, g.Members.Ports[0] >= 1 && g.Members.Ports[0] <= 65535)
	require.Equal(t, kind == alb, g.Shape.ProtocolVersion != "")
	require.Equal(t, h.Protocol == "TCP", h.Path == "")
	require.Equal(t, h.Protocol == "TCP", h.Matcher == "")
	require.True(t, h.Timeout >= 2 && (h.Timeout < h.Interval || h.Timeout == h.Interval && kind == nlb))
}
