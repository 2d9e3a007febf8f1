package reconcile

import (
	"context"
	"slices"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
	"github.com/elbsync/elbsync/shared/internal/plan"
)

// syncWebACL attaches the declared web ACL, or detaches the one that elbsync attached. ELB ends the association of a deleted load balancer itself.
func (p *addOnPass) syncWebACL(ctx context.Context) error {
	s := p.addOn()
	if !s.Found {
		p.items = nil
		return nil
	}
	attached, err := p.Cloud.WebACL(ctx, p.Resource)
	if err != nil {
		return err
	}
	current := s.Item(attached, "")
	if len(s.Declared()) == 0 {
		return p.detachWebACL(ctx, current)
	}
	want := s.Item(s.Declared()[0], "")
	switch {
	case attached == want.Value:
	case attached != "" && !current.Ours && !p.options.Force:
		p.items = []model.AddOnItem{{AddOn: api.AddOn{Kind: p.kind, Value: want.Value, State: api.AddOnPending}, Ours: want.Ours}}
		p.report(plan.AddOnsKey, plan.NewProblem(p.Resource, api.Conflict, api.TagWebACL,
			"%s: it has the web ACL %s, which elbsync did not attach; detach that, or replay with force", api.TagWebACL, attached))
		return nil
	default:
		if err := p.attachWebACL(ctx, current, &want); err != nil {
			return err
		} else if p.Planned {
			p.items = lo.Ternary(current.Ours, p.items, []model.AddOnItem{want})
			return nil
		}
	}
	if (want.State != api.AddOnActive || !s.AddOnVerified(p.kind)) && !p.Planned { // A new listener may be waiting for it.
		p.followUps = append(p.followUps, Outcome{Resource: p.Resource, Progress: plan.Progress{RequeueAfter: plan.Soon}})
	}
	p.items = []model.AddOnItem{{AddOn: api.AddOn{Kind: p.kind, Value: want.Value, State: api.AddOnActive}, Ours: want.Ours}}
	return nil
}

// attachWebACL stores the intent first, because nothing else says who made an association.
func (p *addOnPass) attachWebACL(ctx context.Context, current model.AddOnItem, want *model.AddOnItem) error {
	change := api.Change{Action: "AssociateWebACL", Resource: p.Resource, Detail: want.Value}
	return p.write(plan.AddOnsKey, change, func() error {
		want.Ours, want.State = true, api.AddOnPending
		p.items = slices.DeleteFunc([]model.AddOnItem{current, *want}, func(item model.AddOnItem) bool { return !item.Ours })
		record := p.addOn().Stored()
		record.ARN, record.Kind, record.Items = p.Resource, p.kind, p.items
		if err := p.Store.SaveAddOn(ctx, record); err != nil {
			return err
		}
		return p.Cloud.AssociateWebACL(ctx, p.Resource, want.Value)
	})
}

func (p *addOnPass) detachWebACL(ctx context.Context, current model.AddOnItem) error {
	change := api.Change{Action: "DisassociateWebACL", Resource: p.Resource, Detail: current.Value}
	return p.undo(current, current.Ours, change, func() error { return p.Cloud.DisassociateWebACL(ctx, p.Resource) })
}
