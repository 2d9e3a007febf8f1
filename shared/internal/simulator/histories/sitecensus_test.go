package histories

import (
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
)

// This file counts the situations of the histories of routing. It goes by what ELB was told, not by what was drawn.

func (w *world) countSiteCall(c *awssim.Call) {
	if isRouteWrite(c) && c.Write {
		w.sawIf(routeReplyLost, c.Applied && c.ErrorCode != "")
		w.sawIf(routeKilled, c.Fault == awssim.Kill || c.Fault == awssim.KillAfter)
		w.sawIf(mixRefused, c.ErrorCode == "InvalidConfigurationRequest" && w.aws.NLBRefusesMixedTargets && w.site().Kind == nlb)
	}
	w.sawIf(routeReadStale, c.Fault == awssim.Stale && (c.Operation == "DescribeRules" || c.Operation == "DescribeListeners"))
}

func (e siteWrite) count() {
	switch c := e.call; c.Operation {
	case "AddListenerCertificates":
		e.saw(certificateAdded)
	case "RemoveListenerCertificates":
		e.sawIf(certificateRemoved, len(theirsOn(e.after.listeners)) > 0)
	case "ModifyListenerAttributes":
		e.sawIf(listenerAttributeRestored, !strings.Contains(c.Detail, tunings[e.tags.Kind][1]))
	case "ModifyTargetGroupAttributes":
		e.sawIf(failoverRestored, strings.Contains(c.Detail, failoverCount+"=1"))
	case "DeleteTargetGroup":
		e.sawIf(groupLingered, e.Routing.Propagation > 0 && len(e.traffic.Group(c.Resource).Reached) > 0 && !e.deleted)
	}
	if e.from.ARN == "" || e.to.ARN == "" {
		return
	}
	declared, _ := e.tags.at(e.at)
	e.sawIf(driftRepaired, !e.drifted[e.at].IsZero())
	e.sawIf(ruleUnparked, e.from.Parked() && !e.to.Parked())
	e.sawIf(maintenanceEnded, e.at.priority == 0 && e.from.FixedResponse == "503" && len(e.to.Forwards()) > 0)
	e.sawIf(forwardRedirected, len(e.from.Forwards()) > 0 && e.to.Redirect != awssim.Redirect{})
	e.sawIf(madeSticky, e.to.Sticky && !e.from.Sticky)
	e.sawIf(settingsApart, e.tags.OwnTags)
	for _, to := range e.to.Forwards() {
		if to.Weight > 0 && weightIn(e.from, to.Group) == 0 && !e.from.Parked() && !e.force {
			e.sawIf(canaryAdmitted, slices.Contains(e.from.Weighted, awssim.WeightedGroup{Group: to.Group}))
			e.sawIf(replacedUnattended, e.replacesGroup(to.Group) && e.tags.allGroups()[idIn(to.Group)].Auto)
			e.sawIf(ownAndNamedSwapped, lo.SomeBy(e.from.Forwards(), func(old awssim.WeightedGroup) bool { return idIn(old.Group) < "a" != (idIn(to.Group) < "a") }))
		}
	}
	for _, old := range e.from.Forwards() {
		weight, _ := declared.weight(idIn(old.Group))
		if weightIn(e.from, old.Group) > 0 && weightIn(e.to, old.Group) == 0 && weight > 0 && len(e.to.Forwards()) > 0 && !e.replacesAny() {
			e.sawIf(shareYielded, e.isEmpty(old.Group))
			e.sawIf(yieldedBeforeDrain, anyHealthy(e.aws.Targets(old.Group)) && e.drifted[e.at].IsZero())
		}
	}
}

func (e siteWrite) replacesAny() bool {
	return lo.SomeBy(e.to.Forwards(), func(to awssim.WeightedGroup) bool { return e.replacesGroup(to.Group) })
}

// heldSituations gives the words by which a standing problem shows that a guard was reached.
var heldSituations = map[string]situation{
	"the other groups keep the traffic": canaryHeld,
	"the rule stays parked":             ruleStayedParked,
	"answers as before":                 pageHeld,
	"unused at weight 0":                leftUnchecked,
	"has a rule that elbsync did not":   priorityTaken,
	"the rule goes on serving":          ruleHeld,
	"that elbsync did not add":          keptForTheirs,
	"does not redirect yet":             redirectHeld,
	"add replace=auto":                  namedReplacementHeld,
}

func (e ending) count() {
	e.sawIf(siteConverged, len(e.problems) == 0 && len(e.sites) > 3)
	for words, s := range heldSituations {
		e.sawIf(s, lo.SomeBy(e.problems, func(problem api.Finding) bool { return strings.Contains(problem.Message, words) }))
	}
}
