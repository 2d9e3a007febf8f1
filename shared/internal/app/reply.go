package app

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
)

const (
	// maxReply is Lambda's limit. It turns a longer reply into an error, although the work has been done.
	maxReply = 6 << 20
	// examples is how many entries of each action or reason a summary keeps.
	examples = 20
)

// reply has the handler carry out the requests, and encodes its report with the pause added.
func (inv *invocation) reply(
	ctx context.Context, handle func(context.Context, []model.Request) (api.Report, error), requests []model.Request,
) ([]byte, error) {
	report, err := handle(ctx, requests)
	if err != nil {
		return nil, err
	}
	return encodeWithin(maxReply, inv.withPause(ctx, report))
}

// encodeWithin returns the fullest form of the report that fits. The summary carries the whole without being
// asked to, because a pass that has made its changes cannot report them a second time.
func encodeWithin(limit int, report api.Report) ([]byte, error) {
	whole, err := json.Marshal(report)
	if err != nil || len(whole) <= limit {
		return whole, err
	}
	size, compressed := len(whole), compress(whole)
	for _, summary := range []api.Report{summarize(report, size, examples, compressed), summarize(report, size, examples, nil)} {
		if data, err := json.Marshal(summary); err != nil || len(data) <= limit {
			return data, err
		}
	}
	// An example can repeat a payload's text, and so be of any length.
	return json.Marshal(summarize(report, size, 0, nil))
}

func compress(data []byte) []byte {
	var compressed bytes.Buffer
	writer := gzip.NewWriter(&compressed)
	// Writing to memory cannot fail.
	_, _ = writer.Write(data)
	_ = writer.Close()
	return compressed.Bytes()
}

// summarize keeps the first entries of each kind, so that a rare problem is not lost among common ones.
// It keeps no resource or verdict: a few of those would read as all the places that an instance is in.
func summarize(report api.Report, size, keep int, compressed []byte) api.Report {
	reason := func(f api.Finding) api.Reason { return f.Reason }
	summary := api.Report{
		DryRun: report.DryRun, Partial: true, Pause: report.Pause, Sweep: report.Sweep, Granted: report.Granted, Compressed: compressed,
		Changes:  firstOfEach(report.Changes, keep, func(c api.Change) string { return c.Action }),
		Skipped:  firstOfEach(report.Skipped, keep, reason),
		Problems: firstOfEach(report.Problems, keep, reason),
		Warnings: firstOfEach(report.Warnings, keep, reason),
	}
	cure := "name fewer instances or resources at a time"
	if compressed != nil {
		cure = `"compressed" holds all of it as gzip in base64, which the elbsync command of the stack's release reads`
	}
	message := fmt.Sprintf("the report has %d bytes, which is more than Lambda returns, so this summary leaves out %s; %s",
		size, leftOut(report, summary), cure)
	summary.Problems = append([]api.Finding{{Resource: "report", Reason: api.ReportTooLarge, Message: message}}, summary.Problems...)
	return summary
}

func firstOfEach[T any, K comparable](list []T, keep int, kind func(T) K) []T {
	kept, seen := []T{}, map[K]int{}
	for _, entry := range list {
		if k := kind(entry); seen[k] < keep {
			kept = append(kept, entry)
			seen[k]++
		}
	}
	return kept
}

// leftOut counts what the summary lacks of each list.
func leftOut(report, summary api.Report) string {
	var counts []string
	count := func(name string, all, kept int) {
		if kept < all {
			counts = append(counts, fmt.Sprintf("%d of %d %s", all-kept, all, name))
		}
	}
	count("changes", len(report.Changes), len(summary.Changes))
	count("skipped", len(report.Skipped), len(summary.Skipped))
	count("problems", len(report.Problems), len(summary.Problems))
	count("warnings", len(report.Warnings), len(summary.Warnings))
	count("resources", len(report.Resources), len(summary.Resources))
	count("verdicts", len(report.Verdicts), len(summary.Verdicts))
	return strings.Join(counts, ", ")
}
