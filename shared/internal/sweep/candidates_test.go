package sweep

import (
	"encoding/json"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/aws/cloud"
	"github.com/elbsync/elbsync/shared/internal/aws/store"
	"github.com/elbsync/elbsync/shared/internal/model"
)

const prefix = "arn:aws:elasticloadbalancing:us-east-1:123456789012:"

var home = model.Home{Partition: "aws", Region: "us-east-1", Account: "123456789012"}

func TestCandidates(t *testing.T) {
	now := time.Unix(1_800_000_000, 0)
	balancer := func(name string) string { return prefix + "loadbalancer/net/" + name + "/1" }
	group := func(name string) string { return prefix + "targetgroup/" + name + "/1" }
	owned := func(name, owner string) cloud.Tagged {
		return cloud.Tagged{ARN: group(name), Tags: map[string]string{api.TagOwner: owner}}
	}
	records := []model.Record{
		{Status: model.Status{ARN: balancer("recent"), CheckedAt: now, Groups: map[string]model.GroupRecord{"recent-80-0123456789": {}}}},
		{Status: model.Status{ARN: balancer("older"), CheckedAt: now.Add(-time.Minute)}},
		{Status: model.Status{ARN: balancer("failing")}},
	}
	tagged := []cloud.Tagged{
		owned("recent-80-0123456789", balancer("recent")), owned("recent-81-0123456789", balancer("recent")),
		owned("deleted-80-0123456789", balancer("deleted")), owned("copy", balancer("recent")),
		{ARN: group("users"), Tags: map[string]string{api.TagEnabled: "true"}},
	}
	state := store.SweepState{Queued: map[string]int64{store.SweepKey(balancer("failing")): now.Unix() + 1}}

	var requests []api.Request
	for _, c := range Candidates(home, records, tagged, state) {
		var request api.Request
		require.NoError(t, json.Unmarshal([]byte(cloud.PassRequest(c.ARN, c.Leftovers, 0).Body), &request))
		requests = append(requests, request)
	}
	assert.Equal(t, []api.Request{
		{LoadBalancers: []string{balancer("deleted")}, TargetGroups: []string{group("deleted-80-0123456789")}},
		{TargetGroups: []string{group("copy")}},
		{TargetGroups: []string{group("users")}},
		{LoadBalancers: []string{balancer("older")}},
		{LoadBalancers: []string{balancer("recent")}, TargetGroups: []string{group("recent-81-0123456789")}},
		{LoadBalancers: []string{balancer("failing")}},
	}, requests)
}

func TestDelaysKeepToTheBudget(t *testing.T) {
	many := slices.Repeat([]Candidate{{Calls: 6}}, 500)
	delays := Delays(many, 5*time.Minute)
	require.Len(t, delays, 100)
	assert.Equal(t, 3*time.Second, delays[1])
	assert.Equal(t, 297*time.Second, delays[99])

	delays = Delays(many, time.Hour)
	assert.Less(t, delays[len(delays)-1], cloud.MaxDelay)

	assert.Equal(t, []time.Duration{0, 6 * time.Second}, Delays(many[:2], 5*time.Minute), "a few need not wait long")
	assert.Len(t, Delays([]Candidate{{Calls: 5000}, {Calls: 1}}, time.Minute), 1, "one that is over the budget alone still gets its turn")
	assert.Empty(t, Delays(nil, time.Minute))
}
