package scenario

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/elbsync/elbsync/shared/internal/input/suggest"
)

// reader turns nodes into a Scenario. It keeps the first error, and reads zero values after it.
type reader struct {
	*Scenario
	err    error
	marks  []string
	waited time.Duration
	// groupNames holds the NAME of each elbsync:group:NAME tag anywhere in the scenario.
	groupNames []string
}

// fields says how to read each key of a mapping.
type fields map[string]func(*node)

// withPrefix adds a field for each key of n that is the prefix and a name.
func (known fields) withPrefix(n *node, prefix string, read func(name string, value *node)) {
	for _, key := range n.keys {
		if name, ok := strings.CutPrefix(key.text, prefix); ok {
			known[key.text] = func(value *node) { read(name, value) }
		}
	}
}

func (r *reader) fail(n *node, format string, args ...any) {
	if r.err == nil {
		r.err = atLine(n.line, format, args...)
	}
}

func (r *reader) unknown(n *node, what, word string, choices []string) {
	const mostListed = 60
	switch nearest := suggest.Nearest(word, choices); {
	case len(choices) == 0:
		r.fail(n, "unknown %s %q; the scenario has none", what, word)
	case len(choices) <= mostListed:
		r.fail(n, "unknown %s %q; %s", what, word, suggest.Hint(word, choices))
	case nearest != "":
		r.fail(n, "unknown %s %q; did you mean %s?", what, word, nearest)
	default:
		r.fail(n, "unknown %s %q", what, word)
	}
}

// pairs visits a mapping's entries in order. An empty value is an empty mapping.
func (r *reader) pairs(n *node, visit func(key, value *node)) {
	if n.shape != mapping && !n.empty() {
		r.fail(n, "expected key: value pairs here")
	}
	for i, key := range n.keys {
		if r.err == nil {
			visit(key, n.items[i])
		}
	}
}

func (r *reader) object(n *node, what string, known fields) {
	r.pairs(n, func(key, value *node) {
		if read := known[r.text(key)]; read != nil {
			read(value)
		} else {
			r.unknown(key, what, key.text, slices.Sorted(maps.Keys(known)))
		}
	})
}

// list reads a sequence, or one value as a list of one. The result is never nil.
func list[T any](r *reader, n *node, read func(*node) T) []T {
	items, values := n.items, []T{}
	if n.shape != sequence && !n.empty() {
		items = []*node{n}
	}
	for _, item := range items {
		if r.err == nil {
			values = append(values, read(item))
		}
	}
	return values
}

// into makes a field that stores what read returns.
func into[T any](target *T, read func(*node) T) func(*node) {
	return func(n *node) { *target = read(n) }
}

// oneOf makes a reader of one of the choices, in any letter case.
func oneOf[T ~string](r *reader, what string, choices ...T) func(*node) T {
	return func(n *node) T {
		var words []string
		for _, choice := range choices {
			if strings.EqualFold(string(choice), r.text(n)) {
				return choice
			}
			words = append(words, string(choice))
		}
		r.unknown(n, what, n.text, words)
		return ""
	}
}

func (r *reader) text(n *node) string {
	if n.shape != scalar {
		r.fail(n, "expected a single value here; quote it if it holds a colon and a space, or brackets")
	}
	return n.text
}

func (r *reader) texts(n *node) []string { return list(r, n, r.text) }

func (r *reader) boolean(n *node) bool { return oneOf(r, "value", "true", "false")(n) == "true" }

func (r *reader) number(least, most int) func(*node) int {
	return func(n *node) int {
		value, err := strconv.Atoi(r.text(n))
		if err != nil || value < least || value > most {
			r.fail(n, "%q is not a whole number from %d to %d", n.text, least, most)
			return least
		}
		return value
	}
}

func (r *reader) port(n *node) int32 { return int32(r.number(1, 65535)(n)) }

func (r *reader) ports(n *node) []int32 { return list(r, n, r.port) }

func (r *reader) between(least, most time.Duration) func(*node) time.Duration {
	return func(n *node) time.Duration {
		d, err := time.ParseDuration(r.text(n))
		if err != nil || d < least || d > most {
			r.fail(n, "%q is not a duration from %s to %s; write it with a unit, as in 90s or 5m", n.text, least, most)
			return least
		}
		return d
	}
}

func (r *reader) duration(n *node) time.Duration { return r.between(0, maxDuration)(n) }

func (r *reader) words(n *node) map[string]string {
	words := map[string]string{}
	r.pairs(n, func(key, value *node) { words[r.text(key)] = r.text(value) })
	return words
}

// count is an expected number: 3, 1..3, 1.. or ..3.
type count struct{ least, most int }

func (r *reader) count(n *node) count {
	from, to, isRange := strings.Cut(r.text(n), "..")
	if !isRange {
		to = from
	}
	c := count{0, math.MaxInt}
	for _, end := range []struct {
		text  string
		value *int
	}{{from, &c.least}, {to, &c.most}} {
		if value, err := strconv.Atoi(end.text); err == nil && value >= 0 {
			*end.value = value
		} else if end.text != "" || from+to == "" {
			r.fail(n, "%q is not a count; write 3, or a range such as 1..3, 1.. or ..3", n.text)
		}
	}
	return c
}

func (c count) String() string {
	switch {
	case c.least == c.most:
		return strconv.Itoa(c.least)
	case c.most == math.MaxInt:
		return fmt.Sprintf("at least %d", c.least)
	}
	return fmt.Sprintf("%d to %d", c.least, c.most)
}

// String is the node on one line, for the timeline.
func (n *node) String() string {
	return n.flow(func(n *node) string { return strings.TrimSpace(n.text) })
}

func (n *node) json() string {
	return n.flow(func(n *node) string {
		if n.bare && json.Valid([]byte(n.text)) {
			return n.text
		}
		quoted, _ := json.Marshal(n.text) // a string always encodes
		return string(quoted)
	})
}

func (n *node) flow(show func(*node) string) string {
	parts := make([]string, len(n.items))
	for i, item := range n.items {
		if parts[i] = item.flow(show); n.shape == mapping {
			parts[i] = show(&node{text: n.keys[i].text}) + ": " + parts[i]
		}
	}
	switch n.shape {
	case mapping:
		return "{" + strings.Join(parts, ", ") + "}"
	case sequence:
		return "[" + strings.Join(parts, ", ") + "]"
	default:
		return show(n)
	}
}
