// Package api is elbsync's JSON contract: what a replay asks, what it answers,
// and the events that elbsync publishes.
package api

// KeepAlive is a payload that register, reconcile and dnscheck answer with {}, and do nothing about.
// A stack in a VPC sends it daily, so that Lambda does not take the functions for idle.
const KeepAlive = `{"keepAlive":true}`

// Request is the short form of a replay.
type Request struct {
	// Instances holds instance ids. With Explain, it may also hold private IP addresses and values of the Name tag.
	Instances []string `json:"instances,omitempty"`
	// LoadBalancers holds names or ARNs.
	LoadBalancers []string `json:"loadBalancers,omitempty"`
	// TargetGroups holds names or ARNs. A group that elbsync made stands for its load balancer.
	TargetGroups []string `json:"targetGroups,omitempty"`

	// GrantDrain holds instance ids. They are all granted a drain, or none is if a group would fall below its
	// min-healthy. A grant keeps them out for two minutes, in which the caller has to set the drain tag.
	GrantDrain []string `json:"grantDrain,omitempty"`
	// RevokeDrain is Instances, but first ends the instances' grants.
	RevokeDrain []string `json:"revokeDrain,omitempty"`
	// LifecycleActions looks at the instances that wait in a lifecycle hook of elbsync's.
	LifecycleActions bool `json:"lifecycleActions,omitempty"`
	// AddOn limits the work on LoadBalancers to one add-on. AddOnDNS with no load balancer searches
	// the hosted zones for records that the table does not know.
	AddOn AddOnKind `json:"addOn,omitempty"`
	// AnnouncedChange is the id of a change in Route 53, for which EventDNSNameReady has been published.
	AnnouncedChange string `json:"announcedChange,omitempty"`

	// Pause stops every write to ELB and the add-ons when it is true, and resumes them when it is false.
	// Such a request names nothing else.
	Pause *bool `json:"pause,omitempty"`
	// Reason says why elbsync is paused, or why a drain is asked for.
	Reason string `json:"reason,omitempty"`

	// DryRun reports the changes and writes nothing anywhere.
	DryRun bool `json:"dryRun,omitempty"`
	// Force lifts RemovalHeld, ReplacementRequired and DrainRefused.
	Force bool `json:"force,omitempty"`
	// KeepGrace makes the replay wait out the grace as an event would. It is for programs, which cannot
	// vouch that the tags are as somebody meant them.
	KeepGrace bool `json:"keepGrace,omitempty"`

	// Status is a dry run that also fills Report.Resources. With nothing named it lists
	// every resource as last stored, without listeners or groups, and asks ELB nothing.
	// The sweep function also lists the tagged resources that are not stored, as skipped with NotReached.
	Status bool `json:"status,omitempty"`
	// Explain is a dry run that fills Report.Verdicts for Instances, and Report.Resources
	// for the resources that select or hold them.
	Explain bool `json:"explain,omitempty"`
}
