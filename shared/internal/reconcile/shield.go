package reconcile

import (
	"context"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
	"github.com/elbsync/elbsync/shared/internal/plan"
)

// syncProtection protects the load balancer, or deletes the protection that elbsync made. Somebody else's is as good, and stays.
func (p *addOnPass) syncProtection(ctx context.Context) error {
	s := p.addOn()
	protection, err := p.Cloud.Protection(ctx, p.Resource)
	if err != nil {
		return err
	}
	item := s.Item("true", "")
	if len(s.Declared()) == 0 {
		change := api.Change{Action: "DeleteProtection", Resource: p.Resource, Detail: protection.ID}
		return p.undo(item, protection.Name == model.ProtectionName, change, func() error { return p.Cloud.Unprotect(ctx, p.Resource, protection.ID) })
	}
	p.items = []model.AddOnItem{{AddOn: api.AddOn{Kind: p.kind, Value: item.Value, State: api.AddOnPending}}}
	if protection.ID == "" {
		change := api.Change{Action: "CreateProtection", Resource: p.Resource, Detail: model.ProtectionName}
		if err := p.write(plan.AddOnsKey, change, func() error { return p.Cloud.Protect(ctx, p.Resource, p.copiedTags()) }); err != nil || p.Planned {
			return err
		}
	}
	p.items[0].State = api.AddOnActive
	return nil
}
