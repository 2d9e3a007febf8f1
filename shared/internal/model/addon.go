package model

import (
	"slices"
	"time"

	"github.com/elbsync/elbsync/shared/api"
)

// AddOn is what the tag of one add-on says. The zero value is no tag.
type AddOn struct {
	// Values is sorted. It holds the names, the web ACL's ARN, or true.
	Values []string
	// Error says what is wrong with the tag. It does not make the rest of the declaration invalid.
	Error string
}

// Given tells whether the tag asks for anything.
func (a AddOn) Given() bool { return len(a.Values) > 0 || a.Error != "" }

// AddOnRecord is what one pass over a load balancer's add-on leaves for the next. Only that pass writes it.
type AddOnRecord struct {
	ARN  string
	Kind api.AddOnKind
	// Basis says what the pass went by, so that a full pass can tell whether another is due.
	Basis     string
	CheckedAt time.Time
	// Verified is the basis of the last pass that got all its answers. The Items say nothing of any other.
	Verified string
	// RecheckAt is when the message is due that asks for the next pass.
	RecheckAt time.Time
	// UnsettledSince is when the passes on this basis began to end in a wait or a problem.
	UnsettledSince time.Time
	Items          []AddOnItem
	Problems       []Problem
}

// Wants tells whether the load balancer declared this name, and was being synced.
func (r AddOnRecord) Wants(name string) bool {
	return slices.ContainsFunc(r.Items, func(item AddOnItem) bool { return item.Value == name && item.State != api.AddOnLeaving })
}

// AddOnItem is one name in one zone, a web ACL, or a protection.
type AddOnItem struct {
	api.AddOn
	// Ours is set if elbsync attached the web ACL. It is stored before the call. A record and a protection show it themselves.
	Ours bool
	// LostAt is when the tags of the load balancer that holds it were first read without it. A pending name is held by another.
	LostAt time.Time
	// Change is the id of the change in Route 53 that an execution has been following since ChangedAt.
	Change    string
	ChangedAt time.Time
}

// HostedZone is a zone in Route 53. Its Name is in lower case, without the final dot.
type HostedZone struct {
	ID, Name string
	Private  bool
}

// The types of record that elbsync makes.
const (
	TypeA    = "A"
	TypeAAAA = "AAAA"
	TypeTXT  = "TXT"
)

// RecordSet is a record set in Route 53. Its names are in lower case, without the final dot.
type RecordSet struct {
	Name, Type string
	TTL        int64
	Values     []string
	Alias      Alias
	// Routed is set for one with a routing policy or a health check, which elbsync never makes.
	Routed bool
}

// Alias is the target of an alias record.
type Alias struct {
	DNSName, HostedZoneID string
	EvaluatesHealth       bool
}

// RecordChange is one batch, which Route 53 applies whole or not at all.
type RecordChange struct{ Delete, Create []RecordSet }

// Protection is a Shield Advanced protection. The zero value is none.
type Protection struct{ ID, Name string }

// ProtectionName is the name of each protection that elbsync makes, by which it knows them again.
const ProtectionName = "elbsync"
