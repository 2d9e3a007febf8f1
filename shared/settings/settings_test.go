package settings

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestParseReadsWhatTheStackWrites(t *testing.T) {
	want := Default()
	want.Partition, want.Region, want.Account, want.Table = "aws", "eu-west-1", "123456789012", "state"
	want.DNS.Settle.Duration = 90 * time.Second
	written, err := json.Marshal(want)
	require.NoError(t, err)

	got, err := Parse(string(written))
	require.NoError(t, err)
	assert.Equal(t, want, got)
}

func TestParseSaysWhatIsWrong(t *testing.T) {
	const home = `"partition":"aws","region":"r","account":"a","table":"t"`
	for value, want := range map[string]string{
		``:                                    "read ELBSYNC_SETTINGS",
		`{}`:                                  "lacks the partition",
		`{` + home + `,"mode":"off"}`:         `mode "off"`,
		`{` + home + `,"sweepInterval":"x"}`:  "invalid duration",
		`{` + home + `,"sweepInterval":"0s"}`: "not above zero",
		`{` + home + `,"dns":{"mode":"on"}}`:  `DNS mode "on"`,
	} {
		_, err := Parse(value)
		require.ErrorContains(t, err, want)
		require.ErrorContains(t, err, "deploy it again")
	}
}
