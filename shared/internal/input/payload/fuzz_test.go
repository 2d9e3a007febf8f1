package payload

import (
	"strings"
	"testing"
	"unicode"

	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/internal/text"
	"github.com/elbsync/elbsync/shared/internal/input/event"
	"github.com/elbsync/elbsync/shared/internal/model"
)

func FuzzPayload(f *testing.F) {
	for _, name := range sampleNames(f) {
		f.Add([]byte(sample(f, name)))
	}
	for payload := range refusals {
		f.Add([]byte(payload))
	}
	f.Add([]byte(batchOf(f, sample(f, "instance-running"), "x")))

	f.Fuzz(func(t *testing.T, payload []byte) {
		got, err := Parse(payload, home)
		if err != nil {
			requirePrintable(t, err)
			return
		}
		require.NotEqual(t, len(got.Batch) == 0, len(got.Replay) == 0, "it is a batch or a replay")
		requireSound(t, got.Replay)
		for _, message := range got.Batch {
			require.NotEmpty(t, message.ID)
			require.NotEqual(t, message.Err == nil, len(message.Requests) == 0)
			requireSound(t, message.Requests)
		}

		decoded, _ := text.Decode(payload)
		if object := strings.TrimFunc(string(decoded), event.IsBlank); strings.HasPrefix(object, "{") {
			dry, err := Parse([]byte(with(`"dryRun":true`, object)), home)
			if err == nil {
				require.Empty(t, dry.Batch)
				require.True(t, dry.Replay[0].DryRun, "dryRun is honoured or refused, never ignored")
			}
		}
	})
}

func requirePrintable(t *testing.T, err error) {
	t.Helper()
	require.False(t, strings.ContainsFunc(err.Error(), unicode.IsControl), "%q", err)
	require.Less(t, len(err.Error()), 4000)
}

// requireSound checks what the handlers rely on.
func requireSound(t *testing.T, requests []model.Request) {
	t.Helper()
	for _, request := range requests {
		require.Equal(t, requests[0].Options, request.Options)
		require.True(t, request.DryRun || !request.Status && !request.Explain)
		seen := map[string]bool{}
		for _, instance := range request.Instances {
			require.Regexp(t, `^i-([0-9a-f]{8}|[0-9a-f]{17})$`, instance.ID)
			require.False(t, seen[instance.ID])
			seen[instance.ID] = true
		}
		for _, resource := range request.Resources {
			require.NotEqual(t, resource.ARN == "", resource.Name == "")
			require.True(t, resource.Verb != model.Tagged || resource.Tags != nil)
			if resource.ARN != "" {
				parsed := model.ParseARN(resource.ARN)
				require.Equal(t, [2]string{home.Account, home.Region}, [2]string{parsed.Account, parsed.Region})
				require.NotEqual(t, model.ListenerARN, parsed.Type)
				require.Equal(t, parsed.Type == model.GroupARN, resource.Group)
			}
		}
	}
}
