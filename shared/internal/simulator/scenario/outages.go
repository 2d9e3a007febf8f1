package scenario

import (
	"cmp"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
)

// span is an expected duration. A most of unbounded sets no upper limit.
type span struct{ least, most time.Duration }

const unbounded = time.Duration(math.MaxInt64)

// span reads 10s..1m, 10s.. or ..1m. One duration alone is the upper limit, since an outage is rarely exact.
func (r *reader) span(n *node) span {
	from, to, isRange := strings.Cut(r.text(n), "..")
	if !isRange {
		from, to = "", from
	}
	least, badLeast := time.ParseDuration(cmp.Or(from, "0s"))
	most, badMost := time.ParseDuration(cmp.Or(to, unbounded.String()))
	if cmp.Or(badLeast, badMost) != nil || from+to == "" || least < 0 || least > most {
		r.fail(n, "%q is not a length of time; write the most with a unit, as in 0s or 5s, or a range such as 10s..1m or 10s..", n.text)
	}
	return span{least, most}
}

func (s span) String() string {
	switch {
	case s.most == 0:
		return "none"
	case s.least == 0:
		return "at most " + s.most.String()
	case s.most == unbounded:
		return "at least " + s.least.String()
	}
	return fmt.Sprintf("%s to %s", s.least, s.most)
}

// The two ways to count requests that get no answer. A fixed response of 5xx is an outage, but no failure.
const (
	outage  = "outage"
	failure = "failure"
)

// outageCheck reads how long a request's longest outage or failure may be.
func (r *reader) outageCheck(q *request, what string, value *node, when window) check {
	wanted := r.span(value)
	return check{value.line, fmt.Sprintf("longest %s of %s%s: %s", what, q, when, wanted), func(x *run) string {
		probe := x.probe(q)
		all, began := probe.Outages(), len(probe.Changes()) > 0
		if what == failure {
			all, began = probe.Failures(), probe.Served()
		}
		if !began {
			return "it has never answered a request"
		}
		switch longest := longestSince(all, when.mark(x).at); {
		case longest.Duration() >= wanted.least && longest.Duration() <= wanted.most:
			return ""
		case longest.Duration() == 0:
			return "found none"
		default:
			return fmt.Sprintf("found %s, begun by %s", longest.Duration(), describeCause(longest.Cause))
		}
	}}
}

// longestSince counts only the part of each outage that lies after a moment.
func longestSince(outages []awssim.Outage, since time.Time) (longest awssim.Outage) {
	for _, o := range outages {
		if o.Start.Before(since) {
			o.Start = since
		}
		if o.Duration() > longest.Duration() {
			longest = o
		}
	}
	return longest
}

func describeCause(c awssim.Cause) string {
	switch c.Kind {
	case awssim.OwnCall:
		return fmt.Sprintf("%s's %s", c.Call.Function, c.What)
	case awssim.OtherCall:
		return "a stranger's " + c.What
	case awssim.InstanceChange:
		return c.Resource + " " + c.What
	default:
		return "health checks"
	}
}

// tellTraffic puts the beginning and the end of each outage on the timeline. It waits until the call or step
// is over, so that its line follows theirs, and a step on many instances gives one line.
func (x *run) tellTraffic(probe *awssim.Probe, name string, c awssim.ShareChange) {
	x.stack.Clock.After(0, func() {
		share := probe.Share()
		failing, news := share < 1, "ends"
		if failing == x.failing[probe] || failing != (c.To < 1) {
			return
		}
		if x.failing[probe] = failing; failing {
			news = fmt.Sprintf("begins: %d%% of requests are answered", int(100*share))
			if status := x.traffic.Send(probe.Endpoint, probe.Request).FixedResponse; status != "" {
				news = "begins: requests get the fixed response " + status
			}
		}
		x.timeline.add(x.elapsed(), "traffic", x.readable(fmt.Sprintf("outage of %s %s, after %s", name, news, describeCause(c.Cause))))
	})
}

func (x *run) tellPlainTraffic(c awssim.ShareChange) {
	x.tellTraffic(x.traffic.Plain(c.Endpoint), fmt.Sprintf("%s:%d", x.readable(c.Balancer), c.Port), c)
}

func (x *run) tellClosure(c awssim.Closure) {
	x.stack.Clock.After(0, func() { x.timeline.add(x.elapsed(), "traffic", x.describeClosure(c)) })
}

func (x *run) describeClosure(c awssim.Closure) string {
	return x.readable(fmt.Sprintf("%s:%d closes its connections to %s, after %s", x.readable(c.Balancer), c.Port, c.Group, describeCause(c.Cause)))
}
