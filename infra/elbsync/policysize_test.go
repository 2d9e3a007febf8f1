package elbsync

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// IAM refuses a larger policy, and moto does not. The limits are in characters, without white space.
func TestTheLargestSettingsFitInIAMsLimits(t *testing.T) {
	const inlineLimit, managedLimit = 10240, 6144
	tpl := synthesizeTo(t, t.TempDir(), lo.Assign(configurations["custom"], map[string]any{
		"elbsync:auto-scaling": "on", "elbsync:add-ons": "waf,shield",
		"elbsync:hosted-zones": strings.Join(lo.Times(20, func(i int) string { return fmt.Sprintf("Z%031d", i) }), ","),
		"elbsync:copy-tags":    strings.Join(lo.Times(10, func(i int) string { return fmt.Sprintf("%019d", i) }), ","),
	}), stubs)

	// CloudFormation makes a queue's name from the stack's, with up to 80 characters.
	generatedName := regexp.MustCompile(`([:/])elbsync-\w+`)
	longestPlace := strings.NewReplacer("arn:aws:", "arn:aws-cn:", testRegion, "cn-northwest-1")
	size := func(document json.RawMessage) int {
		return len(generatedName.ReplaceAllString(longestPlace.Replace(mustJSON(document)), "${1}"+strings.Repeat("n", 80)))
	}
	type holder struct{ PolicyDocument json.RawMessage }
	for id, role := range allOf[struct{ Policies []holder }](t, tpl, "AWS::IAM::Role") {
		assert.LessOrEqual(t, lo.SumBy(role.Policies, func(p holder) int { return size(p.PolicyDocument) }), inlineLimit, id)
	}
	managed := allOf[holder](t, tpl, "AWS::IAM::ManagedPolicy")
	require.NotEmpty(t, managed)
	for id, p := range managed {
		assert.LessOrEqual(t, size(p.PolicyDocument), managedLimit, id)
	}
}
