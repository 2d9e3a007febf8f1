package app_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
)

// A live status is a dry run, so it cannot meet these problems itself.
func TestLiveStatusKeepsTheProblemsThatOnlyAWriteShows(t *testing.T) {
	for reason, cause := range map[api.Reason]func(*awssim.AWS){
		api.Refused:      func(a *awssim.AWS) { a.Certificates = nil },
		api.Quota:        func(a *awssim.AWS) { a.Quotas.Listeners = 1 },
		api.AccessDenied: func(a *awssim.AWS) { a.Inject(awssim.Rule{Fault: awssim.Denied, Calls: "CreateListener"}) },
	} {
		t.Run(string(reason), func(t *testing.T) {
			w := newWorld(t)
			w.AWS.Certificates = []string{certificate}
			arn := w.balancer("api", nil)
			w.settle()
			cause(w.AWS)
			require.NoError(t, w.AWS.Tag(arn, map[string]string{api.TagListener + "443": "certificate=" + certificate}))
			w.settle()

			resources := w.ask(api.Request{Status: true, LoadBalancers: []string{arn}}).Resources
			require.Len(t, resources, 1)
			assert.Equal(t, []api.Reason{reason}, reasons(resources[0].Problems))
			assert.Zero(t, w.calls("elb-writes"))
		})
	}
}
