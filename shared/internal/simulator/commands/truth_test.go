package commands

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/elbsync/elbsync/shared/api"
)

func TestExplainShowsTargetsThatNobodyKeepsInStep(t *testing.T) {
	bothTargetTypes(t, "off", func(t *testing.T, e *embedded) {
		e.tag(e.balancer, api.TagEnabled, "false")
		assert.Regexp(t, `1 of 1 target healthy\n  in +web/web-80-\w+ as \S+ +healthy +NotEnabled`, e.run(exitOK, "explain", e.ids[0]).out)
		assert.Empty(t, e.report("explain", e.ids[0]).Changes)
		assert.Contains(t, e.run(exitOK, "status").out, "3 healthy, not managed")
	})
	bothTargetTypes(t, "no owner tag", func(t *testing.T, e *embedded) {
		e.untag(e.group, api.TagOwner)
		assert.Regexp(t, `1 of 1 target healthy\n  in .* healthy +not ours`, e.run(exitOK, "explain", e.ids[0]).out)
	})
}

func TestAUsersGroupThatIsOffStillHoldsItsTargets(t *testing.T) {
	e := newEmbedded(t, "")
	e.tag(e.addUsersGroup(), api.TagEnabled, "false")

	assert.Contains(t, e.run(exitOK, "explain", e.ids[0]).out, "2 of 2 targets healthy")
	assert.Contains(t, e.run(exitProblem, "drain", e.ids[0], "--wait").log, "stays in db")
}

func TestAPartialAnswerSaysSo(t *testing.T) {
	for _, calls := range []string{"elb-reads", "DescribeTargetHealth", "ec2"} {
		t.Run(calls, func(t *testing.T) {
			e := newEmbedded(t, "")
			assert.False(t, e.report("status").Partial)
			e.deny(calls)
			for _, args := range [][]string{{"status"}, {"status", "web"}, {"plan"}, {"plan", "web"}, {"explain", e.ids[0]}} {
				r := e.run(exitOK, args...)
				assert.Contains(t, r.log, "This answer is partial")
				assert.NotRegexp(t, `Nothing is managed|in no group|not registered|not enabled|0/3|No changes\.`, r.out)
				assert.True(t, e.report(args...).Partial)
			}
			e.run(exitProblem, "replay", "web")
		})
	}
}

func TestAPartialAnswerStillKnowsAWrongName(t *testing.T) {
	e := newEmbedded(t, "")
	e.deny("DescribeTargetHealth")
	e.run(exitUnknown, "status", "web", "nosuch")
}

func TestADeniedWriteIsNotPartial(t *testing.T) {
	e := newEmbedded(t, "")
	e.deny("CreateListener")
	e.tag(e.balancer, api.TagListener+"81", "")
	assert.NotContains(t, e.run(exitProblem, "replay", "web", "--json").out, "partial")
}

func TestWarnings(t *testing.T) {
	for want, cause := range map[string]func(*embedded){
		"nothing in its VPC matches role=wbe":  func(e *embedded) { e.tag(e.balancer, api.TagMatch+"role", "wbe") },
		"all that match role=web are stopped":  func(e *embedded) { e.run(exitOK, append([]string{"drain", "--force"}, e.ids...)...) },
		"a selector but no tag elbsync:enable": func(e *embedded) { e.untag(e.balancer, api.TagEnabled) },
		`"elbsync:drian" = "true" does noth`:   func(e *embedded) { e.tag(e.ids[0], "elbsync:drian", "true") },
		`"elbsync:drain" = "yes" does nothing`: func(e *embedded) { e.tag(e.ids[0], api.TagDrain, "yes") },
	} {
		t.Run(want, func(t *testing.T) {
			e := newEmbedded(t, "")
			assert.Empty(t, e.report("plan").Warnings)
			cause(e)
			for _, args := range [][]string{{"status"}, {"plan"}, {"plan", "web"}, {"doctor"}} {
				r := e.run(exitOK, args...)
				assert.Contains(t, r.out+r.log, want)
			}
			assert.Len(t, e.report("status").Warnings, 1)
		})
	}
}

func TestADrainUnderObserveSaysThatItsChangesWereOnlyPlanned(t *testing.T) {
	e, _ := patchable(t, "5")
	assert.NotContains(t, e.run(exitOK, "drain", e.ids[0]).out, "only planned")
	e.tag(e.balancer, api.TagEnabled, "observe")
	assert.Regexp(t, `(?s)DeregisterTargets.*only planned`, e.run(exitProblem, "drain", e.ids[1]).out)
}
