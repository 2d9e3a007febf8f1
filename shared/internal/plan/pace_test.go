package plan

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/elbsync/elbsync/shared/internal/model"
)

func joined(before time.Duration) func(*scene, *model.Row) {
	return func(_ *scene, row *model.Row) { row.Since = ago(before) }
}

func keptFor(d time.Duration) func(*scene, *model.Row) {
	return func(_ *scene, row *model.Row) { row.UnwantedSince = ago(d) }
}

func left(before time.Duration) func(*scene, *model.Row) {
	return func(s *scene, row *model.Row) {
		row.State, row.UnwantedSince, row.LeftAt = model.Left, ago(before), ago(before)
		delete(s.Health, row.Target)
	}
}

func stopped(s *scene, row *model.Row) { s.instance(row.Instance, model.Stopped, "web") }

func TestTheBaselineIsTheMostInstancesWantedAtOnce(t *testing.T) {
	for _, c := range []struct {
		name  string
		build func(s *scene)
		want  int
	}{
		{"those that have just become unwanted count", func(s *scene) { s.fleet("b", 7, "db") }, 12},
		{"so do those that are kept, however long ago", func(s *scene) { s.fleet("b", 7, "db", keptFor(30*time.Minute)) }, 12},
		{"so do those that left within 10 minutes", func(s *scene) { s.fleet("b", 7, "db", left(599*time.Second)) }, 12},
		{"those that left earlier do not", func(s *scene) { s.fleet("b", 7, "db", left(10*time.Minute)) }, 5},
		{"nor do the stopped and the drained", func(s *scene) {
			s.fleet("b", 3, "web", stopped)
			s.fleet("c", 3, "web", withDrainTag)
			s.fleet("d", 3, "db", left(time.Minute), withDrainTag)
		}, 5},
		{"a fleet and its successor are not added up", func(s *scene) {
			s.fleet("b", 7, "db", keptFor(time.Minute))
			s.fleet("c", 6, "web", joined(time.Minute))
		}, 12},
		{"they are if both were wanted for a moment", func(s *scene) {
			s.fleet("b", 7, "db", keptFor(time.Minute))
			s.fleet("c", 6, "web", joined(61*time.Second))
		}, 18},
		{"an instance on two ports counts once", func(s *scene) { s.row("a00", "a00", 81, model.Present) }, 5},
		{"one that is about to join counts", func(s *scene) { s.instance("new", model.Running, "web") }, 6},
		{"a stranger was never wanted", func(s *scene) {
			s.instance("x", model.Running, "db")
			s.target("x", 80, model.Healthy)
		}, 5},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := newScene()
			s.fleet("a", 5, "web")
			c.build(s)
			p := Targets(s.TargetState)
			assert.Equal(t, c.want, p.baseline())
		})
	}
}

func TestHowManyThePaceLetsLeave(t *testing.T) {
	for _, c := range []struct {
		name             string
		wanted, unwanted int
		kept             time.Duration
		edit             func(s *scene)
		want             int
	}{
		{"a group of nine is not paced", 1, 8, 0, nil, 8},
		{"one of ten is", 1, 9, 0, nil, 0},
		{"exactly half may stay", 5, 5, 0, nil, 5},
		{"fewer than half may not", 5, 6, 0, nil, 0},
		{"nothing leaves in the first 10 minutes", 1, 20, 599 * time.Second, nil, 0},
		{"then the group halves, rounding up", 1, 20, 10 * time.Minute, nil, 10},
		{"it does not halve again at once", 1, 10, 11 * time.Minute, func(s *scene) { s.fleet("c", 10, "db", left(time.Minute)) }, 0},
		{"a strict group never halves", 1, 20, time.Hour, func(s *scene) { s.Group.Members.Strict = true }, 0},
		{"force lifts the pace", 1, 20, 0, func(s *scene) { s.Force = true }, 20},
		{"so does min-healthy 0", 1, 20, 0, func(s *scene) { s.Group.Members.MinHealthy = 0 }, 20},
		{"a target that carries no traffic is not paced", 1, 20, 0, func(s *scene) { s.target("b00", 80, model.Unhealthy) }, 1},
		{"a wanted one that carries none does not count as staying", 5, 5, 0, func(s *scene) { s.target("a00", 80, model.Unhealthy) }, 0},
		{"nor does a drained one, which leaves", 4, 6, 0, func(s *scene) { s.fleet("c", 2, "web", withDrainTag) }, 2},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := newScene()
			s.fleet("a", c.wanted, "web", joined(2*time.Hour))
			s.fleet("b", c.unwanted, "db", joined(2*time.Hour), func(s *scene, row *model.Row) {
				if c.kept > 0 {
					keptFor(c.kept)(s, row)
				}
			})
			if c.edit != nil {
				c.edit(s)
			}
			assert.Len(t, Targets(s.TargetState).Deregister, c.want)
		})
	}
}
