//go:build e2e

package e2e_test

import (
	"time"

	"github.com/aws/aws-sdk-go-v2/service/cloudwatchlogs"
	logtypes "github.com/aws/aws-sdk-go-v2/service/cloudwatchlogs/types"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/shared/settings"
)

// This file is what an operator sees in CloudWatch Logs.

func (w *world) logGroup(function settings.Function) string {
	w.t.Helper()
	group, err := w.LogGroup(w.ctx, function)
	require.NoError(w.t, err)
	return group
}

// filterLogs returns the messages of every page.
func (w *world) filterLogs(input *cloudwatchlogs.FilterLogEventsInput) (lines []string, _ error) {
	for pages := cloudwatchlogs.NewFilterLogEventsPaginator(w.Logs, input); pages.HasMorePages(); {
		page, err := pages.NextPage(w.ctx)
		if err != nil {
			return nil, err
		}
		for _, event := range page.Events {
			lines = append(lines, *event.Message)
		}
	}
	return lines, nil
}

// row maps the fields of a result of Logs Insights to their values.
type row map[string]string

// queryLogs searches the last hour with Logs Insights.
func (w *world) queryLogs(query string, groups ...string) (rows []row, _ error) {
	w.t.Helper()
	started, err := w.Logs.StartQuery(w.ctx, &cloudwatchlogs.StartQueryInput{
		QueryString: &query, LogGroupNames: groups, StartTime: new(time.Now().Add(-time.Hour).Unix()), EndTime: new(time.Now().Unix()),
	})
	if err != nil {
		return nil, err
	}
	output, err := w.Logs.GetQueryResults(w.ctx, &cloudwatchlogs.GetQueryResultsInput{QueryId: started.QueryId})
	require.NoError(w.t, err)
	require.Equal(w.t, logtypes.QueryStatusComplete, output.Status)
	for _, fields := range output.Results {
		r := row{}
		for _, field := range fields {
			r[*field.Field] = *field.Value
		}
		delete(r, "@ptr")
		rows = append(rows, r)
	}
	return rows, nil
}
