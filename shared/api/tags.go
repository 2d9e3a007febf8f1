package api

// Tag keys. Those that end in a colon are prefixes.
const (
	TagPrefix      = "elbsync:"
	TagEnabled     = "elbsync:enabled"
	TagMatch       = "elbsync:match:"
	TagMatchAny    = "elbsync:match-any:"
	TagGroup       = "elbsync:group:"
	TagRule        = "elbsync:rule:"
	TagPortsTag    = "elbsync:ports-tag"
	TagListener    = "elbsync:listener:"
	TagPorts       = "elbsync:ports"
	TagInterface   = "elbsync:interface"
	TagMinHealthy  = "elbsync:min-healthy"
	TagGuard       = "elbsync:guard"
	TagDrain       = "elbsync:drain"
	TagDrainReason = "elbsync:drain-reason"
	TagDNSName     = "elbsync:dns-name"
	TagWebACL      = "elbsync:web-acl"
	TagShield      = "elbsync:shield"
	TagOwner       = "elbsync:owner"
)
