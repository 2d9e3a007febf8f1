package command

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/elbsync/elbsync/internal/command/screen"
	"github.com/elbsync/elbsync/internal/command/stack"
	"github.com/elbsync/elbsync/shared/api"
)

func (c *cli) statusCommand() *cobra.Command {
	var allTargets, stored bool
	cmd := &cobra.Command{
		Use:               "status [NAME...]",
		Short:             "Show load balancers, listeners and groups, with their health and problems",
		Example:           "  elbsync status\n  elbsync status web --targets",
		ValidArgsFunction: c.completeNames,
	}
	cmd.Flags().BoolVar(&allTargets, "targets", false, "list every target, not only those that need a look")
	cmd.Flags().BoolVar(&stored, "stored", false, "list everything as last stored: quick, with no ELB call and no health")
	cmd.RunE = c.action(func(ctx context.Context, args []string) error {
		names, err := resourceNames(args)
		if err != nil {
			return err
		}
		if stored && len(names) > 0 {
			return exitUsage.errorf("--stored lists everything: leave out the names, or the flag")
		}
		report, err := c.status(ctx, names, stored)
		if err != nil {
			return err
		}
		c.showStatus(report, allTargets)
		return nil
	})
	return cmd
}

func (c *cli) status(ctx context.Context, names []string, storedOnly bool) (api.Report, error) {
	if err := c.connect(ctx); err != nil {
		return api.Report{}, err
	}
	c.screen.Busy("reading")
	if len(names) > 0 {
		return c.resolve(ctx, names, api.Request{Status: true})
	}
	stored, err := c.stack.Ask(ctx, stack.Reconcile, api.Request{Status: true})
	slices.SortFunc(stored.Resources, func(a, b api.Resource) int { return cmp.Compare(a.Name, b.Name) })
	if err != nil || storedOnly || isSummary(stored) {
		return stored, err
	}
	live, err := c.askAbout(ctx, arnsOf(stored.Resources), api.Request{Status: true})
	live.Sweep, live.Pause = stored.Sweep, c.stack.Pause()
	// A resource that could not be read at all is shown as it is stored.
	for _, r := range stored.Resources {
		if live.Partial && !slices.Contains(arnsOf(live.Resources), r.ARN) && !notFound(live, r.ARN) {
			r.Partial = true
			live.Resources = append(live.Resources, r)
		}
	}
	return live, err
}

func (c *cli) showStatus(report api.Report, allTargets bool) {
	defer c.showCaveats(report)
	c.showPause(report.Pause)
	if c.json {
		c.screen.JSON(report)
		return
	}
	if len(report.Resources) == 0 && !report.Partial {
		c.screen.Line(screen.Plain.Of(fmt.Sprintf(
			"Nothing is managed in %s yet. Tag a load balancer or a target group with %s=true, then run elbsync replay NAME.",
			c.stack.Region, api.TagEnabled)))
	}
	var shown []api.Finding
	for i, r := range report.Resources {
		if i > 0 {
			c.screen.Line()
		}
		c.showHeading(r)
		c.showTree(r, report, allTargets)
		if len(r.Drained) > 0 {
			c.screen.Line(screen.Warn.Of("drained"), screen.Plain.Of(some(allNamed(r.Drained, report.Names), ", ")))
		}
		if len(r.NotInService) > 0 {
			c.screen.Line(screen.Dim.Of("not in service"), screen.Plain.Of(some(allNamed(r.NotInService, report.Names), ", ")))
		}
		c.showLifecycleActions(r.LifecycleActions, report.Names)
		c.showAddOns(r.AddOns)
		c.showProblems(r.Problems)
		shown = append(shown, r.Problems...)
	}
	c.showProblems(filter(report.Problems, func(p api.Finding) bool { return !slices.Contains(shown, p) }))
	if len(report.Changes) > 0 {
		c.screen.Line()
		c.screen.Line(screen.Warn.Of(count(len(report.Changes), "change") + " pending: see elbsync plan"))
	}
	if report.Sweep != nil && c.sweepIsLate(*report.Sweep) {
		c.screen.Line()
		c.screen.Line(screen.Bad.Of("The sweep last ran " + c.ago(report.Sweep.LastRun) + ": run elbsync doctor"))
	}
}

func (c *cli) showLifecycleActions(actions []api.LifecycleAction, names map[string]string) {
	for _, a := range actions {
		c.screen.Line(screen.Warn.Of("in a hook"), screen.Plain.Of(named(a.Instance, names)),
			screen.Plain.Of(because(a.State+" for "+roughly(c.now().Sub(a.Since)), a.Message)))
	}
}

func (c *cli) showHeading(r api.Resource) {
	heading := []screen.Span{screen.Bold.Of(r.Name), screen.Plain.Of(string(r.Kind))}
	if r.State != "active" {
		heading = append(heading, screen.Warn.Of(r.State))
	}
	switch {
	case r.Gone:
		heading = append(heading, screen.Warn.Of("deleted"))
	case r.Partial:
		heading = append(heading, screen.Bad.Of("not fully read"))
	case r.Mode == api.ModeOff:
		heading = append(heading, screen.Warn.Of("not enabled: tag it "+api.TagEnabled+"=true"))
	case r.Readiness == api.ReadinessReady:
		heading = append(heading, screen.Good.Of("ready"))
	case r.Readiness == api.ReadinessNotReady:
		heading = append(heading, screen.Bad.Of(because("not ready", r.ReadinessReason)))
	case r.Readiness == api.ReadinessWaiting:
		heading = append(heading, screen.Warn.Of(because("getting ready", r.ReadinessReason)))
	}
	if r.Mode == api.ModeObserve {
		heading = append(heading, screen.Warn.Of("observe only"))
	}
	if r.Overdue {
		heading = append(heading, screen.Bad.Of("overdue: run elbsync doctor"))
	}
	if !r.CheckedAt.IsZero() {
		heading = append(heading, screen.Dim.Of("checked "+c.ago(r.CheckedAt)))
	}
	c.screen.Line(heading...)

	switch selector := matches(r.Selector, r.MatchAny); {
	case selector != "":
		c.screen.Line(screen.Dim.Of(selector), screen.Dim.Of(fmt.Sprintf("min-healthy %d", r.MinHealthy)), screen.Dim.Of(r.DNSName))
	case isRouted(r) && r.DNSName != "":
		c.screen.Line(screen.Dim.Of(r.DNSName))
	}
}

// matches puts a selector in words, or returns "" for an empty one.
func matches(all map[string]string, anyOf map[string][]string) string {
	var terms []string
	for _, key := range slices.Sorted(maps.Keys(all)) {
		terms = append(terms, key+"="+all[key])
	}
	for _, key := range slices.Sorted(maps.Keys(anyOf)) {
		terms = append(terms, key+"="+strings.Join(anyOf[key], " or "))
	}
	if len(terms) == 0 {
		return ""
	}
	return "matches " + strings.Join(terms, ", ")
}
