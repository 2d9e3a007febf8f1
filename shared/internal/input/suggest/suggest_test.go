package suggest

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAShortWordIsOneSlipAwayAtMost(t *testing.T) {
	assert.Equal(t, "web", Nearest("wbe", []string{"web"}))
	assert.Empty(t, Nearest("db", []string{"web"}))
}

func TestHint(t *testing.T) {
	choices := []string{"dryRun", "force"}
	assert.Equal(t, "did you mean dryRun? accepted: dryRun, force", Hint("DRYRN", choices))
	assert.Equal(t, "did you mean force? accepted: dryRun, force", Hint("forse", choices))
	assert.Equal(t, "accepted: dryRun, force", Hint("instances", choices))
}
