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

	f.Fuzz(func(t *testing.T, which uint8, key1, value1, key2, value2 string) {
		kind, tags := kinds[int(which)%len(kinds)], enabled(key1, value1, key2, value2)
		got := Parse(kind, tags)
		require.Equal(t, got, Parse(kind, tags), "the result is deterministic")
		for _, message := range got.Errors {
			keys := []string{key1, key2, api.TagEnabled, api.TagMatch + "role"}
			require.True(t, slices.ContainsFunc(keys, func(key string) bool { return strings.HasPrefix(message, key+": ") }), message)
		}
		if !IsOurs(key1) && key1 != key2 {
			require.Equal(t, Parse(kind, enabled(key2, value2)), got, "other people's tags change nothing")
		}
		if len(got.Errors) > 0 {
			return
		}
		require.NotEmpty(t, got.Mode)
		require.Equal(t, []string{tags[api.TagMatch+"role"]}, got.Members.Selector["role"], "the selector is exact")
		for _, g := range got.Groups {
			require.True(t, slices.IsSorted(g.Members.Ports))
		}
		byPort := func(a, b model.Listener) int { return cmp.Compare(a.Port, b.Port) }
		require.True(t, slices.IsSortedFunc(got.Listeners, byPort))
		for _, l := range got.Listeners {
			requireAcceptable(t, kind, withGroup(got, l))
		}
	})
}

// requireAcceptable restates what ELB demands of a listener and its group.
func requireAcceptable(t *testing.T, kind api.Kind, l route) {
	t.Helper()
	encrypted := l.Protocol == "TLS" || l.Protocol == "HTTPS"
	require.Equal(t, encrypted, l.TLS.Certificate != "")
	require.Equal(t, encrypted, l.TLS.Policy != "")
	require.Equal(t, kind == alb, strings.HasPrefix(l.Protocol, "HTTP"))
	require.True(t, l.TLS.ALPN == "" || l.Protocol == "TLS")
	if l.Default.Redirect.Port != 0 {
		require.NotEqual(t, l.Port, l.Default.Redirect.Port)
		require.Zero(t, l.Group)
		return
	}
	h := l.Health
	require.Len(t, l.Members.Ports, 1)
	require.True(t, l.Members.Ports[0] >= 1 && l.Members.Ports[0] <= 65535)
	require.Equal(t, kind == alb, l.Shape.ProtocolVersion != "")
	require.Equal(t, h.Protocol == "TCP", h.Path == "")
	require.Equal(t, h.Protocol == "TCP", h.Matcher == "")
	require.True(t, h.Timeout >= 2 && (h.Timeout < h.Interval || h.Timeout == h.Interval && kind == nlb))
}
