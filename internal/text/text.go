// Package text turns the bytes of a user's file or payload into UTF-8.
package text

import (
	"bytes"
	"fmt"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode returns data, which is UTF-8 or UTF-16, as UTF-8 without a byte-order mark.
func Decode(data []byte) ([]byte, error) {
	// Our inputs start with an ASCII character, so a zero byte shows UTF-16 that has no mark.
	unmarked := encoding.Nop
	switch {
	case len(data) > 1 && data[0] == 0:
		unmarked = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	case len(data) > 1 && data[1] == 0:
		unmarked = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	}
	decoder := transform.Chain(unicode.BOMOverride(unmarked.NewDecoder()), encoding.UTF8Validator)
	decoded, _, err := transform.Bytes(decoder, data)
	if err != nil {
		line := 1 + bytes.Count(decoded, []byte("\n"))
		return nil, fmt.Errorf("line %d is not valid UTF-8; save the file as UTF-8", line)
	}
	return decoded, nil
}
