package api

// Reason is the machine-readable cause of a Finding. Later releases may add reasons.
type Reason string

// Why an instance or a resource is left out.
const (
	NotRunning   Reason = "NotRunning"
	NotFound     Reason = "NotFound"
	NotEnabled   Reason = "NotEnabled"
	TagMismatch  Reason = "TagMismatch"
	OtherVPC     Reason = "OtherVPC"
	Drained      Reason = "Drained"
	SpotWarned   Reason = "SpotWarned"
	NotInService Reason = "NotInService"
	OtherAccount Reason = "OtherAccount"
	OtherRegion  Reason = "OtherRegion"
	// Ignored is an event that asks nothing of elbsync, such as a failed API call.
	Ignored Reason = "Ignored"
	// Observed is a change that observe held back, in a report whose other changes were made.
	Observed Reason = "Observed"
	// Paused is work that is not done because elbsync is paused. Resuming catches up on it.
	Paused Reason = "Paused"
	// Waiting is work that goes on by itself after the report. It becomes a problem if it never ends.
	Waiting Reason = "Waiting"
	// NotReached is a resource that a sweep had no room for, or that no pass has stored yet.
	NotReached Reason = "NotReached"
)

// Warnings: what is allowed, but looks like a mistake.
const (
	NoInstanceWanted    Reason = "NoInstanceWanted"
	EnabledTagMissing   Reason = "EnabledTagMissing"
	PortsTagUnused      Reason = "PortsTagUnused"
	MistypedInstanceTag Reason = "MistypedInstanceTag"
	HookTimeoutTooShort Reason = "HookTimeoutTooShort"
)

// Problems: they stand until someone acts. Those that leave out an instance, and a
// RemovalHeld that only waits for health checks, also appear as skipped.
const (
	ZoneNotEnabled      Reason = "ZoneNotEnabled"
	NoSuchAddress       Reason = "NoSuchAddress"
	InvalidPorts        Reason = "InvalidPorts"
	Refused             Reason = "Refused"
	InvalidDeclaration  Reason = "InvalidDeclaration"
	Conflict            Reason = "Conflict"
	Quota               Reason = "Quota"
	RemovalHeld         Reason = "RemovalHeld"
	ReplacementRequired Reason = "ReplacementRequired"
	AccessDenied        Reason = "AccessDenied"
	UnreadableItem      Reason = "UnreadableItem"
	TooFewHealthy       Reason = "TooFewHealthy"
	NoDestination       Reason = "NoDestination"
	Contested           Reason = "Contested"
	Unreachable         Reason = "Unreachable"
	AddOnDisabled       Reason = "AddOnDisabled"
	InvalidAddOn        Reason = "InvalidAddOn"
)

// DrainRefused is the problem of a Request.GrantDrain that would leave a group with too few healthy targets.
// It is about the request, and is never stored.
const DrainRefused Reason = "DrainRefused"

// ReportTooLarge is the problem of a report that is only a summary, because the whole would not fit in
// Lambda's reply. It is about the report, and not about any resource.
const ReportTooLarge Reason = "ReportTooLarge"
