package api

import "time"

// Kind is what a tagged resource is. Load balancer kinds are spelled as ELB spells them.
type Kind string

// The kinds of tagged resource.
const (
	KindApplication Kind = "application"
	KindNetwork     Kind = "network"
	KindGateway     Kind = "gateway"
	KindClassic     Kind = "classic"
	KindTargetGroup Kind = "target-group"
)

// Mode is what elbsync may do to a resource.
type Mode string

// The modes. A stack is never ModeOff.
const (
	ModeSync    Mode = "sync"
	ModeObserve Mode = "observe"
	ModeOff     Mode = "off"
)

// Readiness is how far a load balancer's readiness run has come.
type Readiness string

// The readiness states. It is empty before the first run, and for a target group.
const (
	ReadinessWaiting  Readiness = "waiting"
	ReadinessReady    Readiness = "ready"
	ReadinessNotReady Readiness = "not-ready"
)

// Resource is the state of a load balancer, or of a target group of the user's own.
type Resource struct {
	ARN  string `json:"arn"`
	Name string `json:"name"`
	Kind Kind   `json:"kind,omitempty"`
	Mode Mode   `json:"mode,omitempty"`
	// Gone is true when AWS no longer has it. Groups then lists those still to be deleted.
	Gone bool `json:"gone,omitempty"`
	// Partial is true when some of it could not be read, so that listeners, groups or targets may be missing.
	Partial bool `json:"partial,omitempty"`
	// State is ELB's word for a load balancer, such as provisioning or active.
	State     string    `json:"state,omitempty"`
	DNSName   string    `json:"dnsName,omitempty"`
	Readiness Readiness `json:"readiness,omitempty"`
	// ReadinessReason says why it is not ready.
	ReadinessReason string `json:"readinessReason,omitempty"`
	// Selector, MatchAny and MinHealthy are the resource's own. A Group with Members has others.
	Selector   map[string]string   `json:"selector,omitempty"`
	MatchAny   map[string][]string `json:"matchAny,omitempty"`
	MinHealthy int                 `json:"minHealthy"`
	// CheckedAt is the time of the last full pass.
	CheckedAt time.Time `json:"checkedAt,omitzero"`
	// Overdue is true when the sweeps should have led to a full pass long since. Only the stored list sets it.
	Overdue   bool       `json:"overdue,omitempty"`
	Listeners []Listener `json:"listeners,omitempty"`
	// KeptListeners holds the listeners that elbsync made, and that still exist although their tags have gone.
	KeptListeners []Listener `json:"keptListeners,omitempty"`
	// Groups has one entry for a target group or a Classic load balancer: the resource itself.
	Groups []Group `json:"groups,omitempty"`
	// Drained holds the matching instances that the drain tag, or a granted drain, keeps out.
	Drained []string `json:"drained,omitempty"`
	// DrainGranted holds those of Drained that only a grant keeps out, because EC2 does not show their tag.
	DrainGranted []string `json:"drainGranted,omitempty"`
	// NotInService holds the matching instances that run, but that Auto Scaling has in a warm pool, on standby or terminating.
	NotInService []string `json:"notInService,omitempty"`
	// LifecycleActions holds the matching instances that wait in a lifecycle hook.
	LifecycleActions []LifecycleAction `json:"lifecycleActions,omitempty"`
	// AddOns is as last stored.
	AddOns   []AddOn   `json:"addOns,omitempty"`
	Problems []Finding `json:"problems,omitempty"`
}

// LifecycleAction is an instance that waits in a lifecycle hook.
type LifecycleAction struct {
	Instance string `json:"instance"`
	// State is Auto Scaling's word, such as Terminating:Wait.
	State string    `json:"state"`
	Since time.Time `json:"since"`
	// Message says what elbsync waits for before it completes its hook.
	Message string `json:"message,omitempty"`
}

// Listener is a listener as it is declared or, in KeptListeners, as it exists.
type Listener struct {
	Port     int32  `json:"port"`
	Protocol string `json:"protocol"`
	Exists   bool   `json:"exists"`
	// Outdated is true for one that exists, but lacks an edit of its tag: the edit waits, is held or was refused.
	Outdated bool `json:"outdated,omitempty"`
	// Group is the Name of the Group that serves it, or of the heaviest of several. A redirect has none.
	Group      string `json:"group,omitempty"`
	RedirectTo int32  `json:"redirectTo,omitempty"`
	// Routing is nil where Group or RedirectTo says it all.
	Routing *Routing `json:"routing,omitempty"`
}

// Routing is where a listener sends requests, as it is declared and as it is.
type Routing struct {
	// Declared and Actual are the default action. Declared is nil for a kept listener, and Actual for one that does not exist.
	Declared *Action `json:"declared,omitempty"`
	Actual   *Action `json:"actual,omitempty"`
	// Rules holds, by priority, the declared rules and those of elbsync's that still exist.
	Rules             []Rule        `json:"rules,omitempty"`
	ExtraCertificates []Certificate `json:"extraCertificates,omitempty"`
}

// Rule is a rule of an ALB's listener.
type Rule struct {
	Priority int32 `json:"priority"`
	// Conditions is in the words of the tags, with ELB's wildcards.
	Conditions string `json:"conditions,omitempty"`
	// Declared is nil for a rule that no tag declares, and Actual for one that does not exist.
	Declared *Action `json:"declared,omitempty"`
	Actual   *Action `json:"actual,omitempty"`
	// Parked is true while it matches no request, and only has ELB check its groups.
	Parked bool `json:"parked,omitempty"`
	// Outdated is true for one that exists, but lacks an edit of its tag. Giving up the share of an empty group is no lack.
	Outdated bool `json:"outdated,omitempty"`
}

// Action is what a listener or a rule does with a request. It is empty for an action that no tag could declare.
type Action struct {
	// Forward is overridden by Respond, if a declared action has both.
	Forward      []Weight `json:"forward,omitempty"`
	RedirectTo   int32    `json:"redirectTo,omitempty"`
	RedirectHost string   `json:"redirectHost,omitempty"`
	RedirectPath string   `json:"redirectPath,omitempty"`
	// Respond is the status code of a fixed response.
	Respond int32 `json:"respond,omitempty"`
}

// Weight is a group's part in an action. A group that is alone has the weight 1.
type Weight struct {
	// Group is a Group's Name.
	Group  string `json:"group"`
	Weight int32  `json:"weight"`
}

// Certificate is a declared extra certificate.
type Certificate struct {
	ARN    string `json:"arn"`
	Exists bool   `json:"exists"`
}

// Members says which instances a group wants, where that is not just what its resource says.
type Members struct {
	Selector map[string]string `json:"selector,omitempty"`
	// MatchAny holds the keys for which one of several values will do.
	MatchAny   map[string][]string `json:"matchAny,omitempty"`
	MinHealthy int                 `json:"minHealthy"`
	// PortsTag is the key of the instance tag that lists an instance's own ports.
	PortsTag string `json:"portsTag,omitempty"`
}

// Group is a target group's membership.
type Group struct {
	// ARN is empty until the group exists.
	ARN  string `json:"arn,omitempty"`
	Name string `json:"name"`
	// ID is the NAME in the tags of a named group. During a replacement two groups have the same.
	ID string `json:"id,omitempty"`
	// Members is nil when the resource's selector and MinHealthy say it all.
	Members *Members `json:"members,omitempty"`
	// Unused is true for a named group that no tag forwards to and nothing else uses, so that ELB does not check it.
	Unused bool `json:"unused,omitempty"`
	// Wanted counts the wanted targets, and Healthy those of them that ELB calls healthy.
	Wanted  int      `json:"wanted"`
	Healthy int      `json:"healthy"`
	Targets []Target `json:"targets,omitempty"`
	// Partial is true when ELB's list of targets could not be read. An empty Health then means unknown.
	Partial bool `json:"partial,omitempty"`
	// Unmanaged is true for a group that wants no target, although it may hold some: the resource is
	// off or deleted, the group has lost its owner tag, or it is about to be deleted.
	Unmanaged bool `json:"unmanaged,omitempty"`
}

// Target is a target that is wanted, registered or both.
type Target struct {
	// ID is an instance id or an IP address.
	ID string `json:"id"`
	// Port is 0 on a Classic load balancer.
	Port     int32  `json:"port,omitempty"`
	Instance string `json:"instance,omitempty"`
	Wanted   bool   `json:"wanted"`
	// Ours is false for a target that elbsync will not touch.
	Ours bool `json:"ours"`
	// DrainHeld is true when its instance has the drain tag, but the strict guard keeps it in service.
	DrainHeld bool `json:"drainHeld,omitempty"`
	// Health is ELB's state, such as healthy or draining. It is empty when not registered.
	Health string `json:"health,omitempty"`
	// HealthReason is ELB's reason code and description.
	HealthReason string `json:"healthReason,omitempty"`
}

// Verdict says whether a tagged resource wants an instance, and if not, why.
type Verdict struct {
	Instance string `json:"instance"`
	// Resource and Name are the tagged resource's.
	Resource string `json:"resource"`
	Name     string `json:"name"`
	// Group is a Group's Name, or empty when the verdict holds for the whole resource.
	Group  string `json:"group,omitempty"`
	Wanted bool   `json:"wanted"`
	// NearMiss is true when one small difference is all that keeps the instance out.
	NearMiss bool `json:"nearMiss,omitempty"`
	// Reason is empty for a wanted instance, unless something keeps traffic from it.
	Reason  Reason `json:"reason,omitempty"`
	Message string `json:"message,omitempty"`
}
