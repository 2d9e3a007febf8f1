package plan

import (
	"cmp"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/internal/model"
)

// This file says which instance holds an IP target's address.

// OurAddresses returns the addresses of elbsync's targets in the group.
func (s TargetState) OurAddresses(rows []model.Row) []string {
	if s.Group.TargetType != model.TargetIP {
		return nil
	}
	addresses := lo.FilterMap(rows, func(row model.Row, _ int) (string, bool) {
		return row.ID, row.GroupARN == s.Group.ARN && row.State != model.Left
	})
	for target, health := range s.Health {
		if s.Entry.OwnsGroups() && health.Registered() {
			addresses = append(addresses, target.ID)
		}
	}
	return addresses
}

// OfNoInstance returns those of the addresses that no instance of the fleet holds.
func OfNoInstance(addresses []string, entry model.CatalogEntry, fleet model.Fleet) []string {
	if len(addresses) == 0 {
		return nil
	}
	instanceOf := mapInstances(entry, fleet)
	return lo.Reject(addresses, func(address string, _ int) bool { return lo.HasKey(instanceOf, address) })
}

// mapInstances leaves out the addresses of other VPCs, which may be the same as those of this one.
func mapInstances(entry model.CatalogEntry, fleet model.Fleet) map[string]string {
	instanceOf := make(map[string]string, len(fleet.Instances))
	for id, instance := range fleet.Instances {
		instanceOf[id] = id
		for _, n := range instance.Interfaces {
			for _, address := range [...]string{n.IPv4, n.IPv6} {
				// Two reads can show one address on two instances. The one that started later holds it.
				other, taken := fleet.Instances[instanceOf[address]]
				later := cmp.Or(instance.StartedAt.Compare(other.StartedAt), cmp.Compare(id, other.ID)) > 0
				if address != "" && inVPC(entry, instance) && (!taken || later) {
					instanceOf[address] = id
				}
			}
		}
	}
	return instanceOf
}
