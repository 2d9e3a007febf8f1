package app_test

import (
	"bytes"
	"encoding/json"
	"log/slog"
	"maps"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
	"github.com/elbsync/elbsync/shared/internal/simulator/stack"
	"github.com/elbsync/elbsync/shared/settings"
)

// world is a stack with no sweep, so that only what a test sends can change anything.
type world struct {
	*stack.Stack
	t   *testing.T
	log bytes.Buffer
}

func newWorld(t *testing.T) *world { return newWorldWith(t, settings.Default()) }

func newWorldWith(t *testing.T, s settings.Settings) *world {
	w := &world{t: t}
	w.Stack = stack.New(stack.Options{NoSweep: true, Settings: &s, Log: slog.NewJSONHandler(&w.log, nil)})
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

// targets returns the ids in a group or a Classic load balancer, but for those that drain.
func (w *world) targets(arn string) (ids []string) {
	for _, target := range w.AWS.Targets(arn) {
		if target.State != awssim.Draining {
			ids = append(ids, target.ID)
		}
	}
	return ids
}

// registered returns the targets of the first group.
func (w *world) registered() []string { return w.targets(w.AWS.Groups()[0].ARN) }

// serving returns the targets behind the first listener of a load balancer.
func (w *world) serving(arn string) []string { return w.targets(w.AWS.Listeners(arn)[0].Group) }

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

// These exist only once a test has added them to AWS.Certificates.
const (
	certificate      = "arn:aws:acm:us-east-1:123456789012:certificate/11111111-1111-4111-8111-111111111111"
	otherCertificate = "arn:aws:acm:us-east-1:123456789012:certificate/22222222-2222-4222-8222-222222222222"
)

func (w *world) launch(tags map[string]string) string {
	instance, err := w.AWS.Launch(awssim.Instance{Tags: tags})
	require.NoError(w.t, err)
	return instance.ID
}

// announced returns the load balancer of each Ready event so far.
func (w *world) announced() (arns []string) {
	for _, event := range w.Published {
		if event.Type == api.EventReady {
			var ready api.Ready
			require.NoError(w.t, json.Unmarshal(event.Detail, &ready))
			arns = append(arns, ready.LoadBalancerARN)
		}
	}
	return arns
}
