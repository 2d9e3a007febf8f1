package model

import (
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
)

// SpotWarningLasts is how long a warning keeps an instance out, from the warning's own time.
const SpotWarningLasts = 10 * time.Minute

// Exclusion keeps an instance out of every group, for a reason that no read of EC2 shows:
// a Spot warning, a state in Auto Scaling, or a drain that was granted before its tag was set.
type Exclusion struct {
	Instance string
	// Reason is SpotWarned, NotInService or Drained.
	Reason       api.Reason
	Since, Until time.Time
	// State is Auto Scaling's word, if the reason is NotInService.
	State string
	// Note is the operator's reason for a drain.
	Note string
}

// Exclusions holds exclusions by instance. Two writers can each store one for the same reason.
type Exclusions map[string][]Exclusion

// Of returns the instance's exclusions for one reason.
func (e Exclusions) Of(instance string, reason api.Reason) []Exclusion {
	return lo.Filter(e[instance], func(x Exclusion, _ int) bool { return x.Reason == reason })
}

// With returns the exclusions as they are after the change.
func (e Exclusions) With(change ExclusionChange) Exclusions {
	changed := lo.Assign(e)
	for _, x := range change.Remove {
		changed[x.Instance] = lo.Without(changed[x.Instance], x)
	}
	for _, x := range change.Add {
		changed[x.Instance] = append(slices.Clip(changed[x.Instance]), x)
	}
	return changed
}

// ExclusionChange is a write to the stored exclusions.
type ExclusionChange struct{ Add, Remove []Exclusion }
