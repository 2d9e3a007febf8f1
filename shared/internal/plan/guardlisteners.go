package plan

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
)

// This file has the guard's rules for listeners, most of which hold for their rules too.

// A listener counts as taking a deleted one's place if it was declared within successorWindow before that one lost its
// tag, or at any time since: a second try at a mistyped port can come much later.
const successorWindow = 10 * time.Minute

// listenerChange is an operation on a listener or a rule, with all that the pass knows by then.
type listenerChange struct {
	ResourceState
	progress Progress
	listenerOp
}

// preludeActions are those that elbsync can read and write back whole. They all need an HTTPS listener.
var preludeActions = []string{"authenticate-oidc", "authenticate-cognito", "jwt-validation"}

func keepsPrelude(c listenerChange) verdict {
	lost := c.Rule.Prelude
	switch {
	case c.Priority == 0 && c.Want.Protocol != c.Have.Protocol:
	case c.Priority != 0, c.moves(), c.Rewrites:
		lost = lo.Without(lost, preludeActions...)
	default:
		lost = nil
	}
	if len(lost) == 0 {
		return verdict{}
	}
	return holdAs(api.Conflict, "the %s stays as it is, because this edit cannot keep somebody's %s action; "+
		"undo the edit, or remove that action", nounOf(c.Place), lost[0]).evenWithForce()
}

func keepsCertificates(c listenerChange) verdict {
	lost := c.certificatesLost(c.listenerOp)
	if len(lost) == 0 {
		return verdict{}
	}
	return holdAs(api.Conflict, "the listener stays as it is, because without TLS it would lose %s that elbsync "+
		"did not add; undo the edit, or replay with force", count(len(lost), "certificate"))
}

// certificatesLost returns the certificates of other people that the change would destroy.
func (s ResourceState) certificatesLost(change listenerOp) []string {
	if change.Priority != 0 || change.Want.TLS.Certificate != "" {
		return nil
	}
	return s.othersCertificates(change.Have)
}

// parksFirst is for a maintenance page. Its groups would stop being checked, and so could not be returned to at once.
func parksFirst(c listenerChange) verdict {
	if c.Priority != 0 || c.Route.Response == (model.Response{}) || len(c.Want.Default.Forward) == 0 || len(c.From.Forward) == 0 {
		return verdict{}
	}
	switch key := keyOf(parkedPlace(c.Port)); {
	case overlaps(key, c.progress.Held):
		return holdAs(api.RemovalHeld, "the listener forwards as before, because its groups could not be parked; mend that, or replay with force")
	case overlaps(key, c.progress.Unfinished):
		return waitFor("the listener forwards until its groups are parked")
	}
	return verdict{}
}

// awaitsLastMove is for a read that may date from before elbsync moved the listener to a new group.
// The old group is idle by then, so the listener would seem to serve nobody.
func awaitsLastMove(c listenerChange) verdict {
	if c.Priority != 0 || !c.Record.Status.Routes[c.Place].Route.IsZero() { // The memory of a steered place tells.
		return verdict{}
	}
	records, groups := c.Record.Status.Groups, c.groupsOf(c.Have.Route)
	for _, name := range slices.Sorted(maps.Keys(records)) {
		isNewerThan := func(g model.TargetGroup) bool {
			return g.Ours && records[name].CreatedAt.After(records[g.Name].CreatedAt)
		}
		if c.idOf(name) == model.ListenerGroupID(c.Have.Port) && name != c.Group &&
			moveLag.MayHide(records[name].CreatedAt, c.Now) && slices.ContainsFunc(groups, isNewerThan) {
			return waitFor("the listener may have moved to %s, which ELB does not show yet", name)
		}
	}
	return verdict{}
}

// awaitsEarlierPass is for a move that is decided just after the table was emptied. A pass that has lost
// its lease may be taking out the very groups that this one has read as healthy.
func awaitsEarlierPass(c listenerChange) verdict {
	if !c.steered || !c.moves() || len(c.Route.Forward) == 0 || c.Route.Parked() || !c.mayHaveMissedAWrite(c.Place) {
		return verdict{}
	}
	return waitUntil(c.Record.Status.Steady.ModeSince.Add(time.Duration(routeLag)), "elbsync has only just begun to follow this %s, "+
		"and an earlier pass may still be changing it", nounOf(c.Place))
}

// awaitsUnconfirmedMove is for a route that goes on from a write which may never have been made. Force, or health that
// has ended since, let that write give a group traffic. Only a read that can be believed tells whether the group has it.
func awaitsUnconfirmedMove(c listenerChange) verdict {
	memory, read := c.Record.Status.Routes[c.Place], c.Rule.Route
	if memory.Replaced == "" || memory.Replaced != read.Digest() || !c.remembers(c.Place) || c.Route.Parked() {
		return verdict{}
	}
	groups := c.weightedGroups(c.Route)
	sick := lo.Filter(groups, func(g model.TargetGroup, _ int) bool { return c.standingOf(g).healthy == 0 })
	for _, group := range sick {
		if ref := refOf(group); len(sick) == len(groups) || read.Parked() || c.Route.Weight(ref) > read.Weight(ref) {
			return waitUntil(memory.SetAt.Add(time.Duration(routeLag)), "ELB has not confirmed the last change of the %s, "+
				"and %s has no healthy target", nounOf(c.Place), group.Name)
		}
	}
	return verdict{}
}

func redirectsToHealth(c listenerChange) verdict {
	port := c.Route.Redirect.LocalPort()
	if port == 0 || port == c.Port || port == c.From.Redirect.LocalPort() || !c.takesRequests() {
		return verdict{}
	}
	v := c.answers(port, []int32{c.Port})
	if !v.goes() {
		v.why = "the listener serves as before, and does not redirect yet, because " + v.why
	}
	return withCure(v, "mend that or undo the edit, or replay with force")
}

// takesRequests tells whether the requests that the new route will get are being served.
func (c listenerChange) takesRequests() bool {
	if c.Priority != 0 && !model.SameConditions(c.From.Conditions, c.Route.Conditions) { // It is new, or parked, or takes other requests now.
		return c.hasClients(c.Port)
	}
	return c.routeServes(c.From) || c.steered && (answersItself(c.From) || c.servesAfterUpkeep(c.Place, c.progress))
}

// changesActionAfterGrace is for a forward that becomes a redirect, and the reverse. Undoing either
// needs a group that answers nothing until it has been checked.
func changesActionAfterGrace(c listenerChange) verdict {
	forwards := func(route model.Route) bool { return len(route.Forward) > 0 }
	redirects := func(route model.Route) bool { return route.Redirect != model.Redirect{} }
	if turns := forwards(c.From) && redirects(c.Route) || redirects(c.From) && forwards(c.Route); !turns || !c.takesRequests() {
		return verdict{}
	}
	return c.awaitGrace("the tag has just changed, and the " + nounOf(c.Place) + " serves as before in case that was a slip")
}

func movesToTargets(c listenerChange) verdict {
	groups := c.weightedGroups(c.Route)
	if len(groups) == 0 || !c.moves() || !c.routeServes(c.Rule.Route) {
		return verdict{}
	}
	// A failed read must not keep a route from being repaired, but neither does it end a hold that an earlier read began.
	held := c.replacementIsHeld(c.Tag())
	if slices.ContainsFunc(groups, func(g model.TargetGroup) bool {
		standing := c.standingOf(g)
		return c.hasTargets(g.Name).goes() || c.steered && lo.Ternary(standing.known, standing.mayServe(), !held)
	}) {
		return verdict{}
	}
	return c.hasTargets(groups[0].Name)
}

func (s ResourceState) hasTargets(group string) verdict {
	if synced, _ := s.synced(s.Groups[group]); len(synced.wanted) > len(synced.Refused) {
		return verdict{}
	}
	return holdAs(api.ReplacementRequired, "the group %s would have no target, so the listener serves as before; "+
		"undo the edit, or mend the cause and force again", group).evenWithForce()
}

func movesAllThatFailOpen(c listenerChange) verdict {
	return c.holdsAllThatFailOpen(c.Group, c.Replaces)
}

// holdsAllThatFailOpen is for a group with no healthy target. Nothing tells which of its instances answer.
func (s ResourceState) holdsAllThatFailOpen(group, replaces string) verdict {
	if replaces == "" || s.forced(group) {
		return verdict{}
	}
	synced, _ := s.synced(s.Groups[group])
	held := lo.OmitByKeys(synced.wanted, lo.Keys(synced.Refused))
	missing := lo.Without(lo.Values(s.Groups[replaces].Running), lo.Values(held)...)
	if len(missing) == 0 {
		return verdict{}
	}
	return holdAs(api.ReplacementRequired, "%s has no healthy target and so sends traffic to all of them, and the new "+
		"group would lack %s; undo the edit, or replay with force", replaces, slices.Min(missing))
}

func deletesAfterGrace(c listenerChange) verdict {
	if !c.servesOrServed() && len(c.additions()) == 0 {
		return verdict{}
	}
	return c.awaitGrace("the tag has just gone, and the " + nounOf(c.Place) + " stays in case it comes back")
}

func deletesOnlyOurs(c listenerChange) verdict {
	additions := c.additions()
	if len(additions) == 0 {
		return verdict{}
	}
	return holdAs(api.Conflict, "the tag has gone, but the %s stays, because it has %s that elbsync did not add; "+
		"put the tag back, remove what was added, or replay with force", nounOf(c.Place), strings.Join(additions, " and "))
}

func deletesUnlessStrict(c listenerChange) verdict {
	if !c.Declaration.Members.Strict || !c.servesOrServed() {
		return verdict{}
	}
	return holdAs(api.RemovalHeld, "the tag has gone, but the %s serves and %s is strict; "+
		"put the tag back, or replay with force", nounOf(c.Place), api.TagGuard)
}

// redirectsHere returns the tags of the places that are declared to redirect to this listener, and that pass the test.
func (c listenerChange) redirectsHere(test func(model.Place) bool) (tags []string) {
	for place, rule := range c.declaredPlaces() {
		if rule.Action.Redirect.LocalPort() == c.Port && test(place) {
			tags = append(tags, place.Tag())
		}
	}
	return tags
}

func deletesNoDestination(c listenerChange) verdict {
	from := c.redirectsHere(func(place model.Place) bool { return c.ruleNow(place).Route.Redirect.LocalPort() == c.Port })
	if len(from) == 0 || !c.servesOrServed() {
		return verdict{}
	}
	return holdAs(api.RemovalHeld, "the tag has gone, but the listener goes on serving, because %s redirects to it; "+
		"put the tag back, change that redirect, or replay with force", slices.Min(from))
}

// deletesNoUnseenDestination is for a declared redirect that may be in force although the reads do not show it.
// It was written moments ago, or this pass could not tell whether its write took effect.
func deletesNoUnseenDestination(c listenerChange) verdict {
	from := c.redirectsHere(func(place model.Place) bool {
		memory := c.Record.Status.Routes[place]
		justWritten := memory.Route.Redirect.LocalPort() == c.Port && routeLag.MayHide(memory.SetAt, c.Now)
		unconfirmed := c.progress.Partial && overlaps(keyOf(place), c.progress.Unchecked)
		return justWritten || unconfirmed
	})
	if len(from) == 0 || !c.servesOrServed() {
		return verdict{}
	}
	return waitFor("the tag has gone, but the listener goes on serving, because %s may already redirect to it", slices.Min(from))
}

// deletesAfterSuccessors is for a listener that moves to another port, or whose port was mistyped.
func deletesAfterSuccessors(c listenerChange) verdict {
	if !c.servesOrServed() {
		return verdict{}
	}
	memory := c.Record.Status.Listeners
	for _, want := range c.Declaration.Listeners {
		if memory[c.Have.Port].LostAt.Sub(memory[want.Port].DeclaredAt) > successorWindow {
			continue
		}
		if v := c.answers(want.Port, nil); !v.goes() {
			v.why = "the tag has gone, but the listener goes on serving, because " + v.why
			return withCure(v, "mend that or put the tag back, or replay with force")
		}
	}
	return verdict{}
}

func (c listenerChange) servesOrServed() bool {
	if c.Priority != 0 {
		return c.ruleMayServe(c.Place) || c.Record.Status.Routes[c.Place].Served
	}
	return c.listenerMayServe(c.Have) || c.Record.Status.Listeners[c.Have.Port].Served
}

// additions names what other people have added to the listener or the rule.
func (c listenerChange) additions() []string {
	if c.Priority != 0 {
		return preludeWords(c.Rule.Prelude)
	}
	return c.additionsTo(c.Have)
}

func preludeWords(prelude []string) []string {
	return lo.Map(prelude, func(action string, _ int) string { return "the action " + action })
}

// additionsTo names what other people have added to a listener of ours.
func (s ResourceState) additionsTo(listener model.LiveListener) (additions []string) {
	theirs, ours := lo.FilterReject(listener.AllRules(), func(rule model.LiveRule, _ int) bool { return rule.Foreign })
	if len(theirs) > 0 {
		additions = append(additions, count(len(theirs), "rule"))
	}
	if certificates := s.othersCertificates(listener); len(certificates) > 0 {
		additions = append(additions, count(len(certificates), "more certificate"))
	}
	for _, rule := range ours {
		additions = append(additions, preludeWords(rule.Prelude)...)
	}
	for _, group := range s.groupsOf(listener.Route) {
		if !group.Ours {
			additions = append(additions, "a forward to "+group.Name)
		}
	}
	if len(listener.Route.Forward) == 0 && !s.answersAsDeclared(listener) {
		additions = append(additions, "a fixed response or a redirect")
	}
	return lo.Uniq(additions)
}

func count(n int, noun string) string {
	return fmt.Sprintf("%d %s%s", n, noun, lo.Ternary(n == 1, "", "s"))
}
