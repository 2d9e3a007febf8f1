package reconcile

import (
	"context"
	"slices"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
	"github.com/elbsync/elbsync/shared/internal/plan"
)

// searchZones starts a pass for each load balancer that has a claim which its record lacks, as after the table was emptied.
// A zone that cannot be read is a problem of the load balancers that declare names, so here it is only logged.
func (r *run) searchZones(ctx context.Context, note *pass) {
	records, err := r.Store.AddOnRecords(ctx, api.AddOnDNS)
	if err != nil {
		note.abort(api.TagDNSName, err)
		return
	}
	known := lo.KeyBy(records, func(record model.AddOnRecord) string { return record.ARN })
	for _, zone := range r.Settings.AddOns.Zones() {
		sets, err := r.Cloud.RecordSets(ctx, zone, "")
		if err != nil {
			note.skip(zone, api.Unreachable, err.Error())
		}
		for _, set := range sets {
			claim, readable := plan.ReadClaim(r.Home, set)
			if readable && !slices.ContainsFunc(known[claim.Owner].Items, func(i model.AddOnItem) bool { return i.Value == claim.Name && i.HostedZoneID == zone }) {
				p := r.addOnPassFor(claim.Owner, api.AddOnDNS)
				p.found = append(p.found, model.AddOnItem{AddOn: api.AddOn{Kind: api.AddOnDNS, Value: claim.Name, HostedZoneID: zone, State: api.AddOnLeaving}})
			}
		}
	}
}
