package command

import (
	"context"
	"fmt"
	"slices"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
)

// place is a target, and where it is.
type place struct {
	resource api.Resource
	group    api.Group
	target   api.Target
}

func (p place) name() string { return groupName(p.resource, p.group) }

func (p place) describe() string {
	return fmt.Sprintf("%s is %s in %s", address(p.target), healthWord(p.target), p.name())
}

// removable tells whether elbsync would take the target out for a drain tag.
func removable(p place) bool {
	return p.resource.Mode == api.ModeSync && (p.target.Ours || p.target.Wanted)
}

func places(resources []api.Resource) []place {
	var list []place
	for _, r := range resources {
		for _, g := range r.Groups {
			for _, t := range g.Targets {
				list = append(list, place{r, g, t})
			}
		}
	}
	return list
}

func placesOf(instances []string, resources []api.Resource) []place {
	return filter(places(resources), func(p place) bool { return slices.Contains(instances, instanceOf(p.target)) })
}

func makesGroups(r api.Resource) bool {
	return r.Kind == api.KindApplication || r.Kind == api.KindNetwork
}

// locate is askWhy, with the groups that the catalog lacks, such as one that has lost
// its owner tag. Only reconcile may ask ELB which groups a load balancer has.
func (c *cli) locate(ctx context.Context, instances []string) (api.Report, error) {
	report, err := c.askWhy(ctx, instances)
	if err != nil {
		return report, err
	}
	owners := filter(report.Resources, makesGroups)
	live, err := c.askAbout(ctx, arnsOf(owners), api.Request{Status: true})
	report.Pause, report.Names = c.stack.Pause(), lo.Assign(report.Names, live.Names)
	if live.Partial {
		report.Partial, report.Problems = true, appendNew(report.Problems, live.Problems...)
	}
	for _, r := range live.Resources {
		if i := slices.Index(arnsOf(report.Resources), r.ARN); i >= 0 {
			known := report.Resources[i].Groups
			report.Resources[i].Groups = slices.Concat(known, filter(r.Groups, func(g api.Group) bool {
				return g.ARN != "" && !slices.ContainsFunc(known, func(k api.Group) bool { return k.Name == g.Name })
			}))
		}
	}
	return report, err
}
