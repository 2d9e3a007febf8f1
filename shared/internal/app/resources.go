package app

import (
	"context"
	"slices"

	"github.com/elbsync/elbsync/shared/internal/balancer"
	"github.com/elbsync/elbsync/shared/internal/model"
)

// parallelResources is how many tagged resources one invocation reconciles at once.
const parallelResources = 4

// mention is one request's naming of a resource.
type mention struct {
	model.ResourceEvent
	request int
}

// resources gives one full pass to each tagged resource that the requests lead to.
func (r *run) resources(ctx context.Context, options model.Options, requests []int) {
	var mentions []mention
	for _, i := range requests {
		for _, resource := range r.requests[i].Resources {
			mentions = append(mentions, mention{resource, i})
		}
	}
	var jobs []balancer.Job
	var passes []*pass
	var own [][]mention         // each job's mentions of the resource itself
	edits := map[string][]int{} // by job, the requests that announce a change which no read can confirm
	for _, m := range r.resolve(ctx, mentions) {
		at := slices.IndexFunc(jobs, func(job balancer.Job) bool { return job.ARN == m.owner })
		if at < 0 {
			at = len(jobs)
			jobs = append(jobs, balancer.Job{
				ARN: m.owner, DryRun: options.DryRun, Force: options.Force, Describe: options.Status, Thorough: r.replaying, Asked: r.replaying,
			})
			passes, own = append(passes, r.newPass(m.owner)), append(own, nil)
		}
		job := &jobs[at]
		job.Asked = job.Asked || m.Verb == model.Asked
		passes[at].requests = append(passes[at].requests, m.request)
		if m.Verb == model.Edited || m.Verb == model.Deleted && m.ARN != m.owner {
			edits[m.owner] = append(edits[m.owner], m.request)
		}
		if m.ARN == m.owner {
			job.Deleted, own[at] = job.Deleted || m.Verb == model.Deleted, append(own[at], m.mention)
		} else if m.Verb != model.Deleted {
			job.Leftovers = append(job.Leftovers, m.ARN)
		}
	}
	began := r.clock.Now()
	results := make([]balancer.Result, len(jobs))
	r.clock.Each(len(jobs), parallelResources, func(i int) { results[i] = r.reconcile(ctx, jobs[i], passes[i]) })
	for i, result := range results {
		if result.Resource.ARN != "" {
			r.described = append(r.described, result.Resource)
		}
		for _, m := range own[i] {
			if why := resourceLag(m.ResourceEvent, r.age(r.requests[m.request]), result); why != "" && !r.replaying {
				r.newPass("", m.request).Wait(m.ARN, why)
			}
		}
		for _, request := range edits[jobs[i].ARN] {
			if !r.replaying && began.Sub(r.requests[request].Time) < editLag {
				r.newPass("", request).Wait(jobs[i].ARN, "an edit was just announced, and ELB may not show it yet")
			}
		}
	}
}

func (r *run) reconcile(ctx context.Context, job balancer.Job, p *pass) (result balancer.Result) {
	work := func() { result = r.balancers.Reconcile(ctx, job, &p.Tally) }
	if job.DryRun {
		work()
	} else if err := r.withLease(ctx, job.ARN, work); err != nil {
		p.Abort(job.ARN, err)
	}
	p.observed = p.Planning && !job.DryRun
	return result
}
