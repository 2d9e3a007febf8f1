//go:build e2e

package e2e_test

import (
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/infra/e2e/internal/localaws"
)

// journal holds the log of one account.
type journal struct {
	mu    sync.Mutex
	lines []localaws.Line
}

func (j *journal) add(line localaws.Line) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.lines = append(j.lines, line)
}

func (j *journal) clear() {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.lines = nil
}

// timeOf returns when a line was first logged, or zero.
func (j *journal) timeOf(text string) time.Time {
	j.mu.Lock()
	defer j.mu.Unlock()
	line, _ := lo.Find(j.lines, func(line localaws.Line) bool { return line.Text == text })
	return line.At
}

func (j *journal) String() string {
	j.mu.Lock()
	defer j.mu.Unlock()
	var text strings.Builder
	for _, line := range j.lines {
		fmt.Fprintf(&text, "%s %-9s %s\n", line.At.Format("15:04:05.000"), line.From, line.Text)
	}
	return text.String()
}
