package lifecycle

import (
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
)

const (
	strangersAddress = "192.0.2.1"
	grace            = 20 * time.Second
	nameOutlivesTag  = 10 * time.Minute
)

// nameWatch is what the checks of names remember.
type nameWatch struct {
	// answers holds what each name's A record said after the last change.
	answers map[string]string
	// declarations holds, by a load balancer's ARN and a name, since and until when it last declared that.
	declarations map[[2]string]*span
	// owners holds the ARN of the load balancer that has each DNS name.
	owners map[string]string
}

type span struct{ since, until time.Time }

func (w *world) watchNames() {
	w.nameWatch = nameWatch{map[string]string{}, map[[2]string]*span{}, map[string]string{}}
	w.zone.OnChange = func(c *awssim.Call) {
		for _, name := range names {
			before, now := w.answers[name], w.zone.Answer(name, model.TypeA)
			if w.answers[name] = now; c != nil && before != now {
				w.checkChange(name, before, now)
			}
		}
	}
}

func (w *world) exists(arn string) bool { _, exists := w.AWS.Balancer(arn); return exists }

// declared tells whether the load balancer has declared the name at any time since so long ago.
func (w *world) declared(arn, name string, since time.Duration) bool {
	s := w.declarations[[2]string{arn, name}]
	return s != nil && (s.until.IsZero() || since > 0 && w.within(since, s.until))
}

// held tells whether the load balancer has declared the name so recently, and for so long, that every read must have shown it.
func (w *world) held(arn, name string, since time.Duration) bool {
	s := w.declarations[[2]string{arn, name}]
	return w.exists(arn) && w.declared(arn, name, since) && lo.CoalesceOrEmpty(s.until, w.Clock.Now()).Sub(s.since) > lo.Ternary(w.calm(), 5*time.Second, 6*time.Minute)
}

func (w *world) declare(balancer string, declared []string) {
	arn := w.balancers[balancer]
	b, exists := w.AWS.Balancer(arn)
	if !exists {
		return
	}
	w.tell("STEP %s declares %v", balancer, declared)
	w.owners[strings.ToLower(b.DNSName)] = arn
	for _, name := range names {
		switch key := [2]string{arn, name}; {
		case slices.Contains(declared, name) && !w.declared(arn, name, 0):
			w.declarations[key] = &span{since: w.Clock.Now()}
		case !slices.Contains(declared, name) && w.declared(arn, name, 0):
			w.declarations[key].until = w.Clock.Now()
		}
	}
	if len(declared) == 0 {
		lo.Must0(w.AWS.Tag(arn, nil, api.TagDNSName))
	} else {
		lo.Must0(w.AWS.Tag(arn, map[string]string{api.TagDNSName: strings.Join(declared, " ")}))
	}
}

func (w *world) editNames(pick int) {
	w.declare(balancerNames[pick%2], [][]string{nil, names[:1], names[1:], names}[pick/2%4])
}

// handOver is a move as the manual describes it.
func (w *world) handOver(pick int) {
	w.declare(balancerNames[(pick+1)%2], names[:1])
	w.Run(time.Duration(pick) * time.Second)
	w.declare(balancerNames[pick%2], nil)
}

func (w *world) editStrangersRecord(pick int) {
	name := names[pick%2]
	value := lo.Ternary(w.answers[name] == strangersAddress || pick%3 == 0, "", strangersAddress)
	w.tell("STEP a stranger sets %s to %q", name, value)
	w.zone.Put(name, model.TypeA, value)
}

func (w *world) deleteOrCreateBalancer(pick int) {
	name := balancerNames[pick%2]
	if arn := w.balancers[name]; w.exists(arn) {
		w.tell("STEP delete %s: %v", name, w.AWS.DeleteBalancer(arn))
	} else {
		w.createBalancer(name, names[:pick%3])
	}
}

func (w *world) published(kind, arn string) bool {
	return lo.SomeBy(w.Published, func(e awssim.Event) bool { return e.Type == kind && strings.Contains(string(e.Detail), arn) })
}

// checkChange judges what a batch of elbsync's does to the clients of a name.
func (w *world) checkChange(name, before, now string) {
	from, to := w.owners[before], w.owners[now]
	switch {
	case before == strangersAddress:
		w.fail("a stranger's record of %s was changed", name)
	case to != "" && !w.published(api.EventReady, to):
		w.fail("%s was pointed at %s before that was ready", name, to)
	case to != "" && !w.declared(to, name, staleness+slack) && from != "":
		w.fail("%s was moved to %s, which does not declare it", name, to)
	case from == "":
		w.seen[aliasMade] = true
	case to == "":
		w.seen[aliasDeleted] = true
		if w.exists(from) && lo.SomeBy(lo.Values(w.balancers), func(arn string) bool { return w.held(arn, name, lo.Ternary(arn == from, nameOutlivesTag-slack, 0)) }) {
			w.fail("%s was deleted, although it is declared or only just was", name)
		}
	case w.held(from, name, grace-staleness):
		w.fail("%s was taken from %s, which declares it or only just did", name, from)
	default:
		w.seen[aliasMoved] = true
		serves := lo.SomeBy(w.groups(), func(g awssim.Group) bool { return g.Balancer == to && len(w.healthyLately(g.ARN)) > 0 })
		if w.exists(from) && w.exists(to) && !serves {
			w.fail("%s was moved to %s, which has no healthy target", name, to)
		}
	}
}

// checkNames holds the end to the tags. A name may stay with a holder that has dropped it, if its heir cannot serve.
func (w *world) checkNames() {
	for _, name := range names {
		declarers := lo.Filter(lo.Values(w.balancers), func(arn string, _ int) bool { return w.exists(arn) && w.declared(arn, name, 0) })
		answer, claim := w.answers[name], w.zone.Answer("_elbsync."+name, model.TypeTXT)
		holder := w.owners[answer]
		serving := lo.SomeBy(w.groups(), func(g awssim.Group) bool {
			return slices.Contains(declarers, g.Balancer) && len(w.healthyLately(g.ARN)) > 0
		})
		switch {
		case len(declarers) == 0 && (claim != "" || holder != ""):
			w.fail("nobody declares %s, and it has the answer %q and the claim %q", name, answer, claim)
		case len(declarers) == 0:
		case answer == strangersAddress:
			w.seen[strangerMet] = true
			if !w.hasProblem(api.Conflict, name) {
				w.fail("%s is a stranger's, and no problem says so", name)
			}
		case slices.Contains(declarers, holder):
			if !w.published(api.EventDNSNameReady, holder+`","dnsName":"`+name) {
				w.fail("%s was never announced for %s", name, holder)
			}
		case serving || answer != "" && !w.exists(holder) || claim == "":
			w.fail("%v declare %s, and it has the answer %q", declarers, name, answer)
		}
	}
}
