// Package tally collects what a pass did and met.
package tally

import (
	"log/slog"
	"slices"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/aws/call"
	"github.com/elbsync/elbsync/shared/internal/plan"
)

// Tally is the outcome of one pass. It is not safe for parallel use.
type Tally struct {
	Log *slog.Logger
	// Planning is set when changes are only planned: in a dry run, and under observe.
	Planning bool

	Changes  []api.Change
	Skipped  []api.Finding
	Problems []plan.Problem
	// Raised counts those of Problems that were not known before.
	Raised int
	// Waits holds what will settle by itself, and calls for another pass soon.
	Waits []api.Finding
	// Recheck asks for a full pass once reads have had time to catch up.
	Recheck bool
	// Errors holds failures that may heal, and call for a retry.
	Errors []error
	// Partial is set when a failure kept the pass from looking at everything.
	Partial bool
}

// Change records a write, and logs it at once, in case the function dies before it reports.
func (t *Tally) Change(action, resource, detail string) {
	t.Changes = append(t.Changes, api.Change{Action: action, Resource: resource, Detail: detail})
	message := "change"
	if t.Planning {
		message = "planned"
	}
	t.Log.Info(message, "action", action, "resource", resource, "detail", detail)
}

// Skip records something that was left out.
func (t *Tally) Skip(resource string, reason api.Reason, message string) {
	t.Skipped = append(t.Skipped, api.Finding{Resource: resource, Reason: reason, Message: message})
}

// Wait asks for another pass soon.
func (t *Tally) Wait(resource, message string) {
	t.Waits = append(t.Waits, api.Finding{Resource: resource, Reason: api.Waiting, Message: message})
}

// Pending returns the waits worth waiting for. When changes are only planned, nothing comes of them.
func (t *Tally) Pending() []api.Finding {
	if t.Planning && !t.Partial {
		return nil
	}
	return t.Waits
}

// Report records problems.
func (t *Tally) Report(problems ...plan.Problem) { t.Problems = append(t.Problems, problems...) }

var reasons = map[call.Class]api.Reason{
	call.Denied: api.AccessDenied, call.Conflict: api.Conflict, call.Quota: api.Quota, call.Refused: api.Refused,
}

// Fail records a failed write: as a problem of the resource if trying again cannot
// help, and otherwise as an error. Subject is what was being written, or "".
func (t *Tally) Fail(resource, subject string, err error) {
	failure := call.As(err)
	if failure.Class == call.NotFound { // the next pass reads which it is
		t.Wait(resource, failure.Operation+" met something too new to be seen, or just deleted: "+failure.Code)
		t.Partial = true
		return
	}
	reason, standing := reasons[failure.Class]
	// With the table or a queue denied, a problem could not be stored, and the work would be lost.
	if !standing || failure.Service == "dynamodb" || failure.Service == "sqs" {
		t.Errors, t.Partial = append(t.Errors, err), true
		return
	}
	message := err.Error()
	if subject != "" {
		message = subject + ": " + message
	}
	t.Report(plan.NewProblem(resource, reason, subject+" "+failure.Operation, "%s", message))
}

// Abort records a failure that left something unread.
func (t *Tally) Abort(resource string, err error) {
	t.Fail(resource, "", err)
	t.Partial = true
}

// Unique returns the problems, each once.
func (t *Tally) Unique() []plan.Problem {
	seen := map[plan.Problem]bool{}
	return slices.DeleteFunc(slices.Clone(t.Problems), func(p plan.Problem) bool {
		p.Message = ""
		repeated := seen[p]
		seen[p] = true
		return repeated
	})
}
