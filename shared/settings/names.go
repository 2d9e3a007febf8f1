package settings

// StackName is the stack's name, unless whoever deploys it chooses another. An account may have one stack in each region.
const StackName = "Elbsync"

// The stack's outputs.
const (
	OutputRegisterFunction      = "RegisterFunction"
	OutputReconcileFunction     = "ReconcileFunction"
	OutputSweepFunction         = "SweepFunction"
	OutputReadinessStateMachine = "ReadinessStateMachine"
	OutputUrgentQueue           = "UrgentQueue"
	OutputDeadLetterQueue       = "DeadLetterQueue"
	// OutputAddOns lists the enabled add-ons, with commas between. A stack with none lacks it.
	OutputAddOns     = "AddOns"
	OutputStateTable = "StateTable"
	// OutputLogGroups lists the log groups that hold the history, with commas between.
	OutputLogGroups = "LogGroups"
)

// The table's shape. Every key is a string.
const (
	TablePartitionKey = "pk"
	TableSortKey      = "sk"
	// TableTTL holds the Unix time after which an item may be dropped.
	TableTTL = "expires"
	// TableInstanceIndex is a keys-only global index, partitioned by TableInstanceKey.
	TableInstanceIndex = "by-instance"
	TableInstanceKey   = "instance"
)

// MetricNamespace holds the metrics, which have no dimensions.
const MetricNamespace = "elbsync"

// The metrics that the functions log in CloudWatch's embedded format.
const (
	// MetricEventToRegistered is the seconds from an instance's event to its registration.
	MetricEventToRegistered = "EventToRegistered"
	MetricChanges           = "Changes"
	MetricNewProblems       = "NewProblems"
	// MetricStandingProblems is logged by every sweep.
	MetricStandingProblems = "StandingProblems"
	MetricThrottles        = "Throttles"
	// MetricRetries counts the messages that went back to their queue after a failure.
	MetricRetries = "Retries"
	// MetricLateWarnings counts the Spot warnings that went back to their queue after more than LateWarning.
	MetricLateWarnings = "LateWarnings"
	// MetricTimeToReady is the seconds from the start of a readiness run to Ready.
	MetricTimeToReady = "TimeToReady"
	// MetricSweeps is 1 for every sweep that finished.
	MetricSweeps = "Sweeps"
	// MetricPausedSeconds is logged by every sweep. It is how long the pause has lasted, or 0 without one.
	MetricPausedSeconds = "PausedSeconds"
)

// DeadLetterCause is the message attribute that says why a function gave a message up.
const DeadLetterCause = "ERROR_MESSAGE"
