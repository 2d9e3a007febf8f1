//go:build e2e

package e2e_test

import (
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/shield"
	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/infra/e2e/internal/localaws"
	"github.com/elbsync/elbsync/shared/api"
)

// All four services are silent at once, which is the hardest case, and waits out their deadlines only once.
func TestSilentServicesDelayNoRegistration(t *testing.T) {
	w := newWorld(t)
	first, second := w.createWebACL("first"), w.createWebACL("second")
	b := w.createResolved("web", alb, lo.Assign(listening(80), tags{api.TagWebACL: first}))
	w.awaitServing(b, nil, 80)
	require.Equal(t, first, w.webACL(b), "the listener opened before the web ACL was attached")
	w.awaitReady(b.name)
	plain := w.launchPending(1, web)[0]
	w.settle()

	addOns := []string{localaws.ServiceRoute53, localaws.ServiceShield, localaws.ServiceWAF}
	silent := append([]string{localaws.ServiceAutoScaling}, addOns...)
	for _, service := range silent {
		w.Inject(localaws.Fault{Effect: localaws.Hang, Service: service})
	}
	w.tag(b.arn, tags{api.TagDNSName: apiName, api.TagShield: "true", api.TagWebACL: second})
	eventually(w, "a call to every add-on hangs", true, func() bool { return lo.EveryBy(addOns, w.Hanging) })

	w.boot(plain)
	w.awaitRegistration(plain, "outside Auto Scaling")
	assert.True(t, lo.EveryBy(addOns, w.Hanging), "the instance was registered only after an add-on had given up")
	scaled := w.createScalingGroup("web", 1).await(1, inService)[0]
	w.awaitRegistration(scaled, "in an Auto Scaling group")
	w.awaitServing(b, []string{plain, scaled}, 80)
	for _, service := range silent {
		w.awaitProblem(b, api.Unreachable, service+":", strings.TrimPrefix(w.Endpoint, "http://"))
	}

	w.Heal()
	w.replay(api.Request{LoadBalancers: []string{b.name}})
	eventually(w, "problems once the services answer", nil, w.problems)
	assert.Equal(t, b.dnsName, w.aliasTarget())
	assert.Equal(t, second, w.webACL(b))
	w.ok(w.Shield.DescribeProtection(w.ctx, &shield.DescribeProtectionInput{ResourceArn: &b.arn}))
	assert.Empty(t, w.deadLetters())
}

// awaitRegistration logs how long after the instance's event its registration came.
func (w *world) awaitRegistration(id, kind string) {
	w.t.Helper()
	var registration localaws.Call
	eventually(w, id+" is registered", true, func() (found bool) {
		registration, found = lo.Find(w.Calls(localaws.ServiceELB), func(call localaws.Call) bool {
			return call.Operation == "RegisterTargets" && call.Names(id)
		})
		return found
	})
	w.t.Logf("an instance %s was registered %.1f s after its event", kind, registration.At.Sub(w.log.timeOf(id+" is running")).Seconds())
}
