package model

import (
	"cmp"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
)

// Catalog lets an instance event find its groups without asking ELB. It is shared, so do not change it.
type Catalog struct {
	// Entries is sorted by ARN.
	Entries []CatalogEntry
	// Unreadable holds, by ARN, why an entry is missing from Entries.
	Unreadable map[string]error
}

// Find returns the entry of a tagged resource.
func (c *Catalog) Find(arn string) (CatalogEntry, bool) {
	return lo.Find(c.Entries, func(e CatalogEntry) bool { return e.ARN == arn })
}

// Owner returns the ARN of the tagged resource that has this group, or "".
func (c *Catalog) Owner(groupARN string) string {
	entry, _ := lo.Find(c.Entries, func(e CatalogEntry) bool { return e.HasGroup(groupARN) })
	return entry.ARN
}

// CatalogEntry says who belongs in the groups of one tagged resource, by its last valid declaration.
type CatalogEntry struct {
	ARN  string
	Name string
	Kind api.Kind
	Mode api.Mode
	VPC  string
	// Zones is empty for a target group that no load balancer uses.
	Zones []string
	// Members, SettingTags and Digest are those of the declaration.
	Members     Members
	SettingTags []string
	Digest      string
	Groups      []CatalogGroup
	// Routes is set if the declaration has a say in rules, extra certificates or listener attributes.
	Routes bool
	// GraceEnds is when the grace of the last edit ends, which instance events have to keep too.
	GraceEnds time.Time
	// ReenabledAt is when a user's IP group was last switched back on.
	ReenabledAt time.Time
}

// OwnsGroups tells whether elbsync made the groups, and so owns every target in them.
func (e CatalogEntry) OwnsGroups() bool {
	return e.Kind == api.KindApplication || e.Kind == api.KindNetwork
}

// Selectors returns the selector of each group, or the resource's own if it has no group.
func (e CatalogEntry) Selectors() []Selector {
	if len(e.Groups) == 0 {
		return []Selector{e.Members.Selector}
	}
	return lo.Map(e.Groups, func(g CatalogGroup, _ int) Selector { return g.Members.Selector })
}

// HasGroup tells whether the entry lists the group with this ARN.
func (e CatalogEntry) HasGroup(arn string) bool {
	return slices.ContainsFunc(e.Groups, func(g CatalogGroup) bool { return g.ARN == arn })
}

// CatalogGroup is a target group or a Classic load balancer whose targets elbsync keeps in step.
type CatalogGroup struct {
	// ARN is empty for a group that is only planned.
	ARN         string
	Name        string
	TargetType  string
	AddressType string
	Members     Members
	// HealthPort is set if health checks go to one port, whatever the target's.
	HealthPort int32
	// Weighted is set if an action divides its traffic between this group and others, which could take its share.
	Weighted bool
}

// Ref is how reports name the group.
func (g CatalogGroup) Ref() string { return cmp.Or(g.ARN, g.Name) }
