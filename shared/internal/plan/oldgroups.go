package plan

import (
	"slices"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/internal/model"
)

// This file says what a group holds once the declaration no longer describes it.

// untilDeleted says what a retiring group holds. One that the tags ask for again follows them, although
// an obstacle still keeps the listener from moving back to it.
func (s ResourceState) untilDeleted(group model.TargetGroup) model.CatalogGroup {
	want, found := s.Declaration.Group(s.idOf(group.Name))
	if found && model.GroupName(s.Resource, want) == group.Name {
		return catalogGroup(group, want.Members)
	}
	return s.onItsOldPorts(group)
}

// onItsOldPorts keeps a group that the declaration no longer describes on the ports that it had. Those are in the
// catalog or, if the table was emptied, on its targets.
func (s ResourceState) onItsOldPorts(group model.TargetGroup) model.CatalogGroup {
	stored, listed := lo.Find(s.Record.Entry.Groups, func(g model.CatalogGroup) bool { return g.ARN == group.ARN })
	members := s.membersOfOld(group, stored.Members, listed)
	members.Ports, members.PortsTag = stored.Members.Ports, stored.Members.PortsTag
	for target, health := range group.Targets {
		if !listed && health.Registered() {
			members.Ports = append(members.Ports, target.Port)
		}
	}
	members.Ports = slices.Compact(slices.Sorted(slices.Values(members.Ports)))
	return catalogGroup(group, members)
}

// membersOfOld has such a group follow today's selector, unless it had one of its own or hands over to another group by itself.
func (s ResourceState) membersOfOld(group model.TargetGroup, stored model.Members, listed bool) model.Members {
	members, id := s.Declaration.Members, s.idOf(group.Name)
	successor, found := s.Declaration.Group(id)
	hadOwn := id.Named() || len(members.Selector) == 0 || !stored.Selector.Equal(s.Record.Entry.Members.Selector)
	switch {
	case found && (!successor.AutoReplace || !listed):
		return successor.Members
	case listed && (found || hadOwn):
		stored.Strict = members.Strict
		return stored
	case id.Named(): // Its selector was lost with the table. It takes nobody in, and the guard keeps those that serve.
		members.Selector, members.MinHealthy = nil, max(members.MinHealthy, 1)
	}
	return members
}
