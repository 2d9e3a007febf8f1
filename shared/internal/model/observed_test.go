package model

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTargetString(t *testing.T) {
	assert.Equal(t, "i-1", Target{ID: "i-1"}.String())
	assert.Equal(t, "[2001:db8::1]:80", Target{ID: "2001:db8::1", Port: 80}.String())
}
