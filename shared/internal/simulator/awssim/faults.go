package awssim

import (
	"context"
	"strings"
	"time"

	"github.com/elbsync/elbsync/shared/settings"
)

// Fault is a way for a call to go wrong. The empty one is none.
type Fault string

// The faults.
const (
	Throttle    Fault = "throttle"
	ServerError Fault = "server-error"
	Denied      Fault = "access-denied"
	// Hang never answers, and applies nothing.
	Hang Fault = "hang"
	// ReplyLost applies the call and resets the connection; ReplyHangs applies it and never answers.
	ReplyLost  Fault = "reply-lost"
	ReplyHangs Fault = "reply-hangs"
	// Stale answers a read of EC2, Auto Scaling, ELB, the Tagging API or the table's index as of 1 s to Config.Staleness ago.
	Stale Fault = "stale"
	// Partial leaves out the first and every other entry of a table, SQS or PutEvents batch.
	Partial Fault = "partial"
	// Kill ends the invocation just before the call, and KillAfter just after its effect.
	Kill      Fault = "kill"
	KillAfter Fault = "kill-after"
)

// Faults lists them all.
var Faults = []Fault{Throttle, ServerError, Denied, Hang, ReplyLost, ReplyHangs, Stale, Partial, Kill, KillAfter}

func (f Fault) lostReply() error {
	switch f {
	case ReplyLost:
		return errReset
	case ReplyHangs:
		return context.DeadlineExceeded
	case KillAfter:
		return context.Canceled
	default:
		return nil
	}
}

// Selectors lists the words that Call.Is knows: classes of calls, then operations.
var Selectors = strings.Fields(`all writes elb elb-reads elb-writes ec2 tagging table sqs states events dns auto-scaling route53 waf shield
	DescribeInstances DescribeLoadBalancers DescribeTags DescribeListeners DescribeRules DescribeListenerCertificates DescribeListenerAttributes
	DescribeTargetGroups DescribeTargetGroupAttributes DescribeTargetHealth DescribeInstanceHealth
	CreateTargetGroup ModifyTargetGroup ModifyTargetGroupAttributes DeleteTargetGroup
	CreateListener ModifyListener DeleteListener RegisterTargets DeregisterTargets
	CreateRule ModifyRule DeleteRule AddListenerCertificates RemoveListenerCertificates ModifyListenerAttributes
	RegisterInstancesWithLoadBalancer DeregisterInstancesFromLoadBalancer
	GetResources SendMessageBatch ReceiveMessage DeleteMessageBatch ChangeMessageVisibilityBatch StartExecution PutEvents
	BatchGetItem Query BatchWriteItem TransactWriteItems PutItem DeleteItem AskResolver AskNameServer
	DescribeAutoScalingInstances DescribeLifecycleHooks RecordLifecycleActionHeartbeat CompleteLifecycleAction
	GetHostedZone ListResourceRecordSets ChangeResourceRecordSets GetChange
	GetWebACLForResource AssociateWebACL DisassociateWebACL DescribeProtection CreateProtection DeleteProtection`)

// Is reports whether the call is one of those that a word of Selectors stands for.
func (c *Call) Is(selector string) bool {
	switch selector {
	case "all":
		return true
	case "writes":
		return c.Write
	case "elb":
		return c.IsELB()
	case "elb-reads":
		return c.IsELB() && !c.Write
	case "elb-writes":
		return c.IsELB() && c.Write
	}
	return selector == c.Operation || selector == string(c.Service)
}

// Rule gives a fault to some calls.
type Rule struct {
	Fault Fault
	// Calls is a word of Selectors.
	Calls string
	// Function is empty for all.
	Function settings.Function
	// Skip lets so many matching calls pass first.
	Skip int
	// Count and For each end the rule, unless they are zero.
	Count int
	For   time.Duration

	until time.Time
	seen  int
}

// Inject adds a rule. The earliest rule that claims a call decides its fault.
func (a *AWS) Inject(rule Rule) {
	rule.until = a.Clock.Now().Add(rule.For)
	a.rules = append(a.rules, &rule)
}

// Heal removes every rule.
func (a *AWS) Heal() { a.rules = nil }

func (a *AWS) faultOf(call *Call) Fault {
	for _, r := range a.rules {
		if !call.Is(r.Calls) || r.Function != "" && r.Function != call.Function || r.For > 0 && !call.Time.Before(r.until) {
			continue
		}
		if r.seen++; r.seen > r.Skip && (r.Count == 0 || r.seen <= r.Skip+r.Count) {
			return r.Fault
		}
	}
	if a.FaultOf != nil {
		return a.FaultOf(call)
	}
	return ""
}

// admit returns the error of a call that AWS does not get to look at.
func (a *AWS) admit(call *Call) error {
	service := services[call.Service]
	switch {
	case call.Fault == Hang:
		return context.DeadlineExceeded
	case call.Fault == ServerError:
		return errServer
	case call.Fault == Denied:
		return refusal(service.denied, "User: %s is not authorized to perform: %s on resource: %s because no identity-based policy allows the %s action",
			session(roleName(call.Function)), call.Action, call.Resource, call.Action)
	case call.Fault == Throttle, a.RateLimits && !a.withinRate(call):
		return refusal(service.throttled, "Rate exceeded")
	}
	return nil
}
