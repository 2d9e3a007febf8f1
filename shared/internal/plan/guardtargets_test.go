package plan

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/elbsync/elbsync/shared/internal/model"
)

func TestWhatTheGuardKeepsOfTargets(t *testing.T) {
	// moved has the instance a on port 80 since an hour ago, and on the wanted port 81 since then.
	moved := func(s *scene, since time.Duration, health string) {
		s.Group.Members.Ports = []int32{81}
		s.member("a", model.Running, "web", health)
		s.row("a", "a", 81, model.Present)
		s.Rows[1].Since = ago(since)
		s.target("a", 81, health)
	}
	failingOpen := func(s *scene, newcomerJoined time.Duration) {
		s.member("a", model.Running, "db", model.Unhealthy)
		s.member("b", model.Running, "web", model.Unhealthy)
		s.Rows[0].UnwantedSince, s.Rows[1].Since = ago(time.Minute), ago(newcomerJoined)
	}
	edited := func(s *scene, health string) {
		d := tagged(balancer)
		s.Declaration, s.Entry.Digest, s.GraceEnds = &d, d.Digest, now.Add(time.Second)
		s.member("a", model.Running, "db", health)
		s.instance("b", model.Running, "web")
	}
	strictDrain := func(s *scene) {
		s.Group.Members.Strict = true
		s.fleet("a", 1, "web", withDrainTag)
	}
	for _, c := range []struct {
		name  string
		build func(s *scene)
		want  string
	}{
		{"failing open, a wanted target that was there before counts", func(s *scene) { failingOpen(s, 61*time.Second) }, "leave a:80"},
		{"one that came with the edit does not", func(s *scene) { failingOpen(s, time.Minute) }, "RemovalHeld"},
		{"failing open proves nothing of a new port", func(s *scene) { moved(s, time.Minute, model.Unhealthy) }, "mark a:80, RemovalHeld"},
		{"it is enough for an older one", func(s *scene) { moved(s, 2*time.Hour, model.Unhealthy) }, "leave a:80"},
		{"the old port waits for the new one's check", func(s *scene) {
			moved(s, time.Minute, model.Healthy)
			s.target("a", 81, model.Initial)
		}, "mark a:80, waiting"},
		{"strict keeps the old port if the check is on a third", func(s *scene) {
			moved(s, time.Minute, model.Healthy)
			s.Group.Members.Strict, s.Group.HealthPort = true, 9000
		}, "mark a:80, RemovalHeld"},
		{"not if the check is on the new one", func(s *scene) {
			moved(s, time.Minute, model.Healthy)
			s.Group.Members.Strict, s.Group.HealthPort = true, 81
		}, "leave a:80"},
		{"nor when that edit is undone", func(s *scene) {
			moved(s, 2*time.Hour, model.Healthy)
			s.Group.Members.Strict, s.Group.HealthPort = true, 9000
		}, "leave a:80"},
		{"within the grace nothing joins a group that fails open", func(s *scene) { edited(s, model.Unhealthy) }, "mark a:80, waiting"},
		{"a healthy group checks its newcomers itself", func(s *scene) { edited(s, model.Healthy) }, "join b:80, mark a:80, waiting"},
		{"strict holds the drain of the last instance", strictDrain, "mark a00:80, RemovalHeld"},
		{"it lets one go that leaves enough", func(s *scene) {
			strictDrain(s)
			s.fleet("b", 1, "web")
		}, "leave a00:80"},
		{"force removes nothing when additions failed", func(s *scene) {
			s.member("a", model.Running, "db", model.Healthy)
			s.Force, s.AdditionsFailed = true, true
		}, "mark a:80, RemovalHeld"},
		{"a contested repair waits for its turn", func(s *scene) {
			s.member("a", model.Running, "web", model.Draining)
			s.NextRepairs = map[Key]time.Time{RegisterKey(s.Group.Name): now.Add(time.Second)}
		}, "waiting"},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := newScene()
			c.build(s)
			assert.Equal(t, c.want, s.summary())
		})
	}
}
