package command

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/elbsync/elbsync/shared/api"
)

func withTrail(t *testing.T) *fake {
	f := newFake(t)
	f.cloudTrail = map[string]string{
		"DescribeTrails":    `{"trailList":[{"Name":"main","TrailARN":"arn:main","HomeRegion":"eu-west-1","IsMultiRegionTrail":true}]}`,
		"GetTrailStatus":    `{"IsLogging":true}`,
		"GetEventSelectors": `{"EventSelectors":[{"IncludeManagementEvents":true,"ReadWriteType":"All"}]}`,
	}
	return f
}

func TestDoctorInGoodHealth(t *testing.T) {
	assert.Equal(t, `ok  stack         Elbsync in us-east-1 is CREATE_COMPLETE
ok  trail         main logs write management events
ok  queues        all feed their functions
ok  dead letters  none
ok  sweep         ran 2m ago
ok  passes        none is overdue
ok  problems      none in 1 resource
ok  reads         a dry run read all that it needed
ok  tags          no warnings
`, withTrail(t).run(exitOK, "doctor").out)
}

func TestDoctorFindings(t *testing.T) {
	answer := func(operation, body string) func(*fake) { return func(f *fake) { f.cloudTrail[operation] = body } }
	advanced := func(field string) func(*fake) {
		return answer("GetEventSelectors", `{"AdvancedEventSelectors":[{"FieldSelectors":[{"Field":"eventCategory","Equals":["Management"]},`+field+`]}]}`)
	}
	for _, tc := range []struct {
		change func(*fake)
		code   exitCode
		want   string
	}{
		{func(f *fake) { f.stackStatus = "UPDATE_ROLLBACK_FAILED" }, exitProblem, "then deploy it again"},
		{func(f *fake) { f.stackStatus = "UPDATE_IN_PROGRESS" }, exitOK, "let the deployment finish"},
		{func(f *fake) { f.outputs = nil }, exitProblem, "has no output RegisterFunction"},
		{func(f *fake) { f.letters = []*letter{{}, {hidden: true}} }, exitProblem, "2 messages waiting"},
		{func(f *fake) { f.lastSweep = epoch }, exitProblem, "last ran 60m ago, but is due every 5m"},
		{func(f *fake) { f.lastSweep = time.Time{} }, exitProblem, "has never run"},
		{func(f *fake) { f.lastSweep, f.now = time.Time{}, epoch.Add(time.Minute) }, exitOK, "has not run yet"},
		{func(f *fake) { f.web().Problems = []api.Finding{{}} }, exitOK, "standing in web"},
		{func(f *fake) { f.mappings["RegisterFunction"] = "Disabled" }, exitProblem, "--enabled --uuid u-1"},
		{func(f *fake) { delete(f.mappings, "ReconcileFunction") }, exitProblem, "reconcile has no event source mapping"},
		{func(f *fake) { f.outputs = append(f.outputs, "UrgentQueue") }, exitProblem, "register has no event source mapping for a queue"},
		{func(f *fake) { f.mappings = nil }, exitOK, "lambda:ListEventSourceMappings is denied"},
		{func(f *fake) { f.add("db", api.KindTargetGroup) }, exitOK, "did not cover all of 1 resource"},
		{answer("DescribeTrails", ""), exitOK, "cloudtrail:DescribeTrails is denied"},
		{answer("DescribeTrails", `{"trailList":[{"Name":"far","HomeRegion":"eu-west-1"}]}`), exitProblem, "no trail covers us-east-1"},
		{answer("GetTrailStatus", `{"IsLogging":false}`), exitProblem, "start-logging --region eu-west-1 --name arn:main"},
		{answer("GetEventSelectors", `{"EventSelectors":[{"ReadWriteType":"ReadOnly"}]}`), exitProblem, "leaves out"},
		{answer("GetEventSelectors", `{"EventSelectors":[{"IncludeManagementEvents":false}]}`), exitProblem, "leaves out"},
		{advanced(`{"Field":"readOnly","Equals":["true"]}`), exitProblem, "leaves out"},
		{advanced(`{"Field":"eventSource","NotEquals":["kms.amazonaws.com"]}`), exitOK, "main logs write"},
		{func(f *fake) {
			f.cloudTrail = map[string]string{"DescribeTrails": `{"trailList":[{"Name":"org","TrailARN":"arn:org","IsMultiRegionTrail":true,"IsOrganizationTrail":true}]}`}
		}, exitOK, "the organization trail org cannot be read"},
	} {
		t.Run(tc.want, func(t *testing.T) {
			f := withTrail(t)
			tc.change(f)
			assert.Contains(t, f.run(tc.code, "doctor").out, tc.want)
		})
	}
}
