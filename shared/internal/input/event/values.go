package event

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// decode reads a part of an event. An absent or null part gives the zero value.
func decode[T any](data json.RawMessage) (value T, err error) {
	if len(data) > 0 {
		err = json.Unmarshal(data, &value)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		err = fmt.Errorf("%s has the wrong type of value: %s", Quote(cmp.Or(wrong.Field, string(data))), wrong.Value)
	}
	return value, err
}

// word is a name or an id, without the space around it.
type word string

// UnmarshalText implements encoding.TextUnmarshaler.
func (w *word) UnmarshalText(text []byte) error {
	*w = word(strings.TrimSpace(string(text)))
	return nil
}

// parseTime returns the zero time for an event that gives none.
func parseTime(given word) (time.Time, error) {
	t, err := time.Parse(time.RFC3339, string(given))
	if err != nil && given != "" {
		return t, fmt.Errorf("%s is not a time; accepted: the form 2026-01-02T15:04:05Z, or no time", Quote(given))
	}
	return t.UTC(), nil
}

// List is a list of strings, for which one string may stand.
type List []string

// UnmarshalJSON implements json.Unmarshaler.
func (l *List) UnmarshalJSON(data []byte) error {
	if data[0] != '"' {
		return json.Unmarshal(data, (*[]string)(l))
	}
	*l = List{""}
	return json.Unmarshal(data, &(*l)[0])
}

// IsBlank reports whether r is a space, or one of the invisible characters that come along with a paste.
func IsBlank(r rune) bool { return unicode.IsSpace(r) || r == '\uFEFF' || r == '\u200B' }

// Quote makes a user's text safe and short enough for an error message.
func Quote[T ~string | ~[]byte](text T) string {
	const longest = 160
	if len(text) > longest {
		return strconv.Quote(string(text[:longest])) + "..."
	}
	return strconv.Quote(string(text))
}

// printable returns text as it is if that is safe to log, and quoted otherwise.
func printable(text string) string {
	if quoted := Quote(text); quoted != `"`+text+`"` {
		return quoted
	}
	return text
}
