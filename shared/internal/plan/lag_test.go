package plan

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/elbsync/elbsync/shared/internal/model"
)

// assertExpectedFor checks that a read is repeated until its event is as old as the lag, or never if that is 0.
func assertExpectedFor(t *testing.T, lag time.Duration, unseen func(readAt time.Time) string) {
	t.Helper()
	if lag > 0 {
		assert.NotEmpty(t, unseen(now.Add(lag-time.Millisecond)))
	}
	assert.Empty(t, unseen(now.Add(lag)))
}

func TestHowLongEC2IsExpectedToCatchUpWithAnEvent(t *testing.T) {
	type event = model.InstanceEvent
	up, down := event{State: model.Running}, event{State: "stopping"}
	const short, long = 30 * time.Second, 5 * time.Minute
	for _, c := range []struct {
		name    string
		event   event
		read    string
		started time.Duration
		lag     time.Duration
	}{
		{"a new instance may not show for minutes", up, "", 0, long},
		{"it may read as pending for as long", up, model.Pending, 0, long},
		{"a started instance may read as stopped", up, model.Stopped, 0, short},
		{"a read that agrees is final", up, model.Running, 0, 0},
		{"an instance that has terminated will not run", up, model.Terminated, 0, 0},
		{"a stopping instance may read as running", down, model.Running, 0, short},
		{"it may read as pending", down, model.Pending, 0, short},
		{"a later start explains that", down, model.Running, time.Second, 0},
		{"any state on the way down agrees", down, model.Stopped, 0, 0},
		{"so does an instance that EC2 has forgotten", down, "", 0, 0},
		{"a pending event expects nothing", event{State: model.Pending}, model.Running, 0, 0},
		{"it agrees with a pending instance too", event{State: model.Pending}, model.Pending, 0, 0},
		{"a Spot warning expects nothing", event{SpotWarning: true}, model.Running, 0, 0},
		{"a tag may have its earlier value", event{Tags: setting("role", "db")}, model.Running, 0, short},
		{"a new tag with no value may be missing", event{Tags: setting("new", "")}, model.Running, 0, short},
		{"a removed tag may still show", event{Tags: removing("role")}, model.Running, 0, short},
		{"a tag that shows is final", event{Tags: setting("role", "web")}, model.Running, 0, 0},
		{"so is a removal that shows", event{Tags: removing("other")}, model.Running, 0, 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			c.event.ID, c.event.Time = "a", now
			instances := map[string]model.Instance{}
			if c.read != "" {
				instances["a"] = model.Instance{State: c.read, Tags: web, StartedAt: now.Add(c.started)}
			}
			assertExpectedFor(t, c.lag, func(readAt time.Time) string {
				return UnseenInstanceChange(c.event, model.Fleet{Instances: instances, ReadAt: readAt})
			})
		})
	}
}

func TestHowLongELBIsExpectedToCatchUpWithAnEvent(t *testing.T) {
	for _, c := range []struct {
		name, about string
		verb        model.Verb
		tags        *model.TagChange
		found       bool
		lag         time.Duration
	}{
		{"a new resource may not show for minutes", "lb", model.Created, nil, false, 5 * time.Minute},
		{"one that shows is final", "lb", model.Created, nil, true, 0},
		{"its tags may show later than it does", "lb", model.Created, setting("new", "x"), true, time.Minute},
		{"a deleted resource may still show", "lb", model.Deleted, nil, true, 30 * time.Second},
		{"one that is gone is final", "lb", model.Deleted, nil, false, 0},
		{"a removed tag may still show", "lb", model.Tagged, removing("role"), true, 30 * time.Second},
		{"a tag that shows is final", "lb", model.Tagged, setting("role", "web"), true, 0},
		{"no read can confirm an edit", "lb", model.Edited, nil, true, 6 * time.Second},
		{"nor an edit of one of its groups", "group", model.Edited, nil, true, 6 * time.Second},
		{"the deletion of one of its groups is an edit", "group", model.Deleted, nil, true, 6 * time.Second},
		{"a group's tags are not looked for on its load balancer", "group", model.Tagged, setting("new", "x"), true, 0},
		{"a short request announces nothing", "lb", model.Asked, nil, false, 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			event := model.ResourceEvent{Origin: model.Origin{Time: now}, ARN: c.about, Verb: c.verb, Tags: c.tags}
			s := ResourceState{Resource: model.Resource{ARN: "lb"}, Found: c.found, Tags: web}
			assertExpectedFor(t, c.lag, func(readAt time.Time) string {
				s.ReadAt = readAt
				return UnseenResourceChange(event, s)
			})
		})
	}
}
