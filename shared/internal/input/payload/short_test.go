package payload

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/elbsync/elbsync/shared/internal/model"
)

func TestAPauseAsPeopleTypeIt(t *testing.T) {
	for payload, want := range map[string]bool{
		`{"Pause": "True"}`: true, `"{\"pause\": true}"`: true, `{"pause": "false"}`: false,
	} {
		assert.Equal(t, []model.Request{{Pause: &want}}, replayOf(t, payload), payload)
	}
}

func TestAPauseThatCouldMeanSomethingElseIsRefused(t *testing.T) {
	for payload, want := range map[string]string{
		`{"paused": true}`:                          "did you mean pause",
		`{"resume": true}`:                          `send {"pause": false}`,
		`{"pause": "yes"}`:                          "accepted: true, false",
		`{"pause": null}`:                           "accepted: true, false",
		`{"pause": true, "dryRun": true}`:           "nothing was paused",
		`{"pause": true, "loadBalancers": ["api"]}`: "is for the whole stack",
		`{"Records": [{"pause": true}, {}]}`:        "must be the whole payload",
		`{"reason": "why not"}`:                     `goes only with "pause"`,
		`{"pause": true, "reason": 7}`:              "a string of up to 256",
		`{"pause": true, "reason": "` + strings.Repeat("x", 257) + `"}`: "a string of up to 256",
	} {
		_, err := Parse([]byte(payload), home)
		assert.ErrorContains(t, err, want, payload)
	}
}

func TestOnlyAnExplanationTakesAddressesAndNames(t *testing.T) {
	request := replayOf(t, `{"instances": ["10.0.0.5", " web 1 ", "i-am-a-name", "`+id+`", "10.0.0.5"], "explain": true}`)[0]
	assert.Equal(t, []string{"10.0.0.5", "web 1", "i-am-a-name"}, request.InstanceNames)
	assert.Equal(t, []model.InstanceEvent{{ID: id}}, request.Instances)

	for _, payload := range []string{`{"instances": ["web"]}`, `{"instances": ["i-0123"], "explain": true}`, `{"instances": [""], "explain": true}`} {
		_, err := Parse([]byte(payload), home)
		assert.ErrorContains(t, err, "is not an instance id", payload)
	}
}
