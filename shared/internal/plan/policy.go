package plan

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/input/suggest"
	"github.com/elbsync/elbsync/shared/internal/input/tags"
)

// Policy says who belongs in a tagged resource's groups. It is the resource's entry in
// the catalog, and so its last good declaration.
type Policy struct {
	ARN  string   `json:"arn"`
	Name string   `json:"name"`
	Kind api.Kind `json:"kind"`
	Mode api.Mode `json:"mode"`
	VPC  string   `json:"vpc,omitempty"`
	// Zones is empty for a target group that no load balancer uses.
	Zones      []string          `json:"zones,omitempty"`
	Selector   map[string]string `json:"selector,omitempty"`
	Interface  int32             `json:"interface,omitempty"`
	MinHealthy int               `json:"minHealthy"`
	Groups     []Group           `json:"groups,omitempty"`
	// Digest identifies the declaration that it came from.
	Digest string `json:"digest,omitempty"`
	// ResumedAt is when a user's IP group was last switched back on.
	ResumedAt time.Time `json:"resumedAt,omitzero"`
}

// Declare returns the policy under a valid declaration, with its groups as they were.
func (p Policy) Declare(d tags.Declaration) Policy {
	p.Selector, p.Interface, p.MinHealthy, p.Digest = d.Selector, d.Interface, d.MinHealthy, digest(d)
	return p
}

// Follows tells whether the policy is still the one in force under these tags.
func (p Policy) Follows(parsed tags.Parsed) bool {
	if parsed.Mode == api.ModeOff || parsed.Mode == api.ModeObserve && p.Mode != api.ModeObserve {
		return false
	}
	return len(parsed.Errors) > 0 || digest(parsed.Declaration) == p.Digest
}

func digest(d tags.Declaration) string {
	hash := sha256.Sum256(fmt.Append(nil, d)) // fmt prints maps in key order
	return hex.EncodeToString(hash[:8])
}

// Group is a place for targets: a target group, or a Classic load balancer.
type Group struct {
	// ARN is empty for a group that is only planned.
	ARN         string  `json:"arn,omitempty"`
	Name        string  `json:"name"`
	TargetType  string  `json:"targetType"`
	AddressType string  `json:"addressType"`
	Ports       []int32 `json:"ports"`
}

// Ref is how reports name the group.
func (g Group) Ref() string { return cmp.Or(g.ARN, g.Name) }

// OwnsGroups tells whether elbsync made the groups, and so owns every target in them.
func (p Policy) OwnsGroups() bool { return p.Kind == api.KindApplication || p.Kind == api.KindNetwork }

// HasGroup tells whether the group with this ARN is one of the policy's.
func (p Policy) HasGroup(arn string) bool {
	return slices.ContainsFunc(p.Groups, func(g Group) bool { return g.ARN == arn })
}

// Selects tells whether the instance has the selector's tags and is in no other VPC.
func (p Policy) Selects(i Instance) bool { return p.tagsMatch(i) && p.sameVPC(i) }

func (p Policy) sameVPC(i Instance) bool { return i.VPC == p.VPC || i.VPC == "" }

func (p Policy) tagsMatch(i Instance) bool {
	for key, wanted := range p.Selector {
		if value, ok := i.Tags[key]; !ok || value != wanted {
			return false
		}
	}
	return len(p.Selector) > 0
}

// Heeds tells whether a change to this instance tag can change who belongs.
func (p Policy) Heeds(key string) bool {
	_, selected := p.Selector[key]
	return selected || tags.IsDrainKey(key)
}

// SpotWarningLasts is how long a warning keeps an instance out, from the warning's own time.
const SpotWarningLasts = 10 * time.Minute

// Fleet is what is known of instances.
type Fleet struct {
	// Instances lacks those that EC2 did not know.
	Instances map[string]Instance
	// Warnings holds the time of each instance's latest Spot warning.
	Warnings map[string]time.Time
	Now      time.Time
}

// Only returns what is known of these instances.
func (f Fleet) Only(ids []string) Fleet {
	some := make(map[string]Instance, len(ids))
	for _, id := range ids {
		if instance, found := f.Instances[id]; found {
			some[id] = instance
		}
	}
	f.Instances = some
	return f
}

// Unfit says why the instance belongs in no group at all, or returns no reason.
func (f Fleet) Unfit(id string) (api.Reason, string) {
	i, found := f.Instances[id]
	warnedAt, warned := f.Warnings[id]
	switch {
	case !found:
		return api.NotFound, "EC2 does not know this instance"
	case i.State != Running:
		return api.NotRunning, "state is " + i.State
	case tags.Drained(i.Tags):
		return api.Drained, "it has the tag " + api.TagDrain
	case warned && f.Now.Sub(warnedAt) < SpotWarningLasts && !i.StartedAt.After(warnedAt):
		return api.SpotWarned, "Spot interruption warning at " + warnedAt.UTC().Format(time.RFC3339)
	}
	return "", ""
}

// Judge says whether the policy wants the instance, before its addresses are looked at.
func (p Policy) Judge(f Fleet, id string) api.Verdict {
	v := api.Verdict{Instance: id, Resource: p.ARN, Name: p.Name}
	i, found := f.Instances[id]
	switch {
	case found && !p.tagsMatch(i):
		v.Reason = api.TagMismatch
		v.Message, v.NearMiss = p.mismatch(i)
		v.NearMiss = v.NearMiss && p.sameVPC(i)
	case found && !p.sameVPC(i):
		v.Reason, v.NearMiss = api.OtherVPC, true
		v.Message = fmt.Sprintf("it is in %s, and %s in %s", i.VPC, p.Name, p.VPC)
	case found && p.Mode == api.ModeOff:
		v.Reason, v.NearMiss = api.NotEnabled, true
		v.Message = fmt.Sprintf("%s lacks the tag %s=true", p.Name, api.TagEnabled)
	default:
		v.Reason, v.Message = f.Unfit(id)
		v.Wanted = v.Reason == ""
	}
	return v
}

// Explain is Judge, and then what may still keep traffic from a wanted instance.
func (p Policy) Explain(f Fleet, id string) []api.Verdict {
	whole := p.Judge(f, id)
	if !whole.Wanted || len(p.Groups) == 0 {
		return []api.Verdict{whole}
	}
	if whole.Message = p.Unserved(f.Instances[id]); whole.Message != "" {
		whole.Reason = api.ZoneNotEnabled
	}
	verdicts := make([]api.Verdict, len(p.Groups))
	for i, g := range p.Groups {
		v := whole
		v.Group = g.Name
		if _, lack := p.TargetID(g, f.Instances[id]); lack != "" {
			v.Wanted, v.NearMiss, v.Reason, v.Message = false, true, api.NoSuchAddress, lack
		}
		verdicts[i] = v
	}
	return verdicts
}

// mismatch lists the selector's tags that the instance lacks. It is a near miss when
// each looks like a slip, or when one of several is all that is missing.
func (p Policy) mismatch(i Instance) (message string, near bool) {
	var lacks []string
	slips, keys := 0, slices.Sorted(maps.Keys(i.Tags))
	for _, key := range slices.Sorted(maps.Keys(p.Selector)) {
		wanted := p.Selector[key]
		value, ok := i.Tags[key]
		if ok && value == wanted {
			continue
		}
		if ok {
			lacks = append(lacks, fmt.Sprintf("%s is %q, wanted %q", key, value, wanted))
			if suggest.Nearest(strings.TrimSpace(value), []string{wanted}) != "" {
				slips++
			}
		} else if like := suggest.Nearest(key, keys); like != "" && strings.EqualFold(i.Tags[like], wanted) {
			lacks = append(lacks, fmt.Sprintf("its tag is spelled %q, wanted %q", like, key))
			slips++
		} else {
			lacks = append(lacks, fmt.Sprintf("it has no tag %s, wanted %q", key, wanted))
		}
	}
	if len(lacks) == 0 {
		return p.Name + " has no selector", false
	}
	return strings.Join(lacks, "; "), slips == len(lacks) || len(lacks) == 1 && len(p.Selector) > 1
}

// TargetID is the instance's id or address in the group, or else why it has none.
func (p Policy) TargetID(g Group, i Instance) (id, lack string) {
	index := p.Interface
	if g.TargetType == tags.TargetInstance {
		if g.AddressType != tags.IPv6 {
			return i.ID, ""
		}
		index = 0
	}
	at := slices.IndexFunc(i.Interfaces, func(n Interface) bool { return n.Index == index })
	if at < 0 {
		return "", fmt.Sprintf("it has no network interface %d; attach one, or change %s", index, api.TagInterface)
	}
	address := i.Interfaces[at].IPv4
	if g.AddressType == tags.IPv6 {
		address = i.Interfaces[at].IPv6
	}
	switch {
	case address == "":
		return "", fmt.Sprintf("its network interface %d has no primary %s address; assign one", index, g.AddressType)
	case g.TargetType == tags.TargetInstance:
		return i.ID, ""
	}
	return address, ""
}

// Unserved says why the load balancer sends the instance nothing, or returns "".
func (p Policy) Unserved(i Instance) string {
	if len(p.Zones) == 0 || slices.Contains(p.Zones, i.Zone) {
		return ""
	}
	return fmt.Sprintf("it is in %s, and %s serves only %s; add a subnet in that zone to the load balancer",
		i.Zone, p.Name, strings.Join(p.Zones, ", "))
}
