// Package stackconfig is the table of the stack's settings, which the CDK app and scenario files share.
package stackconfig

import (
	"errors"
	"fmt"
	"net"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/settings"
)

// Reader stores a value as a user typed it, or says which values it accepts.
type Reader func(value string) error

// Setting is a key, and how its value is read from the CDK's context and from a scenario.
type Setting struct {
	// Key lacks the prefix elbsync:, which only the context has.
	Key     string
	Context Reader
	// Scenario is nil for a setting that the simulator has no use for.
	Scenario Reader
}

// Table returns the settings, which read into s. A key that is not given keeps its value from settings.Default.
// A scenario's durations have ranges of their own, and need not be whole, because no AWS service has to take them.
func Table(s *settings.Settings) []Setting {
	const anyUnit, second, minute, hour = time.Nanosecond, time.Second, time.Minute, time.Hour
	mode := OneOf(&s.Mode, api.ModeSync, api.ModeObserve)
	dnsMode := OneOf(&s.DNS.Mode, settings.DNSAuthoritative, settings.DNSResolver, settings.DNSOff)
	return []Setting{
		{"mode", mode, mode},
		{"sweep-interval",
			duration(&s.SweepInterval, minute, minute, hour, "whole minutes from 1m to 1h, such as 5m"),
			duration(&s.SweepInterval, anyUnit, minute, 24*hour, "off, or 1m to 24h, such as 5m")},
		{"dns-mode", dnsMode, dnsMode},
		{"dns-resolver", hostPort(&s.DNS.Resolver), nil},
		{"dns-poll-interval",
			duration(&s.DNS.PollInterval, second, second, hour, "whole seconds from 1s to 1h, such as 10s"),
			duration(&s.DNS.PollInterval, anyUnit, second, hour, "1s to 1h, such as 10s")},
		{"dns-settle",
			duration(&s.DNS.Settle, second, 0, 24*hour, "whole seconds from 0s to 24h, such as 2m"),
			duration(&s.DNS.Settle, anyUnit, 0, hour, "0s to 1h, such as 2m")},
		{"dns-timeout",
			duration(&s.DNS.Timeout, second, second, 24*hour, "whole seconds from 1s to 24h, such as 30m"),
			duration(&s.DNS.Timeout, anyUnit, second, 2*hour, "1s to 2h, such as 30m")},
		{AutoScaling, onOrOff(&s.AutoScaling), onOrOff(&s.AutoScaling)},
		{"hosted-zones", hostedZones(&s.AddOns), nil},
		{"add-ons", addOns(&s.AddOns), addOns(&s.AddOns)},
		{"copy-tags", tagKeys(&s.CopyTags), tagKeys(&s.CopyTags)},
	}
}

// These keep the functions' environment and policies within their limits. A policy repeats the keys several times.
const maxCopiedTags, maxCopiedLength = 10, 200

// tagKey has the characters that ELB allows in a key, and that IAM allows in a policy.
var tagKey = regexp.MustCompile(`^[\w .:/=+@À-ÖØ-öø-ÿ-]{1,128}$`)

// tagKeys splits at commas only, because a key may hold spaces.
func tagKeys(into *string) Reader {
	return func(value string) error {
		keys := lo.Uniq(lo.Compact(lo.Map(strings.Split(value, ","), func(key string, _ int) string { return strings.TrimSpace(key) })))
		copyable := func(key string) bool {
			lower := strings.ToLower(key)
			return tagKey.MatchString(key) && !strings.HasPrefix(lower, "aws:") && !strings.HasPrefix(lower, "elbsync:")
		}
		joined := strings.Join(keys, ",")
		if len(keys) > maxCopiedTags || len(joined) > maxCopiedLength || !lo.EveryBy(keys, copyable) {
			return accepted(fmt.Sprintf("up to %d tag keys of %d characters in all, such as CostCenter, separated by commas; "+
				"IAM takes only the letters of Latin-1, and none may start with aws: or elbsync:", maxCopiedTags, maxCopiedLength))
		}
		*into = joined
		return nil
	}
}

// AutoScaling is the one key whose default depends on another.
const AutoScaling = "auto-scaling"

func onOrOff(into *bool) Reader {
	return func(value string) error {
		// YAML and JSON turn the words into booleans on their way here.
		on, known := map[string]bool{"on": true, "true": true, "off": false, "false": false}[strings.ToLower(value)]
		if !known {
			return accepted("on, off")
		}
		*into = on
		return nil
	}
}

// maxZones keeps the functions' environment and policies within their limits.
const maxZones = 20

var zoneID = regexp.MustCompile(`^Z[A-Z0-9]{1,31}$`)

func hostedZones(into *settings.AddOns) Reader {
	return func(value string) error {
		// The AWS CLI prints each id after this prefix.
		ids := lo.Uniq(items(strings.ReplaceAll(value, "/hostedzone/", "")))
		if len(ids) > maxZones || !lo.EveryBy(ids, zoneID.MatchString) {
			return accepted("up to " + strconv.Itoa(maxZones) + " ids of hosted zones, such as Z0123456789ABCDEFGHIJ, separated by commas")
		}
		into.HostedZones = strings.Join(ids, ",")
		return nil
	}
}

func addOns(into *settings.AddOns) Reader {
	return func(value string) error {
		words := items(strings.ToLower(value))
		if len(lo.Without(words, string(api.AddOnWAF), string(api.AddOnShield))) > 0 {
			return accepted("waf, shield, or both with a comma between; names are switched on by hosted-zones")
		}
		into.WAF, into.Shield = lo.Contains(words, string(api.AddOnWAF)), lo.Contains(words, string(api.AddOnShield))
		return nil
	}
}

func items(list string) []string { return strings.Fields(strings.ReplaceAll(list, ",", " ")) }

// OneOf reads one of the choices, in any letter case.
func OneOf[T ~string](into *T, choices ...T) Reader {
	return func(value string) error {
		var words []string
		for _, choice := range choices {
			if strings.EqualFold(value, string(choice)) {
				*into = choice
				return nil
			}
			words = append(words, string(choice))
		}
		return accepted(strings.Join(words, ", "))
	}
}

// duration reads a multiple of unit from least to most, which form says in words.
func duration(into *settings.Duration, unit, least, most time.Duration, form string) Reader {
	return func(value string) error {
		d, err := time.ParseDuration(value)
		if err != nil || d%unit != 0 || d < least || d > most {
			return accepted(form)
		}
		into.Duration = d
		return nil
	}
}

var hostName = regexp.MustCompile(`^[\w.-]+$`)

func hostPort(into *string) Reader {
	return func(value string) error {
		host, port, splitErr := net.SplitHostPort(value)
		number, portErr := strconv.ParseUint(port, 10, 16)
		validHost := net.ParseIP(host) != nil || hostName.MatchString(host)
		if splitErr != nil || portErr != nil || number == 0 || !validHost {
			return accepted("HOST:PORT, such as 10.0.0.2:53 or [fd00::2]:53")
		}
		*into = value
		return nil
	}
}

func accepted(form string) error { return errors.New("accepted: " + form) }

// DurationText writes a duration as people type it: 5m rather than 5m0s.
func DurationText(d time.Duration) string {
	return strings.NewReplacer("h0m0s", "h", "m0s", "m").Replace(d.String())
}
