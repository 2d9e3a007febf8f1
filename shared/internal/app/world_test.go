package app_test

import (
	"bytes"
	"log/slog"
	"maps"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
	"github.com/elbsync/elbsync/shared/internal/simulator/stack"
)

// world is a stack with no sweep, so that only what a test sends can change anything.
type world struct {
	*stack.Stack
	t   *testing.T
	log bytes.Buffer
}

func newWorld(t *testing.T) *world {
	w := &world{t: t}
	w.Stack = stack.New(stack.Options{NoSweep: true, Log: slog.NewJSONHandler(&w.log, nil)})
	t.Cleanup(w.Close)
	return w
}

// balancer creates an NLB for role=web with a listener on port 80, unless the tags say otherwise.
func (w *world) balancer(name string, tags map[string]string) string {
	all := map[string]string{api.TagEnabled: "true", api.TagMatch + "role": "web", api.TagListener + "80": ""}
	maps.Copy(all, tags)
	b, err := w.AWS.CreateBalancer(awssim.Balancer{Name: name, Tags: all})
	require.NoError(w.t, err)
	return b.ARN
}

func (w *world) instance(role string) string {
	instance, err := w.AWS.Launch(awssim.Instance{State: awssim.Running, Tags: map[string]string{"role": role}})
	require.NoError(w.t, err)
	return instance.ID
}

// settle waits until AWS and the stack are both quiet, and forgets the calls so far.
func (w *world) settle() {
	w.Run(5 * time.Minute)
	require.True(w.t, w.Settle(time.Hour))
	w.AWS.Calls = nil
}

func (w *world) ask(request api.Request) api.Report {
	report, err := w.Ask(request)
	require.NoError(w.t, err)
	return report
}

func (w *world) calls(selector string) (n int) {
	for _, call := range w.AWS.Calls {
		if call.Is(selector) {
			n++
		}
	}
	return n
}

// registered returns the ids in the first group, but for those that drain.
func (w *world) registered() (ids []string) {
	for _, target := range w.AWS.Targets(w.AWS.Groups()[0].ARN) {
		if target.State != awssim.Draining {
			ids = append(ids, target.ID)
		}
	}
	return ids
}

func reasons(findings []api.Finding) (all []api.Reason) {
	for _, finding := range findings {
		all = append(all, finding.Reason)
	}
	return all
}

func actions(report api.Report) (all []string) {
	for _, change := range report.Changes {
		all = append(all, change.Action)
	}
	return all
}
