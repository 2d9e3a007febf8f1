package reconcile

import (
	"context"
	"maps"
	"slices"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
)

// withNamedInstances adds an event for each instance that a request names by a private IP address or a Name tag.
func (r *run) withNamedInstances(ctx context.Context, events []model.InstanceEvent, lookups []model.Origin) []model.InstanceEvent {
	for _, origin := range lookups {
		note := r.newNote(origin.Request)
		for _, name := range r.requests[origin.Request].InstanceNames {
			found, err := r.Cloud.InstancesNamed(ctx, name)
			if err != nil {
				note.abort(name, err)
			} else if len(found) == 0 {
				note.skip(name, api.NotFound, "no instance in "+r.Home.Region+" has this private IP address or Name tag")
			}
			// A replacement often has the name of a terminated instance, which EC2 lists for another hour.
			live := lo.OmitBy(found, func(_ string, instance model.Instance) bool { return instance.State == model.Terminated })
			for _, id := range slices.Sorted(maps.Keys(lo.Ternary(len(live) > 0, live, found))) {
				events = append(events, model.InstanceEvent{Origin: origin, ID: id})
			}
		}
	}
	return events
}

// noteNames keeps the Name tags for the report.
func (o *Outcome) noteNames(fleet model.Fleet) {
	if o.Names == nil {
		o.Names = map[string]string{}
	}
	for id, instance := range fleet.Instances {
		if name := instance.Tags[model.NameTag]; name != "" {
			o.Names[id] = name
		}
	}
}
