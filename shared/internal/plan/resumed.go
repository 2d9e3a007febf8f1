package plan

import (
	"slices"
	"time"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/input/tags"
)

// While a user's IP group is off or observed, its owner keeps it by hand, and an address in the ledger
// can pass to a stranger. ELB does not say who registered a target, so only its health can tell.

// healthLag is how long ELB may go on calling a departed instance's address healthy.
const healthLag = 5 * time.Minute

// Switch returns the policy in this mode.
func (p Policy) Switch(mode api.Mode, now time.Time) Policy {
	if mode == api.ModeSync && p.Mode != api.ModeSync && slices.ContainsFunc(p.Groups, p.sharesAddresses) {
		p.ResumedAt = now
	}
	p.Mode = mode
	return p
}

func (p Policy) sharesAddresses(g Group) bool {
	return !p.OwnsGroups() && g.TargetType == tags.TargetIP
}

// unchecked tells whether no pass has seen the row's instance since the group was switched back on.
func (m Membership) unchecked(row Row) bool { return row.Since.Before(m.Policy.ResumedAt) }

// doubted tells whether the target of these rows may be a stranger's by now.
func (m Membership) doubted(rows []Row, holders func() map[string]string) bool {
	checked := m.Policy.Mode == api.ModeSync && slices.ContainsFunc(rows, func(row Row) bool { return !m.unchecked(row) })
	return m.Policy.sharesAddresses(m.Group) && !checked && holders()[rows[0].ID] == ""
}

// handedOn tells whether a doubted target has stayed healthy for too long to be a departed instance.
func (m Membership) handedOn(health Health) bool {
	return health.Serving() && (m.Policy.Mode != api.ModeSync || m.Fleet.Now.Sub(m.Policy.ResumedAt) >= healthLag)
}
