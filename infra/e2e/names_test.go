//go:build e2e

package e2e_test

import (
	"slices"
	"strings"
	"testing"

	dnstypes "github.com/aws/aws-sdk-go-v2/service/route53/types"
	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/infra/e2e/internal/localaws"
	"github.com/elbsync/elbsync/infra/e2e/internal/requests"
	"github.com/elbsync/elbsync/shared/api"
)

// named returns the tags of a load balancer on port 80 that declares names.
func named(names ...string) tags {
	return lo.Assign(listening(80), tags{api.TagDNSName: strings.Join(names, " ")})
}

func (w *world) recordChanges() int {
	return lo.CountBy(w.Calls(localaws.ServiceRoute53), func(call localaws.Call) bool { return call.Operation == "ChangeResourceRecordSets" })
}

func TestNameFollowsItsLoadBalancer(t *testing.T) {
	w := newWorld(t)
	ids := w.launch(2, web)
	blue := w.createUnresolved("blue", "internet-facing", named(apiName))
	w.awaitServing(blue, ids, 80)
	w.awaitFirstAlias(blue)

	green := w.createNLB("green", named(apiName))
	w.awaitServing(green, ids, 80)
	w.awaitReady(blue.name, green.name)
	w.awaitProblem(green, api.Conflict, apiName, blue.name)
	require.Equal(t, blue.dnsName, w.aliasTarget())
	w.moveName(blue, green)

	w.deleteBalancer(green)
	eventually(w, "records", nil, w.records)
	assert.Empty(t, w.deadLetters())
}

// awaitFirstAlias lets the load balancer get ready, and requires that its alias comes only after that.
func (w *world) awaitFirstAlias(b balancer) {
	eventually(w, "the name waits for readiness", true, func() bool {
		return slices.ContainsFunc(w.stored(b).AddOns, func(a api.AddOn) bool { return strings.Contains(a.Message, "not ready") })
	})
	require.Empty(w.t, w.records())

	w.Zone.Publish(b.dnsName)
	eventually(w, "the alias", b.dnsName, w.aliasTarget)
	require.Len(w.t, heard[api.Ready](w, api.EventReady), 1, "the alias came before Ready")
	succeed(w.t, w.elbsync("wait", b.name, "--for", "dns"))
	want := []api.DNSNameReady{{LoadBalancerARN: b.arn, DNSName: apiName, HostedZoneID: w.HostedZone}}
	assert.Equal(w.t, want, heard[api.DNSNameReady](w, api.EventDNSNameReady))
}

// moveName drops the holder's tag, and sends requests to wherever the name leads until it has moved.
func (w *world) moveName(from, to balancer) {
	changes, sent := w.recordChanges(), 0
	urls := map[string]string{from.dnsName: w.URL(from.name, 80), to.dnsName: w.URL(to.name, 80)}
	w.untag(from.arn, api.TagDNSName)
	eventually(w, "the alias", to.dnsName, func() string {
		target := w.aliasTarget()
		require.Contains(w.t, urls, target, "the name leads nowhere")
		w.ok(requests.Send(requests.Request{URL: urls[target]}))
		sent++
		return target
	})
	w.t.Logf("%d requests followed the name", sent)
	succeed(w.t, w.elbsync("wait", to.name, "--for", "dns"))
	assert.Equal(w.t, changes+1, w.recordChanges(), "only one batch leaves no moment between two reads in which the name is missing")
}

func TestStrangersRecordsAreNeverChanged(t *testing.T) {
	w := newWorld(t)
	b := w.serving(w.launch(1, web), 80)
	// The first looks just like an alias that elbsync would make, but it has no claim.
	w.ok(w.changeRecords(
		creating(aliasRecord("alias.example.com", b.dnsName)),
		creating(plainRecord("cname.example.com", dnstypes.RRTypeCname, "example.net")),
		creating(plainRecord("_elbsync.claimed.example.com", dnstypes.RRTypeTxt, `"somebody else"`)),
	))
	strangers, taken := w.records(), []string{"alias.example.com", "cname.example.com", "claimed.example.com"}
	requireConflicts := func() {
		for _, name := range taken {
			w.awaitProblem(b, api.Conflict, name)
		}
		eventually(w, "the free name's alias", b.dnsName, w.aliasTarget)
		require.Subset(t, w.records(), strangers)
	}
	forgetAndSweep := func() {
		require.NoError(t, w.EmptyTable(w.ctx))
		w.startSweep()
	}

	w.tag(b.arn, named(append([]string{apiName}, taken...)...))
	requireConflicts()
	forgetAndSweep()
	requireConflicts()
	w.replay(api.Request{LoadBalancers: []string{b.name}, Force: true})
	requireConflicts()

	// With the deletion's event lost as well, only the claim says which records are elbsync's.
	w.HoldMessages()
	w.deleteBalancer(b)
	require.NoError(t, w.Purge(w.ctx))
	forgetAndSweep()
	w.ReleaseMessages()
	eventually(w, "records", strangers, w.records)
}
