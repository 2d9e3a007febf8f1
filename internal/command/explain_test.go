package command

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/elbsync/elbsync/shared/api"
)

func TestExplain(t *testing.T) {
	f := newFake(t)
	for _, name := range []string{"a", "b", "c", "d"} {
		f.add(name, api.KindNetwork)
	}
	f.web().members[two].failing = true
	assert.Equal(t, `i-0ddddddddddddddd4  in no group
  near miss  web  TagMismatch  role is "Web", wanted "web"
  no match   a, b, c, and 1 more (--all says why)
`, f.run(exitOK, "explain", stray).out)
	assert.Contains(t, f.run(exitOK, "explain", stray, "--all").out, `wanted "d"`)
	assert.Contains(t, f.run(exitOK, "explain", "arn:aws:ec2:us-east-1:123456789012:instance/"+two).out, "unhealthy  Target.FailedHealthChecks")
	f.instances[one][api.TagDrain] = "true"
	assert.Regexp(t, "leaving .* healthy  Drained", f.run(exitOK, "explain", one).out)
}

func TestExplainFoldsNearMissesBeyondTheFirstFew(t *testing.T) {
	f := newFake(t)
	for i := range 12 {
		f.add(fmt.Sprint("lb", i), api.KindNetwork).Selector["role"] = "WEB"
	}
	out := f.run(exitOK, "explain", one).out
	assert.Equal(t, 3, strings.Count(out, "TagMismatch"))
	assert.Contains(t, out, "lb3, lb4, lb5, and 6 more (--all says why)")
	assert.Equal(t, 10, strings.Count(f.run(exitOK, "explain", stray).out, "TagMismatch"))
	assert.Equal(t, 12, strings.Count(f.run(exitOK, "explain", one, "--all").out, "TagMismatch"))
}
