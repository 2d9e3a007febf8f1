// Package scenario reads a YAML scenario, and plays it through the real handlers on the
// embedded AWS. docs/simulator.md describes the format.
package scenario

import (
	"slices"
	"time"

	"github.com/elbsync/elbsync/internal/stackconfig"
	"github.com/elbsync/elbsync/shared/internal/model"
	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
	"github.com/elbsync/elbsync/shared/settings"
)

// Limits on what a scenario asks for. docs/simulator.md states them.
const (
	maxResources = 2000
	maxSteps     = 1000
	maxDuration  = 72 * time.Hour
	maxCalls     = 500_000
)

// Scenario is a scenario that has been read and checked.
type Scenario struct {
	description string
	settings    settings.Settings
	noSweep     bool
	aws         awssim.Config
	resources   []*resource
	byName      map[string]*resource
	// fleets gives the members of an instance entry that has a count.
	fleets map[string][]*resource
	// hooks holds those of each Auto Scaling group, and hostedZones the zones by their keys.
	hooks          map[string][]awssim.LifecycleHook
	hostedZones    map[string]model.HostedZone
	watchedRecords []record
	steps          []step
	final          []check
	// watched holds the groups whose lowest count of healthy targets is asked for.
	watched []ref
	// requests holds those that expectations ask about.
	requests []*request
	// expectsDeadLetters is true when the final expectations say how many there are.
	expectsDeadLetters bool
}

// Parse reads a scenario. An error names the line, and the nearest valid word if there is one.
func Parse(data []byte) (*Scenario, error) {
	root, err := readYAML(data)
	if err != nil {
		return nil, err
	}
	s := &Scenario{settings: settings.Default(), aws: awssim.DefaultConfig(), byName: map[string]*resource{}, fleets: map[string][]*resource{}}
	r := &reader{Scenario: s, groupNames: groupNamesIn(root)}

	// Sections are read in this order, whatever the file's: each may name things of those before.
	sections := []struct {
		key  string
		read func(*node)
	}{
		{"description", into(&s.description, r.text)},
		{"settings", r.readSettings},
		{"aws", func(n *node) { r.readAWS(n, &s.aws) }},
		{"hosted-zones", func(n *node) { r.pairs(n, r.readZone) }},
		{"auto-scaling-groups", func(n *node) { r.pairs(n, r.readAutoScalingGroup) }},
		{"instances", func(n *node) { r.pairs(n, r.readInstance) }},
		{"target-groups", func(n *node) { r.pairs(n, r.readGroup) }},
		{"load-balancers", func(n *node) { r.pairs(n, r.readBalancer) }},
		{"steps", r.readSteps},
		{"expect", func(n *node) {
			s.final = r.readChecks(n)
			s.expectsDeadLetters = slices.ContainsFunc(n.keys, func(key *node) bool { return key.text == "dead-letters" })
		}},
	}
	given, known := map[string]*node{}, fields{}
	for _, section := range sections {
		known[section.key] = func(n *node) { given[section.key] = n }
	}
	r.object(root, "section", known)
	for _, section := range sections {
		if n := given[section.key]; n != nil && r.err == nil {
			section.read(n)
		}
	}
	if r.err != nil {
		return nil, r.err
	}
	return s, nil
}

func (r *reader) readSettings(n *node) {
	known := fields{}
	for _, setting := range stackconfig.Table(&r.settings) {
		if setting.Scenario == nil {
			continue
		}
		known[setting.Key] = func(n *node) {
			if setting.Key == "sweep-interval" && n.text == "off" {
				r.noSweep = true
			} else if err := setting.Scenario(r.text(n)); err != nil {
				r.fail(n, "%s cannot be %q; %v", setting.Key, n.text, err)
			}
		}
	}
	r.object(n, "setting", known)
}

func (r *reader) readAWS(n *node, c *awssim.Config) {
	quota := r.number(0, 100_000)
	r.object(n, "aws key", fields{
		"latency":                        into(&c.Latency, r.between(time.Millisecond, time.Minute)),
		"page-size":                      into(&c.PageSize, r.number(1, 1000)),
		"rate-limits":                    into(&c.RateLimits, r.boolean),
		"tag-events-on-create":           into(&c.TagEventsOnCreate, r.boolean),
		"repeat-ignores-tags":            into(&c.RepeatIgnoresTags, r.boolean),
		"no-groups-is-an-error":          into(&c.NoGroupsIsAnError, r.boolean),
		"nlb-skips-weight-zero":          into(&c.NLBSkipsWeightZero, r.boolean),
		"nlb-refuses-mixed-targets":      into(&c.NLBRefusesMixedTargets, r.boolean),
		"nlb-failover-skips-weight-zero": into(&c.NLBFailoverSkipsWeightZero, r.boolean),
		"propagation-delay":              into(&c.PropagationDelay, r.duration),
		"boot-time":                      into(&c.BootTime, r.duration),
		"stop-time":                      into(&c.StopTime, r.duration),
		"provisioning-time":              into(&c.ProvisioningTime, r.duration),
		"ec2-lag":                        into(&c.EC2Lag, r.duration),
		"auto-scaling-lag":               into(&c.AutoScalingLag, r.duration),
		"record-sync-time":               into(&c.RecordSyncTime, r.duration),
		"web-acls":                       into(&c.WebACLs, r.texts),
		"no-shield-subscription":         into(&c.NoShieldSubscription, r.boolean),
		"elb-lag":                        into(&c.ELBLag, r.duration),
		"elb-instance-lag":               into(&c.ELBInstanceLag, r.duration),
		"new-tag-lag":                    into(&c.NewTagLag, r.duration),
		"in-use-lag":                     into(&c.InUseLag, r.duration),
		"tagging-lag":                    into(&c.TaggingLag, r.duration),
		"staleness":                      into(&c.Staleness, r.between(time.Second, time.Hour)),
		"dns-delay":                      into(&c.DNSDelay, r.duration),
		"name-server-lag":                into(&c.NameServerLag, r.duration),
		"negative-ttl":                   into(&c.NegativeTTL, r.duration),
		"unreachable-name-servers":       into(&c.UnreachableNameServers, r.number(0, awssim.NameServers)),
		"certificates":                   into(&c.Certificates, r.texts),
		"unissued-certificates":          into(&c.UnissuedCertificates, r.texts),
		"tls-policies":                   into(&c.TLSPolicies, r.texts),
		"hidden-attributes":              into(&c.HiddenAttributes, r.texts),
		"max-groups":                     into(&c.Quotas.Groups, quota),
		"max-listeners":                  into(&c.Quotas.Listeners, quota),
		"max-rules":                      into(&c.Quotas.Rules, quota),
		"max-certificates":               into(&c.Quotas.Certificates, quota),
		"max-targets":                    into(&c.Quotas.TargetsPerGroup, quota),
	})
}
