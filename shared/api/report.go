package api

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"time"
)

// Report is the answer to a replay.
type Report struct {
	// DryRun is true when Changes were only planned: on request, under observe, or during a pause.
	DryRun   bool      `json:"dryRun"`
	Changes  []Change  `json:"changes"`
	Skipped  []Finding `json:"skipped"`
	Problems []Finding `json:"problems"`
	// Partial is true when a read behind the report failed or was denied, or when the report is a summary.
	// What the report lacks then proves nothing.
	Partial bool `json:"partial,omitempty"`
	// Warnings holds what is allowed, but looks like a mistake. Only a dry run looks for that.
	Warnings []Finding `json:"warnings,omitempty"`

	// Pause is set while elbsync is paused.
	Pause *Pause `json:"pause,omitempty"`
	// Names holds the Name tag of each instance in Resources and Verdicts that has one, by instance id.
	Names map[string]string `json:"names,omitempty"`

	// Resources answers Request.Status and Request.Explain.
	Resources []Resource `json:"resources,omitempty"`
	// Verdicts answers Request.Explain.
	Verdicts []Verdict `json:"verdicts,omitempty"`
	// Granted answers Request.GrantDrain. It is empty unless the drain was granted.
	Granted []string `json:"granted,omitempty"`
	// Sweep answers a Request.Status that names nothing.
	Sweep *Sweep `json:"sweep,omitempty"`

	// Compressed is set only in a summary, and only if it fits. It is the whole report's JSON, gzipped. Whole reads it.
	Compressed []byte `json:"compressed,omitempty"`
}

// Whole returns the report that a summary carries compressed. Any other report is returned as it is,
// so a summary that had no room for the whole stays Partial.
func (r Report) Whole() (Report, error) {
	if len(r.Compressed) == 0 {
		return r, nil
	}
	var whole Report
	reader, err := gzip.NewReader(bytes.NewReader(r.Compressed))
	if err != nil {
		return Report{}, fmt.Errorf("unpack the compressed report: %w", err)
	}
	// The checksum is compared only once the end has been read.
	data, err := io.ReadAll(reader)
	if err := cmp.Or(err, json.Unmarshal(data, &whole)); err != nil {
		return Report{}, fmt.Errorf("read the compressed report: %w", err)
	}
	return whole, nil
}

// Change is one write to AWS, made or planned.
type Change struct {
	// Action is the AWS operation's name.
	Action string `json:"action"`
	// Resource is an ARN, or the name of a group that does not exist yet.
	Resource string `json:"resource"`
	Detail   string `json:"detail"`
}

// Finding says why something was skipped, or what a problem or a warning is.
type Finding struct {
	Resource string `json:"resource"`
	Reason   Reason `json:"reason"`
	Message  string `json:"message"`
}

// Pause says since when elbsync has been paused, and why.
type Pause struct {
	Since  time.Time `json:"since"`
	Reason string    `json:"reason,omitempty"`
}

// Sweep tells whether the sweep is alive.
type Sweep struct {
	// LastRun is zero before the first sweep.
	LastRun         time.Time `json:"lastRun,omitzero"`
	IntervalSeconds int       `json:"intervalSeconds"`
}
