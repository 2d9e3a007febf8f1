package command

import (
	"fmt"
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

func TestStatusNamesDrainedInstances(t *testing.T) {
	f := newFake(t)
	f.web().Drained = []string{three}
	assert.Contains(t, f.run(exitOK, "status").out, "drained  "+three)
}
