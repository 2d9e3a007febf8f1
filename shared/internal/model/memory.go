package model

import (
	"time"

	"github.com/elbsync/elbsync/shared/api"
)

// Memory is what the guard has to know of earlier passes over a resource.
type Memory struct {
	Steady Steady
	// Listeners holds, by port, the listeners that were declared or lost their tags.
	Listeners map[int32]ListenerMemory
	// Routes holds the places that are steered: every rule, and each default action that the first release could not declare.
	Routes map[Place]RouteMemory
	// Selectors holds the digests of the selectors that are not in doubt, and whether each has matched an instance.
	Selectors map[string]bool
	// FailingSince holds since when each group or listener has seemed unable to answer.
	FailingSince map[string]time.Time
	Contests     []Contest
	// RecheckAt is when the pass is due that has been queued to look at a hold again.
	// Holds get such passes until RecheckUntil.
	RecheckAt, RecheckUntil time.Time
}

// Steady says since when every read has shown the same tags.
type Steady struct {
	Mode      api.Mode
	ModeSince time.Time
	// Digest is empty unless the declaration was valid and switched on.
	Digest string
	Since  time.Time
}

// ListenerMemory ties a listener or a rule that is to go to those that may be meant to take its place.
type ListenerMemory struct {
	// DeclaredAt is zero if the listener existed before its tag was first read.
	DeclaredAt time.Time
	// LostAt is when its tag was first missed.
	LostAt time.Time
	// Served is set once it has been seen serving since then. A fleet that is stopped for a while must not end a hold.
	Served bool
}

// RouteMemory is how far the traffic of one place has been moved. Its groups are given by name.
type RouteMemory struct {
	ListenerMemory
	// Declared is the digest of what the tags say of the place. DeclaredAt is when that last changed.
	Declared string
	// Route is what elbsync last meant to be there. It is stored before its call, at SetAt.
	Route Route
	SetAt time.Time
	// Replaced is the digest of the earlier route, for as long as nobody knows whether that call took effect.
	Replaced string
	// Interrupted is the route that somebody's stopgap replaced, for as long as Route goes on from that stopgap.
	Interrupted Route
	// CreatedAt is when the rule's creation was last tried.
	CreatedAt time.Time
	// Awaited holds since when each group has been waiting for the health that would give it its share.
	Awaited map[string]time.Time
	// Yielded holds the groups that have no share only because they had no target.
	Yielded []string
	// Shares holds the weight that each of several groups would have if none had yielded.
	Shares map[GroupID]int32
	// Heirs holds the groups that are to take over an empty one's share as soon as they are healthy.
	Heirs []string
	// Detached holds why each group could not be checked beside those that have the traffic.
	Detached map[string]string
}

// Contest is a change of elbsync's that somebody has undone.
type Contest struct {
	Repair
	// Undone holds the recent times at which that happened.
	Undone     []time.Time
	RepairedAt time.Time
	// Contested is set once that has happened too often, and until it has stopped.
	Contested bool
	Caller    string
}

// Repair names a change that can be made again and again: its step, and its target if it has one.
type Repair struct {
	Step   StepKey
	Target string
}
