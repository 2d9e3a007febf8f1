package command

import (
	"slices"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
)

// routesOf returns a listener's rules, and then its default action as a rule with no priority.
func routesOf(l api.Listener) []api.Rule {
	if l.Routing == nil {
		return nil
	}
	return slices.Concat(l.Routing.Rules, []api.Rule{{Declared: l.Routing.Declared, Actual: l.Routing.Actual, Outdated: l.Outdated}})
}

func isDefault(route api.Rule) bool { return route.Priority == 0 }

// isPlain tells whether the listener just forwards to the one group that its tag names.
func isPlain(routing api.Routing) bool {
	declared, actual := lo.FromPtr(routing.Declared), lo.FromPtr(routing.Actual)
	return len(routing.Rules)+len(routing.ExtraCertificates) == 0 && declared.Respond == 0 &&
		len(declared.Forward) == 1 && len(actual.Forward) == 1 && sameAction(declared, actual)
}

// actualOf returns ELB's action with its groups in the tag's order, so that the two are easy to compare.
func actualOf(route api.Rule) api.Action {
	actual, order := *route.Actual, groupsOf(route.Declared)
	actual.Forward = slices.SortedStableFunc(slices.Values(actual.Forward), func(a, b api.Weight) int {
		return slices.Index(order, a.Group) - slices.Index(order, b.Group)
	})
	return actual
}

// isRouted tells whether the resource has more than listeners with a plain group each.
func isRouted(r api.Resource) bool {
	return slices.ContainsFunc(slices.Concat(r.Listeners, r.KeptListeners), func(l api.Listener) bool { return l.Routing != nil }) ||
		slices.ContainsFunc(r.Groups, func(g api.Group) bool { return g.ID != "" || g.Members != nil })
}

func groupNamed(r api.Resource, name string) (api.Group, bool) {
	return lo.Find(r.Groups, func(g api.Group) bool { return g.Name == name })
}

func minHealthyOf(r api.Resource, g api.Group) int {
	if g.Members != nil {
		return g.Members.MinHealthy
	}
	return r.MinHealthy
}

func groupsOf(action *api.Action) []string {
	return lo.Map(lo.FromPtr(action).Forward, func(w api.Weight, _ int) string { return w.Group })
}

func weightOf(action api.Action, group string) int32 {
	weight, _ := lo.Find(action.Forward, func(w api.Weight) bool { return w.Group == group })
	return weight.Weight
}

func totalWeight(action api.Action) int32 {
	return lo.SumBy(action.Forward, func(w api.Weight) int32 { return w.Weight })
}

// declaredGroups names the groups that the tags forward to, at any weight.
func declaredGroups(r api.Resource) (names []string) {
	for _, l := range r.Listeners {
		if l.Routing == nil && l.Group != "" {
			names = append(names, l.Group)
		}
		for _, route := range routesOf(l) {
			names = append(names, groupsOf(route.Declared)...)
		}
	}
	return names
}

// isForwardedTo tells whether a listener or a rule of elbsync's names the group, in its tag or in ELB.
func isForwardedTo(r api.Resource, g api.Group) bool {
	return slices.ContainsFunc(slices.Concat(r.Listeners, r.KeptListeners), func(l api.Listener) bool {
		return l.Group == g.Name || slices.ContainsFunc(routesOf(l), func(route api.Rule) bool {
			return slices.Contains(slices.Concat(groupsOf(route.Declared), groupsOf(route.Actual)), g.Name)
		})
	})
}

// isRetired tells whether the group has left its last action, and only waits to be deleted.
func isRetired(r api.Resource, g api.Group, planned []api.Change) bool {
	return !isForwardedTo(r, g) &&
		slices.ContainsFunc(planned, func(c api.Change) bool { return c.Action == "DeleteTargetGroup" && c.Resource == g.ARN })
}

// sameAction compares what becomes of a request. So it goes by shares, because ELB calls a lone group's weight 1.
func sameAction(a, b api.Action) bool {
	if a.Respond != 0 || b.Respond != 0 {
		return a.Respond == b.Respond
	}
	if isRedirect(a) || isRedirect(b) {
		return a.RedirectTo == b.RedirectTo && a.RedirectHost == b.RedirectHost && a.RedirectPath == b.RedirectPath
	}
	return totalWeight(a) > 0 && totalWeight(b) > 0 && lo.EveryBy(slices.Concat(a.Forward, b.Forward), func(w api.Weight) bool {
		return weightOf(a, w.Group)*totalWeight(b) == weightOf(b, w.Group)*totalWeight(a)
	})
}

func isRedirect(a api.Action) bool {
	return a.RedirectTo != 0 || a.RedirectHost != "" || a.RedirectPath != ""
}

// isEmpty needs the group to have been read: one that is absent from a report may hold anything.
func isEmpty(r api.Resource, name string) bool {
	g, found := groupNamed(r, name)
	return found && !g.Partial && !g.Unmanaged && g.Wanted == 0
}

// withoutShare names the groups that the tag gives a share, while ELB sends all requests to others.
func withoutShare(route api.Rule) []string {
	declared, actual := lo.FromPtr(route.Declared), lo.FromPtr(route.Actual)
	if declared.Respond != 0 || totalWeight(actual) == 0 {
		return nil
	}
	return filter(groupsOf(&declared), func(name string) bool { return weightOf(declared, name) > 0 && weightOf(actual, name) == 0 })
}

// onlyGaveAway tells whether the route differs from its tag just because empty groups have given their shares away.
func onlyGaveAway(r api.Resource, route api.Rule) bool {
	names := withoutShare(route)
	return !route.Outdated && !route.Parked && len(names) > 0 && lo.EveryBy(names, func(name string) bool { return isEmpty(r, name) })
}

// isIdle tells whether the group is empty, and every action that declares it does well without it.
func isIdle(r api.Resource, g api.Group) bool {
	needs := func(route api.Rule) bool {
		gaveAway := onlyGaveAway(r, route) && slices.Contains(withoutShare(route), g.Name)
		return weightOf(lo.FromPtr(route.Declared), g.Name) > 0 && !gaveAway
	}
	return isEmpty(r, g.Name) && slices.Contains(declaredGroups(r), g.Name) && !slices.ContainsFunc(r.Listeners, func(l api.Listener) bool {
		return l.Routing == nil && l.Group == g.Name || slices.ContainsFunc(routesOf(l), needs)
	})
}
