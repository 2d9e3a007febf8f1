package command

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"
	"github.com/spf13/cobra"

	"github.com/elbsync/elbsync/internal/command/screen"
	"github.com/elbsync/elbsync/shared/api"
)

// roll is one run of elbsync roll.
type roll struct {
	*cli
	argv    []string
	batch   int
	reason  string
	timeout time.Duration

	// todo holds the instances that have not had their turn, and total counts all.
	todo  []string
	total int
	rollResult
}

// rollResult is how far a roll has come.
type rollResult struct {
	Rolled []string `json:"rolled"`
	// Skipped holds the instances that were drained, stopped or out of service before their turn.
	Skipped []string `json:"skipped"`
	// StillDrained holds those that the roll has drained, and not undrained.
	StillDrained []string `json:"stillDrained"`
	NotReached   []string `json:"notReached"`
}

func (c *cli) rollCommand() *cobra.Command {
	r := &roll{cli: c, rollResult: rollResult{Rolled: []string{}, Skipped: []string{}, StillDrained: []string{}}}
	cmd := &cobra.Command{
		Use:               "roll NAME... -- COMMAND {}",
		Short:             "For each instance: drain it, run a command, undrain it, and wait until it is healthy",
		Example:           "  elbsync roll web -- ./patch.sh {}\n  elbsync roll web api --batch 2 -- sh -c 'ssh {} sudo systemctl restart app'",
		ValidArgsFunction: c.completeNames,
	}
	cmd.Flags().IntVar(&r.batch, "batch", 1, "how many instances to take at once, if min-healthy has room for them")
	cmd.Flags().StringVar(&r.reason, "reason", "", "why, which is kept in the tag "+api.TagDrainReason+" of each drained instance")
	cmd.Flags().DurationVar(&r.timeout, "timeout", 30*time.Minute, "how long each wait for a turn, a drain or health may take")
	cmd.RunE = c.action(func(ctx context.Context, args []string) error {
		names, err := r.readArguments(args, cmd.ArgsLenAtDash())
		if err != nil {
			return err
		}
		if err := c.connect(ctx); err != nil {
			return err
		}
		if err := r.findInstances(ctx, names); err != nil {
			return err
		}
		defer r.showResult()
		for len(r.todo) > 0 && err == nil {
			err = r.nextBatch(ctx)
		}
		return err
	})
	return cmd
}

func (r *roll) readArguments(args []string, dash int) (names []string, err error) {
	switch {
	case dash < 1 || dash == len(args):
		return nil, exitUsage.errorf("name a load balancer or a target group, then --, then the command, as in: elbsync roll web -- ./patch.sh {}")
	case !slices.ContainsFunc(args[dash:], func(arg string) bool { return strings.Contains(arg, placeholder) }):
		return nil, exitUsage.errorf("the command has no %s, so it would not know its instance: put %[1]s where the id belongs", placeholder)
	case r.batch < 1:
		return nil, exitUsage.errorf("--batch is %d: give at least 1", r.batch)
	}
	r.argv = args[dash:]
	if err := cmp.Or(checkReason(r.reason), r.checkCommand(), checkTimeout(r.timeout)); err != nil {
		return nil, exitUsage.errorf("%v", err)
	}
	return resourceNames(args[:dash])
}

// findInstances lists the instances that the resources want now. Those that are not healthy
// come first, since their turn costs no capacity and may give some back.
func (r *roll) findInstances(ctx context.Context, names []string) error {
	r.screen.Busy("reading")
	if doubt := r.catchUp(ctx); doubt != "" {
		return refusedToRoll(doubt)
	}
	report, err := r.resolve(ctx, names, api.Request{Status: true})
	if err != nil {
		return err
	}
	if report.Partial {
		return refusedToRoll(whyPartial(report))
	}
	for _, resource := range report.Resources {
		if resource.Mode != api.ModeSync || resource.Gone {
			return exitProblem.errorf("%s is not being synced, so no instance would leave it: tag it %s=true, in a stack whose mode is sync", resource.Name, api.TagEnabled)
		}
		r.Skipped = appendNew(r.Skipped, slices.Concat(resource.Drained, resource.NotInService)...)
	}
	healthy, unhealthy := lo.FilterReject(filter(places(report.Resources), func(p place) bool { return p.target.Wanted }), func(p place, _ int) bool { return isHealthy(p.target) })
	ids := func(here []place) []string {
		return slices.Sorted(slices.Values(lo.Map(here, func(p place, _ int) string { return instanceOf(p.target) })))
	}
	if r.todo = lo.Uniq(append(ids(unhealthy), ids(healthy)...)); len(r.todo) == 0 {
		return exitProblem.errorf("%s wants no instance, so there is nothing to roll: see elbsync status", some(names, ", "))
	}
	r.total = len(r.todo)
	return nil
}

func refusedToRoll(doubt string) error {
	return exitRefused.errorf("refused, and nothing was tagged: cannot tell which instances to roll, or what they are in: %s", doubt)
}

// nextBatch takes the next instances through all four steps. After a failure it undrains those whose commands worked.
func (r *roll) nextBatch(ctx context.Context) error {
	batch, before, err := r.takeTurns(ctx)
	if err != nil || len(batch) == 0 {
		return err
	}
	job := retag{instances: batch, wait: true, timeout: r.timeout, partOfRoll: true}
	if err := r.followDrain(ctx, job, before, ""); err != nil {
		return err
	}
	var failure error
	if job.instances, failure = r.runCommands(ctx, batch); ctx.Err() != nil || len(job.instances) == 0 {
		return cmp.Or(ctx.Err(), failure)
	}
	if err := r.stack.Undrain(ctx, job.instances, r.reason != ""); err != nil {
		return err
	}
	r.StillDrained = lo.Without(r.StillDrained, job.instances...)
	if err := r.followUndrain(ctx, job); err != nil {
		return err
	}
	r.Rolled = append(r.Rolled, job.instances...)
	return failure
}

// takeTurns drains up to a batch of instances. It queues only for the first, because a fleet may never have room for more.
func (r *roll) takeTurns(ctx context.Context) (batch []string, before []api.Resource, err error) {
	for len(r.todo) > 0 && len(batch) < r.batch {
		id := r.todo[0]
		located, err := r.locate(ctx, []string{id})
		if codeOf(err) == exitUnknown || err == nil && r.leftOut(id, located) {
			r.skip(id)
			continue
		} else if err != nil {
			return nil, nil, err
		} else if located.Partial {
			return nil, nil, exitProblem.errorf("stopped before %s: %s", id, cannotTell(located))
		}
		grant, err := r.grant(ctx, drainRequest{instances: []string{id}, queue: len(batch) == 0, timeout: r.timeout})
		switch {
		case codeOf(err) == exitRefused && len(batch) > 0:
			return batch, before, nil
		case codeOf(err) == exitRefused:
			return nil, nil, exitProblem.errorf("stopped before %s: %s", id, cannotTell(grant))
		case err != nil:
			return nil, nil, err
		case r.leftOut(id, grant): // Somebody else drained it while the roll was waiting for its turn.
			r.skip(id)
			continue
		}
		r.screen.Note(fmt.Sprintf("[%d/%d] draining %s", r.total-len(r.todo)+1, r.total, id))
		// A call that fails may have tagged the instance all the same.
		r.todo, r.StillDrained = r.todo[1:], append(r.StillDrained, id)
		if err := r.tagGranted(ctx, retag{instances: []string{id}, reason: r.reason}); err != nil {
			return nil, nil, err
		}
		batch, before = append(batch, id), append(before, located.Resources...)
	}
	return batch, before, nil
}

func (r *roll) leftOut(id string, report api.Report) bool {
	_, out := findingWith(filter(report.Skipped, func(f api.Finding) bool { return f.Resource == id }), api.Drained, api.NotRunning, api.NotInService, api.SpotWarned)
	return out
}

func (r *roll) skip(id string) { r.todo, r.Skipped = r.todo[1:], appendNew(r.Skipped, id) }

// showResult also runs after a failure or an interruption, when it matters most which instances are out.
func (r *roll) showResult() {
	r.NotReached = append([]string{}, r.todo...)
	if r.json {
		r.screen.JSON(r.rollResult)
	} else {
		r.screen.Line(screen.Bold.Of(fmt.Sprintf("Rolled %d of %s.", len(r.Rolled), count(r.total, "instance"))))
	}
	if len(r.Skipped) > 0 {
		r.screen.Note("left alone, because they were drained or not in service: " + strings.Join(r.Skipped, " "))
	}
	if len(r.StillDrained) > 0 {
		r.screen.Note("still drained; when they are fit to serve, run: elbsync undrain --wait " + strings.Join(r.StillDrained, " "))
	}
}
