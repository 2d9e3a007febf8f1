package awssim

import "time"

// Period is a time in which something held.
type Period struct {
	// End is now while the period is Ongoing.
	Start, End time.Time
	Ongoing    bool
	// Cause is what began it.
	Cause Cause
}

// Outage is a time in which some of an endpoint's requests would not be answered, after it first answered any.
type Outage = Period

// Duration is how long the period lasted, or has lasted so far.
func (p Period) Duration() time.Duration { return p.End.Sub(p.Start) }

// periods is a record of when something held, oldest first.
type periods []Period

// with notes whether it holds from a moment on. A period that ended at the moment when it began is left out.
func (all periods) with(holds bool, at time.Time, cause Cause) periods {
	last := len(all) - 1
	switch ongoing := last >= 0 && all[last].Ongoing; {
	case holds == ongoing:
	case holds:
		return append(all, Period{Start: at, Ongoing: true, Cause: cause})
	case all[last].Start.Equal(at):
		return all[:last]
	default:
		all[last].End, all[last].Ongoing = at, false
	}
	return all
}

// until returns a copy in which an ongoing period has lasted until now.
func (all periods) until(now time.Time) (copied []Period) {
	for _, p := range all {
		if p.Ongoing {
			p.End = now
		}
		copied = append(copied, p)
	}
	return copied
}
