package plan

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
)

func TestADenialIsAWaitOnlyForAMinuteAfterTheTagsThatIAMReadsWereSet(t *testing.T) {
	const listener = arnPrefix + "listener/app/site/50dc6c495c0c9188/f2f7dc8efc522ab2"
	name := nameOf(site(t, nil).Declaration)
	group, otherGroup := arnPrefix+"targetgroup/"+name+"/73e2d6bc24d8a067", arnPrefix+"targetgroup/other/73e2d6bc24d8a067"
	all := []string{balancer.ARN, group, otherGroup, listener}
	for _, c := range []struct {
		name  string
		tag   func(s *ResourceState, at time.Time)
		waits []string
	}{
		{"the resource is enabled", func(s *ResourceState, at time.Time) { s.Record.Status.Steady.ModeSince = at }, all},
		{"the enabled tag is put back", func(s *ResourceState, at time.Time) {
			s.Events = []model.ResourceEvent{{Origin: model.Origin{Time: at}, Tags: setting(api.TagEnabled, "true")}}
		}, all},
		{"a group is created", func(s *ResourceState, at time.Time) {
			s.Record.Status.Groups[name] = model.GroupRecord{CreatedAt: at}
		}, []string{balancer.ARN, group}},
		{"a listener is created", func(s *ResourceState, at time.Time) {
			s.Record.Status.NewListeners = map[int32]time.Time{80: at}
		}, []string{listener}},
		{"a group and a listener could not be created", func(s *ResourceState, at time.Time) {
			s.Record.Status.Groups["absent"] = model.GroupRecord{CreatedAt: at}
			s.Record.Status.NewListeners = map[int32]time.Time{81: at}
		}, nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			waits := func(age time.Duration, options model.Options) (resources []string) {
				s := site(t, nil)
				s.Options, s.Listeners[0].ARN = options, listener
				c.tag(&s, ago(age))
				for _, resource := range all {
					if s.IAMMayLag(resource) {
						resources = append(resources, resource)
					}
				}
				return resources
			}
			assert.Equal(t, c.waits, waits(59*time.Second, model.Options{}))
			assert.Equal(t, c.waits, waits(59*time.Second, model.Options{Cause: model.Replayed}))
			assert.Empty(t, waits(59*time.Second, model.Options{DryRun: true}))
			assert.Empty(t, waits(time.Minute, model.Options{}))
		})
	}
}

func TestAListenerWithoutItsOwnerTagIsAStrangersAfterAMinute(t *testing.T) {
	for _, c := range []struct {
		name, tag  string
		age        time.Duration
		wantPrefix string
	}{
		{"a new one is awaited", "", 59 * time.Second, "^Wait"},
		{"also if its tag has gone", "gone", 59 * time.Second, "^Wait"},
		{"an older one is a conflict", "", time.Minute, "^Conflict"},
	} {
		s := site(t, map[int32]string{80: c.tag})
		s.Listeners[0].Foreign, s.Record.Status.NewListeners = true, map[int32]time.Time{80: ago(c.age)}
		assert.Regexp(t, c.wantPrefix, guarded(t, s, Progress{}, 80), c.name)
	}
}

func TestOnlyRecentCreationsOfListenersAreStored(t *testing.T) {
	s := site(t, nil)
	s.Record.Status.NewListeners = map[int32]time.Time{80: ago(time.Minute), 443: ago(time.Second)}
	assert.Equal(t, map[int32]time.Time{443: ago(time.Second)}, (&Progress{}).Conclude(s, 1).NewListeners)
}

func TestANewGroupKeepsItsListenerWhileAReadLacksItsOwnerTag(t *testing.T) {
	decide := func(age time.Duration) Op {
		s := site(t, nil)
		s.Options.Force = true
		name := nameOf(s.Declaration)
		group := s.Groups[name]
		group.Ours = false
		s.Groups[name], s.Record.Status.Groups[name] = group, model.GroupRecord{CreatedAt: ago(age)}
		return Guard(Step{Op: SetListener{Have: s.Listeners[0], Want: s.Declaration.Listeners[0]}}, s, Progress{})
	}
	assert.IsType(t, Wait{}, decide(59*time.Second))
	assert.IsType(t, SetListener{}, decide(time.Minute))
}
