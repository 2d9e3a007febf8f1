package scenario

import (
	"slices"
	"time"

	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
	"github.com/elbsync/elbsync/shared/internal/simulator/stack"
)

// eventKinds gives the scenario's word for each detail type.
var eventKinds = map[string]string{
	awssim.StateChange: "state", awssim.SpotWarning: "spot", awssim.TagChange: "tag", awssim.CloudTrail: "cloudtrail",
}

// delivery is what happens to events on their way.
type delivery struct {
	lose   []string
	delay  time.Duration
	copies int
}

var promptly = delivery{delay: stack.EventDelay, copies: 1}

func (d delivery) delays(e awssim.Event) []time.Duration {
	scaling := e.Source == awssim.AutoScalingSource && slices.Contains(d.lose, "auto-scaling")
	if scaling || slices.Contains(d.lose, "all") || slices.Contains(d.lose, eventKinds[e.Type]) {
		return nil
	}
	return slices.Repeat([]time.Duration{d.delay}, d.copies)
}

func (r *reader) readEvents(n *node) action {
	d := promptly
	if n.text != "normal" {
		r.object(n, "events key", fields{
			"lose": func(n *node) {
				d.lose = list(r, n, oneOf(r, "event", "all", "state", "spot", "tag", "cloudtrail", "auto-scaling"))
			},
			"delay":  into(&d.delay, r.between(0, time.Hour)),
			"copies": into(&d.copies, r.number(1, 10)),
		})
	}
	return infallible(func(x *run) { x.delivery = d })
}
