package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAChangeSetThatWasPreparedEarlierIsNeverCalledUnchanged(t *testing.T) {
	chosen, err := readOptions([]string{"deploy", "--app", "app", "Elbsync", "--method", "execute-change-set"})
	require.NoError(t, err)
	text, surprising, err := reviewDeployment(chosen)
	require.NoError(t, err)
	assert.True(t, surprising)
	assert.Contains(t, text, "may change any setting")
}
