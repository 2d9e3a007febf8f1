package payload

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
)

// object is a JSON object's members in order. Unlike a map, it shows a key that was given twice.
type object []member

type member struct {
	key string
	// name is the key without letter case or separators.
	name  string
	value json.RawMessage
}

// decodeObject reads data, which must be one object and nothing more.
func decodeObject(data []byte) (object, error) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	if open, err := decoder.Token(); err != nil || open != json.Delim('{') {
		return nil, fmt.Errorf("%s is not a JSON object", quote(string(data)))
	}
	o := make(object, 0, 12)
	for decoder.More() {
		if len(o) == MaxKeys {
			return nil, fmt.Errorf("an object has more than %d keys, which is the limit", MaxKeys)
		}
		token, err := decoder.Token()
		key, _ := token.(string)
		m := member{key: key, name: foldKey(key)}
		if err != nil || decoder.Decode(&m.value) != nil {
			return nil, syntaxError(data)
		}
		o = append(o, m)
	}
	if _, err := decoder.Token(); err != nil {
		return nil, syntaxError(data)
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return nil, syntaxError(data)
	}
	return o, nil
}

// syntaxError says where data stops being JSON.
func syntaxError(data []byte) error {
	var syntax *json.SyntaxError
	if !errors.As(json.Unmarshal(data, new(json.RawMessage)), &syntax) {
		return fmt.Errorf("%s is not valid JSON", quote(string(data)))
	}
	at := max(syntax.Offset-1, 0)
	line := 1 + bytes.Count(data[:at], []byte("\n"))
	return fmt.Errorf("not valid JSON on line %d, at %s: %w", line, quote(string(data[at:])), syntax)
}

func foldKey(key string) string {
	return strings.Map(func(r rune) rune {
		if r == '-' || r == '_' || unicode.IsSpace(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, key)
}

func (o object) find(name string) (member, bool) {
	for _, m := range o {
		if m.name == name {
			return m, true
		}
	}
	return member{}, false
}

func (o object) has(name string) bool {
	_, found := o.find(name)
	return found
}

// fields reads an object's members into typed values, and keeps the first error.
type fields struct {
	object
	err error
}

// field returns the member with the folded name, or the zero value if it is absent or null.
func field[T any](f *fields, name string) T {
	var value T
	if m, found := f.find(name); found && json.Unmarshal(m.value, &value) != nil && f.err == nil {
		f.err = fmt.Errorf("%s has the wrong type of value: %s", quote(m.key), quote(string(m.value)))
	}
	return value
}

func (f *fields) text(name string) string { return strings.TrimSpace(field[string](f, name)) }

// list is a list of strings, for which one string may stand.
type list []string

// UnmarshalJSON implements json.Unmarshaler.
func (l *list) UnmarshalJSON(data []byte) error {
	if data[0] != '"' {
		return json.Unmarshal(data, (*[]string)(l))
	}
	*l = list{""}
	return json.Unmarshal(data, &(*l)[0])
}

// clean undoes what editors and shells do to a file: UTF-16, byte-order marks and outer space.
func clean(data []byte) []byte {
	if len(data) >= 2 && len(data)%2 == 0 {
		switch {
		case data[0] == 0xFF && data[1] == 0xFE, data[0] != 0 && data[1] == 0:
			data = fromUTF16(data, binary.LittleEndian)
		case data[0] == 0xFE && data[1] == 0xFF, data[0] == 0 && data[1] != 0:
			data = fromUTF16(data, binary.BigEndian)
		}
	}
	return bytes.TrimFunc(data, isBlank)
}

func fromUTF16(data []byte, order binary.ByteOrder) []byte {
	units := make([]uint16, len(data)/2)
	for i := range units {
		units[i] = order.Uint16(data[2*i:])
	}
	return []byte(string(utf16.Decode(units)))
}

// isBlank includes the invisible characters that come along with a paste.
func isBlank(r rune) bool { return unicode.IsSpace(r) || r == '\uFEFF' || r == '\u200B' }

// quote makes a user's text safe and short enough for an error message.
func quote(text string) string {
	const longest = 160
	if len(text) > longest {
		return strconv.Quote(text[:longest]) + "..."
	}
	return strconv.Quote(text)
}
