package payload

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/elbsync/elbsync/shared/internal/input/event"
)

// object is a JSON object's members in order. Unlike a map, it shows a key that was given twice.
type object []member

type member struct {
	key string
	// name is the key without letter case or separators.
	name  string
	value json.RawMessage
}

// decodeObject reads data, which must be one object of up to maxKeys keys and nothing more.
func decodeObject(data []byte, maxKeys int) (object, error) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	brokenString := bytes.HasPrefix(data, []byte(`"`)) && !json.Valid(data)
	if open, _ := decoder.Token(); open != json.Delim('{') && !brokenString {
		return nil, fmt.Errorf("%s is not a JSON object", event.Quote(data))
	}
	if syntax, invalid := errors.AsType[*json.SyntaxError](json.Unmarshal(data, new(json.RawMessage))); invalid {
		at := max(syntax.Offset-1, 0)
		line := 1 + bytes.Count(data[:at], []byte("\n"))
		return nil, fmt.Errorf("not valid JSON on line %d, at %s: %w", line, event.Quote(data[at:]), syntax)
	}
	// The syntax is right, so the decoder cannot fail.
	var o object
	for decoder.More() {
		if len(o) == maxKeys {
			return nil, fmt.Errorf("an object has more than %d keys, which is the limit", maxKeys)
		}
		token, _ := decoder.Token()
		key, _ := token.(string)
		m := member{key: key, name: foldKey(key)}
		_ = decoder.Decode(&m.value)
		o = append(o, m)
	}
	return o, nil
}

func foldKey(key string) string {
	return strings.Map(func(r rune) rune {
		if r == '-' || r == '_' || unicode.IsSpace(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, key)
}

// find returns the value of the first member with the name, or nil.
func (o object) find(name string) json.RawMessage {
	if i := slices.IndexFunc(o, func(m member) bool { return m.name == name }); i >= 0 {
		return o[i].value
	}
	return nil
}

// unquote returns the text of a JSON string, nothing for null, and any other value as it is.
func unquote(value json.RawMessage) []byte {
	var text string
	if json.Unmarshal(value, &text) != nil {
		return value
	}
	return []byte(text)
}

// hyphenated holds AWS's keys that have separators. A member's name matches any other key as it is,
// since encoding/json ignores letter case.
var hyphenated = map[string]string{
	"detailtype":     "detail-type",
	"instanceid":     "instance-id",
	"changedtagkeys": "changed-tag-keys",
}

// respell encodes o with AWS's keys. Of a key that was given twice, the first counts.
func (o object) respell() json.RawMessage {
	values := make(map[string]json.RawMessage, len(o))
	for _, m := range slices.Backward(o) {
		values[cmp.Or(hyphenated[m.name], m.name)] = m.value
	}
	data, _ := json.Marshal(values) // Values that were decoded always encode.
	return data
}

// normalize is the event.Normalizer for a pasted event, whose parts may be quoted or hold a misplaced switch.
func normalize(key string, part json.RawMessage) (json.RawMessage, error) {
	if part == nil || string(part) == "null" {
		return nil, nil
	}
	o, err := decodeObject(unquote(part), MaxKeys)
	if err != nil {
		return nil, fmt.Errorf("in %q: %w", key, err)
	}
	for _, m := range o {
		if meant := m.meantSwitch(); meant == dryRun || meant == force {
			return nil, fmt.Errorf("%s is inside %q; put %s at the top level of the payload",
				event.Quote(m.key), key, meant)
		}
	}
	return o.respell(), nil
}
