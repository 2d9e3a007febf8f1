package plan

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
)

func TestWhenAReadinessRunStarts(t *testing.T) {
	running := func(s *ResourceState, age time.Duration) {
		s.Record.Status.Attempt, s.Record.Status.AttemptAt = 2, ago(age)
	}
	ended := func(s *ResourceState, verb model.Verb) {
		running(s, 2*time.Hour)
		s.Record.Readiness, s.Events = model.ReadinessResult{Attempt: 2}, []model.ResourceEvent{{Verb: verb}}
	}
	missed := func(s *ResourceState, attempt int) {
		running(s, time.Minute)
		s.Record.Readiness = model.ReadinessResult{Attempt: attempt, Missed: true}
	}
	for _, c := range []struct {
		name   string
		change func(s *ResourceState)
		starts bool
	}{
		{"the first starts once the listeners exist", func(*ResourceState) {}, true},
		{"a Classic load balancer gets one", func(s *ResourceState) { *s = firstSeen(classic, tagged(classic)) }, true},
		{"a target group gets none", func(s *ResourceState) { *s = firstSeen(usersGroup, tagged(usersGroup)) }, false},
		{"none starts under observe", func(s *ResourceState) { s.Settings.Mode = api.ModeObserve }, false},
		{"none starts while a port is somebody else's", func(s *ResourceState) {
			s.Listeners[0].Foreign = true
		}, false},
		{"a held edit of a listener does not stop it", func(s *ResourceState) {
			s.Declaration = declare(t, "target-type=ip")
		}, true},
		{"a ready load balancer gets no more", func(s *ResourceState) {
			ended(s, model.Asked)
			s.Record.Readiness.Ready = true
		}, false},
		{"a run has dns-timeout and 30 minutes to end", func(s *ResourceState) { running(s, time.Hour) }, false},
		{"then it is taken to have died", func(s *ResourceState) { running(s, time.Hour+time.Second) }, true},
		{"an event does not repeat one that ended unready", func(s *ResourceState) { ended(s, model.Edited) }, false},
		{"the sweep does", func(s *ResourceState) { ended(s, model.Asked) }, true},
		{"a replay does", func(s *ResourceState) { ended(s, model.Edited); s.Options.Cause = model.Replayed }, true},
		{"nothing does for a failed load balancer", func(s *ResourceState) {
			ended(s, model.Asked)
			s.Resource.State = "failed"
		}, false},
		{"a run that missed the load balancer is repeated at once", func(s *ResourceState) { missed(s, 2) }, true},
		{"it is repeated only once", func(s *ResourceState) { missed(s, 1) }, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := converged(declare(t, ""))
			s.Record.Readiness = model.ReadinessResult{}
			c.change(&s)
			assert.Equal(t, c.starts, strings.Contains(tried(Resource(s)), "StartReadiness"))
		})
	}
}

func TestHowFarReadinessHasCome(t *testing.T) {
	for _, c := range []struct {
		name    string
		attempt int
		result  model.ReadinessResult
		want    api.Readiness
		reason  string
	}{
		{"it is empty before the first run", 0, model.ReadinessResult{}, "", ""},
		{"a run that succeeded is final", 2, model.ReadinessResult{Attempt: 1, Ready: true}, api.ReadinessReady, ""},
		{"a run that gave up says why", 1, model.ReadinessResult{Attempt: 1, Reason: "why"}, api.ReadinessNotReady,
			"why"},
		{"a later run outdates that", 2, model.ReadinessResult{Attempt: 1, Reason: "why"}, api.ReadinessWaiting, ""},
		{"a miss is no result", 1, model.ReadinessResult{Attempt: 1, Missed: true}, api.ReadinessWaiting, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			got := Summary(model.Record{Status: model.Status{Attempt: c.attempt}, Readiness: c.result})
			assert.Equal(t, c.want, got.Readiness)
			assert.Equal(t, c.reason, got.ReadinessReason)
		})
	}
}

func TestWhatALoadBalancerLacksToBeReady(t *testing.T) {
	open := []model.LiveListener{{Port: 443}}
	assert.Empty(t, Unready(declare(t, ""), open))
	assert.Contains(t, Unready(declare(t, "", model.ListenerTag(80), ""), open), "elbsync:listener:80 does not exist")
	assert.Contains(t, Unready(tagged(balancer, api.TagMinHealthy, "x"), open), "a tag is wrong")

	bare := Declare(balancer, map[string]string{api.TagEnabled: "true", api.TagMatch + "role": "web"})
	assert.Equal(t, "Wait", tried(firstSeen(balancer, bare).planReadiness(api.ModeSync)), "a listener's tag may be on its way")
}
