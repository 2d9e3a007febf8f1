package command

import (
	"context"
	"fmt"
	"slices"

	"github.com/elbsync/elbsync/shared/api"
)

// departure follows the targets of drained instances until ELB shows that they have left.
type departure struct {
	*cli
	job retag
	// arns holds the resources that selected or held the instances before they were tagged, and before holds their targets.
	arns   []string
	before []place
	// awaited is what the last look was still waiting for.
	awaited []string
}

// look returns what is still awaited, or an error if waiting cannot help. The pass is the latest real one.
func (d *departure) look(ctx context.Context, pass api.Report) ([]string, error) {
	report, err := d.askAbout(ctx, d.arns, api.Request{Status: true})
	if err != nil {
		return nil, err
	}
	if problem, found := lastingCause(report); found {
		return nil, exitProblem.errorf("tagged, but cannot tell whether the targets have left: %s", problem.Message)
	}
	if report.Partial {
		d.awaited = []string{cannotTell(report)}
		return d.awaited, nil
	}
	d.awaited = nil
	for _, arn := range d.arns {
		// Silence about a resource is not news that its targets have left.
		if !slices.Contains(arnsOf(report.Resources), arn) && !notFound(report, arn) {
			d.awaited = append(d.awaited, shortName(arn)+" could not be read")
		}
	}
	// An undrain must not come before EC2 has shown the tag, or the late tag would take the instance out again.
	for _, id := range d.job.instances {
		if slices.ContainsFunc(report.Resources, func(r api.Resource) bool { return slices.Contains(r.DrainGranted, id) }) {
			d.awaited = append(d.awaited, "EC2 does not show the tag of "+id+" yet")
		}
	}
	var staying []string
	for _, p := range filter(places(report.Resources), d.follows) {
		switch leaves := d.leaves(p); {
		case leaves && p.target.Wanted: // EC2 does not show the tag yet, so the target could be registered at any moment.
			d.awaited = append(d.awaited, p.describe())
		case drained(p.target), isDraining(p.target) && !d.job.wait:
		case isDraining(p.target):
			d.awaited = append(d.awaited, p.describe())
		case !leaves:
			staying = append(staying, whyItStays(p))
		default:
			if problem, found := obstacle(p, pass, report); found {
				return nil, exitProblem.errorf("tagged, but %s, with the problem %s: %s; cure that, or take the tag back with elbsync undrain",
					p.describe(), problem.Reason, problem.Message)
			}
			d.awaited = append(d.awaited, p.describe())
		}
	}
	// Whoever drains is about to stop the instance, so traffic that goes on is a failure.
	if len(d.awaited) == 0 && len(staying) > 0 {
		return nil, exitProblem.errorf("tagged, but %s: deregister that yourself, or take the tag back with elbsync undrain", some(staying, "; "))
	}
	return d.awaited, nil
}

// follows also goes by address: once an IP target is deregistered, nothing may tie it to its instance.
func (d *departure) follows(p place) bool {
	return slices.Contains(d.job.instances, instanceOf(p.target)) || slices.ContainsFunc(d.before, p.continues)
}

// leaves tells whether elbsync removes the target. Its ledger forgets a target before ELB's reads do.
func (d *departure) leaves(p place) bool {
	wasRemovable := slices.ContainsFunc(d.before, func(was place) bool { return p.continues(was) && removable(was) })
	return removable(p) || wasRemovable && p.resource.Mode == api.ModeSync && !p.group.Unmanaged
}

// continues tells whether p is the target that an earlier look saw.
func (p place) continues(was place) bool {
	return was.resource.ARN == p.resource.ARN && was.group.Name == p.group.Name &&
		address(was.target) == address(p.target) && (p.target.Instance == "" || p.target.Instance == instanceOf(was.target))
}

// drained is true once ELB has no connection left to the target.
func drained(t api.Target) bool { return t.Health == "" || isUnused(t) }

func whyItStays(p place) string {
	why := "where elbsync did not register it"
	switch {
	case p.resource.Mode != api.ModeSync:
		why = "whose mode is " + string(p.resource.Mode)
	case p.group.Unmanaged:
		why = "which lacks its " + api.TagOwner + " tag"
	}
	return fmt.Sprintf("%s stays in %s, %s", address(p.target), p.name(), why)
}

// obstacle returns the problem that keeps an unwanted target registered. Only a real pass meets a refusal.
// A hold in the group counts only if it is on this drain: one about a selector or the pace yields to the drain tag.
func obstacle(p place, pass, status api.Report) (api.Finding, bool) {
	inGroup := func(f api.Finding) bool { return f.Resource == p.group.ARN }
	if p.target.DrainHeld {
		return findingWith(filter(status.Problems, inGroup), api.RemovalHeld)
	}
	return findingWith(filter(pass.Problems, inGroup), api.AccessDenied, api.Refused)
}
