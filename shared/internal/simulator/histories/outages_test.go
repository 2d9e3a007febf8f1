package histories

import (
	"maps"
	"slices"
	"time"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
)

// This file asks for a standing problem wherever an outage lasts.

const (
	longOutage = 15 * time.Minute
	// sweepTakes is for the calls of the sweep that notices an outage, and of the pass that reports it.
	sweepTakes = 30 * time.Second
)

// checkOutagesReported lets 15 minutes pass with no fault and no edit, unless every endpoint answers.
func (w *world) checkOutagesReported() {
	w.stack.Sweeping = true
	w.stack.Run(time.Minute) // instances finish what they were doing
	w.countHolds()
	since, down := w.now(), false
	for _, r := range w.resources {
		down = down || len(w.outagesOf(r, since)) > 0
	}
	if !down && len(w.machines) < largeFleet { // a large fleet may still have to halve
		w.stack.Sweeping = false
		return
	}
	w.stack.Run(longOutage + sweepTakes)
	w.stack.Run(w.lastOpening(since).Sub(since))
	for _, r := range w.resources {
		for _, e := range w.outagesOf(r, since) {
			if len(w.standingProblems(r)) == 0 {
				w.violate(reported, "%s:%d has answered nothing for %v, and %s has no problem", e.Balancer, e.Port, longOutage, r.name)
			}
			w.saw(outageReported)
		}
	}
	w.stack.Sweeping = false
}

// outagesOf returns the resource's endpoints that have answered nothing since then, and of which elbsync must tell.
func (w *world) outagesOf(r *resource, since time.Time) []awssim.Endpoint {
	if v := r.latest(); v.gone || v.Enabled != on || !w.expectsService(r) {
		return nil
	}
	return slices.DeleteFunc(w.endpointsOf(r), func(e awssim.Endpoint) bool {
		changes := w.traffic.Changes(e)
		answered := len(changes) > 0 && (changes[len(changes)-1].To > 0 || changes[len(changes)-1].At.After(since))
		return answered || w.looksHealthy(e)
	})
}

func (w *world) endpointsOf(r *resource) (all []awssim.Endpoint) {
	switch {
	case r.kind == classic:
		return []awssim.Endpoint{{Balancer: r.arn, Port: awssim.ClassicPort}}
	case r.kind.isGroup():
		g, _ := w.aws.Group(r.arn)
		for _, l := range w.aws.Listeners(g.Balancer) {
			if l.Group == g.ARN {
				all = append(all, awssim.Endpoint{Balancer: l.Balancer, Port: l.Port})
			}
		}
		return all
	}
	for _, port := range slices.Sorted(maps.Keys(r.latest().Listeners)) {
		all = append(all, awssim.Endpoint{Balancer: r.arn, Port: port})
	}
	return all
}

// expectsService reports whether a matching instance runs, or the selector was edited from one that matched to one that nothing does.
func (w *world) expectsService(r *resource) bool {
	d, running := r.latest().declaration, 0
	for _, in := range w.aws.Instances() {
		if d.selects(in) && in.State == awssim.Running {
			running++
		}
	}
	neverMatched := !slices.ContainsFunc(w.machines, func(m *machine) bool { return m.mayHaveMatched(d) })
	edited := w.emptied.IsZero() && slices.ContainsFunc(r.reads, func(read *tagRead) bool {
		// A Classic load balancer that is created again has the same ARN, but its first selector is no edit.
		deletedSince := slices.ContainsFunc(r.versions[read.version:], func(v version) bool { return v.gone })
		return read.matched && read.binds() && read.Role != d.Role && !deletedSince
	})
	return d.MinHealthy > 0 && (running > 0 || neverMatched && edited)
}

// looksHealthy reports whether ELB calls a target behind the endpoint healthy, which is all that a function can ask.
func (w *world) looksHealthy(e awssim.Endpoint) bool {
	for _, l := range w.aws.Listeners(e.Balancer) {
		if l.Port == e.Port && l.Group == "" {
			return w.looksHealthy(awssim.Endpoint{Balancer: e.Balancer, Port: redirectPort(l)})
		} else if l.Port == e.Port {
			return anyHealthy(w.aws.Targets(l.Group))
		}
	}
	return false
}

// standingProblems asks as an operator would, in no time and past every fault.
func (w *world) standingProblems(r *resource) []api.Finding {
	w.aws.NextIsProbe = true
	for _, status := range must(w.stack.Ask(api.Request{Status: true})).Resources {
		if status.ARN == r.arn {
			return status.Problems
		}
	}
	return nil
}

func (w *world) stands(r *resource, reasons ...api.Reason) bool {
	return slices.ContainsFunc(w.standingProblems(r), func(f api.Finding) bool { return slices.Contains(reasons, f.Reason) })
}

// lastOpening is when the newest listener that does not answer was created, if that was after since. When every event
// was lost it is a sweep that creates it, and it cannot have failed for longer than it has existed.
func (w *world) lastOpening(since time.Time) time.Time {
	last := since
	for _, r := range w.resources {
		for _, e := range w.outagesOf(r, since) {
			for _, l := range w.aws.Listeners(e.Balancer) {
				if l.Port == e.Port && l.CreatedAt.After(last) {
					last = l.CreatedAt
				}
			}
		}
	}
	return last
}
