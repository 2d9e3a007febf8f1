package scenario

import (
	"fmt"
	"strings"

	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
	"github.com/elbsync/elbsync/shared/internal/simulator/stack"
)

// The expectations in this file hold for all requests, and not only for those that a scenario names.

// overlaps reports whether any of a period lies in the window.
func (w window) overlaps(x *run, p awssim.Period) bool { return p.Ongoing || p.End.After(w.mark(x).at) }

func describePeriod(p awssim.Period) string {
	return fmt.Sprintf("from %s for %s, after %s", stamp(p.Start.Sub(stack.Start)), p.Duration(), describeCause(p.Cause))
}

// reachedChecks reads the groups that must get no request, or none while they have no healthy target.
func (r *reader) reachedChecks(n *node, unhealthy bool, when window) []check {
	return list(r, n, func(n *node) check {
		f, claim := r.groupRef(n), "gets no request"
		if unhealthy {
			claim += " while it has no healthy target"
		}
		return check{n.line, fmt.Sprintf("%s %s%s", f, claim, when), func(x *run) string {
			arn, err := x.id(f)
			if err != nil {
				return err.Error()
			}
			if _, isClassic := x.aws.Balancer(arn); isClassic {
				return "this is not recorded for a Classic load balancer"
			}
			record := x.traffic.Group(arn)
			if unhealthy {
				record.Reached = record.ReachedUnhealthy
			}
			for _, p := range record.Reached {
				if when.overlaps(x, p) {
					return "it could " + describePeriod(p)
				}
			}
			return ""
		}}
	})
}

// incidentsCheck reads a load balancer, and how many of something it may have had. A failure describes them.
func (r *reader) incidentsCheck(key, value *node, what string, when window, incidents func(x *run, balancer string) []string) check {
	f, wanted := ref{resource: r.find(key, r.text(key), balancerKind)}, r.count(value)
	return check{key.line, fmt.Sprintf("times that %s %s%s: %s", f, what, when, wanted), func(x *run) string {
		arn, err := x.id(f)
		if err != nil {
			return err.Error()
		}
		all := incidents(x, arn)
		if found := wanted.differs(len(all)); found != "" {
			return strings.Join(append([]string{found}, all...), "; ")
		}
		return ""
	}}
}

func (r *reader) closuresCheck(key, value *node, when window) check {
	return r.incidentsCheck(key, value, "closed connections", when, func(x *run, balancer string) (all []string) {
		for _, c := range x.traffic.Closures()[when.mark(x).closures:] {
			if c.Balancer == balancer {
				all = append(all, x.describeClosure(c))
			}
		}
		return all
	})
}

func (r *reader) withdrawalsCheck(key, value *node, when window) check {
	return r.incidentsCheck(key, value, "withdrew zones", when, func(x *run, balancer string) (all []string) {
		for _, w := range x.traffic.Withdrawals(balancer) {
			if when.overlaps(x, w.Period) {
				all = append(all, w.Group+" had no healthy target "+describePeriod(w.Period))
			}
		}
		return all
	})
}
