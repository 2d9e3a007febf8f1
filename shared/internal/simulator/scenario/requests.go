package scenario

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
)

// request is one kind of request to a listener, or to a Classic load balancer.
type request struct {
	to ref
	awssim.Request
}

// String is the listener's name alone for the plain request.
func (q *request) String() string {
	words := []string{q.to.String(), q.Method, q.Host + q.Path}
	for _, name := range slices.Sorted(maps.Keys(q.Headers)) {
		words = append(words, name+"="+q.Headers[name])
	}
	if q.Source.IsValid() {
		words = append(words, "from "+q.Source.String())
	}
	return strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "" }), " ")
}

func (q *request) plain() bool { return q.String() == q.to.String() }

func (r *reader) plainRequest(n *node) *request {
	if res := r.byName[r.text(n)]; res != nil && res.balancer.Kind == api.KindClassic {
		return &request{to: ref{resource: res}}
	}
	return &request{to: r.listenerRef(n)}
}

func (x *run) endpoint(q *request) awssim.Endpoint {
	return awssim.Endpoint{Balancer: x.ids[q.to.name], Port: cmp.Or(q.to.port, awssim.ClassicPort)}
}

// watchRequests starts the record of each request as soon as its load balancer exists.
func (x *run) watchRequests() {
	for _, q := range x.requests {
		x.probe(q)
	}
}

func (x *run) probe(q *request) *awssim.Probe {
	e, name := x.endpoint(q), q.String()
	if q.plain() || e.Balancer == "" {
		return x.traffic.Plain(e)
	}
	if old := x.probes[name]; old == nil || old.Endpoint != e {
		probe := x.traffic.Watch(e, q.Request)
		x.probes[name], probe.OnChange = probe, func(c awssim.ShareChange) { x.tellTraffic(probe, name, c) }
	}
	return x.probes[name]
}

// requestChecks reads a request, and what is expected of it.
func (r *reader) requestChecks(n *node, when window) (checks []check) {
	q := &request{Request: awssim.Request{Headers: map[string]string{}}}
	known := fields{
		"to":   func(n *node) { q.to = r.plainRequest(n).to },
		"host": into(&q.Host, r.text), "path": into(&q.Path, r.text), "method": into(&q.Method, r.text),
		"source-ip": into(&q.Source, r.source),
	}
	known.withPrefix(n, headerPrefix, func(name string, n *node) { q.Headers[name] = r.text(n) })
	watching := func(what string) func(*node) check {
		return func(n *node) check {
			r.requests = append(r.requests, q)
			return r.outageCheck(q, what, n, when)
		}
	}
	// The expectations are read last, because they name the whole request.
	var later []func() check
	for word, read := range map[string]func(*node) check{
		"reaches":        func(n *node) check { return r.reachesCheck(q, n) },
		"rule":           func(n *node) check { return r.ruleCheck(q, n) },
		"gets":           func(n *node) check { return r.getsCheck(q, n) },
		"longest-outage": watching(outage), "longest-failure": watching(failure),
	} {
		known[word] = func(n *node) { later = append(later, func() check { return read(n) }) }
	}
	if r.object(n, "request key", known); q.to.resource == nil || len(later) == 0 {
		r.fail(n, "a request needs a listener and an expectation, as in {to: api:443, path: /up, reaches: web}")
		return nil
	}
	for _, read := range later {
		checks = append(checks, read())
	}
	return checks
}

func (r *reader) source(n *node) netip.Addr {
	address, err := netip.ParseAddr(r.text(n))
	if err != nil {
		r.fail(n, "%q is not an address, such as 10.0.0.1", n.text)
	}
	return address
}

// destinationCheck makes a check of where a request goes now.
func destinationCheck(q *request, n *node, claim string, holds func(*run, awssim.Destination) bool) check {
	return check{n.line, fmt.Sprintf("a request to %s %s %s", q, claim, n), func(x *run) string {
		if d := x.traffic.Send(x.endpoint(q), q.Request); !holds(x, d) {
			return describeDestination(d)
		}
		return ""
	}}
}

func percent(share float64) int32 { return int32(math.Round(100 * share)) }

func describeDestination(d awssim.Destination) string {
	var ends []string
	for _, group := range slices.Sorted(maps.Keys(d.Groups)) {
		ends = append(ends, fmt.Sprintf("%s (%d%%)", group, percent(d.Groups[group])))
	}
	if d.FixedResponse != "" {
		ends = append(ends, "the fixed response "+d.FixedResponse)
	}
	how := "the default action"
	if d.Rule != 0 {
		how = fmt.Sprintf("rule %d", d.Rule)
	}
	if d.Redirected {
		how += " and a redirect"
	}
	return fmt.Sprintf("by %s it reaches %s", how, cmp.Or(strings.Join(ends, ", "), "no group"))
}

// reachesCheck reads one group, or a mapping of groups to their percentages.
func (r *reader) reachesCheck(q *request, n *node) check {
	wanted := r.weights(q.to, n)
	if len(n.keys) == 0 {
		wanted[0].weight = 100
	}
	return destinationCheck(q, n, "reaches", func(x *run, d awssim.Destination) bool {
		others := maps.Clone(d.Groups)
		for _, to := range wanted {
			arn := x.ids[to.group.String()]
			if share := d.Groups[arn]; percent(share) != to.weight || to.weight == 0 && share > 0 {
				return false
			}
			delete(others, arn)
		}
		return len(others) == 0
	})
}

func (r *reader) ruleCheck(q *request, n *node) check {
	var wanted int32
	if n.text != "default" {
		wanted = r.priority(n)
	}
	return destinationCheck(q, n, "meets the rule", func(x *run, d awssim.Destination) bool {
		_, err := x.listener(q.to)
		return err == nil && d.Rule == wanted
	})
}

// getsCheck reads redirect, answer, or the status of a fixed response.
func (r *reader) getsCheck(q *request, n *node) check {
	var wanted string
	if _, err := strconv.Atoi(n.text); err == nil {
		wanted = r.status(n)
	} else {
		wanted = oneOf(r, "reply", "answer", "redirect")(n)
	}
	return destinationCheck(q, n, "gets", func(_ *run, d awssim.Destination) bool {
		return wanted == d.FixedResponse || wanted == "redirect" && d.Redirected || wanted == "answer" && d.Answered == 1
	})
}
