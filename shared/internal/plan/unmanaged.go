package plan

import (
	"maps"
	"slices"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
)

// UnmanagedGroups returns the groups of the resource whose targets the pass has not read, sorted by name. They may
// carry traffic all the same. Attached holds the groups that the load balancer uses, if the pass has not read those.
func UnmanagedGroups(s ResourceState, attached []model.TargetGroup) []model.TargetGroup {
	entry, name := s.Record.Entry, model.ParseARN(s.Resource.ARN).Name
	groups := map[string]model.TargetGroup{}
	if entry.Kind == api.KindTargetGroup || entry.Kind == api.KindClassic {
		groups[entry.Name] = model.TargetGroup{ARN: entry.ARN, Name: entry.Name}
	}
	for _, group := range entry.Groups {
		groups[group.Name] = model.TargetGroup{ARN: group.ARN, Name: group.Name}
	}
	for _, group := range slices.Concat(attached, lo.Values(s.Groups)) {
		if group.Ours || model.NamedAfter(group.Name, name) {
			groups[group.Name] = group
		}
	}
	for _, synced := range s.Synced {
		delete(groups, synced.Group.Name)
	}
	return lo.FilterMap(slices.Sorted(maps.Keys(groups)), func(name string, _ int) (model.TargetGroup, bool) {
		return groups[name], groups[name].ARN != ""
	})
}

// DescribeUnmanaged lists the Targets of such a group. The fleet tells which instance has an address.
func DescribeUnmanaged(entry model.CatalogEntry, group model.TargetGroup, fleet model.Fleet) api.Group {
	described := api.Group{ARN: group.ARN, Name: group.Name, ID: namedID(group.Name, entry.Name), Unmanaged: true}
	instanceOf := mapInstances(entry, fleet)
	for _, target := range slices.SortedFunc(maps.Keys(group.Targets), compareTargets) {
		health := group.Targets[target]
		described.Targets = append(described.Targets, api.Target{
			ID: target.ID, Port: target.Port, Instance: instanceOf[target.ID],
			Ours: group.Ours && entry.Mode != api.ModeOff, Health: health.State, HealthReason: health.Reason,
		})
	}
	return described
}
