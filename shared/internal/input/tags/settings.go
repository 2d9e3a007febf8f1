package tags

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"
)

const needsALB = "needs an Application Load Balancer; remove it"

// settings holds the settings of one listener, group or rule, and reports what is wrong with them.
type settings struct {
	// of is the word of the block, and mainTag the key of its main tag.
	of, mainTag string
	// typed has every value given for a key, those of the main tag first.
	typed map[string][]typedText
	fail  func(tag string, errs ...error)
	// misspelled is set once a word has been refused as unknown.
	misspelled bool
}

func newSettings(word string, main typedText, own []ownTag, fail func(string, ...error)) *settings {
	s := &settings{of: word, mainTag: main.tag, typed: map[string][]typedText{}, fail: fail}
	s.split(main.text)
	for _, tag := range own {
		if !slices.Contains(exactKeys, stem(settingKey(tag.setting))) {
			tag.text = strings.TrimSpace(tag.text)
		}
		s.add(tag.setting, tag.typedText)
	}
	return s
}

// exactKeys are the settings whose values keep their outer spaces in a tag of their own.
var exactKeys = []string{matchPrefix, matchAnyPrefix, keyTargetPortTag, keyRespondBody, listenerAttributePrefix}

func (s *settings) split(text string) {
	for words := strings.Fields(text); len(words) > 0; {
		word := words[0]
		words = words[1:]
		if !strings.Contains(word, "=") && len(words) > 0 && strings.HasPrefix(words[0], "=") {
			word, words = word+words[0], words[1:]
		}
		key, value, _ := strings.Cut(word, "=")
		if word == key+"=" && startsWithValue(words) {
			value, words = words[0], words[1:]
		}
		s.add(key, typedText{s.mainTag, value})
	}
}

// startsWithValue tells the value in "a= b" from the next setting in "a= b=c" and "a= b = c".
func startsWithValue(words []string) bool {
	if len(words) == 0 || len(words) > 1 && strings.HasPrefix(words[1], "=") {
		return false
	}
	return !strings.Contains(words[0], "=") || strings.HasPrefix(words[0], "/")
}

func (s *settings) add(typedKey string, value typedText) {
	key := settingKey(typedKey)
	// An instance's tag can be empty. Only a tag of its own says so beyond doubt.
	mayBeEmpty := stem(key) == matchPrefix && value.tag != s.mainTag
	switch {
	case !takes(s.of, key):
		s.misspelled = true
		s.fail(value.tag, unknownSetting(s.of, typedKey))
	case value.text == "" && !mayBeEmpty:
		s.fail(value.tag, fmt.Errorf("%s has no value; write %[1]s=VALUE, or leave it out for the default", key))
	default:
		s.typed[key] = append(s.typed[key], value)
	}
}

// failf reports a fault of the main tag.
func (s *settings) failf(format string, args ...any) { s.fail(s.mainTag, fmt.Errorf(format, args...)) }

// failMissing reports a setting that is missing, unless it may be a word that was refused already.
func (s *settings) failMissing(format string, args ...any) {
	if !s.misspelled {
		s.failf(format, args...)
	}
}

// failAt reports a fault of the tag that gives the key, which must be there.
func (s *settings) failAt(key, format string, args ...any) {
	s.fail(s.typed[key][0].tag, fmt.Errorf(format, args...))
}

func (s *settings) has(key string) bool { return len(s.typed[key]) > 0 }

func (s *settings) inMainTag(key string) bool { return s.has(key) && s.typed[key][0].tag == s.mainTag }

// keysOf returns the given keys that are, or start with, one of the stems. Those of each stem are sorted.
func (s *settings) keysOf(stems ...string) []string {
	keys := slices.Sorted(maps.Keys(s.typed))
	return lo.FlatMap(stems, func(wanted string, _ int) []string {
		return lo.Filter(keys, func(key string, _ int) bool { return stem(key) == wanted })
	})
}

// word returns a setting's value, or the fallback if it is absent or wrong.
func (s *settings) word(key, fallback string, read reader) string {
	result := ""
	for _, given := range s.typed[key] {
		value, err := read(given.text)
		switch {
		case err != nil:
			s.fail(given.tag, fmt.Errorf("%s: %w", key, err))
		case result == "":
			result = value
		case value != result:
			s.fail(given.tag, fmt.Errorf("%s is given as both %q and %q; remove one", key, result, value))
		}
	}
	return cmp.Or(result, fallback)
}

func (s *settings) number(key string, fallback int32, within span) int32 {
	n, err := strconv.ParseInt(s.word(key, "", within.read), 10, 32)
	if err != nil {
		return fallback
	}
	return int32(n)
}

// list returns the values of a list setting, sorted and each once.
func (s *settings) list(key string, read reader) []string {
	joined := s.word(key, "", func(text string) (string, error) {
		items, err := lo.MapErr(strings.Split(text, "+"), func(item string, _ int) (string, error) { return read(strings.TrimSpace(item)) })
		return strings.Join(sortedSet(items), "+"), err
	})
	return lo.Compact(strings.Split(joined, "+"))
}

// refuse reports each key with one of the stems that is given although it cannot apply.
func (s *settings) refuse(why string, stems ...string) {
	for _, key := range s.keysOf(stems...) {
		s.failAt(key, "%s %s", key, why)
	}
}
