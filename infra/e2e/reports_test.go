//go:build e2e

package e2e_test

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/samber/lo"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/shared/api"
)

// This file is what elbsync tells an operator, in its reports and in the events that it publishes.

// stored returns what the status report has for a load balancer. It starts no pass.
func (w *world) stored(b balancer) api.Resource {
	w.t.Helper()
	resource, _ := lo.Find(w.replay(api.Request{Status: true}).Resources, func(r api.Resource) bool { return r.ARN == b.arn })
	return resource
}

// awaitProblem returns once a problem that has all of the words stands for the load balancer.
func (w *world) awaitProblem(b balancer, reason api.Reason, words ...string) {
	w.t.Helper()
	eventually(w, string(reason)+" about "+strings.Join(words, ", "), true, func() bool {
		return slices.ContainsFunc(w.stored(b).Problems, func(problem api.Finding) bool {
			return problem.Reason == reason && lo.EveryBy(words, func(word string) bool { return strings.Contains(problem.Message, word) })
		})
	})
}

// problems returns the reasons of the stored problems.
func (w *world) problems() (reasons []api.Reason) {
	w.t.Helper()
	for _, resource := range w.replay(api.Request{Status: true}).Resources {
		reasons = append(reasons, reasonsOf(resource.Problems)...)
	}
	return reasons
}

// reasonsOf returns each reason once.
func reasonsOf(findings []api.Finding) (reasons []api.Reason) {
	for _, finding := range findings {
		if !slices.Contains(reasons, finding.Reason) {
			reasons = append(reasons, finding.Reason)
		}
	}
	return reasons
}

// heard returns the details of every event of a type that elbsync has published in this test.
func heard[Detail any](w *world, detailType string) (details []Detail) {
	w.t.Helper()
	fresh, err := w.Published(w.ctx)
	require.NoError(w.t, err)
	w.published = append(w.published, fresh...)
	for _, event := range w.published {
		if event.DetailType == detailType {
			var detail Detail
			require.NoError(w.t, json.Unmarshal(event.Detail, &detail))
			details = append(details, detail)
		}
	}
	return details
}

func (w *world) awaitReady(names ...string) {
	w.t.Helper()
	eventually(w, "load balancers announced as ready", slices.Sorted(slices.Values(names)), func() (ready []string) {
		for _, event := range heard[api.Ready](w, api.EventReady) {
			ready = append(ready, event.Name)
		}
		slices.Sort(ready)
		return slices.Compact(ready)
	})
}
