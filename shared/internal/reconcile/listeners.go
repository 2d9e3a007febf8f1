package reconcile

import (
	"context"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/aws/call"
	"github.com/elbsync/elbsync/shared/internal/aws/store"
	"github.com/elbsync/elbsync/shared/internal/model"
	"github.com/elbsync/elbsync/shared/internal/plan"
)

// reroute stores the intent before the write, so that the next pass need not trust a read to know where the traffic is.
func (p *pass) reroute(ctx context.Context, key plan.Key, op plan.Reroute) error {
	status, before := &p.state.Record.Status, p.state.Record.Status
	takeBack := func() { status.Routes, status.Groups = before.Routes, before.Groups }
	err := p.ifSyncing(func() error {
		if *status = op.Intended(before); op.Write == nil {
			return nil
		}
		return p.saveStatus(ctx)
	})
	if err != nil {
		takeBack()
		return err
	}
	switch err := p.writeRoute(ctx, key, op.Write); {
	case call.Is(err, call.Refused) && len(op.Attaches) > 0 && !op.ChangesTLS():
		// The rest of the change may still be made without those groups.
		*status = op.Unmixable(before, call.As(err).Message)
		err = p.apply(ctx, key, plan.Guard(plan.Step{Key: key, Op: plan.Steer{Place: op.Place}}, p.state, p.Progress))
		if err != nil || p.metOnly(key, api.ReplacementRequired) {
			return err
		}
		*status = op.Mixable(*status, before)
		return p.apply(ctx, key, p.state.AfterRefusal(op, p.Progress))
	case !p.orFail(key, op.Tag(), err):
		if !slices.Contains(p.Held, key) {
			return nil
		}
		takeBack()
		return p.apply(ctx, key, p.state.AfterRefusal(op, p.Progress))
	case op.Write != nil && !p.Planned:
		*status = op.Written(*status, p.Clock.Now())
	}
	return p.apply(ctx, key, op.Then)
}

func (p *pass) metOnly(key plan.Key, reason api.Reason) bool {
	return lo.EveryBy(p.Problems, func(problem model.Problem) bool { return problem.Step != key || problem.Reason == reason })
}

// writeRoute makes a write to a listener or a rule, if there is one, and leaves a failure to its caller.
func (p *pass) writeRoute(ctx context.Context, key plan.Key, operation plan.Op) error {
	var change api.Change
	var write func() error
	created := ""
	switch op := operation.(type) {
	case plan.SetListener:
		change = api.Change{Action: "ModifyListener", Resource: op.Rule.ARN, Detail: op.Detail}
		route := lo.Ternary(op.Rewrites || !op.Rule.Route.SameAction(op.Route), op.Route, model.Route{})
		write = func() error { return p.Cloud.ModifyListener(ctx, op.Have, op.Want, route) }
		if op.Rule.ARN == "" {
			change.Action, change.Resource = "CreateListener", p.Resource
			write = func() (err error) { created, err = p.createListener(ctx, op); return err }
		}
	case plan.SetRule:
		change = api.Change{Action: "ModifyRule", Resource: op.Rule.ARN, Detail: op.Detail}
		write = func() error { return p.Cloud.ModifyRule(ctx, op.Rule, op.Route) }
		if op.Rule.ARN == "" {
			change.Action, change.Resource = "CreateRule", op.Have.ARN
			write = func() (err error) {
				created, err = p.Cloud.CreateRule(ctx, op.Have.ARN, op.Priority, op.Route, p.copiedTags())
				return err
			}
		}
	case plan.DeleteRule:
		change = api.Change{Action: "DeleteRule", Resource: op.Rule.ARN, Detail: op.Detail}
		write = func() error { return p.Cloud.DeleteRule(ctx, op.Rule.ARN) }
	default:
		return nil
	}
	change.Resource = p.orResource(change.Resource)
	err := p.write(key, change, write)
	if err == nil {
		p.state.NoteWrite(operation, created)
	}
	return err
}

// orResource names the load balancer in place of a listener or a rule that is only planned.
func (p *pass) orResource(arn string) string { return lo.Ternary(arn == plan.Planned, p.Resource, arn) }

// createListener notes the time whatever the answer, because a call that fails may have been applied.
func (p *pass) createListener(ctx context.Context, op plan.SetListener) (string, error) {
	status := &p.state.Record.Status
	status.NewListeners = lo.Assign(status.NewListeners, map[int32]time.Time{op.Port: p.Clock.Now()})
	return p.Cloud.CreateListener(ctx, p.Resource, op.Want, op.Route, p.copiedTags())
}

func (p *pass) deleteListener(ctx context.Context, key plan.Key, op plan.DeleteListener) {
	change := api.Change{Action: "DeleteListener", Resource: op.Have.ARN, Detail: op.Detail}
	p.change(key, op.Tag(), change, func() error { return p.Cloud.DeleteListener(ctx, op.Have.ARN) })
}

// setListenerRecord changes the record in the status, which the end of the pass stores.
func (p *pass) setListenerRecord(port int32, record model.ListenerRecord) {
	status := &p.state.Record.Status
	status.ListenerRecords = lo.Assign(status.ListenerRecords, map[int32]model.ListenerRecord{port: record})
}

func (p *pass) saveListenerRecord(ctx context.Context, port int32, record model.ListenerRecord) error {
	return p.ifSyncing(func() error {
		if store.SameListenerRecord(record, p.state.Record.Status.ListenerRecords[port]) {
			return nil
		}
		p.setListenerRecord(port, record)
		return p.saveStatus(ctx)
	})
}

func (p *pass) addCertificate(ctx context.Context, key plan.Key, op plan.AddCertificate) error {
	record := p.state.Record.Status.ListenerRecords[op.Port]
	record.Certificates = lo.Union(record.Certificates, []string{op.Certificate})
	if err := p.saveListenerRecord(ctx, op.Port, record); err != nil {
		return err
	}
	change := api.Change{Action: "AddListenerCertificates", Resource: p.orResource(op.ListenerARN), Detail: op.Certificate}
	p.change(key, model.ListenerTag(op.Port), change, func() error { return p.Cloud.AddCertificate(ctx, op.ListenerARN, op.Certificate) })
	return nil
}

func (p *pass) removeCertificate(ctx context.Context, key plan.Key, op plan.RemoveCertificate) {
	change := api.Change{Action: "RemoveListenerCertificates", Resource: p.orResource(op.ListenerARN), Detail: op.Certificate}
	p.change(key, model.ListenerTag(op.Port), change, func() error {
		if err := p.Cloud.RemoveCertificate(ctx, op.ListenerARN, op.Certificate); err != nil {
			return err
		}
		record := p.state.Record.Status.ListenerRecords[op.Port]
		record.Certificates = lo.Without(record.Certificates, op.Certificate)
		p.setListenerRecord(op.Port, record)
		return nil
	})
}

// syncListenerAttributes stores the earlier values before it overwrites them.
func (p *pass) syncListenerAttributes(ctx context.Context, key plan.Key, op plan.SyncListenerAttributes) (err error) {
	var have map[string]string
	if op.ListenerARN != plan.Planned {
		if have, err = p.Cloud.ListenerAttributes(ctx, op.ListenerARN); err != nil {
			return err
		}
	}
	record := p.state.Record.Status.ListenerRecords[op.Port]
	changes, intent := plan.Attributes(op.Want, have, model.Shape{}, record.AttributeRecord, p.Clock.Now())
	record.AttributeRecord = intent
	if err := p.saveListenerRecord(ctx, op.Port, record); err != nil || len(changes) == 0 {
		return err
	}
	change := api.Change{Action: "ModifyListenerAttributes", Resource: p.orResource(op.ListenerARN), Detail: plan.DescribeAttributes(changes)}
	p.change(key, model.ListenerTag(op.Port), change, func() error {
		if err := p.Cloud.SetListenerAttributes(ctx, op.ListenerARN, changes); err != nil {
			return err
		}
		record.AttributeRecord = plan.AfterAttributes(op.Want, have, changes, intent)
		p.setListenerRecord(op.Port, record)
		return nil
	})
	return nil
}
