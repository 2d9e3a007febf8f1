package command

import (
	"context"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
)

const (
	// CloudTrail allows an account two lookups a second, so these bound a history to about 10 s of them.
	lookupGap  = 500 * time.Millisecond
	maxLookups = 20
	// maxPages keeps one busy instance from using up the lookups.
	maxPages = 5
	// trailLag is how late CloudTrail may show a call, and trailKeeps is for how long it does.
	trailLag   = 15 * time.Minute
	trailKeeps = 90 * 24 * time.Hour
)

// findCallers asks CloudTrail who stopped, started or tagged instances, which EC2's events do not say.
// For a resource it keeps only the calls that came shortly before a removal. The gaps say what it could not learn.
func (c *cli) findCallers(ctx context.Context, found subject, s story) (calls []api.HistoryEntry, gaps []string) {
	instances, oldest := found.instances, c.now().Add(-trailKeeps)
	for _, r := range slices.Backward(s.removals) {
		if len(found.instances) == 0 {
			instances = appendNew(instances, instancesIn(r.HistoryEntry)...)
		}
	}
	all, gaps := c.lookUpCalls(ctx, instances, lo.Latest(s.since.Add(-leadTime), oldest))
	ledTo := func(call api.HistoryEntry, r removal) bool {
		return r.follows(call) && (len(found.instances) > 0 || slices.Contains(instancesIn(r.HistoryEntry), call.Resource))
	}
	calls = filter(all, func(call api.HistoryEntry) bool {
		return len(found.instances) > 0 && !call.Time.Before(s.since) || slices.ContainsFunc(s.removals, func(r removal) bool { return ledTo(call, r) })
	})
	awaitsCaller := func(r removal) bool {
		return r.Actor == "" && c.now().Sub(r.Time) < trailLag && !slices.ContainsFunc(calls, func(call api.HistoryEntry) bool { return ledTo(call, r) })
	}
	if len(gaps) == 0 && slices.ContainsFunc(s.removals, awaitsCaller) {
		gaps = append(gaps, "CloudTrail can take "+roughly(trailLag)+" to show who stopped or tagged an instance, so a caller may still be missing")
	}
	if len(instances) > 0 && s.since.Before(oldest) {
		gaps = append(gaps, "CloudTrail names the callers of EC2 only back to "+timestamp(oldest))
	}
	return calls, gaps
}

// lookUpCalls returns the calls of each instance, oldest first.
func (c *cli) lookUpCalls(ctx context.Context, instances []string, from time.Time) (calls []api.HistoryEntry, gaps []string) {
	var unfinished []string
	lookups, to := 0, c.now()
	for _, id := range instances {
		token, more := "", true
		for page := 0; more && page < maxPages && lookups < maxLookups; page++ {
			c.screen.Busy("asking CloudTrail about " + id)
			if lookups++; lookups > 1 && c.sleep(ctx, lookupGap) != nil {
				return nil, nil
			}
			part, next, err := c.stack.InstanceCalls(ctx, id, from, to, token)
			if err != nil {
				return calls, []string{"the callers that stopped, started or tagged instances are missing, because " + err.Error()}
			}
			slices.Reverse(part)
			calls, token, more = append(part, calls...), next, next != ""
		}
		if more {
			unfinished = append(unfinished, id)
		}
	}
	if len(unfinished) > 0 {
		gaps = append(gaps, "callers may be missing for "+some(unfinished, ", ")+
			", because CloudTrail allows few lookups: ask about one instance, or with a shorter --since")
	}
	return calls, gaps
}
