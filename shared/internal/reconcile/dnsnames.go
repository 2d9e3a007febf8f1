package reconcile

import (
	"context"
	"slices"
	"sync"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/aws/call"
	"github.com/elbsync/elbsync/shared/internal/aws/cloud"
	"github.com/elbsync/elbsync/shared/internal/model"
	"github.com/elbsync/elbsync/shared/internal/plan"
	"github.com/elbsync/elbsync/shared/internal/readiness"
)

// syncNames brings each name that is declared, remembered or found in step, zone by zone. A failure stops only its own name.
func (p *addOnPass) syncNames(ctx context.Context) {
	s := p.addOn()
	zones, err := p.readZones(ctx)
	if err != nil { // Any name might belong in that zone.
		p.fail(plan.AddOnsKey, err)
		return
	}
	var wanted []model.AddOnItem
	for _, name := range s.Declared() {
		closest := plan.ZonesFor(name, zones)
		if len(closest) == 0 {
			p.report(plan.AddOnsKey+"zones/", plan.NoZone(p.Resource, name))
		}
		for _, zone := range closest {
			wanted = append(wanted, s.Item(name, zone.ID))
		}
	}
	all := lo.UniqBy(slices.Concat(wanted, s.Stored().Items, p.found), func(item model.AddOnItem) [2]string { return [2]string{item.Value, item.HostedZoneID} })
	p.items, p.others = nil, map[string]plan.ResourceState{}
	p.whyUnserved = sync.OnceValues(func() (string, error) { return p.unserved(ctx) })
	p.dnsRecords = sync.OnceValues(func() ([]model.AddOnRecord, error) { return p.Store.AddOnRecords(ctx, api.AddOnDNS) })
	p.tagged = sync.OnceValues(func() ([]cloud.Tagged, error) { return p.Cloud.DiscoverBalancers(ctx) })
	for i, item := range all {
		if !lo.SomeBy(zones, func(zone model.HostedZone) bool { return zone.ID == item.HostedZoneID }) { // The zone is gone, or no longer listed.
			continue
		}
		state := plan.NameState{AddOnState: s, Home: p.Home, Item: plan.Announced(item, p.announced), Wanted: i < len(wanted)}
		if item = p.syncName(ctx, state); item.Value != "" {
			p.items = append(p.items, item)
		}
	}
}

// readZones reports a listed zone that has been deleted, and goes on without it.
func (p *addOnPass) readZones(ctx context.Context) (zones []model.HostedZone, err error) {
	for _, id := range p.Settings.AddOns.Zones() {
		switch zone, err := p.Cloud.HostedZone(ctx, id); {
		case err == nil:
			zones = append(zones, zone)
		case call.As(err).Code != "NoSuchHostedZone":
			return nil, err
		case len(p.addOn().Declared()) > 0:
			p.report(plan.AddOnsKey+"zones/", plan.NewProblem(p.Resource, api.Refused, id,
				"the hosted zone %s does not exist; take it out of the context key elbsync:hosted-zones", id))
		}
	}
	return zones, nil
}

// syncName returns the item to store. A batch that is refused was planned from records that have changed since, so it is planned once more.
func (p *addOnPass) syncName(ctx context.Context, s plan.NameState) model.AddOnItem {
	key := plan.AddOnsKey + plan.Key(s.Item.HostedZoneID+"/"+s.Item.Value+"/")
	item, err := p.tryName(ctx, key, s)
	if call.As(err).Code == "InvalidChangeBatch" {
		item, err = p.tryName(ctx, key, s)
	}
	p.fail(key, err)
	return item
}

func (p *addOnPass) tryName(ctx context.Context, key plan.Key, s plan.NameState) (model.AddOnItem, error) {
	if err := p.readName(ctx, &s); err != nil {
		return s.Item, err
	}
	name, zone, planned := s.Item.Value, s.Item.HostedZoneID, s.Plan()
	switch {
	case planned.Problem != nil:
		p.report(key, *planned.Problem)
	case planned.Wait != nil:
		p.await(key, *planned.Wait)
		p.wakeHeirs(s, planned.Item)
	case planned.Detail != "":
		change := api.Change{Action: "ChangeResourceRecordSets", Resource: p.Resource, Detail: name + " in " + zone + ": " + planned.Detail}
		var id string
		err := p.write(key, change, func() (err error) { id, err = p.Cloud.ChangeRecords(ctx, zone, name, planned.Change); return err })
		if err != nil && s.Wanted {
			s.Item.State = api.AddOnPending
		}
		if err != nil || p.Planned {
			return s.Item, err
		}
		if s.Wanted {
			return p.follow(ctx, planned.Item, id)
		}
	}
	return planned.Item, nil
}

// wakeHeirs tells them that the name is free. It does so once, or two load balancers that swap names would wake each other for ever.
func (p *addOnPass) wakeHeirs(s plan.NameState, planned model.AddOnItem) {
	if s.Stored().Basis == s.AddOnBasis(api.AddOnDNS) && s.Item.Message == planned.Message {
		return
	}
	for _, heir := range s.Heirs {
		p.followUps = append(p.followUps, p.addOnErrand(heir.Resource.ARN, api.AddOnDNS, 0))
	}
}

// follow starts the execution that waits for the change. If that fails, the next pass renews the claim and follows that change.
func (p *addOnPass) follow(ctx context.Context, item model.AddOnItem, id string) (model.AddOnItem, error) {
	input := readiness.ChangeInput(p.Resource, readiness.Change{ID: id, DNSName: item.Value, HostedZoneID: item.HostedZoneID})
	_, err := p.Cloud.StartExecution(ctx, p.Settings.StateMachine, "dns-name-"+id, input)
	if err == nil {
		item.Change, item.ChangedAt = id, p.Clock.Now()
	}
	return item, err
}

// readName reads the name's records, and then as much of other load balancers as the plan will need.
func (p *addOnPass) readName(ctx context.Context, s *plan.NameState) error {
	for _, name := range []string{s.Item.Value, plan.ClaimName(s.Item.Value)} {
		sets, err := p.Cloud.RecordSets(ctx, s.Item.HostedZoneID, name)
		if err != nil {
			return err
		}
		s.Records = append(s.Records, sets...)
	}
	var err error
	switch claim, readable := s.Claim(); {
	case readable && claim.Owner == p.Resource && !s.Wanted:
		err = p.readHeirs(ctx, s)
	case readable && claim.Owner != p.Resource && s.Wanted:
		if s.Holder, err = p.otherBalancer(ctx, claim.Owner); err == nil && s.HolderLetsGo() {
			s.Unserved, err = p.whyUnserved()
		}
	}
	return err
}
