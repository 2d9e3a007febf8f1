// Package tagfile reads tags in the forms that people keep them in.
package tagfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/sim"
)

const forms = "give KEY = VALUE lines, or JSON or YAML with a map of tags or a Key/Value list, " +
	"such as the output of aws elbv2 describe-tags --output json"

var (
	errNoTags = errors.New("it holds no tags: " + forms)
	yamlStart = regexp.MustCompile(`^-\s|:\s`)
	// jsonStart tells broken JSON on one line, with an = in a value, from KEY = VALUE.
	jsonStart = regexp.MustCompile(`^(\[\s*)?\{\s*"`)
)

// Set is one resource's tags.
type Set struct {
	// Resource is an ARN or a Classic name if the input gave one, or else the set's place in a file that has several.
	Resource string
	// Kind is empty unless the input tells.
	Kind api.Kind
	Tags map[string]string
}

// HasElbsyncTag reports whether any tag is elbsync's, or a mistyping of one.
func (s Set) HasElbsyncTag() bool {
	for key := range s.Tags {
		if sim.IsElbsyncTag(key) {
			return true
		}
	}
	return false
}

func (s Set) add(key, value string) error {
	if key == "" {
		return errors.New("a tag has no key: give it one")
	}
	if _, twice := s.Tags[key]; twice {
		return fmt.Errorf("the tag %q is given twice: remove one", key)
	}
	s.Tags[key] = value
	return nil
}

// FromArguments reads one tag from each KEY=VALUE.
func FromArguments(args []string) (Set, error) {
	set := Set{Tags: map[string]string{}}
	for _, arg := range args {
		key, value, ok := strings.Cut(arg, "=")
		if !ok {
			return Set{}, fmt.Errorf("%q is not KEY=VALUE: put quotes around a tag that has spaces", arg)
		}
		if err := set.add(strings.TrimSpace(key), strings.TrimSpace(value)); err != nil {
			return Set{}, err
		}
	}
	return set, nil
}

// Read returns the sets of tags in a UTF-8 text. A text without any tag is an error.
func Read(data []byte) ([]Set, error) {
	sets, err := readerFor(data)(data)
	if err != nil {
		return nil, err
	}
	if lo.EveryBy(sets, func(s Set) bool { return len(s.Tags) == 0 }) {
		return nil, errNoTags
	}
	return sets, nil
}

// readerFor goes by the first line that says something, because standard input has no file name.
func readerFor(data []byte) func([]byte) ([]Set, error) {
	first := firstLine(data)
	switch {
	case json.Valid(data) || jsonStart.MatchString(first):
		return readJSON
	case first == "" || sectionStart.MatchString(first) || hclStart.MatchString(first) || isAssignment(first):
		return readLines
	case strings.HasPrefix(first, "{") || strings.HasPrefix(first, "["):
		return readJSON
	}
	return readYAML
}

// isAssignment tells "key = a: b" from YAML's "key: a=b" and "- a=b".
func isAssignment(line string) bool {
	key, _, found := strings.Cut(line, "=")
	return found && !yamlStart.MatchString(key)
}

func atLine(number int, err error) error { return fmt.Errorf("line %d: %w", number, err) }
