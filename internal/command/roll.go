package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"
	"github.com/spf13/cobra"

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
	// oldReasons holds the reason tags that earlier drains had left behind when the roll began.
	oldReasons map[string]string
	rollResult
}

func (c *cli) rollCommand() *cobra.Command {
	r := &roll{cli: c, rollResult: rollResult{Rolled: []string{}, Skipped: []string{}, StillDrained: []string{}, Unconfirmed: []string{}}}
	cmd := &cobra.Command{
		Use:               "roll NAME... -- COMMAND {}",
		Short:             "For each instance: drain it, run a command, undrain it, and wait until it is healthy",
		Example:           "  elbsync roll web -- ./patch.sh {}\n  elbsync roll web api --batch 2 -- sh -c 'ssh {} sudo systemctl restart app'",
		ValidArgsFunction: c.completeNames,
	}
	cmd.Flags().IntVar(&r.batch, "batch", 1, "how many instances to take at once, if min-healthy has room for them")
	cmd.Flags().StringVar(&r.reason, "reason", "", "why, which goes into the history and the tag "+api.TagDrainReason+" of each drained instance")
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
	switch doubt := r.catchUp(ctx); {
	case r.stack.Pause() != nil:
		return refusedInPause(r.stack.Pause())
	case doubt != "":
		return refusedToRoll(doubt)
	}
	report, err := r.resolve(ctx, names, api.Request{Status: true})
	if err != nil {
		return err
	}
	if report.Pause != nil {
		return refusedInPause(report.Pause)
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
	r.oldReasons, err = r.stack.DrainReasons(ctx, r.todo)
	return err
}

func refusedToRoll(doubt string) error {
	return exitRefused.errorf("refused, and nothing was tagged: cannot tell which instances to roll, or what they are in: %s", doubt)
}

// batch is the instances that have their turn together.
type batch struct {
	instances []string
	// before describes their resources before the drain.
	before []api.Resource
}

// nextBatch takes the next instances through all four steps. After a failure it still brings back those that it can.
func (r *roll) nextBatch(ctx context.Context) error {
	b, failure := r.takeTurns(ctx)
	if len(b.instances) == 0 || ctx.Err() != nil {
		return failure
	}
	job := retag{instances: b.instances, wait: true, timeout: r.timeout, partOfRoll: true}
	if err := r.followDrain(ctx, job, b.before, ""); err != nil {
		return errors.Join(failure, err)
	}
	// No command starts during a pause, because its instance could not come back.
	if pause := r.stack.Pause(); pause != nil {
		return errors.Join(failure, stoppedByPause(pause))
	}
	worked, err := r.runCommands(ctx, b.instances)
	if failure = errors.Join(failure, err); ctx.Err() != nil || len(worked) == 0 {
		return cmp.Or(ctx.Err(), failure)
	}
	job.instances = worked
	return errors.Join(failure, r.bringBack(ctx, job))
}

// bringBack undrains the instances, except for one that somebody has meanwhile drained for a reason of their own.
func (r *roll) bringBack(ctx context.Context, job retag) error {
	reasons, err := r.stack.DrainReasons(ctx, job.instances)
	if err != nil {
		return err
	}
	taken := filter(job.instances, func(id string) bool { return !slices.Contains([]string{"", r.reason, r.oldReasons[id]}, reasons[id]) })
	for _, id := range taken {
		r.screen.Note(fmt.Sprintf("%s stays drained, because somebody has given it the reason %q", id, reasons[id]))
	}
	r.Rolled = append(r.Rolled, taken...)
	if job.instances = lo.Without(job.instances, taken...); len(job.instances) == 0 {
		return nil
	}
	if err := r.stack.Undrain(ctx, job.instances, r.reason != ""); err != nil {
		return err
	}
	r.StillDrained = lo.Without(r.StillDrained, job.instances...)
	if err := r.followUndrain(ctx, job); err != nil {
		r.Unconfirmed = job.instances
		return err
	}
	r.Rolled = append(r.Rolled, job.instances...)
	return nil
}

// takeTurns drains up to a batch of instances, which it also returns after a failure.
// It queues only for the first, because a fleet may never have room for more.
func (r *roll) takeTurns(ctx context.Context) (b batch, err error) {
	for len(r.todo) > 0 && len(b.instances) < r.batch {
		id := r.todo[0]
		located, err := r.locate(ctx, []string{id})
		switch {
		case codeOf(err) == exitUnknown, err == nil && r.leftOut(id, located):
			r.skip(id)
			continue
		case err != nil:
			return b, err
		case located.Partial:
			return b, exitProblem.errorf("stopped before %s: %s", id, cannotTell(located))
		}
		grant, err := r.grant(ctx, drainRequest{instances: []string{id}, reason: r.reason, queue: len(b.instances) == 0, timeout: r.timeout})
		switch {
		case codeOf(err) == exitRefused && len(b.instances) > 0:
			return b, nil
		case codeOf(err) == exitRefused && grant.Pause != nil:
			return b, stoppedByPause(grant.Pause)
		case codeOf(err) == exitRefused:
			return b, exitProblem.errorf("stopped before %s: %s", id, cannotTell(grant))
		case err != nil:
			return b, err
		case r.leftOut(id, grant): // Somebody else drained it while the roll was waiting for its turn.
			r.skip(id)
			continue
		}
		r.screen.Note(fmt.Sprintf("[%d/%d] draining %s", r.total-len(r.todo)+1, r.total, id))
		// A call that fails may have tagged the instance all the same.
		r.todo, r.StillDrained = r.todo[1:], append(r.StillDrained, id)
		if err := r.tagGranted(ctx, retag{instances: []string{id}, reason: r.reason}); err != nil {
			return b, err
		}
		b.instances, b.before = append(b.instances, id), append(b.before, located.Resources...)
	}
	return b, nil
}

func (r *roll) leftOut(id string, report api.Report) bool {
	_, out := findingWith(filter(report.Skipped, func(f api.Finding) bool { return f.Resource == id }), api.Drained, api.NotRunning, api.NotInService, api.SpotWarned)
	return out
}

func (r *roll) skip(id string) { r.todo, r.Skipped = r.todo[1:], appendNew(r.Skipped, id) }
