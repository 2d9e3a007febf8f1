package sweep

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/aws/cloud"
	"github.com/elbsync/elbsync/shared/internal/aws/store"
	"github.com/elbsync/elbsync/shared/internal/model"
	"github.com/elbsync/elbsync/shared/internal/plan"
)

// CallsPerSecond is the sweep's share of the account's 10 ELB calls a second.
const CallsPerSecond = 2

// maxLeftovers keeps a request small. Later sweeps bring the rest.
const maxLeftovers = 50

// Candidate is a resource that is, or may be, tagged.
type Candidate struct {
	ARN string
	// Leftovers holds groups that name it as their owner, and that its record lacks.
	Leftovers []string
	// Calls estimates the ELB calls of its pass.
	Calls int
	// Last is when it was last checked or queued.
	Last time.Time
}

// Candidates merges the table with the Tagging API's answers, least recently checked first.
func Candidates(home model.Home, records []model.Record, tagged []cloud.Tagged, state store.SweepState) []Candidate {
	stored := lo.KeyBy(records, model.Record.ARN)
	found := lo.MapValues(stored, func(record model.Record, arn string) Candidate {
		return Candidate{ARN: arn, Calls: cmp.Or(record.Status.Calls, newCalls), Last: record.Status.CheckedAt}
	})
	for _, resource := range tagged {
		parsed := model.ParseARN(resource.ARN)
		owner := plan.OwnerByTag(home, resource.ARN, resource.Tags)
		if _, known := stored[owner].Status.Groups[parsed.Name]; known || parsed.Type == model.UnknownARN {
			continue
		}
		arn := cmp.Or(owner, resource.ARN)
		c := lo.ValueOr(found, arn, Candidate{ARN: arn, Calls: newCalls})
		switch {
		case owner != "" && len(c.Leftovers) < maxLeftovers:
			c.Leftovers, c.Calls = append(c.Leftovers, resource.ARN), c.Calls+leftoverCalls
		case owner == "" && !stored[arn].Exists():
			c.Calls += newListenerCalls * lo.CountBy(lo.Keys(resource.Tags), isListenerTag)
		}
		found[arn] = c
	}
	// A pass over an unreadable record could only fail. The sweep reports it as a problem instead.
	candidates := slices.DeleteFunc(lo.Values(found), func(c Candidate) bool { return stored[c.ARN].Unreadable != nil })
	for i, c := range candidates {
		if queued, ok := state.Queued[store.SweepKey(c.ARN)]; ok && queued > c.Last.Unix() {
			candidates[i].Last = time.Unix(queued, 0)
		}
	}
	slices.SortFunc(candidates, func(a, b Candidate) int {
		return cmp.Or(a.Last.Compare(b.Last), cmp.Compare(a.ARN, b.ARN))
	})
	return candidates
}

// What a pass costs in ELB calls, where no earlier one tells.
const (
	// newCalls reads a resource, its tags, listeners, groups and their tags, and leaves one for readiness.
	newCalls = 6
	// newListenerCalls looks for a group, creates, verifies, audits and fills it, and adds its listener.
	newListenerCalls = 6
	// leftoverCalls reads a group's owner, reads the group and deletes it.
	leftoverCalls = 3
)

func isListenerTag(key string) bool { return strings.HasPrefix(strings.ToLower(key), api.TagListener) }

// Delays returns the delay of each of the first candidates that fit the budget, spread
// over the interval by their cost. The first always fits.
func Delays(candidates []Candidate, interval time.Duration) []time.Duration {
	span := min(interval, cloud.MaxDelay)
	budget, total := int(span.Seconds())*CallsPerSecond, 0
	var before []int
	for _, c := range candidates {
		if total > 0 && total+c.Calls > budget {
			break
		}
		before, total = append(before, total), total+c.Calls
	}
	// Few candidates need not wait for the whole interval: half of the budget's pace is gentle enough.
	span = min(span, time.Duration(total)*time.Second/(CallsPerSecond/2))
	return lo.Map(before, func(calls, _ int) time.Duration {
		return (span * time.Duration(calls) / time.Duration(total)).Truncate(time.Second)
	})
}
