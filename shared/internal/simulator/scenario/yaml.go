package scenario

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Limits on the text. docs/simulator.md states them.
const (
	maxBytes  = 256 << 10
	maxDepth  = 20
	maxIndent = 200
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
	// bare is true for an unquoted number, boolean or null.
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
	fallback := transform.Transformer(transform.Nop)
	switch bytes.IndexByte(data, 0) {
	case 0:
		fallback = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewDecoder()
	case 1:
		fallback = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder()
	}
	data, _, err := transform.Bytes(unicode.BOMOverride(fallback), data)
	if err != nil || !utf8.Valid(data) || bytes.ContainsAny(data, "\x00"+innerColon) {
		return "", errors.New("the file is not text; save it as UTF-8")
	}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data))
	if len(text) > maxBytes {
		return "", tooLarge
	}
	for _, blank := range falseSpaces {
		if at := blank.pattern.FindStringIndex(text); at != nil {
			return "", atLine(1+strings.Count(text[:at[0]], "\n"), "%s", blank.message)
		}
	}
	return text, nil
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
		"this line has a non-breaking or wide space where YAML needs a plain one; retype it, or quote the value that holds it",
	},
}

// innerColon, a Unicode noncharacter, stands in for a colon inside a word. Between braces the
// library ends a key at any colon, though YAML does not, and most keys here have one.
const innerColon = "\ufdd0"

func hideColons(text string) string {
	var b strings.Builder
	for i := range len(text) {
		if text[i] == ':' && i > 0 && i+1 < len(text) &&
			!strings.ContainsAny(text[i-1:i], "\"' \t") && !strings.ContainsAny(text[i+1:i+2], " \t\n,[]{}") {
			b.WriteString(innerColon)
		} else {
			b.WriteByte(text[i])
		}
	}
	return b.String()
}

func showColons(text string) string { return strings.ReplaceAll(text, innerColon, ":") }

// checkNesting refuses, before parsing, what would make the parser slow.
func checkNesting(tokens token.Tokens) error {
	depth := 0
	for _, t := range tokens {
		switch t.Type {
		case token.SequenceStartType, token.MappingStartType:
			depth++
		case token.SequenceEndType, token.MappingEndType:
			depth = max(depth-1, 0)
		}
		opensBlock := t.Type == token.SequenceEntryType || t.Type == token.MappingKeyType
		if depth > maxDepth || opensBlock && t.Position.Column > maxIndent {
			return atLine(t.Position.Line, "values can be nested at most %d deep", maxDepth)
		}
	}
	return nil
}

func readYAML(data []byte) (root *node, err error) {
	text, err := normalise(data)
	if err != nil {
		return nil, err
	}
	defer func() {
		if recover() != nil { // the library panics on some malformed text
			root, err = nil, errors.New("the file is not valid YAML")
		}
	}()
	tokens := lexer.Tokenize(hideColons(text))
	if err := checkNesting(tokens); err != nil {
		return nil, err
	}
	file, err := parser.Parse(tokens, 0)
	if syntax, ok := errors.AsType[yaml.Error](err); ok && syntax.GetToken() != nil {
		return nil, atLine(syntax.GetToken().Position.Line, "not valid YAML: %s", showColons(syntax.GetMessage()))
	}
	switch {
	case err != nil:
		return nil, fmt.Errorf("the file is not valid YAML: %s", printable(err.Error()))
	case len(file.Docs) > 1:
		return nil, errors.New("a file holds one scenario; remove the --- between documents")
	case len(file.Docs) == 0 || file.Docs[0].Body == nil:
		return nil, errors.New("the scenario is empty; give it load-balancers or target-groups, and instances")
	}
	c := converter{anchors: map[string]ast.Node{}}
	return c.convert(file.Docs[0].Body, 0)
}

type converter struct {
	anchors map[string]ast.Node
	values  int
}

func (c *converter) convert(from ast.Node, depth int) (*node, error) {
	n := &node{line: from.GetToken().Position.Line}
	if c.values++; c.values > maxValues {
		return nil, atLine(n.line, "a scenario can hold at most %d values, counting each use of an alias", maxValues)
	}
	if depth > maxDepth {
		return nil, atLine(n.line, "values can be nested at most %d deep", maxDepth)
	}
	var children []ast.Node
	switch from := from.(type) {
	case *ast.AnchorNode:
		c.anchors[from.Name.GetToken().Value] = from.Value
		return c.convert(from.Value, depth)
	case *ast.AliasNode:
		name := from.Value.GetToken().Value
		if c.anchors[name] == nil {
			return nil, atLine(n.line, "there is no anchor &%s above; quote text that starts with *", name)
		}
		return c.convert(c.anchors[name], depth+1)
	case *ast.MappingNode:
		n.shape = mapping
		for _, pair := range from.Values {
			children = append(children, pair.Key, pair.Value)
		}
	case *ast.SequenceNode:
		n.shape, children = sequence, from.Values
	case *ast.StringNode:
		n.text = showColons(from.Value)
	case *ast.LiteralNode:
		n.text = showColons(from.Value.Value)
	case *ast.NullNode, *ast.BoolNode, *ast.IntegerNode, *ast.FloatNode, *ast.InfinityNode, *ast.NanNode:
		if n.bare = true; from.GetToken().Type != token.ImplicitNullType {
			n.text = from.GetToken().Value
		}
	default:
		return nil, atLine(n.line, "YAML's %s is not supported here; quote it if it is text", from.GetToken().Value)
	}
	for i, child := range children {
		converted, err := c.convert(child, depth+1)
		switch {
		case err != nil:
			return nil, err
		case n.shape == mapping && i%2 == 0:
			n.keys = append(n.keys, converted)
		default:
			n.items = append(n.items, converted)
		}
	}
	return n, nil
}
