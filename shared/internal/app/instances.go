package app

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/aws/store"
	"github.com/elbsync/elbsync/shared/internal/member"
	"github.com/elbsync/elbsync/shared/internal/model"
	"github.com/elbsync/elbsync/shared/internal/plan"
)

// eventSlack covers an event's time being cut to whole seconds, and clocks that differ.
const eventSlack = 2 * time.Second

// sighting is one request's naming of an instance.
type sighting struct {
	model.InstanceEvent
	request int
	at      time.Time
}

// roster is the instances that some requests name, and what was first read of them.
type roster struct {
	options   model.Options
	sightings []sighting
	hints     []member.Hint
	fleet     plan.Fleet
	// warnings holds the Spot warnings of a dry run, which cannot store them.
	warnings map[string]time.Time
	// visited holds the instances that a replay found some resource to select or hold.
	visited map[string]bool
}

// requestsFor returns the requests that name any of the instances.
func (ro roster) requestsFor(ids []string) []int {
	var requests []int
	for _, s := range ro.sightings {
		if slices.Contains(ids, s.ID) {
			requests = append(requests, s.request)
		}
	}
	return requests
}

func (ro roster) ids() []string {
	ids := make([]string, len(ro.sightings))
	for i, s := range ro.sightings {
		ids[i] = s.ID
	}
	return unique(ids)
}

// instances brings the membership of the requests' instances in step.
func (r *run) instances(ctx context.Context, options model.Options, requests []int) {
	ro := &roster{options: options, warnings: map[string]time.Time{}, visited: map[string]bool{}}
	for _, i := range requests {
		for _, instance := range r.requests[i].Instances {
			s := sighting{InstanceEvent: instance, request: i, at: r.requests[i].Time}
			if !s.SpotWarning || r.recordWarning(ctx, ro, s) {
				ro.sightings = append(ro.sightings, s)
			}
		}
	}
	if len(ro.sightings) == 0 {
		return
	}
	if err := r.place(ctx, ro); err != nil {
		r.newPass("", ro.requestsFor(ro.ids())...).Abort(ro.sightings[0].ID, err)
	}
}

func (r *run) place(ctx context.Context, ro *roster) error {
	catalog, err := r.store.Catalog(ctx)
	if err != nil {
		return err
	}
	if !r.replaying {
		ro.sightings = slices.DeleteFunc(ro.sightings, func(s sighting) bool { return !matters(catalog, s) })
		if len(ro.sightings) == 0 {
			return nil
		}
	}
	ro.hints = r.hints(ro.sightings)
	if ro.fleet, err = r.members.Read(ctx, ro.ids(), ro.warnings); err != nil {
		return err
	}
	if r.replaying {
		defer r.giveReasons(catalog, ro)
	}
	for _, s := range ro.sightings {
		if why := instanceLag(s.InstanceEvent, s.at, ro.fleet); why != "" && !r.replaying {
			r.newPass("", s.request).Wait(s.ID, why)
		}
	}
	return r.converge(ctx, catalog, ro)
}

// recordWarning stores a Spot warning before anything else is done, since no read will
// ever show it. It returns false if there is nothing more to do for the sighting.
func (r *run) recordWarning(ctx context.Context, ro *roster, s sighting) bool {
	now, at := r.clock.Now(), s.at
	if at.IsZero() || at.After(now) {
		at = now
	}
	switch {
	case now.Sub(at) >= plan.SpotWarningLasts:
		r.newPass("", s.request).Skip(s.ID, api.Ignored,
			fmt.Sprintf("the Spot warning of %s has expired: one holds for %s", at.UTC().Format(time.RFC3339), plan.SpotWarningLasts))
		return false
	case ro.options.DryRun:
		ro.warnings[s.ID] = at
	default:
		if err := r.store.SaveWarning(ctx, s.ID, at); err != nil {
			r.newPass("", s.request).Abort(s.ID, err)
			return false
		}
	}
	return true
}

// matters tells whether a queued event can change anything, by the catalog alone. A state
// change always can: a load balancer may be tagged while EC2 still lags behind it.
func matters(catalog *store.Catalog, s sighting) bool {
	keys := changedKeys(s.Tags)
	return s.Tags == nil || slices.ContainsFunc(catalog.Policies, func(p plan.Policy) bool {
		return p.Mode != api.ModeOff && slices.ContainsFunc(keys, p.Heeds)
	})
}

func changedKeys(change *model.TagChange) []string {
	if change == nil {
		return nil
	}
	return slices.Concat(slices.Sorted(maps.Keys(change.Set)), change.Removed)
}

// hints merges each instance's sightings.
func (r *run) hints(sightings []sighting) []member.Hint {
	var hints []member.Hint
	index := map[string]int{}
	for _, s := range sightings {
		at, seen := index[s.ID]
		if !seen {
			at, index[s.ID], hints = len(hints), len(hints), append(hints, member.Hint{ID: s.ID})
		}
		by := s.at.Add(eventSlack)
		if s.at.IsZero() || s.SpotWarning { // a warning counts from when it was stored
			by = r.clock.Now().Add(eventSlack)
		}
		if hints[at].Tags = append(hints[at].Tags, changedKeys(s.Tags)...); by.After(hints[at].By) {
			hints[at].By = by
		}
	}
	return hints
}

// giveReasons gives the verdicts on replayed instances, and says why one that no pass looked at is in no group.
func (r *run) giveReasons(catalog *store.Catalog, ro *roster) {
	p := r.newPass("")
	for _, id := range ro.ids() {
		_, found := ro.fleet.Instances[id]
		var near []api.Verdict
		for _, policy := range catalog.Policies {
			if ro.options.Explain && found {
				r.verdicts = append(r.verdicts, policy.Explain(ro.fleet, id)...)
			}
			if verdict := policy.Judge(ro.fleet, id); verdict.NearMiss {
				near = append(near, verdict)
			}
		}
		switch reason, message := ro.fleet.Unfit(id); {
		case reason != "":
			p.Skip(id, reason, message)
		case ro.visited[id]:
		case len(near) == 0:
			p.Skip(id, api.TagMismatch, "no enabled load balancer or target group selects it")
		default:
			for _, verdict := range near {
				p.Skip(id, verdict.Reason, verdict.Name+": "+verdict.Message)
			}
		}
	}
}
