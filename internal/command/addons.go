package command

import (
	"strings"

	"github.com/elbsync/elbsync/internal/command/screen"
	"github.com/elbsync/elbsync/shared/api"
)

// declaredNames returns each name that the tag declares, once for each of its zones.
func declaredNames(r api.Resource) []api.AddOn {
	return filter(r.AddOns, func(a api.AddOn) bool { return a.Kind == api.AddOnDNS && a.State != api.AddOnLeaving })
}

// namesLack says which name is not in sync yet, or "" if all are.
func namesLack(r api.Resource) string {
	for _, name := range declaredNames(r) {
		if name.State != api.AddOnActive {
			return because(name.Value+" is not in sync yet", name.Message)
		}
	}
	return ""
}

// namesHopeless returns an error if no amount of waiting will bring the names about.
func namesHopeless(r api.Resource) error {
	aboutNames := filter(r.Problems, func(p api.Finding) bool { return strings.Contains(strings.ToLower(p.Message), api.TagDNSName) })
	if problem, found := findingWith(aboutNames, api.AddOnDisabled, api.InvalidAddOn); found {
		return exitProblem.errorf("%s has the problem %s: %s", r.Name, problem.Reason, problem.Message)
	}
	switch {
	case len(declaredNames(r)) == 0:
		return exitProblem.errorf("%s declares no name: tag it %s=NAME", r.Name, api.TagDNSName)
	case r.Mode == api.ModeObserve && namesLack(r) != "":
		return exitProblem.errorf("%s is only observed, so nothing makes its records: tag it %s=true, in a stack whose mode is sync", r.Name, api.TagEnabled)
	}
	return nil
}

func (c *cli) showAddOns(addOns []api.AddOn) {
	var table screen.Table
	for _, a := range addOns {
		state := screen.Warn.Of(because(string(a.State), a.Message))
		if a.State == api.AddOnActive {
			state = screen.Good.Of(string(a.State))
		}
		table.Row(screen.Dim.Of(strings.TrimPrefix(a.Kind.Tag(), api.TagPrefix)), screen.Plain.Of(because(a.Value, a.HostedZoneID)), state)
	}
	c.screen.Table(table)
}
