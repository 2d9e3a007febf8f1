// Package settings is what the stack tells the functions, and the sizes that both rely on.
package settings

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/elbsync/elbsync/shared/api"
)

// Variable is the environment variable that holds a function's Settings, as JSON.
const Variable = "ELBSYNC_SETTINGS"

// DNSMode is how readiness checks a name.
type DNSMode string

// The DNS modes.
const (
	DNSAuthoritative DNSMode = "authoritative"
	DNSResolver      DNSMode = "resolver"
	DNSOff           DNSMode = "off"
)

// Settings configures a function.
type Settings struct {
	Mode          api.Mode `json:"mode"`
	SweepInterval Duration `json:"sweepInterval"`
	DNS           DNS      `json:"dns"`
	AutoScaling   bool     `json:"autoScaling,omitempty"`
	AddOns        AddOns   `json:"addOns,omitzero"`
	// CopyTags holds the tag keys that are copied from a load balancer to all that is made for it, with commas between.
	// It is not a slice, so that Settings can be compared.
	CopyTags string `json:"copyTags,omitempty"`

	Partition string `json:"partition"`
	Region    string `json:"region"`
	Account   string `json:"account"`

	// Table is a name.
	Table string `json:"table"`
	// The queues are URLs.
	UrgentQueue     string `json:"urgentQueue,omitempty"`
	InstancesQueue  string `json:"instancesQueue,omitempty"`
	BalancersQueue  string `json:"balancersQueue,omitempty"`
	DeadLetterQueue string `json:"deadLetterQueue,omitempty"`
	// StateMachine is an ARN. Only reconcile has it.
	StateMachine string `json:"stateMachine,omitempty"`
}

// CopiedTagKeys returns the keys in CopyTags.
func (s Settings) CopiedTagKeys() []string {
	return strings.FieldsFunc(s.CopyTags, func(r rune) bool { return r == ',' })
}

// DNS configures readiness.
type DNS struct {
	Mode DNSMode `json:"mode"`
	// Resolver is HOST:PORT, or empty for the system's.
	Resolver     string   `json:"resolver,omitempty"`
	PollInterval Duration `json:"pollInterval"`
	Settle       Duration `json:"settle"`
	Timeout      Duration `json:"timeout"`
}

// Default returns the settings of a stack deployed with no context, before it has resources.
func Default() Settings {
	return Settings{
		Mode:          api.ModeSync,
		SweepInterval: Duration{5 * time.Minute},
		AutoScaling:   true,
		DNS: DNS{
			Mode:         DNSAuthoritative,
			PollInterval: Duration{10 * time.Second},
			Settle:       Duration{2 * time.Minute},
			Timeout:      Duration{30 * time.Minute},
		},
	}
}

// Parse reads the value of Variable.
func Parse(value string) (Settings, error) {
	const cure = "the stack sets it, so deploy it again"
	s := Default()
	s.AutoScaling = false // A stack that does not say so has not granted its permissions.
	if err := json.Unmarshal([]byte(value), &s); err != nil {
		return Settings{}, fmt.Errorf("read %s: %w; %s", Variable, err, cure)
	}
	if s.Partition == "" || s.Region == "" || s.Account == "" || s.Table == "" {
		return Settings{}, fmt.Errorf("%s lacks the partition, region, account or table; %s", Variable, cure)
	}
	if s.Mode != api.ModeSync && s.Mode != api.ModeObserve {
		return Settings{}, fmt.Errorf("%s has mode %q, not sync or observe; %s", Variable, s.Mode, cure)
	}
	if s.DNS.Mode != DNSAuthoritative && s.DNS.Mode != DNSResolver && s.DNS.Mode != DNSOff {
		return Settings{}, fmt.Errorf("%s has DNS mode %q, not authoritative, resolver or off; %s", Variable, s.DNS.Mode, cure)
	}
	if min(s.SweepInterval.Duration, s.DNS.PollInterval.Duration, s.DNS.Timeout.Duration) <= 0 {
		return Settings{}, fmt.Errorf("%s has an interval or timeout that is not above zero; %s", Variable, cure)
	}
	return s, nil
}

// Duration is a time.Duration that is written as text, such as "5m".
type Duration struct{ time.Duration }

// MarshalText implements encoding.TextMarshaler.
func (d Duration) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (d *Duration) UnmarshalText(text []byte) (err error) {
	d.Duration, err = time.ParseDuration(string(text))
	return err
}
