package command

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/elbsync/elbsync/internal/command/stack"
	"github.com/elbsync/elbsync/shared/api"
)

func (c *cli) replayCommand() *cobra.Command {
	var switches api.Request
	var deadLetters bool
	cmd := &cobra.Command{
		Use:   "replay FILE|-|NAME...|INSTANCE...",
		Short: "Run a pass now, for an event, resources, instances or the dead letters",
		Example: "  elbsync replay web --dry-run\n  elbsync replay i-0123456789abcdef0\n" +
			"  elbsync replay event.json\n  elbsync replay --dead-letters",
		Args: func(cmd *cobra.Command, args []string) error {
			if !deadLetters {
				return needs("a file, a load balancer, a target group or an instance, or pass --dead-letters")(cmd, args)
			}
			if len(args) > 0 {
				return fmt.Errorf("--dead-letters takes no argument, but got %q", args[0])
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&switches.DryRun, "dry-run", false, "report the changes and make none")
	cmd.Flags().BoolVar(&switches.Force, "force", false, "lift the guard's waits and holds, which can drop traffic")
	cmd.Flags().BoolVar(&deadLetters, "dead-letters", false, "replay the dead-letter queue, and delete what succeeds")
	cmd.RunE = c.action(func(ctx context.Context, args []string) error {
		if deadLetters {
			return c.replayLetters(ctx, switches)
		}
		report, err := c.replay(ctx, args, switches)
		// Changes that were made before a failure must still be seen.
		if err == nil || len(report.Changes) > 0 {
			c.showReport(report)
		}
		if _, held := findingWith(report.Skipped, api.Paused); err == nil && held && report.Pause != nil {
			return stoppedByPause(report.Pause)
		}
		if err == nil && len(report.Problems) > 0 {
			return exitProblem.errorf("%s to cure; then replay again", count(len(report.Problems), "problem"))
		}
		return err
	})
	return cmd
}

// replay tells its arguments apart by their form alone: no ELB name has a dot or a slash.
func (c *cli) replay(ctx context.Context, args []string, switches api.Request) (api.Report, error) {
	if _, ok := instanceID(args[0]); ok {
		return c.replayInstances(ctx, args, switches)
	}
	if _, ok := resourceName(args[0]); ok && args[0] != "-" {
		return c.replayNames(ctx, args, switches)
	}
	if len(args) > 1 {
		return api.Report{}, exitUsage.errorf("replay takes one file at a time: leave out %q", args[1])
	}
	payload, err := c.readFile(ctx, args[0])
	if err != nil {
		return api.Report{}, err
	}
	if err := c.connect(ctx); err != nil {
		return api.Report{}, err
	}
	c.screen.Busy("replaying")
	return c.stack.Replay(ctx, string(payload), switches)
}

func (c *cli) replayInstances(ctx context.Context, args []string, request api.Request) (report api.Report, err error) {
	if request.Instances, err = instanceIDs(args); err != nil {
		return report, err
	}
	if err := c.connect(ctx); err != nil {
		return report, err
	}
	c.screen.Busy("replaying")
	if report, err = c.stack.Ask(ctx, stack.Register, request); err != nil {
		return report, err
	}
	// An instance that EC2 has forgotten may still have had targets to remove.
	if len(report.Changes) > 0 && len(request.Instances) == 1 {
		return report, nil
	}
	return report, c.unknownInstances(report, request.Instances)
}

func (c *cli) replayNames(ctx context.Context, args []string, request api.Request) (api.Report, error) {
	if i := slices.IndexFunc(args, instancePattern.MatchString); i >= 0 {
		return api.Report{}, exitUsage.errorf("replay takes names or instances, not both: replay %s by itself", args[i])
	}
	names, err := resourceNames(args)
	if err != nil {
		return api.Report{}, err
	}
	if err := c.connect(ctx); err != nil {
		return api.Report{}, err
	}
	c.screen.Busy("replaying")
	// Looking first keeps a mistyped name from leaving the work half done.
	found, err := c.lookUp(ctx, names, api.Request{Status: true})
	if err != nil {
		return api.Report{}, err
	}
	if unknown := found.unknown; len(unknown) > 0 {
		if isFile(unknown[0]) {
			return api.Report{}, exitUnknown.errorf("no load balancer or target group %[1]s: for the file, write ./%[1]s", unknown[0])
		}
		return api.Report{}, c.unknownNames(unknown)
	}
	if len(found.unread) > 0 {
		return api.Report{}, unreadNames(found.unread, found.Report)
	}
	return c.askAbout(ctx, arnsOf(found.Resources), request)
}
