//go:build e2e

package e2e_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/cloudwatchlogs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/shared/settings"
)

// documentedQuery finds a block of code that starts with a command of Logs Insights.
var documentedQuery = regexp.MustCompile("(?s)```\\w*\n((?:filter|fields|stats) .*?)```")

// exampleInstance is the id that the docs use.
const exampleInstance = "i-0123456789abcdef0"

func TestDocumentedQueriesSearchTheFunctionsLogs(t *testing.T) {
	w := newWorld(t)
	b := w.serving(nil, 80)
	ids := w.launch(1, web)
	w.awaitServing(b, ids, 80)
	w.sweep()

	register, reconcile, sweep := w.logGroup(settings.Register), w.logGroup(settings.Reconcile), w.logGroup(settings.Sweep)
	for group, pattern := range map[string]string{
		register:  `{ $.msg = "change" && $.action = "RegisterTargets" }`,
		reconcile: `{ $.msg = "change" && $.action = "CreateListener" }`,
		sweep:     `{ $.msg = "sweep" }`,
	} {
		assert.True(t, strings.HasPrefix(group, settings.StackName+"-"), "the docs find %s by its prefix", group)
		lines, err := w.filterLogs(&cloudwatchlogs.FilterLogEventsInput{LogGroupName: &group, FilterPattern: &pattern})
		require.NoError(t, err)
		assert.Len(t, lines, 1, "%s in %s", pattern, group)
	}

	pages, err := filepath.Glob(filepath.Join(checkout, "docs", "*.md"))
	require.NoError(t, err)
	aboutAnInstance := 0
	for _, page := range pages {
		text, err := os.ReadFile(page)
		require.NoError(t, err)
		for _, match := range documentedQuery.FindAllStringSubmatch(string(text), -1) {
			query := match[1]
			rows, err := w.queryLogs(strings.ReplaceAll(query, exampleInstance, ids[0]), register, reconcile, sweep)
			assert.NoError(t, err, "%s:\n%s", page, query)
			if strings.Contains(query, exampleInstance) {
				aboutAnInstance++
				assert.NotEmpty(t, rows, "%s:\n%s", page, query)
			}
		}
	}
	assert.NotZero(t, aboutAnInstance, "the docs have no query about an instance")
}
