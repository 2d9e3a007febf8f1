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

// This file has the guard's rules for listeners.

// A listener counts as taking a deleted one's place if it was declared within successorWindow before that one lost its
// tag, or at any time since: a second try at a mistyped port can come much later.
const successorWindow = 10 * time.Minute

// listenerChange is an operation on a listener, with all that the pass knows by then.
type listenerChange struct {
	ResourceState
	progress Progress
	listenerOp
}

// preludeActions are those that elbsync can read and write back whole. They all need an HTTPS listener.
var preludeActions = []string{"authenticate-oidc", "authenticate-cognito", "jwt-validation"}

func keepsPrelude(c listenerChange) verdict {
	lost := c.Have.Prelude
	switch {
	case c.Want.Protocol != c.Have.Protocol:
	case c.moves(c.listenerOp):
		lost = lo.Without(lost, preludeActions...)
	default:
		lost = nil
	}
	if len(lost) == 0 {
		return verdict{}
	}
	return holdAs(api.Conflict, "the listener stays as it is, because this edit cannot keep somebody's %s action; "+
		"undo the edit, or remove that action", lost[0]).evenWithForce()
}

func keepsCertificates(c listenerChange) verdict {
	if c.Have.Certificates == 0 || c.Want.TLS.Certificate != "" {
		return verdict{}
	}
	return holdAs(api.Conflict, "the listener stays as it is, because without TLS it would lose %s that elbsync "+
		"did not add; undo the edit, or replay with force", count(c.Have.Certificates, "certificate"))
}

// awaitsLastMove is for a read that may date from before elbsync moved the listener to a new group.
// The old group is idle by then, so the listener would seem to serve nobody.
func awaitsLastMove(c listenerChange) verdict {
	records, groups := c.Record.Status.Groups, c.groupsOf(c.Have)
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

func redirectsToHealth(c listenerChange) verdict {
	port := c.Want.Default.Redirect.Port
	if port == 0 || port == c.Have.RedirectTo || !c.listenerServes(c.Have) {
		return verdict{}
	}
	v := c.answers(port, []int32{c.Want.Port})
	if !v.goes() {
		v.why = "the listener serves as before, and does not redirect yet, because " + v.why
	}
	return withCure(v, "mend that or undo the edit, or replay with force")
}

// changesActionAfterGrace is for a forward that becomes a redirect, and the reverse. Undoing either
// needs a new group, which answers nothing until it has been checked.
func changesActionAfterGrace(c listenerChange) verdict {
	if (c.Have.RedirectTo == 0) == (c.Want.Default.Redirect.Port == 0) || !c.listenerServes(c.Have) {
		return verdict{}
	}
	return c.awaitGrace("the tag has just changed, and the listener serves as before in case that was a slip")
}

func movesToTargets(c listenerChange) verdict {
	if c.Group == "" || !c.moves(c.listenerOp) || !c.listenerServes(c.Have) {
		return verdict{}
	}
	if synced, _ := c.synced(c.Groups[c.Group]); len(synced.wanted) > len(synced.Refused) {
		return verdict{}
	}
	return holdAs(api.ReplacementRequired, "the group %s would have no target, so the listener serves as before; "+
		"undo the edit, or mend the cause and force again", c.Group).evenWithForce()
}

// movesAllThatFailOpen is for a group with no healthy target. Nothing tells which of its instances answer.
func movesAllThatFailOpen(c listenerChange) verdict {
	if c.Replaces == "" || c.forced(c.Group) {
		return verdict{}
	}
	synced, _ := c.synced(c.Groups[c.Group])
	held := lo.OmitByKeys(synced.wanted, lo.Keys(synced.Refused))
	missing := lo.Without(lo.Values(c.Groups[c.Replaces].Running), lo.Values(held)...)
	if len(missing) == 0 {
		return verdict{}
	}
	return holdAs(api.ReplacementRequired, "%s has no healthy target and so sends traffic to all of them, and the new "+
		"group would lack %s; undo the edit, or replay with force", c.Replaces, slices.Min(missing))
}

func deletesAfterGrace(c listenerChange) verdict {
	if !c.servesOrServed() && len(c.additionsTo(c.Have)) == 0 {
		return verdict{}
	}
	return c.awaitGrace("the tag has just gone, and the listener stays in case it comes back")
}

func deletesOnlyOurs(c listenerChange) verdict {
	additions := c.additionsTo(c.Have)
	if len(additions) == 0 {
		return verdict{}
	}
	return holdAs(api.Conflict, "the tag has gone, but the listener stays, because it has %s that elbsync did not add; "+
		"put the tag back, remove what was added, or replay with force", strings.Join(additions, " and "))
}

func deletesUnlessStrict(c listenerChange) verdict {
	if !c.Declaration.Members.Strict || !c.servesOrServed() {
		return verdict{}
	}
	return holdAs(api.RemovalHeld, "the tag has gone, but the listener serves and %s is strict; "+
		"put the tag back, or replay with force", api.TagGuard)
}

func deletesNoDestination(c listenerChange) verdict {
	from, redirects := lo.Find(c.Declaration.Listeners, func(l model.Listener) bool {
		return l.Default.Redirect.Port == c.Have.Port && c.listenerNow(l.Port).RedirectTo == c.Have.Port
	})
	if !redirects || !c.servesOrServed() {
		return verdict{}
	}
	return holdAs(api.RemovalHeld, "the tag has gone, but the listener goes on serving, because %s redirects to it; "+
		"put the tag back, change that redirect, or replay with force", model.ListenerTag(from.Port))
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
	return c.listenerServes(c.Have) || c.Record.Status.Listeners[c.Have.Port].Served
}

// additionsTo names what other people have added to a listener of ours.
func (s ResourceState) additionsTo(listener model.LiveListener) (additions []string) {
	if listener.Rules > 0 {
		additions = append(additions, count(listener.Rules, "rule"))
	}
	if listener.Certificates > 0 {
		additions = append(additions, count(listener.Certificates, "more certificate"))
	}
	for _, action := range listener.Prelude {
		additions = append(additions, "the action "+action)
	}
	for _, group := range s.groupsOf(listener) {
		if !group.Ours {
			additions = append(additions, "a forward to "+group.Name)
		}
	}
	if len(listener.Groups) == 0 && listener.RedirectTo == 0 {
		additions = append(additions, "a fixed response or a redirect")
	}
	return additions
}

func count(n int, noun string) string {
	return fmt.Sprintf("%d %s%s", n, noun, lo.Ternary(n == 1, "", "s"))
}
