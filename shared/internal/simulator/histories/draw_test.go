package histories

import (
	"math/bits"
	"time"

	"pgregory.net/rapid"

	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
)

// This file draws what every kind of history has: choices, faults and the fates of events.

var coin = rapid.Bool()

// below draws from 0 to n-1 about evenly. rapid's own integers favour the ends of their range,
// which would starve most actions. It still shrinks to 0.
func below(t *rapid.T, n int) int {
	width, drawn := bits.Len(uint(n-1)), 0
	if n&(n-1) != 0 {
		width += 2
	}
	for range width {
		if drawn *= 2; coin.Draw(t, "") {
			drawn++
		}
	}
	return drawn * n >> width
}

// oneOf shrinks to the first choice. A repeated choice is that much likelier.
func oneOf[T any](t *rapid.T, choices ...T) T { return choices[below(t, len(choices))] }

var faults = []awssim.Fault{
	awssim.Throttle, awssim.ServerError, awssim.Hang, awssim.ReplyLost, awssim.ReplyHangs,
	awssim.Stale, awssim.Partial, awssim.Kill, awssim.KillAfter,
}

// weakSpots holds the calls whose failure an action's handling is most likely to get wrong.
var weakSpots = map[string][]string{
	"launch":                   {"RegisterTargets"},
	"start":                    {"RegisterTargets"},
	"stop":                     {"DeregisterTargets"},
	"terminate":                {"DeregisterTargets"},
	"reuse an address":         {"RegisterTargets", "ec2"},
	"drain or undrain":         {"RegisterTargets", "DeregisterTargets"},
	"retag":                    {"RegisterTargets", "DescribeTargetHealth"},
	"edit the selector":        {"DescribeTargetHealth", "ec2"},
	"edit the target port":     {"DescribeTargetHealth"},
	"edit the target type":     {"DescribeTargetHealth"},
	"add or remove a listener": {"CreateTargetGroup", "CreateListener"},
	"replay":                   {"ec2"},
}

func drawFault(t *rapid.T, action string) awssim.Rule {
	rule := awssim.Rule{Fault: oneOf(t, faults...), Count: oneOf(t, 1, 2, 6, 12)}
	switch spots := weakSpots[action]; {
	case rule.Fault == awssim.Stale:
		rule.Calls, rule.Count = oneOf(t, "all", "ec2", "elb-reads", "DescribeTags"), oneOf(t, 1, 4, 30, 30)
	case rule.Fault == awssim.Partial:
		rule.Calls, rule.Skip = oneOf(t, "BatchGetItem", "BatchGetItem", "BatchWriteItem", "sqs"), below(t, 4)
	case spots != nil && oneOf(t, true, true, true, false):
		rule.Calls = oneOf(t, spots...)
	default:
		rule.Calls, rule.Skip = oneOf(t, "elb-writes", "ec2", "sqs", "DescribeTags", "BatchWriteItem", "TransactWriteItems"), below(t, 2)
		if oneOf(t, false, true) {
			rule.Calls, rule.Skip = oneOf(t, "all", "all", "table", "elb-reads"), below(t, 16)
		}
	}
	if rule.Fault == awssim.Kill || rule.Fault == awssim.KillAfter {
		rule.Count = min(rule.Count, 2) // each costs the message a minute and a half
	}
	return rule
}

var fates = rapid.Custom(func(t *rapid.T) fate {
	return oneOf(t, fate{500 * ms}, fate{10 * ms}, fate{3 * second}, fate{40 * second}, fate{4 * time.Minute},
		fate{500 * ms, 600 * ms}, fate{second, 70 * second}, fate{})
})
