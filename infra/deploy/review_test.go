package main

import (
	"errors"
	"io"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	observing = []setting{{"mode", "observe"}, {"sweep-interval", "5m"}, {"alarm-topic", "arn:topic"}}
	syncing   = []setting{{"mode", "sync"}, {"sweep-interval", "5m"}, {"alarm-topic", ""}}
)

func TestReviewShowsOnlyWhatDiffers(t *testing.T) {
	text, surprising := review("Elbsync", observing, nil, syncing)
	assert.True(t, surprising)
	assert.Equal(t, `This deployment changes settings of the stack Elbsync:

  SETTING               DEPLOYED    NEW
  elbsync:mode          observe     sync
  elbsync:alarm-topic   arn:topic   (none)

elbsync will START WRITING to the tagged load balancers.
A deployment does not remember the last one's -c. To keep a deployed value, put it in cdk.json.
`, text)

	text, _ = review("Elbsync", syncing, nil, observing)
	assert.Contains(t, text, "STOP WRITING")
}

func TestReviewAsksNothingWithoutAChange(t *testing.T) {
	text, surprising := review("Elbsync", syncing, nil, syncing)
	assert.False(t, surprising)
	assert.Contains(t, text, "changes no setting")

	text, surprising = review("Elbsync", nil, errNoStack, syncing)
	assert.False(t, surprising)
	assert.Equal(t, "There is no stack Elbsync yet. It will be created with elbsync:mode=sync.\n", text)
}

func TestUnreadableStackIsASurprise(t *testing.T) {
	text, surprising := review("Elbsync", nil, errors.New("access denied"), syncing)
	assert.True(t, surprising)
	assert.Contains(t, text, "could not be read: access denied")
	assert.Contains(t, text, "elbsync:mode=sync")
}

func TestOnlyAYesConfirms(t *testing.T) {
	for answer, want := range map[string]error{"y": nil, "Yes": nil, "": errDeclined, "n": errDeclined, "yellow": errDeclined} {
		assert.Equal(t, want, confirm(func(string) (string, error) { return answer, nil }), "%q", answer)
	}
	assert.ErrorIs(t, confirm(func(string) (string, error) { return "y", io.EOF }), errDeclined)
}

func TestAChangeSetThatWasPreparedEarlierIsNeverCalledUnchanged(t *testing.T) {
	atADesk(t, `{}`)
	text, surprising, err := reviewDeployment(optionsOf(t, "deploy --app app Elbsync --method execute-change-set"))
	require.NoError(t, err)
	assert.True(t, surprising)
	assert.Contains(t, text, "may change any setting")
}
