package balancer

import (
	"context"
	"slices"
	"time"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/aws/store"
	"github.com/elbsync/elbsync/shared/internal/model"
)

const (
	// secondLook is the pause before a resource that was not found is read again.
	secondLook = 2 * time.Second
	// newborn is how long a resource may flicker in and out of ELB's reads.
	newborn = time.Minute
)

// bury cleans up after a resource that ELB does not know: first our groups, then the record.
func (p *pass) bury(ctx context.Context) error {
	owner := model.ParseARN(p.job.ARN).Type == model.BalancerARN
	leftovers := slices.Clone(p.job.Leftovers)
	if owner {
		// The table may have been emptied. If this fails, the groups that it knows still go.
		tagged, err := p.Cloud.OwnedBy(ctx, p.job.ARN)
		if err != nil {
			p.tally.Abort(p.job.ARN, err)
		}
		for _, group := range tagged {
			leftovers = append(leftovers, group.ARN)
		}
	}
	site := p.newSite(nil)
	if err := p.findGroups(ctx, &site, leftovers); err != nil {
		return err
	}
	layout := site.Plan()
	if !p.record.Exists() && len(layout.Dispose) == 0 {
		p.tally.Skip(p.job.ARN, api.NotFound, "ELB does not know it, and nothing of it is left")
		return nil
	}
	p.result.Resource.Gone = true
	for _, step := range layout.Dispose {
		p.result.Resource.Groups = append(p.result.Resource.Groups, api.Group{ARN: site.Groups[step.Group].ARN, Name: step.Group})
	}
	if !p.job.DryRun {
		if gone, err := p.confirmGone(ctx, owner); !gone {
			return err
		}
	}
	if err := p.remember(ctx, &site, layout.Memos); err != nil {
		return err
	}
	deleted := p.dispose(ctx, &site, layout.Dispose, nil)
	p.awaitUnseen(layout)
	if len(layout.Dispose)+len(layout.Unseen) == 0 {
		p.tally.Skip(p.job.ARN, api.NotFound, "ELB does not know it, and it left no group behind")
	}
	remain := len(layout.Dispose) > 0 && (p.tally.Planning || len(deleted) < len(layout.Dispose))
	if remain || len(layout.Unseen) > 0 || p.tally.Partial || p.job.DryRun {
		return nil
	}
	return p.purge(ctx, nil)
}

func (p *pass) confirmGone(ctx context.Context, owner bool) (bool, error) {
	// ELB itself refuses to delete a group in use, but nothing would protect a user's ledger.
	if !owner && !p.job.Deleted && p.Clock.Now().Sub(p.record.Status.FirstSeen) < newborn {
		p.undecided("it was seen moments ago, so its absence is not yet certain")
		return false, nil
	}
	_ = p.Clock.Sleep(ctx, secondLook) // if time has run out, the read says so
	if err := p.readSubject(ctx); err != nil {
		return false, err
	}
	if p.result.Found {
		p.undecided("ELB denied knowing it, and then knew it")
	}
	return !p.result.Found, nil
}

func (p *pass) undecided(why string) {
	p.tally.Wait(p.job.ARN, why)
	p.tally.Partial = true
}

func (p *pass) purge(ctx context.Context, spare store.Ledger) error {
	if !p.job.DryRun && p.record.Exists() {
		if err := p.Store.Purge(ctx, p.job.ARN, spare); err != nil {
			return err
		}
		for _, problem := range p.record.Status.Problems {
			logProblem(p.tally.Log.Info, "problem cleared", problem.Finding)
		}
	}
	p.record, p.keep = store.Record{}, len(spare) > 0
	return nil
}
