package lifecycle

import (
	"encoding/json"
	"maps"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
	"github.com/elbsync/elbsync/shared/settings"
)

const grantLasts = 2 * time.Minute

// drainWatch is what the checks of drains remember: when each instance's grant was given, and whether it has the tag.
type drainWatch struct {
	granted map[string]time.Time
	tagged  map[string]bool
	// askedAt holds when a grant was last asked for, which may have been stored although no answer came.
	askedAt map[string]time.Time
}

// isDrained tells whether a read made now may say that the instance is drained.
func (w *world) isDrained(id string) bool {
	return w.tagged[id] || w.within(grantLasts+time.Minute+slack, w.askedAt[id])
}

// drainSeveral asks for up to four drains at the same moment, as the command does. Now and then a caller dies before it tags.
func (w *world) drainSeveral(pick int) {
	ids := w.inState(model.InService)
	ids = lo.Subset(ids, pick%max(len(ids), 1), uint(1+pick%4))
	w.Clock.Each(len(ids), len(ids), func(i int) {
		id := ids[i]
		w.askedAt = lo.Assign(w.askedAt, map[string]time.Time{id: w.Clock.Now()})
		request, _ := json.Marshal(api.Request{GrantDrain: []string{id}})
		report, err := w.Report(settings.Register, request)
		w.tell("STEP drain of %s: granted %v, %v, %v", id, report.Granted, report.Problems, err)
		if len(report.Granted) == 0 {
			if slices.ContainsFunc(report.Problems, func(f api.Finding) bool { return f.Reason == api.DrainRefused }) {
				w.seen[drainRefused] = true
			}
			return
		}
		w.checkGrant(id)
		if w.granted[id] = w.Clock.Now(); (pick+i)%5 != 0 {
			w.tagged[id] = w.AWS.Tag(id, map[string]string{api.TagDrain: "true"}) == nil
		}
	})
}

// checkGrant fails if the drains that have been granted leave a group with too few healthy targets.
func (w *world) checkGrant(id string) {
	if w.within(grantLasts, w.emptiedAt) { // The earlier grants went with the table.
		return
	}
	for _, g := range w.groups() {
		serves := lo.SomeBy(w.AWS.TargetsAt(g.ARN, w.Clock.Now().Add(-staleness-slack)), func(t awssim.Target) bool { return t.Instance == id && t.State == awssim.Healthy }) &&
			lo.SomeBy(w.AWS.Targets(g.ARN), func(t awssim.Target) bool { return t.Instance == id && t.State == awssim.Healthy })
		left := lo.OmitBy(w.healthyLately(g.ARN), func(other string, _ bool) bool {
			return other == id || w.tagged[other] || w.within(grantLasts-slack, w.granted[other])
		})
		if !serves {
			continue
		}
		if w.seen[drainGranted] = true; len(left) < w.MinHealthy {
			w.fail("the drain of %s was granted, and leaves %d healthy in %s", id, len(left), g.Name)
		}
	}
}

// undrain takes the tag away by hand, once EC2 has shown it. The command waits for that too.
func (w *world) undrain(pick int) {
	ids := lo.Filter(slices.Sorted(maps.Keys(w.tagged)), func(id string, _ int) bool { return w.tagged[id] && !w.within(w.EC2Lag, w.granted[id]) })
	if len(ids) == 0 {
		return
	}
	id := ids[pick%len(ids)]
	w.tell("STEP undrain %s: %v", id, w.AWS.Tag(id, nil, api.TagDrain))
	w.tagged[id], w.granted[id], w.askedAt[id] = false, time.Time{}, w.Clock.Now()
}
