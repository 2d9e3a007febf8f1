package command

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/elbsync/elbsync/internal/command/screen"
	"github.com/elbsync/elbsync/shared/api"
)

// history is the result of elbsync history.
type history struct {
	Since   time.Time          `json:"since"`
	Entries []api.HistoryEntry `json:"entries"`
	// Names holds the Name tags that are known, by instance id.
	Names map[string]string `json:"names,omitempty"`
	// Gaps says what the entries may lack.
	Gaps []string `json:"gaps"`
}

func (c *cli) historyCommand() *cobra.Command {
	var since string
	cmd := &cobra.Command{
		Use:               "history NAME|INSTANCE",
		Short:             "Show what changed, when and why, and by whose call",
		Example:           "  elbsync history web\n  elbsync history i-0123456789abcdef0 --since 7d",
		Args:              cobra.MatchAll(needs("a load balancer, a target group or an instance"), cobra.MaximumNArgs(1)),
		ValidArgsFunction: c.completeNames,
	}
	cmd.Flags().StringVar(&since, "since", "24h", "how far to look back, such as 90m, 12h or 7d")
	cmd.RunE = c.action(func(ctx context.Context, args []string) error {
		span, err := parseSince(since)
		if err != nil {
			return err
		}
		_, isName := resourceName(args[0])
		if _, isInstance := instanceTerm(args[0]); !isName && !isInstance {
			return exitUsage.errorf("%q is not a load balancer, a target group or an instance: give its name, id or ARN", args[0])
		}
		if err := c.connect(ctx); err != nil {
			return err
		}
		h, err := c.history(ctx, strings.TrimSpace(args[0]), c.now().Add(-span))
		if err == nil {
			c.showHistory(h, args[0])
		}
		return err
	})
	return cmd
}

var leadingDays = regexp.MustCompile(`^(\d{1,4})d(.*)$`)

// parseSince reads a duration of Go's, which may start with a number of days.
func parseSince(text string) (time.Duration, error) {
	days, rest := 0, text
	if match := leadingDays.FindStringSubmatch(text); match != nil {
		days, _ = strconv.Atoi(match[1]) // The pattern allows only digits.
		rest = cmp.Or(match[2], "0")
	}
	d, err := time.ParseDuration(rest)
	span := time.Duration(days)*24*time.Hour + d
	if err != nil || d < 0 || span <= 0 {
		return 0, exitUsage.errorf("--since is %q: give a time, such as 90m, 12h or 7d", text)
	}
	return span, nil
}

func (c *cli) history(ctx context.Context, term string, since time.Time) (history, error) {
	c.screen.Busy("reading the logs")
	// What led to a removal may lie before the time that was asked for.
	log, err := c.stack.ReadLog(ctx, since.Add(-leadTime), c.now())
	if err != nil {
		return history{}, err
	}
	found, err := c.findSubject(ctx, term, log.Entries, since)
	if err != nil {
		return history{}, err
	}
	h := history{Since: since.UTC().Truncate(time.Second), Entries: []api.HistoryEntry{}, Names: found.names, Gaps: append([]string{}, found.gaps...)}
	if log.KeptSince.After(since) {
		h.Gaps = append(h.Gaps, "the logs reach back only to "+timestamp(log.KeptSince))
	}
	if log.Damaged > 0 {
		h.Gaps = append(h.Gaps, count(log.Damaged, "line")+" of the logs could not be read")
	}
	story := newStory(log.Entries, found.concerns, since)
	if slices.ContainsFunc(story.removals, func(r removal) bool { return r.from.Before(since.Add(-leadTime)) }) {
		h.Gaps = append(h.Gaps, "a removal follows a pause that began earlier, so the call behind it may show only with a longer --since")
	}
	calls, gaps := c.findCallers(ctx, found, story)
	h.Entries, h.Gaps = append(h.Entries, slices.Concat(calls, story.entries())...), append(h.Gaps, gaps...)
	slices.SortStableFunc(h.Entries, func(a, b api.HistoryEntry) int { return a.Time.Compare(b.Time) })
	return h, ctx.Err()
}

func (c *cli) showHistory(h history, term string) {
	defer func() {
		for _, gap := range h.Gaps {
			c.screen.Note("note: " + gap)
		}
	}()
	if c.json {
		c.screen.JSON(h)
		return
	}
	var table screen.Table
	for _, e := range h.Entries {
		what := screen.Plain.Of(strings.TrimSpace(named(shortName(e.Resource), h.Names) + "  " + detailOf(e, h.Names)))
		table.Row(screen.Dim.Of(timestamp(e.Time)), historyMark(e), what)
		if e.Cause != "" {
			table.Row(screen.Span{}, screen.Dim.Of("    why"), screen.Plain.Of(e.Cause))
		}
		if e.Actor != "" {
			table.Row(screen.Span{}, screen.Dim.Of("    who"), screen.Plain.Of(e.Actor))
		}
	}
	c.screen.Table(table)
	if !slices.ContainsFunc(h.Entries, func(e api.HistoryEntry) bool { return !isSwitch(e) }) {
		c.screen.Line(screen.Bold.Of(fmt.Sprintf("The logs have no change to %s since %s.", shortName(term), timestamp(h.Since))))
	}
}

func historyMark(e api.HistoryEntry) screen.Span {
	switch e.Kind {
	case api.LogPause:
		return screen.Bad.Of("! paused")
	case api.LogResume:
		return screen.Good.Of("! resumed")
	case api.LogCall:
		return screen.Bold.Of("> " + e.Action)
	default:
		return diffMark(e.Action)
	}
}

// detailOf adds the instances that the detail gives only as addresses, and their Name tags.
func detailOf(e api.HistoryEntry, names map[string]string) string {
	var about []string
	for _, id := range filter(e.Instances, func(id string) bool { return id != e.Resource }) {
		if !strings.Contains(e.Detail, id) {
			about = append(about, strings.TrimSpace(id+" "+names[id]))
		} else if names[id] != "" {
			about = append(about, names[id])
		}
	}
	return because(e.Detail, strings.Join(about, ", "))
}
