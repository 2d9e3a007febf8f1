package scenario

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"sort"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/elbsync/elbsync/internal/text"
)

// Limits on the text. docs/simulator.md states them.
const (
	maxBytes  = 256 << 10
	maxDepth  = 20
	maxValues = 100_000 // with aliases expanded
)

type shape int

const (
	scalar shape = iota
	sequence
	mapping
)

// node is a YAML value with aliases expanded, and every scalar as it was typed.
type node struct {
	shape shape
	line  int
	text  string
	// bare is true for a scalar without quotes, which can be a number, a boolean or null.
	bare bool
	// keys[i] is the key of items[i] in a mapping.
	keys, items []*node
}

func (n *node) empty() bool { return n.shape == scalar && n.bare && n.text == "" }

func atLine(line int, format string, args ...any) error {
	return fmt.Errorf("line %d: %s", line, printable(fmt.Sprintf(format, args...)))
}

// normalise undoes what editors do to a file: byte-order marks, UTF-16 and line endings.
func normalise(data []byte) (string, error) {
	tooLarge := fmt.Errorf("a scenario can be at most %d KiB", maxBytes>>10)
	if len(data) > 4*maxBytes {
		return "", tooLarge
	}
	data, err := text.Decode(data)
	if err != nil {
		return "", err
	}
	source := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data))
	if len(source) > maxBytes {
		return "", tooLarge
	}
	for _, blank := range falseSpaces {
		if at := blank.pattern.FindStringIndex(source); at != nil {
			return "", atLine(1+strings.Count(source[:at[0]], "\n"), "%s", blank.message)
		}
	}
	return source, nil
}

// falseSpaces look like the spaces that give YAML its structure. It takes a non-breaking one for a
// letter, so a tag pasted from a web page would silently become one long key.
var falseSpaces = []struct {
	pattern *regexp.Regexp
	message string
}{
	{regexp.MustCompile(`(?m)^ *\t[ \t]*[^\s#]`), "this line is indented with a tab; YAML takes only spaces"},
	{
		regexp.MustCompile(`(?m)^([^#"'\n]*[-:,{\[])? *[\x{a0}\x{202f}\x{3000}]`),
		"this line has a non-breaking or wide space where YAML needs a plain one; " +
			"retype it, or quote the value that holds it",
	},
}

func readYAML(data []byte) (*node, error) {
	source, err := normalise(data)
	if err != nil {
		return nil, err
	}
	documents, err := parseDocuments(source)
	if err != nil {
		source = respell(source)
		documents, err = parseDocuments(source)
	}
	switch {
	case err != nil:
		return nil, syntaxError(source, err)
	case len(documents) > 1:
		return nil, errors.New("a file holds one scenario; remove the --- between documents")
	case len(documents) == 0:
		return nil, errors.New("the scenario is empty; give it load-balancers or target-groups, and instances")
	}
	return new(converter).convert(documents[0], 0)
}

// parseDocuments returns the top value of each document that is not blank.
func parseDocuments(source string) (documents []*yaml.Node, err error) {
	decoder := yaml.NewDecoder(strings.NewReader(source))
	for {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF):
			return documents, nil
		case err != nil:
			return nil, err
		case document.Content[0].Tag != "!!null":
			documents = append(documents, document.Content[0])
		}
	}
}

var libraryPrefix = regexp.MustCompile(`^yaml: (line \d+: )?`)

// syntaxError names the first line by whose end the source fails with err. The library's own line
// is often missing, or is the one above the start of the enclosing block.
func syntaxError(source string, err error) error {
	lines := strings.SplitAfter(source, "\n")
	line := sort.Search(len(lines), func(count int) bool {
		_, earlier := parseDocuments(strings.Join(lines[:count], ""))
		return earlier != nil && earlier.Error() == err.Error()
	})
	cause := libraryPrefix.ReplaceAllString(err.Error(), "")
	return atLine(line, "not valid YAML: %s; check the indentation, and quote text that has punctuation", cause)
}

// converter expands aliases, and counts the values so that aliases cannot multiply without end.
type converter struct{ values int }

func (c *converter) convert(from *yaml.Node, depth int) (*node, error) {
	c.values++
	n := &node{line: from.Line}
	switch {
	case c.values > maxValues:
		return nil, atLine(n.line, "a scenario can hold at most %d values, counting each use of an alias", maxValues)
	case depth > maxDepth:
		return nil, atLine(n.line, "values can be nested at most %d deep", maxDepth)
	case from.Style&yaml.TaggedStyle != 0:
		return nil, atLine(n.line, "YAML's %s is not supported here; quote it if it is text", from.Tag)
	case from.Kind == yaml.AliasNode:
		return c.convert(from.Alias, depth+1)
	case from.Kind == yaml.MappingNode:
		n.shape = mapping
	case from.Kind == yaml.SequenceNode:
		n.shape = sequence
	default:
		n.text, n.bare = undoRespell(from.Value), from.Style == 0
	}
	if from.Anchor != "" && from.Style != yaml.FlowStyle && len(from.Content) > 0 {
		n.line = from.Content[0].Line // a block starts on the line below its anchor
	}
	for i, child := range from.Content {
		converted, err := c.convert(child, depth+1)
		switch {
		case err != nil:
			return nil, err
		case n.shape == mapping && i%2 == 0:
			if tookColon(child, from.Content[i+1]) {
				converted.text = strings.TrimSuffix(converted.text, ":")
			}
			n.keys = append(n.keys, converted)
		default:
			n.items = append(n.items, converted)
		}
	}
	return n, checkKeys(n.keys)
}

// tookColon is true for the keys of {a:, b:}, in which the library takes the colon for part of the key.
func tookColon(key, value *yaml.Node) bool {
	return value.Line == key.Line && value.Column == key.Column+utf8.RuneCountInString(key.Value)
}

// checkKeys refuses the keys that the library lets through in its nodes, but a scenario cannot use.
func checkKeys(keys []*node) error {
	lines := map[string]int{}
	for _, key := range keys {
		switch {
		case key.shape != scalar:
			return atLine(key.line, "a key cannot be a list or a mapping; quote it if it is text")
		case key.bare && key.text == "<<":
			return atLine(key.line, "YAML's << is not supported here; quote it if it is text")
		case lines[key.text] != 0:
			return atLine(key.line, "not valid YAML: key %q is on line %d too; remove one", key.text, lines[key.text])
		}
		lines[key.text] = key.line
	}
	return nil
}
