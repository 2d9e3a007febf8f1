package model

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/samber/lo"
)

// RowState is how far a ledger row's call has come.
type RowState string

// The row states. A row is written before its call, so only Present is certain.
const (
	Adding   RowState = "adding"
	Present  RowState = "present"
	Removing RowState = "removing"
	// Left is a target that is no longer registered, and is remembered for the pace of removals.
	Left RowState = "left"
)

// Row is the ledger's record of one target.
type Row struct {
	GroupARN string
	Target
	// Instance is empty for a target that no instance accounts for. Such a row is never stored.
	Instance string
	State    RowState
	// Since is when the target was last registered or adopted.
	Since time.Time
	// JoinedAt is set if the instance was in the group before that, such as on another port.
	JoinedAt time.Time
	Leaving
}

// Joined is since when the row's instance has been in the group.
func (r Row) Joined() time.Time { return cmp.Or(r.JoinedAt, r.Since) }

// TargetsOf returns the target of each row. Several rows can share one.
func TargetsOf(rows []Row) []Target {
	return lo.Map(rows, func(row Row, _ int) Target { return row.Target })
}

// Leaving is what the guard remembers of a target that is not wanted.
type Leaving struct {
	// UnwantedSince is set once the target has been kept because it carried traffic, and when it has Left.
	UnwantedSince time.Time
	// RemovingSince is when a call to remove it was first due. If that call fails, it may come to carry traffic.
	RemovingSince time.Time
	// StoppedSince is when a read first said, with no event to confirm it, that its instance was stopped.
	StoppedSince time.Time
	// GivingWaySince is when it began to wait, as a group's last target, for other groups to take over the share.
	GivingWaySince time.Time
	LeftAt         time.Time
}

// Ledger holds the rows of one tagged resource, by instance.
type Ledger map[string][]Row

// Rows returns every row, in a fixed order.
func (l Ledger) Rows() []Row {
	return lo.FlatMap(slices.Sorted(maps.Keys(l)), func(instance string, _ int) []Row { return l[instance] })
}
