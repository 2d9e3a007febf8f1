package plan

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
)

// outageTime is how long a group or a listener may seem unable to answer before that is a problem.
const outageTime = 10 * time.Minute

// symptom is a reason to think that requests are failing.
type symptom struct {
	// Problem has no message if this pass has not read enough to tell. What was known before then stands.
	model.Problem
	// mending is set while health checks that may end it are under way.
	mending bool
}

// reviewOutages returns since when each symptom has been seen, a problem for each that has
// lasted too long, and when the next one will have.
func (s ResourceState) reviewOutages(selectors map[string]bool) (since map[string]time.Time, problems []model.Problem, due time.Time) {
	since = map[string]time.Time{}
	for _, symptom := range append(s.shortGroups(selectors), s.strandedRedirects()...) {
		first, known := s.Record.Status.FailingSince[symptom.Subject]
		if symptom.Message == "" && !known {
			continue
		}
		since[symptom.Subject] = cmp.Or(first, s.Now)
		switch at := since[symptom.Subject].Add(outageTime); {
		case symptom.Message == "":
			problems = append(problems, lo.Filter(s.Record.Status.Problems, func(p model.Problem, _ int) bool { return p.Same(symptom.Problem) })...)
		case !at.After(s.Now):
			symptom.Message = "for 10 minutes or more, " + symptom.Message
			problems = append(problems, symptom.Problem)
		case !symptom.mending:
			due = lo.Earliest(cmp.Or(due, at), at)
		}
	}
	return since, problems, due
}

func (s ResourceState) shortGroups(selectors map[string]bool) (symptoms []symptom) {
	for _, group := range s.Record.Entry.Groups {
		short := symptom{Problem: NewProblem(group.Ref(), api.TooFewHealthy, group.Name, "")}
		synced, read := s.synced(model.TargetGroup{Name: group.Name})
		// Under invalid tags no listener is read, and those tags are a problem already.
		if read && synced.Scope.TargetHealth && (s.ManagesListeners() || !s.Record.Entry.OwnsGroups()) {
			short.Message = synced.shortage(!lo.HasKey(selectors, selectorDigest(group)))
			short.mending = len(synced.Register) > 0 || underCheck(synced.Health, false)
			// A listener that has only just opened on new targets has not failed yet.
			opened := slices.ContainsFunc(lo.Values(s.Set), func(set model.LiveListener) bool { return set.Route.Names(group.Ref()) })
			if used := s.hasListener(group) || opened && len(synced.wanted) == 0; short.Message == "" || !used {
				continue
			}
		}
		symptoms = append(symptoms, short)
	}
	return symptoms
}

// hasListener tells whether a load balancer sends the group traffic. A Classic one is its own group.
func (s ResourceState) hasListener(group model.CatalogGroup) bool {
	return s.Resource.Kind == api.KindClassic || s.inUse(s.Resource.Group) || s.inUse(s.Groups[group.Name])
}

// strandedRedirects leaves out a destination that is declared and missing, because its own step reports why.
func (s ResourceState) strandedRedirects() (symptoms []symptom) {
	for place, want := range s.declaredPlaces() {
		tag, port := place.Tag(), want.Action.Redirect.LocalPort()
		stranded := symptom{Problem: NewProblem(s.Resource.ARN, api.NoDestination, tag, "")}
		if s.ManagesListeners() {
			declared, _ := s.Declaration.Listener(port)
			redirects := port != 0 && s.ruleNow(place).Route.Redirect.LocalPort() == port
			if !redirects || cmp.Or(declared.Protocol, s.listenerNow(port).Protocol) == https {
				continue
			}
			stranded.Message = fmt.Sprintf("%s has redirected to port %d, which has no HTTPS listener; declare one, or mend redirect-to", tag, port)
		}
		symptoms = append(symptoms, stranded)
	}
	slices.SortFunc(symptoms, func(a, b symptom) int { return cmp.Compare(a.Subject, b.Subject) })
	return symptoms
}

// reviewSelectors returns the selectors that are not in doubt: those that have matched an instance, and the first.
func (s ResourceState) reviewSelectors() map[string]bool {
	known := s.Record.Status.Selectors
	// The first tags often arrive one call at a time, which is no edit.
	first := len(known) == 0 || tagLag.MayHide(s.Record.Status.FirstSeen, s.Now) && !slices.Contains(lo.Values(known), true)
	current, doubted := map[string]bool{}, false
	for _, group := range s.Record.Entry.Groups {
		synced, _ := s.synced(model.TargetGroup{Name: group.Name})
		digest, matches := selectorDigest(group), len(synced.matching()) > 0
		if first || matches || lo.HasKey(known, digest) {
			current[digest] = matches || known[digest]
		} else {
			doubted = true
		}
	}
	if doubted || len(current) == 0 { // The edit may yet be undone.
		return lo.Assign(known, current)
	}
	return current
}

// matching returns the instances that the selector finds, whatever their state.
func (p TargetPlan) matching() []model.Instance {
	return lo.Filter(lo.Values(p.Fleet.Instances), func(instance model.Instance, _ int) bool {
		return instance.State != model.Terminated && selects(p.Entry, p.Group.Members.Selector, instance)
	})
}

// shortage says why the group should have more healthy targets than it does, or returns "".
func (p TargetPlan) shortage(selectorEdited bool) string {
	healthy, minHealthy := lo.CountBy(lo.Values(p.Health), model.Health.Serving), p.Group.Members.MinHealthy
	running := lo.CountBy(p.matching(), func(instance model.Instance) bool { return instance.State == model.Running })
	short := fmt.Sprintf("%s has had %s, and min-healthy is %d", p.Group.Name, count(healthy, "healthy target"), minHealthy)
	switch {
	case healthy >= minHealthy:
		return ""
	case selectorEdited:
		return short + "; its selector was edited and has matched no instance since, so check it"
	case max(running*len(p.Group.Members.Ports), len(p.wanted)) >= minHealthy, running > 0 && healthy == 0:
		return fmt.Sprintf("%s, with %s running and %d drained; see elbsync status %s, and check the health check and the drain tags",
			short, count(running, "matching instance"), len(p.keptOut[api.Drained]), p.Entry.Name)
	}
	return ""
}

func selectorDigest(group model.CatalogGroup) string {
	joined := lo.MapValues(group.Members.Selector, func(values []string, _ string) string { return strings.Join(values, "+") })
	hash := sha256.Sum256(fmt.Appendf(nil, "%q", joined)) // fmt prints maps in key order
	return hex.EncodeToString(hash[:8])
}
