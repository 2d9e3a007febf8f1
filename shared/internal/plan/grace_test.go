package plan

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
)

func TestWhatIsRememberedOfTheTags(t *testing.T) {
	s := site(t, map[int32]string{80: "gone", 81: ""})
	want := map[int32]model.ListenerMemory{80: {LostAt: now, Served: true}, 81: {DeclaredAt: now}, 443: {}}
	assert.Equal(t, want, s.Record.Status.Listeners)

	s.Now = now.Add(time.Minute)
	s.Record.Status.Groups["new"] = model.GroupRecord{ForcedAt: now}
	s.Record.Status.Contests = []model.Contest{{Contested: true}}
	assert.Equal(t, s.Record.Status, Remember(s), "the same tags change nothing")

	s.Declaration.Digest = "edited"
	status := Remember(s)
	assert.Equal(t, model.Steady{Mode: api.ModeSync, ModeSince: ago(time.Hour), Digest: "edited", Since: s.Now}, status.Steady)
	assert.Empty(t, status.Contests)
	assert.Equal(t, now, status.Groups["new"].ForcedAt)

	s.Declaration.Mode = api.ModeObserve
	assert.Zero(t, Remember(s).Groups["new"].ForcedAt, "a force ends with its mode")

	s.Found = false
	assert.Equal(t, s.Record.Status, Remember(s), "a read that finds nothing says nothing of the tags")
}

func TestALostSelectorKeyStaysInForce(t *testing.T) {
	for _, c := range []struct {
		name, guard string
		steadyFor   time.Duration
		want        string
	}{
		{"for the grace", "standard", 19 * time.Second, "Wait"},
		{"and no longer", "standard", grace, "SaveGroupRecords"},
		{"unless the guard is strict", "strict", time.Hour, "RemovalHeld"},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := remembered(balancer, api.ModeSync, declare(t, "", api.TagGuard, c.guard))
			s.Record.Entry.Members.Selector = model.Selector{"role": {"web"}, "stage": {"live"}}
			s.Record.Status.Steady = model.Steady{Mode: api.ModeSync, Digest: s.Declaration.Digest, Since: ago(c.steadyFor)}
			steps := Resource(s)
			assert.Equal(t, c.want, label(steps[0].Op))
			_, inForce := only[SaveEntry](t, steps).Entry.Members.Selector["stage"]
			assert.Equal(t, c.want != "SaveGroupRecords", inForce)
		})
	}
}
