package plan

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
)

// This file decides on the aliases of declared names.

const (
	claimLabel = "_elbsync."
	// claimForm is a claim's value, in strings that each fit a TXT record. The target tells our alias from a stranger's
	// once the load balancer has gone. The time makes each claim differ from the last, so that a batch can swap them.
	claimForm = "%q %q %q"
	claimTTL  = 300
	// nameOutlivesTag is how long a name stays after its tag has gone, since clients would cache its absence.
	nameOutlivesTag = 10 * time.Minute
)

// ClaimName is the name of the TXT record that claims a name.
func ClaimName(name string) string { return claimLabel + name }

// Claim is a TXT record that says whose a name is.
type Claim struct {
	Name, Owner string
	target      string
	record      model.RecordSet
}

// ReadClaim returns false for a record that elbsync did not write for a load balancer of this account and region.
func ReadClaim(home model.Home, record model.RecordSet) (Claim, bool) {
	claim := Claim{record: record}
	var labelled bool
	var at string
	claim.Name, labelled = strings.CutPrefix(record.Name, claimLabel)
	_, err := fmt.Sscanf(lo.FirstOrEmpty(record.Values), claimForm, &claim.Owner, &claim.target, &at)
	plain := record.Type == model.TypeTXT && len(record.Values) == 1 && !record.Routed
	return claim, labelled && plain && err == nil && model.ParseARN(claim.Owner).Home == home
}

// ZonesFor returns the closest public zone and the closest private one. Zones that share a name are equally close.
func ZonesFor(name string, zones []model.HostedZone) []model.HostedZone {
	within := lo.Filter(zones, func(z model.HostedZone, _ int) bool { return name == z.Name || strings.HasSuffix(name, "."+z.Name) })
	return lo.Reject(within, func(z model.HostedZone, _ int) bool {
		return slices.ContainsFunc(within, func(other model.HostedZone) bool { return other.Private == z.Private && len(other.Name) > len(z.Name) })
	})
}

// NoZone is the problem of a name that no listed zone can hold.
func NoZone(arn, name string) model.Problem {
	return addOnDisabled(arn, api.AddOnDNS, api.TagDNSName+" = "+name)
}

// NameState is what is known of one name in one zone.
type NameState struct {
	AddOnState
	Home model.Home
	Item model.AddOnItem
	// Wanted is set if the tag declares the name, and this zone is one of the closest.
	Wanted bool
	// Records holds the record sets of the name, and those of its claim.
	Records []model.RecordSet

	// The rest is read only if another load balancer has the claim, or this one is to give the name up.

	// Holder is that other load balancer. Unserved says why this one could not take its traffic yet.
	Holder   ResourceState
	Unserved string
	// Heirs holds the other load balancers that declare the name, or did so when their tags were last valid.
	Heirs []ResourceState
}

// NamePlan is what to do about one name in one zone.
type NamePlan struct {
	// Item is to be stored once the change, if any, has been made. It is zero if nothing is left to remember.
	Item   model.AddOnItem
	Change model.RecordChange
	Detail string
	// Wait or Problem says why the name is not as declared.
	Wait    *Wait
	Problem *model.Problem
}

// Claim returns the claim on the name, if it is one of this stack's.
func (s NameState) Claim() (Claim, bool) { return ReadClaim(s.Home, s.claimRecord()) }

func (s NameState) claimRecord() model.RecordSet {
	record, _ := lo.Find(s.Records, func(r model.RecordSet) bool { return r.Name == ClaimName(s.Item.Value) })
	return record
}

// addresses sorts the records that answer for the name into the aliases that the claim covers, and the rest.
func (s NameState) addresses(claim Claim) (claimed, strangers []model.RecordSet) {
	isApex := slices.ContainsFunc(s.Records, func(r model.RecordSet) bool { return r.Type == "SOA" })
	answering := lo.Filter(s.Records, func(r model.RecordSet, _ int) bool {
		delegates := r.Type == "NS" && !isApex
		return r.Name == s.Item.Value && (delegates || slices.Contains([]string{model.TypeA, model.TypeAAAA, "CNAME"}, r.Type))
	})
	return lo.FilterReject(answering, func(r model.RecordSet, _ int) bool {
		return claim.target != "" && strings.TrimPrefix(r.Alias.DNSName, "dualstack.") == claim.target && !r.Routed
	})
}

// Plan decides on the name.
func (s NameState) Plan() NamePlan {
	claim, readable := s.Claim()
	ours := readable && claim.Owner == s.Resource.ARN
	switch {
	case s.Wanted:
	case ours:
		return s.giveUp(claim)
	case s.Found && s.Item.State == api.AddOnPending && !tagsAreSure(s.Declaration, s.Kind): // It stays an heir through a typo.
		return NamePlan{Item: s.Item}
	default:
		return NamePlan{}
	}
	claimed, strangers := s.addresses(lo.Ternary(readable, claim, Claim{}))
	switch {
	case !readable && s.claimRecord().Name != "":
		return s.conflict("the record %s is not of this stack; delete it if nobody uses the name, or remove the name from the tag", ClaimName(s.Item.Value))
	case len(strangers) > 0:
		return s.conflict("it has a record of type %s that elbsync did not make; delete that, or remove the name from the tag", strangers[0].Type)
	case ours && claim.target == s.target():
		return s.keep(claim, claimed)
	case readable && !ours && s.Holder.Found:
		return s.takeOver(claim, claimed)
	case !s.Record.Readiness.Ready:
		return s.pending(s.Now.Add(recheckFor), "the load balancer is not ready yet") // Ready brings a pass.
	}
	return s.write(claim, claimed, "alias to "+s.Resource.Name)
}

func (s NameState) target() string { return strings.ToLower(s.Resource.DNSName) }

// keep repairs the aliases. It also swaps the claim if nothing follows the last change, because that gives a new one to follow.
func (s NameState) keep(claim Claim, claimed []model.RecordSet) NamePlan {
	item := s.Item
	item.LostAt = time.Time{}
	if item.State == api.AddOnLeaving {
		item.State, item.Message = lo.Ternary(item.Change == "" && !item.ChangedAt.IsZero(), api.AddOnActive, api.AddOnPending), ""
	}
	types := func(sets []model.RecordSet) []string {
		return lo.Map(sets, func(r model.RecordSet, _ int) string { return r.Type })
	}
	followed := item.Change != "" && s.Now.Sub(item.ChangedAt) <= s.Settings.DNS.Timeout.Duration+stepRetryTime
	switch {
	case !lo.ElementsMatch(types(claimed), types(s.aliases())):
		return s.write(claim, claimed, "alias to "+s.Resource.Name)
	case item.State == api.AddOnActive || followed || s.Mode() == api.ModeObserve:
		return NamePlan{Item: item}
	}
	return s.write(claim, claimed, "renew the claim")
}

// HolderLetsGo tells whether the holder still exists, and surely no longer declares the name.
func (s NameState) HolderLetsGo() bool {
	return s.Holder.Found && !s.Holder.DeclaresName(s.Item.Value) && tagsAreSure(s.Holder.Declaration, api.AddOnDNS)
}

// DeclaresName tells whether the load balancer's tags ask for the DNS name.
func (s ResourceState) DeclaresName(name string) bool {
	return slices.Contains(s.Declaration.AddOns[api.AddOnDNS].Values, name)
}

// Deletes tells whether the plan would leave the name with no records.
func (s NameState) Deletes() bool {
	change := s.Plan().Change
	return len(change.Delete) > 0 && len(change.Create) == 0
}

// takeOver waits until the holder has gone without the name and without any edit for the grace, and until this load balancer can serve.
func (s NameState) takeOver(claim Claim, claimed []model.RecordSet) NamePlan {
	if !s.HolderLetsGo() {
		return s.conflict("%s has it; to move it here, take it out of that load balancer's %s, whose tags must be valid", s.Holder.Resource.Name, api.TagDNSName)
	}
	freeSince := cmp.Or(lo.Ternary(s.Item.State == api.AddOnPending, s.Item.LostAt, time.Time{}), s.Now)
	// The name may have come back and gone again between two reads, so any edit of the holder's tags starts the grace again.
	editedAt := s.Holder.Record.Status.Steady.Since
	graceEnds := lo.Latest(freeSince, editedAt).Add(grace)
	var p NamePlan
	switch {
	case s.Unserved != "":
		p = s.pending(s.Now.Add(RecheckEvery), "it stays with "+s.Holder.Resource.Name+", because "+s.Unserved)
	case graceEnds.After(s.ReadAt) && !s.vouchedFor():
		p = s.pending(graceEnds, "the tags of "+s.Holder.Resource.Name+", which has dropped it, have only just changed")
		p.Wait.Bounded = !editedAt.After(freeSince) // Edits can go on for ever.
	default:
		return s.write(claim, claimed, "move from "+s.Holder.Resource.Name+" to "+s.Resource.Name)
	}
	p.Item.LostAt = freeSince
	return p
}

// giveUp keeps the name for an heir, whose own pass moves it. The name's last ten minutes begin only when it has no heir.
func (s NameState) giveUp(claim Claim) NamePlan {
	claimed, strangers := s.addresses(claim)
	s.Found = s.Found && claim.target == s.target() // A Classic load balancer that is made again has its old ARN.
	item, wait := s.Leaving(s.Item, nameOutlivesTag, s.Options.Force)
	heirs := lo.FilterMap(s.Heirs, func(heir ResourceState, _ int) (string, bool) {
		takesItNow := heir.Record.Readiness.Ready && heir.DeclaresName(item.Value) && len(strangers) == 0
		return heir.Resource.ARN, s.Found || takesItNow
	})
	if len(heirs) > 0 {
		item.LostAt, item.Message = time.Time{}, fmt.Sprintf("%s stays until %s takes it over", item.Value, model.ParseARN(slices.Min(heirs)).Name)
		wait = &Wait{Resource: s.Resource.ARN, Message: item.Message, Until: s.Now.Add(RecheckEvery)}
	}
	if wait != nil {
		return NamePlan{Item: item, Wait: wait}
	}
	return NamePlan{Change: model.RecordChange{Delete: append(claimed, claim.record)}, Detail: "delete"}
}

func (s NameState) aliases() []model.RecordSet {
	alias := model.Alias{DNSName: s.target(), HostedZoneID: s.Resource.HostedZoneID}
	sets := []model.RecordSet{{Name: s.Item.Value, Type: model.TypeA, Alias: alias}}
	if s.Resource.DualStack {
		sets = append(sets, model.RecordSet{Name: s.Item.Value, Type: model.TypeAAAA, Alias: alias})
	}
	return sets
}

// write swaps the claim in the same batch as the aliases, so the batch fails if anybody has changed either since the read.
func (s NameState) write(claim Claim, claimed []model.RecordSet, detail string) NamePlan {
	value := fmt.Sprintf(claimForm, s.Resource.ARN, s.target(), s.Now.UTC().Format(time.RFC3339Nano))
	change := model.RecordChange{Create: []model.RecordSet{{Name: ClaimName(s.Item.Value), Type: model.TypeTXT, TTL: claimTTL, Values: []string{value}}}}
	if claim.record.Name != "" {
		change.Delete = []model.RecordSet{claim.record}
	}
	unwanted, missing := claimed, s.aliases()
	if claim.target == s.target() {
		unwanted, missing = withoutTypesOf(claimed, s.aliases()), withoutTypesOf(s.aliases(), claimed)
	}
	change.Delete, change.Create = append(change.Delete, unwanted...), append(change.Create, missing...)
	return NamePlan{Item: s.pendingItem("Route 53 is spreading the change"), Change: change, Detail: detail}
}

func withoutTypesOf(sets, others []model.RecordSet) []model.RecordSet {
	return lo.Reject(sets, func(r model.RecordSet, _ int) bool {
		return slices.ContainsFunc(others, func(other model.RecordSet) bool { return other.Type == r.Type })
	})
}

func (s NameState) pendingItem(why string) model.AddOnItem {
	return model.AddOnItem{AddOn: api.AddOn{Kind: api.AddOnDNS, Value: s.Item.Value, HostedZoneID: s.Item.HostedZoneID, State: api.AddOnPending, Message: why}}
}

func (s NameState) pending(until time.Time, why string) NamePlan {
	return NamePlan{Item: s.pendingItem(why), Wait: &Wait{Resource: s.Resource.ARN, Message: s.Item.Value + ": " + why, Until: until}}
}

func (s NameState) conflict(format string, args ...any) NamePlan {
	subject, why := s.Item.Value+" in "+s.Item.HostedZoneID, fmt.Sprintf(format, args...)
	return NamePlan{Item: s.pendingItem(why), Problem: new(NewProblem(s.Resource.ARN, api.Conflict, subject, "%s: %s: %s", api.TagDNSName, subject, why))}
}

// Announced returns the item once its change has been announced as in sync.
func Announced(item model.AddOnItem, changes []string) model.AddOnItem {
	if item.Change != "" && slices.Contains(changes, item.Change) {
		item.Change, item.Message, item.State = "", "", lo.Ternary(item.State == api.AddOnLeaving, item.State, api.AddOnActive)
	}
	return item
}

// GroupsWithTraffic returns the ARNs of the groups that get a share of some listener's requests,
// or says why the listeners would fail requests whatever the health of those.
func GroupsWithTraffic(listeners []model.LiveListener) (arns []string, why string) {
	for _, listener := range listeners {
		for _, rule := range listener.AllRules() {
			if rule.Route.Parked() {
				return nil, fmt.Sprintf("a rule on port %d is still parked", listener.Port)
			} else if rule.Route.Response.Code >= http.StatusInternalServerError {
				why = fmt.Sprintf("port %d answers %d, and nothing is forwarded", listener.Port, rule.Route.Response.Code)
			}
			arns = append(arns, lo.FilterMap(rule.Route.Forward, func(share model.Share, _ int) (string, bool) { return share.Group, share.Weight > 0 })...)
		}
	}
	return lo.Uniq(arns), lo.Ternary(len(arns) == 0, why, "")
}
