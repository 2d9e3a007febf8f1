package main

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/elbsync/elbsync/internal/stackconfig"
	"github.com/elbsync/elbsync/shared/settings"
)

const contextPrefix = "elbsync:"

// architecture is spelled as Lambda spells it.
type architecture string

const (
	arm64 architecture = "arm64"
	amd64 architecture = "x86_64"
)

func (a architecture) goarch() string {
	if a == amd64 {
		return "amd64"
	}
	return string(a)
}

// config is the validated context.
type config struct {
	settings       settings.Settings
	architecture   architecture
	vpc            string
	subnets        []string
	securityGroups []string
	alarmTopic     string
}

// Lambda's limits on a function in a VPC.
const (
	maxSubnets        = 16
	maxSecurityGroups = 5
)

// maxPolls keeps a readiness run under the 25,000 history events at which Step Functions fails it.
// A poll costs 9 events, and the remaining 7,000 are for retries.
const maxPolls = 2000

var topicARN = regexp.MustCompile(`^arn:aws[a-z-]*:sns:[a-z0-9-]+:\d{12}:[\w-]{1,256}$`)

// keys returns the functions' settings and the keys that only shape the template, in the manual's order.
func (c *config) keys() []stackconfig.Setting {
	keys := append(stackconfig.Table(&c.settings), []stackconfig.Setting{
		{Key: "vpc-id", Context: matching(&c.vpc, idPattern("vpc"), "one id, such as vpc-0123456789abcdef0")},
		{Key: "subnet-ids", Context: idList(&c.subnets, "subnet", maxSubnets)},
		{Key: "security-group-ids", Context: idList(&c.securityGroups, "sg", maxSecurityGroups)},
		{Key: "alarm-topic", Context: matching(&c.alarmTopic, topicARN,
			"a standard SNS topic's ARN, such as arn:aws:sns:us-east-1:123456789012:alerts")},
	}...)
	processor := stackconfig.Setting{Key: "architecture", Context: stackconfig.OneOf(&c.architecture, arm64, amd64)}
	return slices.Insert(keys, 1, processor)
}

// readConfig reads the elbsync: keys of the CDK's context, and reports every wrong one at once.
func readConfig(context map[string]any) (config, error) {
	c := config{settings: settings.Default(), architecture: arm64}
	keys := c.keys()
	var faults []error
	for _, name := range slices.Sorted(maps.Keys(context)) {
		if !strings.HasPrefix(strings.ToLower(name), contextPrefix) {
			continue
		}
		i := slices.IndexFunc(keys, func(k stackconfig.Setting) bool { return contextPrefix+k.Key == name })
		if i < 0 {
			faults = append(faults, unknownKey(name, keys))
			continue
		}
		value := text(context[name])
		if err := keys[i].Context(value); err != nil {
			faults = append(faults, fmt.Errorf("context key %s cannot be %q; %w", name, value, err))
		}
	}
	if _, given := context[contextPrefix+stackconfig.AutoScaling]; !given && c.vpc != "" {
		c.settings.AutoScaling = false // It needs one more endpoint, which a released stack's VPC may lack.
	}
	if len(faults) == 0 {
		faults = c.conflicts()
	}
	return c, errors.Join(faults...)
}

// conflicts finds values that are each valid, but not together.
func (c *config) conflicts() (faults []error) {
	refuse := func(format string, args ...any) { faults = append(faults, fmt.Errorf("context key "+format, args...)) }
	switch {
	case c.vpc != "" && c.subnets == nil:
		refuse("elbsync:vpc-id needs elbsync:subnet-ids too")
	case c.vpc == "" && c.subnets != nil:
		refuse("elbsync:subnet-ids needs elbsync:vpc-id too")
	case c.vpc == "" && c.securityGroups != nil:
		refuse("elbsync:security-group-ids needs elbsync:vpc-id and elbsync:subnet-ids too")
	}
	dns := c.settings.DNS
	if dns.Timeout.Duration > maxPolls*dns.PollInterval.Duration {
		refuse("elbsync:dns-timeout (%s) is more than %d times elbsync:dns-poll-interval (%s), "+
			"which would overflow a Step Functions history; poll less often or give up sooner",
			dns.Timeout, maxPolls, dns.PollInterval)
	}
	if dns.Mode == settings.DNSResolver && dns.Settle.Duration >= dns.Timeout.Duration {
		refuse("elbsync:dns-settle (%s) must be shorter than elbsync:dns-timeout (%s), "+
			"or a run would end before its first lookup", dns.Settle, dns.Timeout)
	}
	return faults
}

func unknownKey(name string, keys []stackconfig.Setting) error {
	names := make([]string, len(keys))
	for i, key := range keys {
		names[i] = key.Key
	}
	word := strings.ToLower(name)[len(contextPrefix):]
	nearest := slices.MinFunc(names, func(a, b string) int {
		return levenshtein.ComputeDistance(word, a) - levenshtein.ComputeDistance(word, b)
	})
	return fmt.Errorf("context key %s is unknown; the nearest is %s%s; accepted after %s %s",
		name, contextPrefix, nearest, contextPrefix, strings.Join(names, ", "))
}

// text returns a value as it would be typed after -c, since cdk.json can hold any JSON.
func text(value any) string {
	list, ok := value.([]any)
	if !ok {
		return strings.TrimSpace(fmt.Sprint(value))
	}
	items := make([]string, len(list))
	for i, item := range list {
		items[i] = text(item)
	}
	return strings.Join(items, ",")
}

func matching(into *string, pattern *regexp.Regexp, form string) stackconfig.Reader {
	return func(value string) error {
		if !pattern.MatchString(value) {
			return errors.New("accepted: " + form)
		}
		*into = value
		return nil
	}
}

func idList(into *[]string, kind string, most int) stackconfig.Reader {
	return func(value string) error {
		pattern := idPattern(kind)
		var ids []string
		for id := range strings.SplitSeq(value, ",") {
			id = strings.TrimSpace(id)
			if slices.Contains(ids, id) {
				continue
			}
			if !pattern.MatchString(id) || len(ids) == most {
				return fmt.Errorf("accepted: 1 to %d ids such as %s-0123456789abcdef0, separated by commas", most, kind)
			}
			ids = append(ids, id)
		}
		*into = ids
		return nil
	}
}

func idPattern(kind string) *regexp.Regexp {
	return regexp.MustCompile(`^` + kind + `-([0-9a-f]{8}|[0-9a-f]{17})$`)
}
