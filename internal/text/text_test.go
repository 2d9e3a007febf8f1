package text_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/elbsync/elbsync/internal/text"
)

func TestDecodeReadsUTF8AndUTF16(t *testing.T) {
	for _, saved := range []encoding.Encoding{
		unicode.UTF8,
		unicode.UTF8BOM,
		unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
		unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
		unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
		unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
	} {
		for _, want := range []string{"", "a", strings.Repeat("team: café 🚀\r\n", 2000)} {
			data, err := saved.NewEncoder().Bytes([]byte(want))
			require.NoError(t, err)
			got, err := text.Decode(data)
			require.NoError(t, err, saved)
			assert.Equal(t, want, string(got), saved)
		}
	}
}

func TestDecodeNamesTheLineThatIsNotUTF8(t *testing.T) {
	for data, line := range map[string]string{
		"caf\xe9\n":                             "line 1",
		"\ufeffa\r\ncaf\xe9\r\nb\r\n":           "line 2",
		"a\nb\ncut short \xc3":                  "line 3",
		strings.Repeat("é\n", 9000) + "\xe9\nb": "line 9001",
	} {
		_, err := text.Decode([]byte(data))
		assert.EqualError(t, err, line+" is not valid UTF-8; save the file as UTF-8")
	}
}
