package plan

import (
	"testing"
	"time"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
)

var (
	memberA     = model.Target{ID: "a", Port: 8443}
	othersRules = []model.LiveRule{{ARN: "a", Priority: 1, Foreign: true}, {ARN: "b", Priority: 2, Foreign: true}}
)

func (s ResourceState) setHealth(port int32, state string) {
	s.groupsOf(s.listenerOn(port).Route)[0].Targets[memberA] = model.Health{State: state}
}

// guarded returns what the guard makes of the listener's step, with the message of a hold or a wait.
func guarded(t *testing.T, s ResourceState, p Progress, port int32) string {
	t.Helper()
	step, found := lo.Find(s.planListeners(), func(step Step) bool { return step.Key == listenerKey(port) })
	require.True(t, found)
	switch op := Guard(step, s, p).(type) {
	case Hold:
		return label(op) + ": " + op.Message
	case Wait:
		return label(op) + ": " + op.Message
	default:
		return label(op)
	}
}

func TestWhenAListenerIsDeleted(t *testing.T) {
	successor := func(s *ResourceState, declared time.Duration, health string) {
		s.Record.Status.Listeners[443] = model.ListenerMemory{DeclaredAt: ago(declared)}
		s.setHealth(443, health)
	}
	for _, c := range []struct {
		name string
		edit func(s *ResourceState)
		want string
	}{
		{"not within the grace", func(s *ResourceState) { s.Record.Status.Steady.Since = ago(19 * time.Second) }, "^Wait"},
		{"once it has passed", func(s *ResourceState) { s.Record.Status.Steady.Since = ago(grace) }, "^Delete"},
		{"a slow read counts from when it began", func(s *ResourceState) {
			s.Record.Status.Steady.Since, s.ReadAt = ago(grace), ago(time.Second)
		}, "^Wait"},
		{"an edit that came and went starts the grace again", func(s *ResourceState) {
			s.Events = []model.ResourceEvent{{Origin: model.Origin{Time: ago(time.Second)}, ARN: balancer.ARN, Tags: removing(api.TagGuard)}}
		}, "^Wait"},
		{"a tag that was set may be missing from reads for a minute", func(s *ResourceState) {
			s.Events = []model.ResourceEvent{{Origin: model.Origin{Time: ago(time.Minute)}, ARN: balancer.ARN, Tags: setting(model.ListenerTag(80), "")}}
		}, "^Wait"},
		{"one that serves nobody goes at once, even if strict", func(s *ResourceState) {
			s.Record.Status.Steady.Since, s.Declaration.Members.Strict = now, true
			s.Record.Status.Listeners = nil
			s.setHealth(80, model.Unused)
		}, "^Delete"},
		{"not if it has served since its tag went", func(s *ResourceState) {
			s.Declaration.Members.Strict = true
			s.setHealth(80, model.Unused)
		}, "^RemovalHeld.*strict"},
		{"nor while the read may be from before it moved to a new group", func(s *ResourceState) {
			s.Record.Status.Listeners = nil
			s.setHealth(80, model.Unused)
			s.Record.Status.Groups = map[string]model.GroupRecord{"control-plane-80-0123456789": {CreatedAt: ago(time.Minute)}}
		}, "^Wait.*may have moved to control-plane-80-0123456789"},
		{"one that fails open serves", func(s *ResourceState) {
			s.Declaration.Members.Strict, s.Record.Status.Listeners = true, nil
			s.setHealth(80, model.Unhealthy)
			s.editGroup(s.groupsOf(s.Listeners[0].Route)[0].Name, func(g *model.TargetGroup) { g.Running = map[model.Target]string{memberA: "a"} })
		}, "^RemovalHeld.*strict"},
		{"what others added is named", func(s *ResourceState) {
			s.Listeners[0].Rules, s.Listeners[0].Certificates = othersRules, []string{"theirs"}
			s.Listeners[0].Prelude = []string{"authenticate-oidc"}
		}, "^Conflict.*2 rules and 1 more certificate and the action authenticate-oidc"},
		{"so is their group", func(s *ResourceState) { s.Listeners[0].Route = forwardTo(usersGroup.ARN) }, "^Conflict.*a forward to pool"},
		{"so is their response", func(s *ResourceState) { s.Listeners[0].Route = model.Route{Response: model.Response{Code: 503}} }, "^Conflict.*fixed response"},
		{"a healthy successor lets it go", func(s *ResourceState) { successor(s, 0, model.Healthy) }, "^Delete"},
		{"one that is being checked is waited for", func(s *ResourceState) { successor(s, 0, model.Initial) }, "^Wait.*being checked"},
		{"an unhealthy one holds it", func(s *ResourceState) { successor(s, 10*time.Minute, model.Unhealthy) }, "^RemovalHeld.*no healthy"},
		{"a listener from before that is no successor", func(s *ResourceState) { successor(s, 601*time.Second, model.Unhealthy) }, "^Delete"},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := site(t, map[int32]string{80: "gone"})
			c.edit(&s)
			assert.Regexp(t, c.want, guarded(t, s, Progress{}, 80))
			s.Options.Force = true
			assert.Equal(t, "DeleteListener:80", guarded(t, s, Progress{}, 80), "with force")
		})
	}
}

func TestWhenAListenerBecomesARedirect(t *testing.T) {
	opened := func(s *ResourceState) {
		set := s.setListener(s.Declaration.Listeners[1])
		s.Set, s.Listeners = map[int32]model.LiveListener{}, s.Listeners[:1]
		s.NoteWrite(set, "")
		s.Synced = []TargetPlan{{TargetState: TargetState{
			Group: model.CatalogGroup{Name: set.Group}, Health: map[model.Target]model.Health{memberA: {State: model.Unused}},
		}}}
	}
	for _, c := range []struct {
		name      string
		edit      func(s *ResourceState)
		unchecked []Key
		want      string
	}{
		{"its destination is healthy", func(*ResourceState) {}, nil, "^SetListener"},
		{"the edit may be a slip", func(s *ResourceState) { s.Record.Status.Steady.Since = now }, nil, "^Wait.*slip"},
		{"the destination is missing", func(s *ResourceState) { s.Listeners = s.Listeners[:1] }, nil, "^RemovalHeld.*no listener on port 443"},
		{"it met a failure that may heal", func(s *ResourceState) { s.Listeners = s.Listeners[:1] }, []Key{listenerKey(443)}, "^Wait"},
		{"this pass has opened it, and ELB has not begun its checks", opened, nil, "^Wait.*being checked"},
		{"it is not HTTPS yet", func(s *ResourceState) { s.Listeners[1].Protocol = "HTTP" }, nil, "^RemovalHeld.*needs HTTPS"},
		{"it redirects back", func(s *ResourceState) { s.Listeners[1].Route = redirectTo(80) }, nil, "^RemovalHeld.*itself"},
		{"somebody's action is not known to survive", func(s *ResourceState) { s.Listeners[0].Prelude = []string{"new-kind"} }, nil,
			"^Conflict.*new-kind"},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := site(t, map[int32]string{80: "redirect-to=443"})
			c.edit(&s)
			assert.Regexp(t, c.want, guarded(t, s, Progress{Unchecked: c.unchecked}, 80))
		})
	}
}

func TestForceTakesTLSOffOthersCertificatesButNeverOffTheirLogin(t *testing.T) {
	s := site(t, map[int32]string{443: ""})
	s.Listeners[1].Certificates = []string{"one", "two"}
	assert.Regexp(t, "^Conflict.*2 certificates", guarded(t, s, Progress{}, 443))

	s.Options.Force = true
	assert.Equal(t, "SetListener:443", guarded(t, s, Progress{}, 443))
	assert.Contains(t, only[SetListener](t, s.planListeners()).Detail, "destroying 2 more certificates")

	s.Listeners[1].Prelude = []string{"authenticate-oidc"}
	assert.Regexp(t, "^Conflict.*authenticate-oidc", guarded(t, s, Progress{}, 443))
}

func TestAForcedDeletionNamesWhatItDestroys(t *testing.T) {
	s := site(t, map[int32]string{443: "gone"})
	s.Listeners[1].Rules, s.Listeners[1].Prelude = othersRules[:1], []string{"authenticate-cognito"}
	assert.Equal(t, "HTTPS:443, destroying 1 rule and the action authenticate-cognito", only[DeleteListener](t, s.planListeners()).Detail)
}

func TestAGroupThatFailsOpenIsReplacedOnlyByOneWithAllItsInstances(t *testing.T) {
	s := site(t, map[int32]string{80: "target-type=ip"})
	s.setHealth(80, model.Unhealthy)
	s.editGroup(s.groupsOf(s.Listeners[0].Route)[0].Name, func(g *model.TargetGroup) { g.Running = map[model.Target]string{memberA: "a"} })
	successor := newScene()
	successor.Group.Name = nameOf(s.Declaration)
	s.Groups[successor.Group.Name] = model.TargetGroup{ARN: "new", Name: successor.Group.Name, Ours: true}

	successor.instance("b", model.Running, "web")
	s.Synced = []TargetPlan{Targets(successor.TargetState)}
	assert.Regexp(t, "^ReplacementRequired.*would lack a;", guarded(t, s, Progress{}, 80))

	successor.instance("a", model.Running, "web")
	s.Synced = []TargetPlan{Targets(successor.TargetState)}
	assert.Equal(t, "SetListener:80", guarded(t, s, Progress{}, 80))
}
