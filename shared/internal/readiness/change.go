package readiness

import (
	"cmp"
	"context"
	"encoding/json"
	"log/slog"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/aws/cloud"
)

// Change is a change to the alias of a declared name.
type Change struct {
	ID           string `json:"id"`
	DNSName      string `json:"dnsName"`
	HostedZoneID string `json:"hostedZoneId"`
}

// ChangeInput is the input of a run that waits until all of a zone's name servers have the change.
func ChangeInput(balancerARN string, change Change) []byte {
	input, _ := json.Marshal(State{Format: Format, LoadBalancerARN: balancerARN, Change: change}) // Plain data always encodes.
	return input
}

// followChange takes one step of such a run. It publishes first, and then tells the add-on, which alone writes its record.
func (r Runner) followChange(ctx context.Context, log *slog.Logger, state State) (State, error) {
	arn, change := state.LoadBalancerARN, state.Change
	state.StartedAt = cmp.Or(state.StartedAt, r.Clock.Now())
	inSync, err := r.Cloud.InSync(ctx, change.ID)
	if err != nil {
		return state, err
	}
	log.Info("dns name", "resource", arn, "name", change.DNSName, "change", change.ID, "inSync", inSync)
	if !inSync {
		return r.wait(state, r.poll("the change to "+change.DNSName+" is still PENDING", "look at the health of Route 53")), nil
	}
	ready := api.DNSNameReady{LoadBalancerARN: arn, DNSName: change.DNSName, HostedZoneID: change.HostedZoneID}
	if err := cloud.Publish(ctx, r.Cloud, arn, api.EventDNSNameReady, ready)[0]; err != nil {
		return state, err
	}
	announced := cloud.Request(api.Request{LoadBalancers: []string{arn}, AddOn: api.AddOnDNS, AnnouncedChange: change.ID}, 0)
	return state.end(Ready, ""), r.Cloud.Send(ctx, r.DNSQueue, []cloud.Message{announced})[0]
}

// askForNames lets the names of a load balancer that has just become ready follow at once.
func (r Runner) askForNames(ctx context.Context, log *slog.Logger, arn string) {
	if r.DNSQueue == "" {
		return
	}
	r.sendOrLeave(ctx, log, r.DNSQueue, cloud.Request(api.Request{LoadBalancers: []string{arn}, AddOn: api.AddOnDNS}, 0))
}
