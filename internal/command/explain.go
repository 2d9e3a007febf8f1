package command

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/samber/lo"
	"github.com/spf13/cobra"

	"github.com/elbsync/elbsync/internal/command/screen"
	"github.com/elbsync/elbsync/shared/api"
)

func (c *cli) explainCommand() *cobra.Command {
	var all bool
	cmd := &cobra.Command{
		Use:               "explain INSTANCE|IP|NAME-TAG...",
		Short:             "Say why an instance is in or out of each group",
		Example:           "  elbsync explain i-0123456789abcdef0\n  elbsync explain 10.0.3.17 web-7",
		Args:              needs("an instance"),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	cmd.Flags().BoolVar(&all, "all", false, "also list the resources that it plainly does not match")
	cmd.RunE = c.action(func(ctx context.Context, args []string) error {
		instances, err := instanceTerms(args)
		if err != nil {
			return err
		}
		if err := c.connect(ctx); err != nil {
			return err
		}
		c.screen.Busy("reading")
		report, err := c.locate(ctx, instances)
		if err != nil {
			return err
		}
		defer c.showCaveats(report)
		c.showPause(report.Pause)
		if c.json {
			c.screen.JSON(report)
			return nil
		}
		ids := instancesMeant(instances, report)
		if len(ids) == 0 && !report.Partial {
			c.screen.Line(screen.Plain.Of(nothingManaged))
		}
		for i, id := range ids {
			if i > 0 {
				c.screen.Line()
			}
			c.showInstance(id, report, all)
		}
		c.showProblems(report.Problems)
		return nil
	})
	return cmd
}

const nothingManaged = "Nothing is managed yet. Tag a load balancer or a target group with " + api.TagEnabled + "=true."

// instancesMeant returns the ids among the terms, and then those that the function found for the other terms.
func instancesMeant(terms []string, report api.Report) []string {
	judged := lo.Map(report.Verdicts, func(v api.Verdict, _ int) string { return v.Instance })
	return appendNew(filter(terms, instancePattern.MatchString), judged...)
}

func covers(v api.Verdict, p place) bool {
	return v.Resource == p.resource.ARN && (v.Group == "" || v.Group == p.group.Name)
}

func verdictsOn(id string, report api.Report) []api.Verdict {
	return filter(report.Verdicts, func(v api.Verdict) bool { return v.Instance == id })
}

func verdictName(v api.Verdict) string {
	return groupName(api.Resource{Name: v.Name}, api.Group{Name: cmp.Or(v.Group, v.Name)})
}

// unselected tells whether the resource would leave the instance out in any state.
func unselected(v api.Verdict) bool {
	return v.Reason == api.TagMismatch || v.Reason == api.OtherVPC || v.Reason == api.NotEnabled
}

// plainMismatch is a verdict that would surprise nobody.
func plainMismatch(v api.Verdict) bool { return !v.Wanted && !v.NearMiss && unselected(v) }

// isStranger tells whether the resource plainly has nothing to do with the instance. If one of
// its groups does, the reader wants to know why the others do not.
func isStranger(resource string, verdicts []api.Verdict, here []place) bool {
	return !slices.ContainsFunc(verdicts, func(v api.Verdict) bool { return v.Resource == resource && !plainMismatch(v) }) &&
		!slices.ContainsFunc(here, func(p place) bool { return p.resource.ARN == resource })
}

func (c *cli) showInstance(id string, report api.Report, all bool) {
	here, verdicts := placesOf([]string{id}, report.Resources), verdictsOn(id, report)
	c.screen.Line(screen.Bold.Of(named(id, report.Names)), summary(here, report.Partial))

	var table screen.Table
	for _, p := range here {
		mark, note := membership(p.target), targetNote(p.target)
		for _, v := range filter(verdicts, func(v api.Verdict) bool { return covers(v, p) && v.Reason != "" }) {
			note = because(fmt.Sprintf("%s: %s", v.Reason, v.Message), p.target.HealthReason)
			if v.Reason == api.InvalidPorts && p.target.Health != "" && !isDraining(p.target) {
				mark = screen.Warn.Of("  in")
			}
		}
		if p.resource.Mode == api.ModeObserve {
			note = because("observe only", note)
		}
		table.Row(mark, screen.Plain.Of(p.name()+" as "+address(p.target)), health(p.group, p.target), screen.Plain.Of(note))
	}
	var folded []api.Verdict
	surplus := surplusNearMisses(verdicts, here)
	for _, v := range verdicts {
		mark := screen.Warn.Of("  out")
		switch {
		case slices.ContainsFunc(here, func(p place) bool { return covers(v, p) }):
			continue
		case !all && isStranger(v.Resource, verdicts, here):
			folded = append(folded, v)
			continue
		case !all && slices.Contains(surplus, v):
			continue
		case v.Reason == api.InvalidPorts: // It is selected, but nothing registers it until its tag is mended.
		case v.Wanted && report.Partial:
			mark = screen.Warn.Of("  wanted")
		case v.Wanted:
			mark, v.Message = screen.Warn.Of("  wanted"), cmp.Or(v.Message, "it has no group to join yet")
		case v.NearMiss:
			mark = screen.Warn.Of("  near miss")
		}
		table.Row(mark, screen.Plain.Of(verdictName(v)), screen.Plain.Of(string(v.Reason)), screen.Plain.Of(v.Message))
	}
	if !all {
		addFolded(&table, "  near miss", surplus)
		addFolded(&table, "  no match", folded)
	}
	if len(here)+len(verdicts) == 0 && !report.Partial {
		table.Row(screen.Plain.Of("  " + nothingManaged))
	}
	c.screen.Table(table)
	actions := lo.FlatMap(report.Resources, func(r api.Resource, _ int) []api.LifecycleAction { return r.LifecycleActions })
	c.showLifecycleActions(lo.Uniq(filter(actions, func(a api.LifecycleAction) bool { return a.Instance == id })), report.Names)
}

// surplusNearMisses returns the near misses that get no line of their own. Where selectors share a tag such as
// env=prod, every other fleet is one tag away. An instance that nothing selects gets more lines, since one holds the answer.
func surplusNearMisses(verdicts []api.Verdict, here []place) []api.Verdict {
	selected := slices.ContainsFunc(verdicts, func(v api.Verdict) bool { return !unselected(v) })
	return lo.Drop(filter(verdicts, func(v api.Verdict) bool {
		return v.NearMiss && v.Reason == api.TagMismatch && !slices.ContainsFunc(here, func(p place) bool { return covers(v, p) })
	}), lo.Ternary(selected, 3, 10))
}

// addFolded adds one row for all the verdicts, or none if there are none.
func addFolded(table *screen.Table, mark string, verdicts []api.Verdict) {
	if len(verdicts) > 0 {
		names := lo.Map(lo.UniqBy(verdicts, func(v api.Verdict) string { return v.Resource }), func(v api.Verdict, _ int) string { return v.Name })
		table.Row(screen.Dim.Of(mark), screen.Dim.Of(some(names, ", ")+" (--all says why)"))
	}
}

func summary(here []place, partial bool) screen.Span {
	healthy := len(filter(here, func(p place) bool { return isHealthy(p.target) }))
	text := fmt.Sprintf("%d of %s healthy", healthy, count(len(here), "target"))
	switch {
	case partial:
		return screen.Bad.Of("not fully read")
	case len(here) == 0:
		return screen.Bad.Of("in no group")
	case healthy == 0:
		return screen.Bad.Of(text)
	case healthy < len(here):
		return screen.Warn.Of(text)
	default:
		return screen.Good.Of(text)
	}
}

func membership(t api.Target) screen.Span {
	switch {
	case t.Wanted && t.Health == "":
		return screen.Warn.Of("  wanted")
	case !t.Wanted && (t.Ours || isDraining(t)):
		return screen.Warn.Of("  leaving")
	default:
		return screen.Good.Of("  in")
	}
}
