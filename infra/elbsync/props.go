package elbsync

import (
	"strconv"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/internal/stackconfig"
	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/settings"
)

// Props holds the settings, whose ranges are in docs/deploying.md. A field's zero value means its default.
// An id or an ARN may be a token, such as the result of topic.TopicArn().
type Props struct {
	// Mode is Sync by default.
	Mode Mode
	// Architecture is ARM64 by default.
	Architecture Architecture
	// SweepInterval is 5 minutes by default.
	SweepInterval time.Duration

	// DNSMode is how readiness checks a name. It is DNSAuthoritative by default.
	DNSMode DNSMode
	// DNSResolver is HOST:PORT. The default is the system's resolver.
	DNSResolver string
	// DNSPollInterval is 10 seconds by default.
	DNSPollInterval time.Duration
	// DNSSettle is 2 minutes by default. It is a pointer because no wait at all is a valid choice.
	DNSSettle *time.Duration
	// DNSTimeout is 30 minutes by default.
	DNSTimeout time.Duration

	// AutoScaling is whether elbsync follows warm pools, standby and lifecycle hooks. The default is true, but false with a VpcID.
	AutoScaling *bool
	// HostedZones holds the ids of the Route 53 zones in which elbsync may make names.
	HostedZones []string
	// AddOns holds the add-ons that tags may ask for.
	AddOns []AddOn
	// CopyTags holds the tag keys that are copied from a load balancer to all that is made for it.
	CopyTags []string

	// VpcID runs the functions in that VPC, and needs SubnetIDs.
	VpcID     string
	SubnetIDs []string
	// SecurityGroupIDs replaces the security groups that the construct would make in the VPC.
	SecurityGroupIDs []string

	// AlarmTopic is the ARN of the SNS topic that the alarms notify.
	AlarmTopic string
	// LogRetentionDays is 30 by default.
	LogRetentionDays int
	// KMSKey is the ARN of the key that encrypts all that is stored. docs/security.md has the key policy that it needs.
	KMSKey string
	// PermissionsBoundary is the name or ARN of the managed policy that bounds every role. A token must stand for an ARN.
	PermissionsBoundary string
}

// Mode says whether elbsync makes changes or only reports them.
type Mode = api.Mode

// The modes.
const (
	Sync    = api.ModeSync
	Observe = api.ModeObserve
)

// Architecture is the functions' processor, spelled as Lambda spells it.
type Architecture string

// The architectures.
const (
	ARM64 Architecture = "arm64"
	AMD64 Architecture = "x86_64"
)

// DNSMode is how readiness checks a name.
type DNSMode = settings.DNSMode

// The DNS modes.
const (
	DNSAuthoritative = settings.DNSAuthoritative
	DNSResolver      = settings.DNSResolver
	DNSOff           = settings.DNSOff
)

// AddOn is a service outside ELB that tags may ask for. Route 53 is switched on by HostedZones instead.
type AddOn = api.AddOnKind

// The add-ons.
const (
	WAF    = api.AddOnWAF
	Shield = api.AddOnShield
)

// config checks the props with the readers of the context keys, so that both accept the same values.
func (p *Props) config() (config, error) {
	given, names := map[string]string{}, map[string]string{}
	for _, f := range lo.FromPtr(p).fields() {
		names[f.key] = "Props." + f.name
		if f.text != "" {
			given[f.key] = f.text
		}
	}
	return readConfig(given, naming{name: func(key string) string { return names[key] }})
}

// field is a property with its context key, and its value as that key would take it. The text of a zero value is empty.
type field struct{ key, name, text string }

func (p Props) fields() []field {
	duration := func(d time.Duration) string { return durationText(lo.EmptyableToPtr(d)) }
	return []field{
		{"mode", "Mode", string(p.Mode)},
		{"architecture", "Architecture", string(p.Architecture)},
		{"sweep-interval", "SweepInterval", duration(p.SweepInterval)},
		{"dns-mode", "DNSMode", string(p.DNSMode)},
		{"dns-resolver", "DNSResolver", p.DNSResolver},
		{"dns-poll-interval", "DNSPollInterval", duration(p.DNSPollInterval)},
		{"dns-settle", "DNSSettle", durationText(p.DNSSettle)},
		{"dns-timeout", "DNSTimeout", duration(p.DNSTimeout)},
		{"auto-scaling", "AutoScaling", switchText(p.AutoScaling)},
		{"hosted-zones", "HostedZones", commas(p.HostedZones)},
		{"add-ons", "AddOns", commas(p.AddOns)},
		{"copy-tags", "CopyTags", commas(p.CopyTags)},
		{"vpc-id", "VpcID", p.VpcID},
		{"subnet-ids", "SubnetIDs", commas(p.SubnetIDs)},
		{"security-group-ids", "SecurityGroupIDs", commas(p.SecurityGroupIDs)},
		{"alarm-topic", "AlarmTopic", p.AlarmTopic},
		{"log-retention", "LogRetentionDays", lo.Ternary(p.LogRetentionDays == 0, "", strconv.Itoa(p.LogRetentionDays))},
		{"kms-key", "KMSKey", p.KMSKey},
		{"permissions-boundary", "PermissionsBoundary", p.PermissionsBoundary},
	}
}

// props returns every setting, with the defaults filled in.
func (c config) props() *Props {
	s := c.settings
	return &Props{
		Mode: s.Mode, Architecture: c.architecture, SweepInterval: s.SweepInterval.Duration,
		DNSMode: s.DNS.Mode, DNSResolver: s.DNS.Resolver,
		DNSPollInterval: s.DNS.PollInterval.Duration, DNSSettle: &s.DNS.Settle.Duration, DNSTimeout: s.DNS.Timeout.Duration,
		AutoScaling: &s.AutoScaling, HostedZones: s.AddOns.Zones(), AddOns: lo.Without(s.AddOns.Enabled(), api.AddOnDNS),
		CopyTags: s.CopiedTagKeys(),
		VpcID:    c.vpc, SubnetIDs: c.subnets, SecurityGroupIDs: c.securityGroups,
		AlarmTopic: c.alarmTopic, LogRetentionDays: c.logRetention, KMSKey: c.kmsKey, PermissionsBoundary: c.permissionsBoundary,
	}
}

func durationText(d *time.Duration) string {
	if d == nil {
		return ""
	}
	return stackconfig.DurationText(*d)
}

func switchText(on *bool) string {
	if on == nil {
		return ""
	}
	return lo.Ternary(*on, "on", "off")
}

func commas[Item ~string](items []Item) string {
	return strings.Join(lo.Map(items, func(item Item, _ int) string { return string(item) }), ",")
}
