package plan

import (
	"fmt"
	"maps"
	"slices"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/input/tags"
	"github.com/elbsync/elbsync/shared/internal/model"
)

// Warnings returns what looks like a mistake in all that a full pass has read, although it is allowed.
func Warnings(s ResourceState) (warnings []api.Finding) {
	if d := s.Declaration; d.Mode == api.ModeOff && !d.SwitchedOff && d.Selects() {
		message := fmt.Sprintf("%s has a selector but no tag %s, so its targets do not follow EC2; "+
			"set that tag to true, or to false if this is meant", s.Resource.Name, api.TagEnabled)
		warnings = append(warnings, api.Finding{Resource: s.Resource.ARN, Reason: api.EnabledTagMissing, Message: message})
	}
	for _, synced := range s.Synced {
		if len(synced.wanted) == 0 {
			warnings = append(warnings, noInstanceWanted(synced))
		}
		warnings = append(warnings, unusedPortsTag(synced)...)
		for _, id := range slices.Sorted(maps.Keys(synced.Fleet.Instances)) {
			warnings = append(warnings, InstanceWarnings(synced.Fleet.Instances[id])...)
		}
	}
	return lo.Uniq(warnings)
}

// noInstanceWanted names the group only if it has a selector of its own, so that those which share one give one warning.
func noInstanceWanted(s TargetPlan) api.Finding {
	why := "nothing in its VPC matches %s"
	if len(s.matching()) > 0 {
		why = "all that match %s are stopped, drained or otherwise left out"
	}
	who := lo.Ternary(s.Group.Members.Selector.Equal(s.Entry.Members.Selector), s.Entry.Name, s.Group.Name)
	message := fmt.Sprintf("%s wants no instance: "+why+"; see elbsync explain INSTANCE", who, s.Group.Members.Selector)
	return api.Finding{Resource: s.Entry.ARN, Reason: api.NoInstanceWanted, Message: message}
}

// unusedPortsTag is for a mistyped key, which sends every instance to the default port.
func unusedPortsTag(s TargetPlan) []api.Finding {
	key, instances := s.Group.Members.PortsTag, s.matching()
	if key == "" || len(instances) == 0 || slices.ContainsFunc(instances, func(i model.Instance) bool { return lo.HasKey(i.Tags, key) }) {
		return nil
	}
	message := fmt.Sprintf("%s takes its ports from the instance tag %q, which none of its instances has; check that key", s.Group.Name, key)
	return []api.Finding{{Resource: s.Entry.ARN, Reason: api.PortsTagUnused, Message: message}}
}

// InstanceWarnings returns the mistyped tags of an instance. Nobody can mend those of a terminated one.
func InstanceWarnings(instance model.Instance) []api.Finding {
	if instance.State == model.Terminated {
		return nil
	}
	return lo.Map(tags.InstanceMistakes(instance.Tags), func(mistake string, _ int) api.Finding {
		return api.Finding{Resource: instance.ID, Reason: api.MistypedInstanceTag, Message: mistake}
	})
}
