package scenario

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/elbsync/elbsync/shared/api"
)

var reasons = []api.Reason{
	api.NotRunning, api.NotFound, api.NotEnabled, api.TagMismatch, api.OtherVPC, api.Drained, api.SpotWarned,
	api.OtherAccount, api.OtherRegion, api.Ignored, api.Observed, api.Paused, api.Waiting, api.NotReached,
	api.ZoneNotEnabled, api.NoSuchAddress, api.InvalidPorts, api.Refused, api.InvalidDeclaration, api.Conflict, api.Quota,
	api.RemovalHeld, api.ReplacementRequired, api.AccessDenied, api.TooFewHealthy, api.NoDestination, api.Contested,
	api.NotInService, api.Unreachable, api.AddOnDisabled, api.InvalidAddOn, api.DrainRefused,
}

// findings holds the expected reasons. A Message is text that the finding must contain.
type findings []api.Finding

func (r *reader) findings(n *node) findings {
	reason := oneOf(r, "reason", reasons...)
	return slices.Concat(list(r, n, func(n *node) (wanted findings) {
		if n.shape != mapping {
			return findings{{Reason: reason(n)}}
		}
		r.pairs(n, func(key, value *node) {
			wanted = append(wanted, api.Finding{Reason: reason(key), Message: r.text(value)})
		})
		return wanted
	})...)
}

func (x *run) describeFinding(f api.Finding) string {
	return x.readable(fmt.Sprintf("%s on %s: %s", f.Reason, f.Resource, f.Message))
}

// differs is empty when each expected finding was found, and no other reason was.
func (wanted findings) differs(x *run, found []api.Finding) string {
	same, described := true, make([]string, len(found))
	for i, f := range found {
		described[i] = x.describeFinding(f)
		same = same && slices.ContainsFunc(wanted, func(w api.Finding) bool { return w.Reason == f.Reason })
	}
	for _, w := range wanted {
		same = same && slices.ContainsFunc(found, func(f api.Finding) bool {
			return w.Reason == f.Reason && strings.Contains(x.describeFinding(f), w.Message)
		})
	}
	if same {
		return ""
	}
	return "found " + cmp.Or(strings.Join(described, "; "), "none")
}
