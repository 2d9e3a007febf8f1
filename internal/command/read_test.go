package command

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/elbsync/elbsync/shared/api"
)

func TestStatusTree(t *testing.T) {
	f := newFake(t)
	web := f.web()
	web.members[two].failing = true
	web.Listeners = append(web.Listeners, api.Listener{Port: 8443, Protocol: "TLS"})
	web.Problems = []api.Finding{{Resource: web.ARN, Reason: api.Conflict, Message: "port 8443 has a listener that is not ours"}}
	f.add("db", api.KindTargetGroup).members[stray] = &member{foreign: true}

	assert.Equal(t, `db  target-group  checked 2m ago
matches role=db  min-healthy 1
└─ targets                     0/0 healthy
   └─ i-0ddddddddddddddd4:443  healthy  not ours

web  network  ready  checked 2m ago
matches role=web  min-healthy 2  web-1.elb.us-east-1.amazonaws.com
├─ TCP 443 → web-443-5f2c      2/3 healthy
│  └─ i-0bbbbbbbbbbbbbbb2:443  unhealthy  Target.FailedHealthChecks: Health checks failed
└─ TLS 8443                    listener missing
! Conflict  web  port 8443 has a listener that is not ours
`, f.run(exitOK, "status").out)
	assert.Contains(t, f.run(exitOK, "status", "web-443-5f2c", "--targets").out, one+":443  healthy")
	assert.Empty(t, f.passes())
}

func TestStatusAsksAFewAtATime(t *testing.T) {
	f := newFake(t)
	for i := range 11 {
		f.add(fmt.Sprint("lb", i), api.KindNetwork)
	}
	start := f.now
	assert.Contains(t, f.run(exitOK, "status").out, "lb10-443")
	assert.Len(t, f.invocations, 4)
	assert.Equal(t, 2*chunkGap, f.now.Sub(start))

	f.now = f.now.Add(time.Hour)
	assert.Contains(t, f.run(exitOK, "status", "--stored").out, "The sweep last ran 62m ago")
	assert.Len(t, f.invocations, 5)
}

func TestUntaggedNamesakeIsNotMeant(t *testing.T) {
	f := newFake(t)
	f.add("web", api.KindTargetGroup).Mode = api.ModeOff
	f.add("other", api.KindNetwork).Mode = api.ModeOff
	assert.NotContains(t, f.run(exitOK, "status", "web").out, "not enabled")
	assert.Contains(t, f.run(exitOK, "status", "other").out, "not enabled")
	f.run(exitOK, "wait", "web", "--for", "healthy=3")
}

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

func TestUsersTextStaysText(t *testing.T) {
	f := newFake(t)
	f.web().Selector["note"] = "\x1b[2J\n\u009b\u202e"
	assert.Contains(t, f.run(exitOK, "status").out, `note=\x1b[2J\n\u009b\u202e`)
	assert.Contains(t, f.run(exitOK, "status", "--json").out, `\u001b[2J\n\u009b\u202e`)
	assert.NotContains(t, f.run(exitFailed, "replay", "a\x1b[2J.json").log, "\x1b")
}

func TestPlanCoversWhatTheSweepDidNotReach(t *testing.T) {
	f := newFake(t)
	f.instances[three]["role"] = "db"
	f.add("db", api.KindTargetGroup)
	assert.Equal(t, `- DeregisterTargets  web-443-5f2c  i-0ccccccccccccccc3:443
+ RegisterTargets    db            i-0ccccccccccccccc3:443

2 changes planned, none made.
`, f.run(exitOK, "plan").out)
	assert.NotContains(t, f.run(exitOK, "plan", "db").out, "NotFound")
	assert.Empty(t, f.passes())
}

func TestStatusNamesDrainedInstances(t *testing.T) {
	f := newFake(t)
	f.web().Drained = []string{three}
	assert.Contains(t, f.run(exitOK, "status").out, "drained  "+three)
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
