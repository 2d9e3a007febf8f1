// Package eventnames is the one table of AWS's event names for the stack's rules, the parsers and the simulator.
package eventnames

import "slices"

// The detail types of EventBridge events.
const (
	StateChange = "EC2 Instance State-change Notification"
	SpotWarning = "EC2 Spot Instance Interruption Warning"
	TagChange   = "Tag Change on Resource"
	APICall     = "AWS API Call via CloudTrail"
	Scheduled   = "Scheduled Event"
	Rebalance   = "EC2 Instance Rebalance Recommendation"

	LaunchAction    = "EC2 Instance-launch Lifecycle Action"
	TerminateAction = "EC2 Instance-terminate Lifecycle Action"
	Launched        = "EC2 Instance Launch Successful"
	Terminated      = "EC2 Instance Terminate Successful"
)

// AutoScalingEvents are the detail types of Auto Scaling's own events that the stack's rule matches.
var AutoScalingEvents = []string{LaunchAction, TerminateAction, Launched, Terminated}

// Standby has no event of its own, so only CloudTrail tells of it.
const (
	AutoScalingSource = "autoscaling.amazonaws.com"
	EnterStandby      = "EnterStandby"
	ExitStandby       = "ExitStandby"
)

// ELBSource is the eventSource of a call to either ELB API.
const ELBSource = "elasticloadbalancing.amazonaws.com"

// The ELB calls that create, delete or tag a resource. Every other write only edits one.
const (
	CreateLoadBalancer = "CreateLoadBalancer"
	CreateTargetGroup  = "CreateTargetGroup"
	DeleteLoadBalancer = "DeleteLoadBalancer"
	DeleteTargetGroup  = "DeleteTargetGroup"
	AddTags            = "AddTags"
	RemoveTags         = "RemoveTags"
)

// The ELB calls that edit one part of a group, or the instances of a Classic load balancer.
const (
	ModifyTargetGroup           = "ModifyTargetGroup"
	ModifyTargetGroupAttributes = "ModifyTargetGroupAttributes"
	RegisterTargets             = "RegisterTargets"
	DeregisterTargets           = "DeregisterTargets"
	DeregisterInstances         = "DeregisterInstancesFromLoadBalancer"
)

// RoutingCalls are the calls that edit a listener's rules, extra certificates or attributes.
var RoutingCalls = []string{
	"CreateRule", "ModifyRule", "DeleteRule", "SetRulePriorities",
	"AddListenerCertificates", "RemoveListenerCertificates", "ModifyListenerAttributes",
}

// WatchedCalls are the calls of both ELB APIs that the stack's rule matches, in the template's order.
var WatchedCalls = append([]string{
	CreateLoadBalancer, DeleteLoadBalancer, AddTags, RemoveTags,
	"CreateListener", "ModifyListener", "DeleteListener",
	CreateTargetGroup, ModifyTargetGroup, ModifyTargetGroupAttributes, DeleteTargetGroup,
	RegisterTargets, DeregisterTargets, DeregisterInstances,
	"SetSubnets", "AttachLoadBalancerToSubnets", "DetachLoadBalancerFromSubnets",
}, RoutingCalls...)

// IsRelevantCall reports whether a call can change what elbsync looks after.
// No rule matches RegisterInstancesWithLoadBalancer, but a person may replay it.
func IsRelevantCall(name string) bool {
	return slices.Contains(WatchedCalls, name) || name == "RegisterInstancesWithLoadBalancer"
}
