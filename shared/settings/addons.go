package settings

import (
	"slices"
	"strings"

	"github.com/elbsync/elbsync/shared/api"
)

// AddOnConcurrency is how many batches of each add-on's queue Reconcile may work on, besides those of its own queue.
const AddOnConcurrency = 2

// AddOns says which add-ons the stack may use. It holds no list, so that Settings stays comparable.
type AddOns struct {
	// HostedZones holds zone ids, with commas between.
	HostedZones string `json:"hostedZones,omitempty"`
	WAF         bool   `json:"waf,omitempty"`
	Shield      bool   `json:"shield,omitempty"`

	// Each add-on has a queue of its own, so that a service which does not answer holds up no other work. These are URLs.
	DNSQueue    string `json:"dnsQueue,omitempty"`
	WAFQueue    string `json:"wafQueue,omitempty"`
	ShieldQueue string `json:"shieldQueue,omitempty"`
}

// Zones returns the ids of the hosted zones.
func (a AddOns) Zones() []string {
	return strings.FieldsFunc(a.HostedZones, func(r rune) bool { return r == ',' })
}

// Has tells whether the add-on's context key is set.
func (a AddOns) Has(kind api.AddOnKind) bool {
	return kind == api.AddOnDNS && a.HostedZones != "" || kind == api.AddOnWAF && a.WAF || kind == api.AddOnShield && a.Shield
}

// Enabled lists the add-ons whose context keys are set.
func (a AddOns) Enabled() []api.AddOnKind {
	return slices.DeleteFunc(api.AddOnKinds(), func(kind api.AddOnKind) bool { return !a.Has(kind) })
}

// Queue returns the URL of the add-on's queue.
func (a AddOns) Queue(kind api.AddOnKind) string {
	return map[api.AddOnKind]string{api.AddOnDNS: a.DNSQueue, api.AddOnWAF: a.WAFQueue, api.AddOnShield: a.ShieldQueue}[kind]
}

// WithQueues returns the add-ons with the URL of each enabled one's queue.
func (a AddOns) WithQueues(urlOf func(api.AddOnKind) string) AddOns {
	queues := map[api.AddOnKind]string{}
	for _, kind := range a.Enabled() {
		queues[kind] = urlOf(kind)
	}
	a.DNSQueue, a.WAFQueue, a.ShieldQueue = queues[api.AddOnDNS], queues[api.AddOnWAF], queues[api.AddOnShield]
	return a
}
