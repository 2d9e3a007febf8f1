package tags

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/elbsync/elbsync/shared/api"
)

func TestReleasedDigestsNeverChange(t *testing.T) {
	assert.Equal(t, "39215fcb0c5ec38c", valid(t, nlb, "min-healthy = 2", "listener:53 = protocol=UDP",
		"listener:6443 = health-path=/readyz attribute.preserve_client_ip.enabled=false").Digest)
	assert.Equal(t, "6d8c87a053864916", valid(t, alb, "interface = 1", "listener:80 = redirect-to=443", https+" target-port=8080").Digest)
	assert.Equal(t, "8432e4ab7864ef3a", valid(t, group, "ports = 81 80").Digest)
	assert.Equal(t, "886b543ba30c5faa", valid(t, api.KindClassic).Digest)
}

func TestEveryEditChangesTheDigestWhereverItIsWritten(t *testing.T) {
	base := []string{https, "group:a = target-port=1", "group:b = target-port=1"}
	digestOf := func(lines ...string) string { return valid(t, alb, append(lines, base...)...).Digest }
	seen := map[string]string{}
	unique := func(digest, what string) {
		assert.Empty(t, seen[digest], what)
		seen[digest] = what
	}
	members := []string{
		"", "match.a=b", "match-any.a=b+c", "min-healthy=0", "interface=1", "target-port-tag=p", "replace=auto", "health-query=a=1", "attribute.a.b=c",
	}
	actions := []string{
		"forward=a", "forward=b", "forward=a+b", "forward=a:2+b:1", "respond=503", "respond=404", "respond=404 respond-body=a",
		"respond=404 respond-type=text/html", "redirect-to=443", "redirect-to=443 redirect-host=a.com", "redirect-to=443 redirect-path=/a",
	}
	for main, edits := range map[string][]string{
		"group:c = target-port=1":  members,
		"group:d = target-port=1":  {""},
		"listener:80 =":            append(append(members, actions...), "respond=503 target-port=80", "respond=503 forward=a", "listener-attribute.a.b=c"),
		"listener:81 = " + cert:    {"", "extra-certificate.a=" + certARN},
		"rule:443:1 = path=/":      actions[:8],
		"rule:443:2 = respond=503": {"path=/", "path-prefix=/", "host=a.com", "method=GET", "source-ip=::1", "header.a=b", "header.b=b"},
	} {
		key, _, _ := strings.Cut(main, " =")
		for _, edit := range edits {
			apart := []string{main}
			for word := range strings.FieldsSeq(edit) {
				apart = append(apart, key+":"+strings.Replace(word, "=", " = ", 1))
			}
			assert.Equal(t, digestOf(main+" "+edit), digestOf(apart...), apart)
			unique(digestOf(apart...), main+" "+edit)
		}
	}
	for _, lines := range [][]string{nil, {"match-any:a = b+c"}, {"match:a = b+c"}, {"ports-tag = p"}} {
		unique(valid(t, group, lines...).Digest, "a group with "+strings.Join(lines, ""))
	}
	assert.Equal(t, digestOf("match:a = b"), digestOf("match-any:a = b"))
}
