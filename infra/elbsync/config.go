package elbsync

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/internal/stackconfig"
	"github.com/elbsync/elbsync/shared/settings"
)

// config is the validated settings, whether they came from Props or from the context.
type config struct {
	settings            settings.Settings
	architecture        Architecture
	vpc                 string
	subnets             []string
	securityGroups      []string
	alarmTopic          string
	logRetention        int
	kmsKey              string
	permissionsBoundary string
}

// Lambda's limits on a function in a VPC.
const (
	maxSubnets        = 16
	maxSecurityGroups = 5
)

// maxPolls keeps a readiness run under the 25,000 history events at which Step Functions fails it.
// A poll costs 9 events, and the remaining 7,000 are for retries.
const maxPolls = 2000

// The plain template checks its parameters with the same patterns.
const (
	topicPattern    = `arn:aws[a-z-]*:sns:[a-z0-9-]+:\d{12}:[\w-]{1,256}`
	topicForm       = "a standard SNS topic's ARN, such as arn:aws:sns:us-east-1:123456789012:alerts"
	boundaryPattern = `(arn:aws[a-z-]*:iam::(\d{12}|aws):policy/([!-~]+/)?|([\w+=,.@-]+/)*)[\w+=,.@-]{1,128}`
	boundaryForm    = "a managed policy's name or ARN, such as Boundary or arn:aws:iam::123456789012:policy/Boundary"
)

// retentionDays holds the periods that CloudWatch Logs offers.
var retentionDays = strings.Fields("1 3 5 7 14 30 60 90 120 150 180 365 400 545 731 1096 1827 2192 2557 2922 3288 3653")

// keys returns the functions' settings and the keys that only shape the template, in the manual's order.
func (c *config) keys() []stackconfig.Setting {
	keys := append(stackconfig.Table(&c.settings), []stackconfig.Setting{
		{Key: "vpc-id", Context: matching(&c.vpc, idPattern("vpc"), "one id, such as vpc-0123456789abcdef0")},
		{Key: "subnet-ids", Context: idList(&c.subnets, "subnet", maxSubnets)},
		{Key: "security-group-ids", Context: idList(&c.securityGroups, "sg", maxSecurityGroups)},
		{Key: "alarm-topic", Context: matching(&c.alarmTopic, topicPattern, topicForm)},
		{Key: "log-retention", Context: days(&c.logRetention)},
		// Neither CloudWatch Logs nor an IAM policy takes an alias.
		{Key: "kms-key", Context: matching(&c.kmsKey, `arn:aws[a-z-]*:kms:[a-z0-9-]+:\d{12}:key/[\w-]+`,
			"a key's ARN and not an alias, such as arn:aws:kms:us-east-1:123456789012:key/1234abcd-12ab-34cd-56ef-1234567890ab")},
		{Key: "permissions-boundary", Context: matching(&c.permissionsBoundary, boundaryPattern, boundaryForm)},
	}...)
	zones := &keys[slices.IndexFunc(keys, func(k stackconfig.Setting) bool { return k.Key == "hosted-zones" })]
	zones.Context = zonesOrTokens(&c.settings.AddOns.HostedZones, zones.Context)
	processor := stackconfig.Setting{Key: "architecture", Context: stackconfig.OneOf(&c.architecture, ARM64, AMD64)}
	return slices.Insert(keys, 1, processor)
}

// naming lets an error call a setting what its user called it.
type naming struct {
	// kind comes before the first name in a message.
	kind string
	name func(key string) string
}

func (n naming) refuse(key, format string, args ...any) error {
	return fmt.Errorf(n.kind+n.name(key)+" "+format, args...)
}

// readConfig reads the text of the given keys, and reports every wrong one at once.
func readConfig(given map[string]string, names naming) (config, error) {
	c := config{settings: settings.Default(), architecture: ARM64, logRetention: 30}
	var faults []error
	for _, setting := range c.keys() {
		if value, ok := given[setting.Key]; ok {
			if err := setting.Context(value); err != nil {
				faults = append(faults, names.refuse(setting.Key, "cannot be %q; %w", value, err))
			}
		}
	}
	if _, ok := given[stackconfig.AutoScaling]; !ok && c.vpc != "" {
		c.settings.AutoScaling = false // It needs one more endpoint, which a released stack's VPC may lack.
	}
	if len(faults) == 0 {
		faults = c.conflicts(names)
	}
	return c, errors.Join(faults...)
}

// conflicts finds values that are each valid, but not together.
func (c *config) conflicts(n naming) (faults []error) {
	switch {
	case c.vpc != "" && c.subnets == nil:
		faults = append(faults, n.refuse("vpc-id", "needs %s too", n.name("subnet-ids")))
	case c.vpc == "" && c.subnets != nil:
		faults = append(faults, n.refuse("subnet-ids", "needs %s too", n.name("vpc-id")))
	case c.vpc == "" && c.securityGroups != nil:
		faults = append(faults, n.refuse("security-group-ids", "needs %s and %s too", n.name("vpc-id"), n.name("subnet-ids")))
	}
	dns := c.settings.DNS
	if dns.Timeout.Duration > maxPolls*dns.PollInterval.Duration {
		faults = append(faults, n.refuse("dns-timeout",
			"(%s) is more than %d times %s (%s), which would overflow a Step Functions history; poll less often or give up sooner",
			dns.Timeout, maxPolls, n.name("dns-poll-interval"), dns.PollInterval))
	}
	if dns.Mode == settings.DNSResolver && dns.Settle.Duration >= dns.Timeout.Duration {
		faults = append(faults, n.refuse("dns-settle", "(%s) must be shorter than %s (%s), or a run would end before its first lookup",
			dns.Settle, n.name("dns-timeout"), dns.Timeout))
	}
	return faults
}

// tokenStart begins the text that the CDK puts in place of a value that only CloudFormation will know.
const tokenStart = "${Token["

// isToken is true of a value that cannot be checked yet.
func isToken(value string) bool { return strings.Contains(value, tokenStart) }

func fits(pattern, value string) bool {
	return isToken(value) || regexp.MustCompile(`^(`+pattern+`)$`).MatchString(value)
}

func matching(into *string, pattern, form string) stackconfig.Reader {
	return func(value string) error {
		if !fits(pattern, value) {
			return errors.New("accepted: " + form)
		}
		*into = value
		return nil
	}
}

func idList(into *[]string, kind string, most int) stackconfig.Reader {
	return func(value string) error {
		ids := lo.Uniq(lo.Map(strings.Split(value, ","), func(id string, _ int) string { return strings.TrimSpace(id) }))
		if len(ids) > most || !lo.EveryBy(ids, func(id string) bool { return fits(idPattern(kind), id) }) {
			return fmt.Errorf("accepted: 1 to %d ids such as %s-0123456789abcdef0, separated by commas", most, kind)
		}
		*into = ids
		return nil
	}
}

func idPattern(kind string) string { return kind + `-([0-9a-f]{8}|[0-9a-f]{17})` }

// zonesOrTokens keeps tokens from the reader of zone ids, which knows nothing of the CDK.
func zonesOrTokens(into *string, readIDs stackconfig.Reader) stackconfig.Reader {
	return func(value string) error {
		tokens, ids := lo.FilterReject(strings.Split(value, ","), func(id string, _ int) bool { return isToken(id) })
		if err := readIDs(commas(ids)); err != nil {
			return err
		}
		*into = commas(lo.Compact(append([]string{*into}, tokens...)))
		return nil
	}
}

func days(into *int) stackconfig.Reader {
	return func(value string) (err error) {
		if !slices.Contains(retentionDays, value) {
			return errors.New("accepted: one of these numbers of days: " + strings.Join(retentionDays, ", "))
		}
		*into, err = strconv.Atoi(value)
		return err
	}
}
