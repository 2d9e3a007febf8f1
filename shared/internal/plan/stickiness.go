package plan

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
)

const (
	stickinessEnabled = "stickiness.enabled"
	stickinessType    = "stickiness.type"
	// defaultStickySeconds is how long AWS keeps a client with a target, unless told otherwise.
	defaultStickySeconds = 86400
)

// stickyFor returns for how many seconds the group keeps a client with one target, or 0 if it is not sticky.
// A group that is about to become sticky counts, because ELB wants the action to be sticky first.
func (st *steering) stickyFor(name string) int32 {
	group := st.Groups[name]
	attributes := group.Attributes
	if want, found := st.Declaration.Group(st.idOf(name)); found && model.GroupName(st.Resource, want) == name && becomesSticky(want) {
		attributes = lo.Assign(attributes, want.Attributes)
	}
	if attributes == nil && st.from.Sticky && st.from.Names(refOf(group)) { // Its attributes could not be read.
		return cmp.Or(st.from.StickySeconds, defaultStickySeconds)
	}
	if attributes[stickinessEnabled] != "true" {
		return 0
	}
	seconds, _ := strconv.ParseInt(attributes["stickiness."+cmp.Or(attributes[stickinessType], "lb_cookie")+".duration_seconds"], 10, 32)
	return cmp.Or(int32(seconds), defaultStickySeconds)
}

func becomesSticky(want model.Group) bool { return want.Attributes[stickinessEnabled] == "true" }

// awaitsStickyActions is for a group that is to become sticky while it shares an action which is not.
func (s ResourceState) awaitsStickyActions(op SyncAttributes) verdict {
	if !becomesSticky(op.Want) {
		return verdict{}
	}
	sharing := lo.PickBy(s.routes(), func(place model.Place, route model.Route) bool {
		return s.steers(place) && len(route.Forward) > 1 && !route.Sticky && route.Names(s.Groups[op.Name].ARN)
	})
	held := slices.ContainsFunc(s.Record.Status.Problems, func(problem model.Problem) bool {
		// A wait that has lasted too long is stored as a problem too, and may still end by itself.
		return problem.Reason != api.Waiting && slices.ContainsFunc(lo.Keys(sharing), func(place model.Place) bool { return problem.Step == keyOf(place) })
	})
	switch {
	case held:
		return holdAs(api.RemovalHeld, "%s cannot become sticky, because it shares an action that is held or refused; mend that, or undo the edit", op.Name)
	case len(sharing) > 0:
		return waitFor("%s becomes sticky once the actions that it shares are", op.Name)
	}
	return verdict{}
}

// sharesNoStickyGroupOnTLS is for stickiness that elbsync does not look after: somebody set it, or only an emptied
// table knew of it. ELB would refuse the write, and advise making the action sticky, which it does not allow either.
func sharesNoStickyGroupOnTLS(c listenerChange) verdict {
	if c.Want.Protocol != tls || len(c.Route.Forward) < 2 {
		return verdict{}
	}
	for _, group := range c.groupsOf(c.Route) {
		want, _ := c.Declaration.Group(c.idOf(group.Name))
		managed := lo.HasKey(want.Attributes, stickinessEnabled) || lo.HasKey(c.Record.Status.Groups[group.Name].Originals, stickinessEnabled)
		if group.Attributes[stickinessEnabled] == "true" && !managed {
			return holdAs(api.Conflict, "the listener stays as it is, because %s is sticky, and a TLS listener cannot have a sticky group "+
				"among several; add attribute.%s=false to that group's tag, or undo the edit", group.Name, stickinessEnabled)
		}
	}
	return verdict{}
}

// unfinishedFor leaves out the attributes of a group that only waits to become sticky, and that serves already or is on a dropped listener.
// The action that it waits for, or the deletion of that action's listener, may itself be waiting for this one.
func (st *steering) unfinishedFor(group model.TargetGroup) []Key {
	want, _ := st.Declaration.Group(st.idOf(group.Name))
	awaitsAction := !st.awaitsStickyActions(SyncAttributes{Name: group.Name, Want: want}).goes() && st.hasShare(group)
	if awaitsAction || becomesSticky(want) && st.sharesDroppedAction(group) {
		return lo.Without(st.progress.Unfinished, attributesKey(group.Name))
	}
	return st.progress.Unfinished
}

// sharesDroppedAction tells whether the group is in an action that is not sticky, on a listener whose tag has gone.
func (s ResourceState) sharesDroppedAction(group model.TargetGroup) bool {
	return lo.SomeBy(s.Listeners, func(listener model.LiveListener) bool {
		_, declared := s.Declaration.Listener(listener.Port)
		return !declared && lo.SomeBy(listener.AllRules(), func(rule model.LiveRule) bool {
			return len(rule.Route.Forward) > 1 && !rule.Route.Sticky && rule.Route.Names(group.ARN)
		})
	})
}
