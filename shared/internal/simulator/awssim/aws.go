// Package awssim is the embedded AWS: a strict, stateful fake of every service that
// elbsync calls, on a virtual clock. docs/simulator.md says what it models.
//
// The functions reach it through [AWS.Clients], where each call costs time, is recorded
// and can fail. Everyone else uses the methods of [AWS], which cost nothing but emit the
// same events. Maps and slices in the values that it returns must not be changed.
package awssim

import (
	"fmt"
	"time"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
	"github.com/elbsync/elbsync/shared/internal/simulator/memtable"
	"github.com/elbsync/elbsync/shared/internal/simulator/virtual"
)

// Where the embedded AWS is, and the names of the stack's resources in it.
const (
	Partition    = "aws"
	Account      = "123456789012"
	Region       = "us-east-1"
	DefaultVPC   = "vpc-0a1b2c3d4e5f60001"
	TableName    = "elbsync-state"
	StateMachine = "arn:aws:states:" + home + ":stateMachine:elbsync-readiness"

	home      = Region + ":" + Account
	elbPrefix = "arn:aws:elasticloadbalancing:" + home + ":"
)

// Config is how AWS behaves. It may be changed at any time.
type Config struct {
	// Latency is how long a call takes. Its effect lands halfway.
	Latency time.Duration
	// PageSize caps every page, whatever the caller asks for. Zero leaves AWS's sizes.
	PageSize int
	// RateLimits switches on the documented token buckets.
	RateLimits bool
	// TagEventsOnCreate also emits a tag change for tags set at creation. AWS does not say whether it does.
	TagEventsOnCreate bool
	// RepeatIgnoresTags lets a repeated CreateTargetGroup succeed although its tags differ. AWS does not say whether it does.
	RepeatIgnoresTags bool
	// NoGroupsIsAnError answers TargetGroupNotFound for a load balancer that has no groups. AWS does not say whether it does.
	NoGroupsIsAnError bool
	// NLBSkipsWeightZero leaves the targets of an NLB's group unused while it has no weight. AWS does not say whether it does.
	NLBSkipsWeightZero bool
	// NLBRefusesMixedTargets refuses an NLB's action that has both instance and ip groups. AWS does not say whether it does.
	NLBRefusesMixedTargets bool
	// NLBFailoverSkipsWeightZero keeps a group with no weight out of an NLB's DNS failover. AWS does not say whether it does.
	NLBFailoverSkipsWeightZero bool

	// BootTime is from pending to running, and StopTime from stopping or shutting-down to the end.
	BootTime, StopTime time.Duration
	// ProvisioningTime is from a load balancer's creation to active.
	ProvisioningTime time.Duration
	// EC2Lag is how far DescribeInstances is behind the events.
	EC2Lag time.Duration
	// AutoScalingLag is how far DescribeAutoScalingInstances is behind the events.
	AutoScalingLag time.Duration
	// ELBLag is how long a new load balancer, group or listener, or a function's new rule, is not found.
	ELBLag time.Duration
	// ELBInstanceLag is how far behind the events a registration sees the instances.
	ELBInstanceLag time.Duration
	// NewTagLag is how long a new load balancer, group, listener or rule is shown without tags.
	NewTagLag time.Duration
	// InUseLag is how long a group is still in use after its listener has gone.
	InUseLag time.Duration
	// PropagationDelay is how long new requests still reach a group that has left an action or lost its weight.
	PropagationDelay time.Duration
	// TaggingLag is how long the Tagging API lists a deleted resource.
	TaggingLag time.Duration
	// Staleness is the most that a read with the fault Stale is behind. The least is a second.
	Staleness time.Duration

	// DNSDelay is from active to the name's existing on the first name server.
	// It is read when the load balancer is created.
	DNSDelay time.Duration
	// NameServerLag is how much later the last name server, which the resolver asks, has the name.
	NameServerLag time.Duration
	NegativeTTL   time.Duration
	// UnreachableNameServers is how many of the NameServers never answer a direct query.
	UnreachableNameServers int

	// RecordSyncTime is how long a change in Route 53 is pending.
	RecordSyncTime time.Duration
	// WebACLs holds the ARNs that exist.
	WebACLs              []string
	NoShieldSubscription bool

	// Certificates holds the ARNs that are issued, and UnissuedCertificates those that have only been requested.
	Certificates, UnissuedCertificates []string
	// TLSPolicies holds the names that exist. AWS keeps adding some, so without it any name of the right form does.
	TLSPolicies []string
	// HiddenAttributes holds the keys of target group attributes that ELB accepts but never shows.
	HiddenAttributes []string
	Quotas           Quotas
}

// Quotas are ELB's.
type Quotas struct {
	Groups, Listeners, TargetsPerGroup, TargetsPerBalancer int
	// These span all the listeners of a load balancer, and leave out default rules and default certificates.
	Rules, Certificates, GroupsPerBalancer int
}

// DefaultConfig returns a quiet account with the default quotas.
func DefaultConfig() Config {
	return Config{
		Latency: 50 * time.Millisecond, RateLimits: true,
		BootTime: 15 * time.Second, StopTime: 10 * time.Second, ProvisioningTime: time.Minute,
		InUseLag: 5 * time.Second, TaggingLag: 20 * time.Minute, Staleness: 5 * time.Second,
		DNSDelay: 20 * time.Second, NegativeTTL: time.Minute, RecordSyncTime: 30 * time.Second,
		Quotas: Quotas{
			Groups: 3000, Listeners: 50, TargetsPerGroup: 1000, TargetsPerBalancer: 3000,
			Rules: 100, Certificates: 25, GroupsPerBalancer: 100,
		},
	}
}

// Hooks let a test steer and watch. Each may be nil, and none may wait.
type Hooks struct {
	// LatencyOf replaces Config.Latency.
	LatencyOf func(*Call) time.Duration
	// FaultOf is asked about each call that no injected rule claims.
	FaultOf func(*Call) Fault
	// BeforeWrite sees each write just before it is applied or refused.
	BeforeWrite func(*Call)
	// OnInstancesRead sees each page of DescribeInstances, as the caller will get it.
	OnInstancesRead func(*Call, []Instance)
	// OnCall sees each call just after its effect, or its failure.
	OnCall func(*Call)
	// OnEvent sees each event on the default bus. The stack sets it.
	OnEvent func(Event)
	// OnExecution is told of each new execution. The stack sets it.
	OnExecution func(*Execution)
}

// AWS is one account in one region.
type AWS struct {
	Config
	Hooks
	Clock *virtual.Clock
	// Calls holds every call so far, in the order of their effects. It may be reset.
	Calls []*Call
	// Quiet suppresses events, for building a world that was there all along.
	Quiet bool
	// NextIsProbe makes the next invocation one that only looks at a run: its calls have no latency and no fault.
	NextIsProbe bool
	// Table is the table's content.
	Table memtable.Table

	UrgentQueue, InstancesQueue, BalancersQueue, DeadLetters *Queue
	AddOnQueues                                              map[api.AddOnKind]*Queue

	autoScaling
	route53State
	protections

	instances registry[Instance]
	holders   registry[string] // an address's instance
	freed     []string         // IPv4 addresses, which the next launches take
	balancers registry[Balancer]
	groups    registry[Group]
	listeners map[string]*registry[Listener] // by load balancer
	targets   map[string]*registry[target]   // by group, or Classic load balancer
	named     map[string][]string            // every ARN that a group's name has had
	deleted   []deletion

	indexLog   []indexChange
	executions map[string]*Execution
	resolver   resolver
	buckets    map[string]*bucket
	rules      []*Rule
	tagVersion map[string]int
	traffic    *Traffic // nil until it is watched
	serial     int
}

// New returns an empty account.
func New(c *virtual.Clock, config Config) *AWS {
	a := &AWS{
		Config: config, Clock: c,
		listeners: map[string]*registry[Listener]{}, targets: map[string]*registry[target]{},
		named: map[string][]string{}, executions: map[string]*Execution{},
		buckets: map[string]*bucket{}, tagVersion: map[string]int{},
	}
	a.InstancesQueue, a.BalancersQueue = a.newQueue("instances"), a.newQueue("balancers")
	a.UrgentQueue, a.DeadLetters = a.newQueue("urgent"), a.newQueue("dead-letters")
	a.AddOnQueues = lo.SliceToMap(api.AddOnKinds(), func(kind api.AddOnKind) (api.AddOnKind, *Queue) { return kind, a.newQueue(string(kind)) })
	a.LifecycleHooks, a.WebACLOf, a.ProtectionOf = map[string][]LifecycleHook{}, map[string]string{}, map[string]model.Protection{}
	return a
}

func (a *AWS) next() int {
	a.serial++
	return a.serial
}

// hexID returns 16 hex digits that look random, and differ from all before.
func (a *AWS) hexID() string { return fmt.Sprintf("%016x", uint64(a.next())*0x9e3779b97f4a7c15) }

func (a *AWS) uuid() string { return fmt.Sprintf("00000000-0000-4000-8000-%012x", a.next()) }

// view is AWS as one caller sees it.
type view struct {
	*AWS
	// at is now, except in a stale read.
	at time.Time
	// call is nil for an outside actor.
	call *Call
}

func (a *AWS) outside() view { return view{AWS: a, at: a.Clock.Now()} }

func (v view) visible(created time.Time) bool { return !v.at.Before(created.Add(v.lag(v.ELBLag))) }

// lag is zero for an outside actor, who sees everything at once.
func (v view) lag(d time.Duration) time.Duration {
	if v.call == nil {
		return 0
	}
	return d
}

// refused reports whether a Partial fault leaves out entry i of a batch: the first and every other one.
func (v view) refused(i int) bool { return v.call.Fault == Partial && i%2 == 0 }
