package model

import "time"

// Pause is the last pause that an operator asked for. The zero value is that of a stack which was never paused.
type Pause struct {
	Active bool
	Since  time.Time
	Reason string
	// ResumedAt is when the last pause ended.
	ResumedAt time.Time
	// Total is how long all the pauses that have ended lasted.
	Total time.Duration
}
