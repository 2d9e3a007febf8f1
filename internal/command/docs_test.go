package command

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/spf13/pflag"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func read(t *testing.T, path string) string {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}

const manual = "../../docs/command.md"

func TestManualHasTheExitCodes(t *testing.T) {
	var rows []string
	for _, exit := range exitCodes {
		rows = append(rows, fmt.Sprintf("| %d | %s |", exit.code, exit.meaning))
	}
	assert.Equal(t, rows, regexp.MustCompile(`(?m)^\| \d+ \|.*$`).FindAllString(read(t, manual), -1))
}

func TestManualHasEveryCommandAndFlag(t *testing.T) {
	text, root := read(t, manual), (&cli{}).root()
	root.PersistentFlags().VisitAll(func(flag *pflag.Flag) { assert.Contains(t, text, "`--"+flag.Name) })
	for _, cmd := range root.Commands() {
		section := regexp.MustCompile(`(?s)\n## [a-z ]*\b` + cmd.Name() + `\b.*?\n## `).FindString(text)
		require.NotEmpty(t, section, cmd.Name())
		cmd.Flags().VisitAll(func(flag *pflag.Flag) { assert.Contains(t, section, "`--"+flag.Name, cmd.Name()) })
	}
}

func TestManualHasExactlyTheActionsThatAreCalled(t *testing.T) {
	action := regexp.MustCompile("[\"`]((?:cloudformation|cloudtrail|ec2|lambda|logs|sqs):[A-Z][A-Za-z]+)[\"`]")
	actions := func(paths ...string) (found []string) {
		for _, path := range paths {
			for _, match := range action.FindAllStringSubmatch(read(t, path), -1) {
				found = append(found, match[1])
			}
		}
		slices.Sort(found)
		return slices.Compact(found)
	}
	sources, err := filepath.Glob("stack/*.go")
	require.NoError(t, err)
	assert.Equal(t, actions(sources...), actions(manual))
}
