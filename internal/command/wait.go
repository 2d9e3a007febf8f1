package command

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/elbsync/elbsync/internal/command/screen"
	"github.com/elbsync/elbsync/internal/command/stack"
	"github.com/elbsync/elbsync/shared/api"
)

func (c *cli) waitCommand() *cobra.Command {
	var until string
	var timeout time.Duration
	cmd := &cobra.Command{
		Use:               "wait NAME...",
		Short:             "Run a pass, then wait until resources are ready, healthy, in DNS or gone",
		Example:           "  elbsync wait web --for ready\n  elbsync wait web api --for healthy=3 --timeout 5m",
		Args:              needs("a load balancer or a target group"),
		ValidArgsFunction: c.completeNames,
	}
	cmd.Flags().StringVar(&until, "for", "ready", "ready, healthy=N (in every group), dns (every declared name), or gone (with the groups made for it)")
	cmd.Flags().DurationVar(&timeout, "timeout", 30*time.Minute, "how long to wait")
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("for",
		cobra.FixedCompletions([]string{"ready", "healthy=1", "dns", "gone"}, cobra.ShellCompDirectiveNoFileComp)))
	cmd.RunE = c.action(func(ctx context.Context, args []string) error {
		names, err := resourceNames(args)
		if err != nil {
			return err
		}
		g, err := parseGoal(until)
		if err != nil {
			return err
		}
		if err := checkTimeout(timeout); err != nil {
			return err
		}
		if err := c.connect(ctx); err != nil {
			return err
		}
		return c.wait(ctx, names, g, timeout)
	})
	return cmd
}

// waiter follows resources until each has met the goal.
type waiter struct {
	*cli
	goal goal
	// open holds those that have not, as last seen.
	open []api.Resource
	met  []api.Resource
	// planned holds, by a resource's ARN, the changes that the last look at it listed.
	planned map[string][]api.Change
	// running holds the ARNs whose readiness run began or was going on during this wait.
	running map[string]bool
}

func (c *cli) wait(ctx context.Context, names []string, g goal, timeout time.Duration) error {
	w := &waiter{cli: c, goal: g, running: map[string]bool{}, planned: map[string][]api.Change{}}
	err := w.find(ctx, names)
	// A pipeline waits straight after it created or tagged, and ELB's reads lag a moment.
	for tries := 1; tries < 3 && (codeOf(err) > exitUsage || stack.Transient(err)); tries++ {
		if err = c.sleep(ctx, 2*firstGap); err == nil {
			err = w.find(ctx, names)
		}
	}
	if err == nil {
		err = c.poll(ctx, timeout, watch{pass: w.pass, look: w.look})
	}
	if err == nil {
		w.showResult(names)
	}
	return err
}

func (w *waiter) showResult(names []string) {
	for _, r := range w.met {
		if notes := reservations(r); len(notes) > 0 && !w.goal.gone {
			w.screen.Note("warning: " + some(notes, "; ") + "; see elbsync status")
		}
	}
	if pause := w.stack.Pause(); pause != nil {
		w.screen.Note("warning: " + pausedSince(pause))
	}
	if w.json {
		report := emptyReport(true)
		report.Resources, report.Pause = w.met, w.stack.Pause()
		w.screen.JSON(report)
		return
	}
	if w.goal.gone {
		for _, name := range names {
			w.screen.Line(screen.Bold.Of(shortName(name)), screen.Good.Of("gone"))
		}
	}
	for _, r := range w.met {
		if w.goal.dns {
			w.showAddOns(declaredNames(r))
			continue
		}
		if w.goal.ready() {
			w.screen.Line(screen.Bold.Of(r.Name), screen.Good.Of("ready"), screen.Plain.Of(r.DNSName))
			continue
		}
		for _, group := range awaitedGroups(r, w.planned[r.ARN]) {
			w.screen.Line(screen.Bold.Of(groupName(r, group)), score(group, 0))
		}
	}
}

// find fixes what the names mean, so that the wait follows ARNs from then on.
func (w *waiter) find(ctx context.Context, names []string) error {
	report, err := w.lookUp(ctx, names, api.Request{Status: true})
	if err != nil {
		return err
	}
	if len(report.unknown) > 0 && !w.goal.gone {
		return w.unknownNames(report.unknown)
	}
	// A denied read can hide the load balancer of a name, and leave only its namesake.
	if _, lasts := lastingCause(report.Report); lasts || len(report.unread) > 0 {
		return unreadNames(names, report.Report)
	}
	for _, name := range report.unknown {
		w.screen.Note(fmt.Sprintf("%s is not in %s: it is gone already, or the name is wrong", name, w.stack.Region))
	}
	w.open = nil
	for _, name := range names {
		found := prefer(meaning(name, report.Resources), func(r api.Resource) bool { return r.Gone == w.goal.gone })
		if w.goal.healthy == 0 {
			found = prefer(found, func(r api.Resource) bool { return r.Kind != api.KindTargetGroup })
		}
		for _, r := range found {
			// Such a group often outlives the load balancer that it was named after.
			if w.goal.gone && r.Kind == api.KindTargetGroup && r.Mode == api.ModeOff && !r.Gone && r.ARN != name {
				w.screen.Note(fmt.Sprintf("not waiting for the target group %s, which is not enabled; to do so, give its ARN", r.Name))
				continue
			}
			if err := w.hopeless(r); err != nil {
				return err
			}
			if !slices.Contains(arnsOf(w.open), r.ARN) {
				w.open = append(w.open, r)
			}
		}
	}
	return nil
}

func (w *waiter) pass(ctx context.Context) error {
	report, err := w.askAbout(ctx, arnsOf(w.open), api.Request{KeepGrace: true})
	for _, change := range report.Changes {
		if change.Action == "StartExecution" && report.Pause == nil {
			w.running[change.Resource] = true
		}
	}
	return err
}

func (w *waiter) look(ctx context.Context) ([]string, error) {
	report, err := w.askAbout(ctx, arnsOf(w.open), api.Request{Status: true})
	if err != nil {
		return nil, err
	}
	if report.Partial {
		return []string{cannotTell(report)}, nil
	}
	var awaited []string
	var open []api.Resource
	for _, r := range w.open {
		i := slices.Index(arnsOf(report.Resources), r.ARN)
		switch {
		case i >= 0:
			r, w.planned[r.ARN] = report.Resources[i], report.Changes
		case !notFound(report, r.ARN):
			awaited, open = append(awaited, r.Name+" could not be read"), append(open, r)
			continue
		case w.goal.gone:
			continue
		default:
			r.Gone = true
		}
		if r.Readiness == api.ReadinessWaiting {
			w.running[r.ARN] = true
		}
		if err := w.hopeless(r); err != nil {
			return nil, err
		}
		lack := w.goal.lacks(r, report.Changes)
		if lack == "" {
			w.met = append(w.met, r)
			continue
		}
		if len(r.Problems) > 0 {
			lack += fmt.Sprintf(", with the problem %s: %s", r.Problems[0].Reason, r.Problems[0].Message)
		}
		awaited, open = append(awaited, lack), append(open, r)
	}
	w.open = open
	return awaited, nil
}

// hopeless returns an error if no amount of waiting will do.
func (w *waiter) hopeless(r api.Resource) error {
	switch {
	case w.goal.gone:
		return nil
	case r.Gone:
		return exitProblem.errorf("%s was deleted: create it again, or wait --for gone", r.Name)
	case r.Mode == api.ModeOff:
		return exitProblem.errorf("%s is not enabled: tag it %s=true", r.Name, api.TagEnabled)
	case w.goal.dns:
		return namesHopeless(r)
	case !w.goal.ready():
		return nil
	case r.Kind == api.KindTargetGroup:
		return exitUsage.errorf("%s is a target group, and only a load balancer gets ready: wait --for healthy=1", r.Name)
	case r.State == "failed":
		return exitProblem.errorf("ELB could not set %s up: delete it and create it again", r.Name)
	case r.Mode == api.ModeObserve && r.Readiness != api.ReadinessWaiting && w.goal.lacks(r, nil) != "":
		return exitProblem.errorf("%s is only observed, so nothing makes it ready: tag it %s=true, in a stack whose mode is sync",
			r.Name, api.TagEnabled)
	case r.Readiness == api.ReadinessNotReady && w.running[r.ARN]:
		return exitProblem.errorf("%s: cure that, then wait again", because(r.Name+" did not get ready", r.ReadinessReason))
	default:
		return nil
	}
}
