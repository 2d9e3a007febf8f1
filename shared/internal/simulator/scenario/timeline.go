package scenario

import (
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// timeline is the story so far, with repeats folded.
type timeline struct {
	verbose, closed bool
	entries         []*entry
	// open holds the repeatable entries since the last step.
	open map[string]*entry
}

type entry struct {
	first, last time.Duration
	times       int
	actor, text string
}

// add folds a line only into the one just before it.
func (t *timeline) add(at time.Duration, actor, text string) *entry {
	if n := len(t.entries); n > 0 && t.entries[n-1].actor == actor && t.entries[n-1].text == text {
		return t.entries[n-1].again(at)
	}
	e := &entry{at, at, 1, actor, text}
	if !t.closed {
		t.entries = append(t.entries, e)
	}
	return e
}

func (e *entry) again(at time.Duration) *entry {
	e.last = at
	e.times++
	return e
}

func (t *timeline) step(at time.Duration, text string) {
	t.open = nil
	t.add(at, "step", text)
}

// repeatable is add for failures, which fold even when other lines come between.
func (t *timeline) repeatable(at time.Duration, actor, text string) {
	if e := t.open[actor+text]; e != nil && !t.verbose {
		e.again(at)
		return
	}
	if t.open == nil {
		t.open = map[string]*entry{}
	}
	t.open[actor+text] = t.add(at, actor, text)
}

func (t *timeline) render(description string) string {
	var b strings.Builder
	if description != "" {
		b.WriteString(printable(strings.Join(strings.Fields(description), " ")) + "\n\n")
	}
	b.WriteString("Timeline\n")
	for _, e := range t.entries {
		fmt.Fprintf(&b, "%10s  %-9s  %s", stamp(e.first), e.actor, printable(strings.TrimSpace(e.text)))
		if e.times > 1 {
			fmt.Fprintf(&b, " (%d times, until %s)", e.times, stamp(e.last))
		}
		b.WriteByte('\n')
	}
	return b.String()
}

// stamp is M:SS.S, with hours when there are any.
func stamp(d time.Duration) string {
	seconds := (d % time.Minute).Truncate(100 * time.Millisecond).Seconds()
	if d < time.Hour {
		return fmt.Sprintf("%d:%04.1f", d/time.Minute, seconds)
	}
	return fmt.Sprintf("%d:%02d:%04.1f", d/time.Hour, d%time.Hour/time.Minute, seconds)
}

// printable escapes whatever could move a terminal's cursor or hide text.
func printable(text string) string {
	var b strings.Builder
	for _, r := range text {
		if unicode.IsPrint(r) {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return b.String()
}

// abridge joins the first few of many words.
func abridge(words []string) string {
	const most = 12
	if len(words) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(words[:most], ", "), len(words)-most)
	}
	return strings.Join(words, ", ")
}
