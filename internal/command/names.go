package command

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
)

// lookup is the live state of what some names mean.
type lookup struct {
	api.Report
	// unknown holds the names that mean nothing, and unread those for which a failed read leaves that open.
	unknown, unread []string
}

func (c *cli) lookUp(ctx context.Context, names []string, status api.Request) (found lookup, err error) {
	if found.Report, err = c.askAbout(ctx, names, status); err != nil {
		return found, err
	}
	var meant []string
	for _, name := range names {
		for _, skip := range found.Skipped {
			if skip.Resource == name && (skip.Reason == api.OtherRegion || skip.Reason == api.OtherAccount) {
				return found, exitUnknown.errorf("%s is not this stack's (%s): pass its --region and --profile", name, skip.Message)
			}
		}
		switch resources := meaning(name, found.Resources); {
		case len(resources) > 0:
			meant = append(meant, arnsOf(resources)...)
		case found.Partial && !knownAbsent(found.Report, name):
			found.unread = append(found.unread, name)
		default:
			found.unknown = append(found.unknown, name)
		}
	}
	namesakes := filter(arnsOf(found.Resources), func(arn string) bool { return !slices.Contains(meant, arn) })
	found.Resources = slices.DeleteFunc(found.Resources, func(r api.Resource) bool { return slices.Contains(namesakes, r.ARN) })
	found.Warnings = slices.DeleteFunc(found.Warnings, func(w api.Finding) bool { return slices.Contains(namesakes, w.Resource) })
	found.Skipped = slices.DeleteFunc(found.Skipped, func(skip api.Finding) bool {
		return slices.Contains(namesakes, skip.Resource) || skip.Reason == api.NotFound && slices.Contains(names, skip.Resource)
	})
	return found, nil
}

// knownAbsent tells whether AWS said that it does not know the name. For a bare name it must
// say so twice: among the load balancers, and among the target groups.
func knownAbsent(report api.Report, name string) bool {
	answers := filter(report.Skipped, func(f api.Finding) bool { return f.Resource == name && f.Reason == api.NotFound })
	return len(answers) > 1 || len(answers) == 1 && arn.IsARN(name)
}

// resolve is lookUp for names that must not be unknown.
func (c *cli) resolve(ctx context.Context, names []string, status api.Request) (api.Report, error) {
	found, err := c.lookUp(ctx, names, status)
	if err == nil && len(found.unknown) > 0 {
		err = c.unknownNames(found.unknown)
	}
	return found.Report, err
}

func (c *cli) unknownNames(names []string) error {
	return exitUnknown.errorf("no load balancer or target group %s in %s: check the name and --region; elbsync status lists the known ones",
		strings.Join(names, ", "), c.stack.Region)
}

func unreadNames(names []string, report api.Report) error {
	return exitProblem.errorf("cannot read %s: %s", some(names, ", "), whyPartial(report))
}

// meaning picks the resources that a name stands for. A load balancer and a target group
// often share a name, and then one that is not enabled is not meant.
func meaning(name string, resources []api.Resource) []api.Resource {
	return prefer(filter(resources, func(r api.Resource) bool {
		return r.ARN == name || strings.EqualFold(r.Name, name) || r.ARN == listenerOwner(name) ||
			slices.ContainsFunc(r.Groups, func(g api.Group) bool { return g.ARN == name || strings.EqualFold(g.Name, name) })
	}), func(r api.Resource) bool { return r.Gone || r.Mode != api.ModeOff })
}

func arnsOf(resources []api.Resource) []string {
	return lo.Map(resources, func(r api.Resource, _ int) string { return r.ARN })
}

var listenerARN = regexp.MustCompile(`^(.+):listener(?:-rule)?/([^/]+/[^/]+/[^/]+)/`)

// listenerOwner returns the ARN of the load balancer of a listener or a rule, or "" for anything else.
func listenerOwner(name string) string {
	if match := listenerARN.FindStringSubmatch(name); match != nil {
		return match[1] + ":loadbalancer/" + match[2]
	}
	return ""
}
