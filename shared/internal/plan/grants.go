package plan

import (
	"cmp"
	"slices"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
)

// Shortfalls returns a problem for each group that would fall below its min-healthy without all of the instances.
// An instance with an earlier grant is not wanted, and so does not count although ELB may still call it healthy.
func Shortfalls(instances []string, resources []api.Resource) (problems []model.Problem) {
	for _, r := range resources {
		for _, g := range r.Groups {
			leaving := lo.Filter(g.Targets, func(t api.Target, _ int) bool {
				return r.Mode == api.ModeSync && (t.Ours || t.Wanted) && model.Health{State: t.Health}.Serving() &&
					slices.Contains(instances, cmp.Or(t.Instance, t.ID))
			})
			// Healthy does not count a target that serves on under RemovalHeld, but a drain takes that out too.
			left := g.Healthy - lo.CountBy(leaving, func(t api.Target) bool { return t.Wanted && t.Health == model.Healthy })
			least := lo.FromPtrOr(g.Members, api.Members{MinHealthy: r.MinHealthy}).MinHealthy
			if len(leaving) > 0 && !g.Unmanaged && left < least {
				name := lo.Ternary(g.Name == r.Name, r.Name, r.Name+"/"+g.Name)
				problems = append(problems, NewProblem(g.ARN, api.DrainRefused, "", "%s would be left with %d healthy, below min-healthy %d", name, left, least))
			}
		}
	}
	return problems
}
