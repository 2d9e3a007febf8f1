package command

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/elbsync/elbsync/shared/api"
)

const onlyStored = "you may not invoke the sweep function, so a tagged resource that no pass has stored yet is left out"

func (c *cli) planCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "plan [NAME...]",
		Short:             "Show the changes that a pass would make",
		Example:           "  elbsync plan\n  elbsync plan web",
		ValidArgsFunction: c.completeNames,
		RunE: c.action(func(ctx context.Context, args []string) error {
			names, err := resourceNames(args)
			if err != nil {
				return err
			}
			if err := c.connect(ctx); err != nil {
				return err
			}
			c.screen.Busy("planning")
			report, err := c.plan(ctx, names)
			if err != nil {
				return err
			}
			report.Resources = nil
			c.showReport(report)
			return nil
		}),
	}
}

func (c *cli) plan(ctx context.Context, names []string) (api.Report, error) {
	if len(names) > 0 {
		return c.resolve(ctx, names, api.Request{Status: true, DryRun: true})
	}
	// Only the sweep finds the resources that are not stored yet.
	report, storedOnly, err := c.stack.Survey(ctx)
	if err != nil {
		return report, err
	}
	left := notReached(report)
	report.Skipped = filter(report.Skipped, func(f api.Finding) bool { return f.Reason != api.NotReached })
	rest, err := c.askAbout(ctx, left, api.Request{DryRun: true})
	merge(&report, rest)
	if storedOnly {
		report.Partial = true
		report.Problems = append(report.Problems, api.Finding{Resource: c.stack.Name, Reason: api.AccessDenied, Message: onlyStored})
	}
	return report, err
}
