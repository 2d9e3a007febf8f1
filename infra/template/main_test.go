package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestContextMayStandOnEitherSideOfTheFolder(t *testing.T) {
	dir, context, err := parse(strings.Fields("-c elbsync:add-ons=waf,shield out --context=elbsync:copy-tags=a=b"))
	require.NoError(t, err)
	assert.Equal(t, "out", dir)
	assert.Equal(t, map[string]any{"elbsync:add-ons": "waf,shield", "elbsync:copy-tags": "a=b"}, context)
}

func TestWrongArgumentsAreRefused(t *testing.T) {
	for args, want := range map[string]string{
		"":                         "name one folder",
		"one two":                  "name one folder",
		"-c elbsync:mode out":      "not of the form",
		"-c log-retention=365 out": "not of the form",
	} {
		_, _, err := parse(strings.Fields(args))
		assert.ErrorContains(t, err, want, args)
	}
}
