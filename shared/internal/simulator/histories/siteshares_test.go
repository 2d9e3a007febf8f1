package histories

import (
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
)

// This file sees to it that an emptied group's share soon goes to healthy ones.

// handover is the longest that it may take, with no fault, to move an emptied group's share.
const handover = 45 * second

// steadyFor reports whether nobody has edited the tags for so long, or has tampered with the place.
func (w *world) steadyFor(d time.Duration, at place) bool {
	return w.now().Sub(w.sites[len(w.sites)-1].since) > d && w.drifted[at].IsZero()
}

// hasTaker reports whether the place has a group whose declared weight is above 0, with a wanted target that is healthy and was then.
func (w *world) hasTaker(at place, then time.Time) bool {
	declared, _ := w.site().at(at)
	return lo.SomeBy(ourPlaces(w.aws.Listeners(w.balancer))[at].Forwards(), func(to awssim.WeightedGroup) bool {
		weight, _ := declared.weight(idIn(to.Group))
		g, _ := w.aws.Group(to.Group)
		want, earlier := w.site().allGroups()[idIn(to.Group)], w.aws.TargetsAt(to.Group, then)
		return weight > 0 && want.fits(g) && slices.ContainsFunc(w.aws.Targets(to.Group), func(t awssim.Target) bool {
			in, _ := w.aws.Instance(t.Instance)
			ports, _ := want.portsOf(in)
			return t.State == awssim.Healthy && stateOf(earlier, t.TargetID) == awssim.Healthy && slices.Contains(ports, t.Port)
		})
	})
}

// watchEmptyGroups sees to it that no empty group keeps a share for long while a healthy one could take it.
func (w *world) watchEmptyGroups() {
	places := ourPlaces(w.aws.Listeners(w.balancer))
	for _, at := range inOrder(places) {
		starves := lo.SomeBy(places[at].Weighted, func(to awssim.WeightedGroup) bool { return weightIn(places[at], to.Group) > 0 && w.isEmpty(to.Group) })
		switch {
		case !starves || w.now().Before(w.troubleEnds) || !w.steadyFor(0, at) || !w.hasTaker(at, w.now().Add(-handover)):
			delete(w.starving, at)
		case w.starving[at].IsZero():
			w.starving[at] = w.now()
		case w.now().Sub(w.starving[at]) > handover && w.steadyFor(handover, at):
			w.violate(sharesMove, "%s has been sending requests to an empty group for over %v, beside a healthy one", at.tag(), handover)
		}
	}
	if !w.swept {
		w.stack.Clock.After(10*second, w.watchEmptyGroups)
	}
}
