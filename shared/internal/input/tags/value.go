package tags

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/elbsync/elbsync/shared/internal/input/suggest"
)

// fold removes the differences that our own words ignore: case, outer spaces, and _ for -.
func fold(word string) string {
	return strings.ReplaceAll(strings.ToLower(strings.TrimSpace(word)), "_", "-")
}

// reader turns typed text into the one spelling of its value, so that values can be compared.
type reader func(text string) (string, error)

// oneOf reads one of the choices.
func oneOf(choices ...string) reader {
	return func(text string) (string, error) {
		for _, choice := range choices {
			if fold(text) == fold(choice) {
				return choice, nil
			}
		}
		return "", fmt.Errorf("%q is not valid; %s", text, suggest.Hint(text, choices))
	}
}

// span is a range of whole numbers.
type span struct {
	least, most int32
	// seconds allows the suffix s.
	seconds bool
}

var (
	portSpan       = span{least: 1, most: 65535}
	interfaceSpan  = span{least: 0, most: 255}
	minHealthySpan = span{least: 0, most: 10000}
	intervalSpan   = span{least: 5, most: 300, seconds: true}
	timeoutSpan    = span{least: 2, most: 120, seconds: true}
	thresholdSpan  = span{least: 2, most: 10}
)

func (s span) String() string {
	if s.seconds {
		return fmt.Sprintf("%d to %d seconds", s.least, s.most)
	}
	return fmt.Sprintf("%d to %d", s.least, s.most)
}

// bare returns text folded, and without its unit.
func (s span) bare(text string) string {
	if s.seconds {
		return strings.TrimSuffix(fold(text), "s")
	}
	return fold(text)
}

func (s span) parse(text string) (int32, error) {
	n, err := strconv.ParseUint(s.bare(text), 10, 31)
	if err != nil || int32(n) < s.least || int32(n) > s.most {
		return 0, fmt.Errorf("%q is not valid; accepted: %s", text, s)
	}
	return int32(n), nil
}

// read is the span as a reader.
func (s span) read(text string) (string, error) {
	n, err := s.parse(text)
	return strconv.Itoa(int(n)), err
}

// or reads a number in the span, or else the one word.
func (s span) or(word string) reader {
	return func(text string) (string, error) {
		if s.bare(text) == word {
			return word, nil
		}
		number, err := s.read(text)
		if err != nil {
			return "", fmt.Errorf("%q is not valid; %s", text, suggest.Hint(text, []string{word, s.String()}))
		}
		return number, nil
	}
}

// codes reads a health matcher: codes and ranges, joined by + since a tag cannot hold ELB's comma.
func (s span) codes(text string) (string, error) {
	items := strings.Split(text, "+")
	for i, item := range items {
		lowText, highText, isRange := strings.Cut(fold(item), "-")
		low, lowErr := s.parse(lowText)
		high, highErr := s.parse(highText)
		if lowErr != nil || isRange && (highErr != nil || high < low) {
			return "", fmt.Errorf("%q is not valid; accepted: codes from %s, as one code, a range (%d-%d) or a list of those (%d+%d)",
				text, s, s.least, s.least+99, s.least, s.least+4)
		}
		if items[i] = strconv.Itoa(int(low)); isRange {
			items[i] += "-" + strconv.Itoa(int(high))
		}
	}
	return strings.Join(items, ","), nil
}

// asTyped reads any text, and keeps it exactly.
func asTyped(text string) (string, error) { return text, nil }

// invisible tells a space, a control character or one outside ASCII, which ELB takes in no part of a URL.
func invisible(r rune) bool { return r <= ' ' || r > '~' }

func sortedSet(values []string) []string { return slices.Compact(slices.Sorted(slices.Values(values))) }
