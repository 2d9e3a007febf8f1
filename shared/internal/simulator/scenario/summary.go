package scenario

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
)

// This file writes what follows the timeline: the final state, and the result of each expectation.

func (x *run) describeTargets(arn string) string {
	var targets []string
	for _, t := range x.aws.Targets(arn) {
		targets = append(targets, x.targetName(t.TargetID)+" "+t.State)
	}
	return cmp.Or(abridge(targets), "no targets")
}

// describeListener returns a line for the listener, and indented ones for its targets, rules, attributes and extra certificates.
func (x *run) describeListener(l awssim.Listener) []string {
	lines := []string{fmt.Sprintf("%d %s", l.Port, l.Route)}
	for _, to := range l.Forwards() {
		lines = append(lines, "  "+x.describeTargets(to.Group))
	}
	for _, rule := range l.Rules {
		line := fmt.Sprintf("  rule %d %s", rule.Priority, rule.Route)
		if rule.Group != "" {
			line += ": " + x.describeTargets(rule.Group)
		}
		lines = append(lines, line, "    "+describeConditions(rule))
		for _, to := range rule.Weighted {
			lines = append(lines, "    "+x.describeTargets(to.Group))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(l.Attributes)) {
		lines = append(lines, fmt.Sprintf("  attribute %s=%s", name, l.Attributes[name]))
	}
	for _, certificate := range l.ExtraCertificates {
		lines = append(lines, "  extra certificate "+certificate)
	}
	return lines
}

func describeConditions(rule awssim.ListenerRule) string {
	if rule.Parked() {
		return "parked"
	}
	return "if " + strings.Join(lo.Map(rule.Conditions, func(c awssim.Condition, _ int) string { return c.String() }), " and ")
}

func (x *run) renderState() string {
	var b strings.Builder
	line := func(format string, args ...any) {
		b.WriteString(printable(x.readable(fmt.Sprintf(format, args...))) + "\n")
	}
	line("")
	line("State at %s", stamp(x.elapsed()))
	for _, balancer := range x.aws.Balancers() {
		line("  %s: %s load balancer, %s", balancer.Name, balancer.Kind, balancer.State(x.stack.Clock.Now()))
		if balancer.Kind == api.KindClassic {
			line("    %s", x.describeTargets(balancer.ARN))
		}
		for _, l := range x.aws.Listeners(balancer.ARN) {
			for _, text := range x.describeListener(l) {
				line("    %s", text)
			}
		}
	}
	for _, g := range x.aws.Groups() {
		if g.Balancer == "" {
			line("  %s: target group with no listener", g.Name)
			line("    %s", x.describeTargets(g.ARN))
		}
	}
	standing, err := x.problems()
	if err != nil {
		line("  problems unknown: %v", err)
	}
	for _, problem := range standing {
		line("  problem %s", x.describeFinding(problem))
	}
	return b.String()
}

func (v verdict) String() string {
	text := v.claim
	if v.line > 0 {
		text = fmt.Sprintf("line %d, at %s: %s", v.line, stamp(v.at), text)
	}
	if v.found != "" {
		text += "; " + v.found
	}
	return printable(text)
}

func (x *run) renderVerdicts() string {
	var b strings.Builder
	b.WriteString("\nExpectations\n")
	for _, v := range x.verdicts {
		status := "ok"
		if v.found != "" {
			status = "FAIL"
		}
		fmt.Fprintf(&b, "  %-4s  %s\n", status, v)
	}
	return b.String()
}
