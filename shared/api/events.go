package api

// EventSource is the source of every event that elbsync publishes on the default bus.
const EventSource = "elbsync"

// Detail types of the published events.
const (
	// EventReady carries a Ready.
	EventReady = "Load Balancer Ready"
	// EventNotReady carries a NotReady.
	EventNotReady = "Load Balancer Not Ready"
	// EventDNSNameReady carries a DNSNameReady.
	EventDNSNameReady = "DNS Name Ready"
	// EventProblem carries a Finding.
	EventProblem = "Reconcile Problem"
)

// Ready announces a load balancer that is active, has its listeners and resolves.
type Ready struct {
	LoadBalancerARN string   `json:"loadBalancerArn"`
	Name            string   `json:"name"`
	DNSName         string   `json:"dnsName"`
	Addresses       []string `json:"addresses"`
	// DNSVerified is false only in dns-mode off.
	DNSVerified bool `json:"dnsVerified"`
}

// NotReady announces a readiness run that failed or ran out of time.
type NotReady struct {
	LoadBalancerARN string `json:"loadBalancerArn"`
	// Reason is a sentence for people, unlike a Finding's.
	Reason string `json:"reason"`
}

// DNSNameReady announces an alias that all of its hosted zone's name servers have.
type DNSNameReady struct {
	LoadBalancerARN string `json:"loadBalancerArn"`
	// DNSName is the declared name, and not the load balancer's own.
	DNSName      string `json:"dnsName"`
	HostedZoneID string `json:"hostedZoneId"`
}
