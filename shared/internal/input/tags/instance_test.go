package tags

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestInstanceMistakes(t *testing.T) {
	const write, move = "write elbsync:drain=true", "move or remove this tag"
	for tag, cure := range map[string]string{
		"elbsync:drain=true": "", "ELBSync: Drain=True": "", "elbsync:drain=false": "", "role=web": "", "websync:drain=true": "",
		"elbsync:drian=true": write, "elbsync:drain=yes": write, "elbsync:drain=": write,
		"elbsnyc:drain=true": write, "elbsync-drain=true": write,
		"elbsync:enabled=true": move, "elbsync:match:role=web": move,
	} {
		key, value, _ := strings.Cut(tag, "=")
		mistakes := InstanceMistakes(map[string]string{key: value})
		if cure == "" {
			assert.Empty(t, mistakes, tag)
		} else {
			assert.Contains(t, strings.Join(mistakes, ""), cure, tag)
		}
	}
}

func TestDrained(t *testing.T) {
	assert.True(t, Drained(map[string]string{"elbsync:drain": "true"}))
	assert.True(t, Drained(map[string]string{"elbsync:drain": "false", "ELBSync: Drain\u00a0": "\u00a0True"}))
	assert.False(t, Drained(map[string]string{"elbsync:drain": "false", "drain": "true", "elbsync:drain:x": "true"}))
	assert.False(t, Drained(nil))
}
