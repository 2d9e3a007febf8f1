package reconcile

import (
	"cmp"
	"context"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/aws/cloud"
	"github.com/elbsync/elbsync/shared/internal/model"
	"github.com/elbsync/elbsync/shared/internal/plan"
)

// addProblems stores the problems of a pass that saw only some instances, and so clears none.
// Its changes may have ended the cause of a standing problem, which a full pass then has to look at.
func (p *pass) addProblems(ctx context.Context) error {
	if len(p.Problems)+len(p.Changes) == 0 {
		return nil
	}
	return p.unlessDryRun(func() (err error) {
		if p.state.Record, err = p.Store.Record(ctx, p.Resource); err != nil {
			return err
		}
		if len(p.Problems)+len(p.state.Record.Status.Problems) == 0 {
			return nil
		}
		p.leaveUnchecked(plan.AllSteps)
		return p.publishProblems(ctx)
	})
}

// publishProblems updates the standing problems, publishes those that have not been yet, and stores the status.
func (p *pass) publishProblems(ctx context.Context) error {
	p.scheduleRecheck(p.updateProblems())
	if err := p.publish(ctx, p.state.Record.Status.Problems); err != nil {
		p.failWrite(plan.PublishKey, p.Resource, "", err)
		p.updateProblems()
	}
	return p.saveStatus(ctx)
}

// publish publishes the problems that have not been yet, and marks them.
func (p *pass) publish(ctx context.Context, problems []model.Problem) error {
	var unpublished []*model.Problem
	var details []api.Finding
	for i, problem := range problems {
		if !problem.Published {
			unpublished, details = append(unpublished, &problems[i]), append(details, problem.Finding)
		}
	}
	errs := cloud.Publish(ctx, p.Cloud, p.Resource, api.EventProblem, details...)
	for i, err := range errs {
		unpublished[i].Published = err == nil
	}
	return cmp.Or(errs...)
}

// scheduleRecheck asks for the next look at the standing problems. A message that only asked for a pass comes
// back for it, because a long line of new messages would trip Lambda's loop detection.
func (p *pass) scheduleRecheck(raised []model.Problem) {
	if p.Planned {
		return
	}
	status, delay := p.Recheck(p.state.Record.Status, raised, p.Clock.Now())
	queued := len(p.state.Events) > 0 && p.options.Cause == model.Queued
	if queued && (p.RequeueAfter > 0 || len(p.Errors) > 0) { // This full pass will be repeated anyway.
		status.RecheckAt, delay = p.state.Record.Status.RecheckAt, 0
	}
	if p.state.Record.Status = status; delay == 0 {
		return
	}
	recheck := Outcome{Resource: p.Resource, Progress: plan.Progress{RequeueAfter: delay}}
	asked, found := lo.Find(p.state.Events, func(e model.ResourceEvent) bool { return e.Verb == model.Asked })
	if found && queued && delay <= plan.RecheckEvery {
		recheck.Requests = []int{asked.Request}
		recheck.Waits = []model.Problem{plan.NewProblem(p.Resource, api.Waiting, "", "a problem may end with no event")}
	}
	p.followUps = append(p.followUps, recheck)
}

// updateProblems returns those that are new.
func (p *pass) updateProblems() []model.Problem {
	update := p.updated(p.state.Record.Status.Problems)
	p.state.Record.Status.Problems = update.Standing
	return update.New
}

// updated returns how the pass changes the stored problems, which it logs and counts.
func (p *pass) updated(stored []model.Problem) plan.ProblemUpdate {
	update := p.UpdateProblems(stored)
	p.NewProblems += len(update.New)
	logProblems(p.Log.Info, "problem cleared", update.Cleared)
	logProblems(p.Log.Warn, "problem", update.New)
	if update.Unstored > 0 {
		p.Log.Warn("more problems than are stored; a replay lists them all", "resource", p.Resource, "count", update.Unstored)
	}
	return update
}

func logProblems(log func(string, ...any), message string, problems []model.Problem) {
	for _, problem := range problems {
		log(message, "resource", problem.Resource, "reason", string(problem.Reason), "message", problem.Message)
	}
}
