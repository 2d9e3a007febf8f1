package app

import (
	"log/slog"
	"maps"
	"slices"
	"time"

	"github.com/elbsync/elbsync/shared/settings"
)

// maxValues is how many values the embedded format takes for one metric.
const maxValues = 100

// metrics holds an invocation's measurements by name.
type metrics map[string][]float64

func (m metrics) add(name string, value float64) {
	if len(m[name]) < maxValues {
		m[name] = append(m[name], value)
	}
}

// count adds to a sum. A sum of zero is not logged, which keeps an idle stack's metrics free.
func (m metrics) count(name string, n int) {
	if n == 0 {
		return
	}
	if len(m[name]) == 0 {
		m[name] = []float64{0}
	}
	m[name][0] += float64(n)
}

// The metadata of CloudWatch's embedded metric format.
type (
	embedded struct {
		Timestamp         int64
		CloudWatchMetrics []directive
	}
	directive struct {
		Namespace  string
		Dimensions [][]string
		Metrics    []definition
	}
	definition struct{ Name, Unit string }
)

// log writes one line, from which CloudWatch takes the metrics with no call of ours.
func (m metrics) log(log *slog.Logger, now time.Time) {
	if len(m) == 0 {
		return
	}
	all := directive{Namespace: settings.MetricNamespace, Dimensions: [][]string{{}}}
	for _, name := range slices.Sorted(maps.Keys(m)) {
		unit := "Count"
		if name == settings.MetricEventToRegistered || name == settings.MetricTimeToReady || name == settings.MetricPausedSeconds {
			unit = "Seconds"
		}
		all.Metrics, log = append(all.Metrics, definition{name, unit}), log.With(name, m[name])
	}
	log.Info("metrics", "_aws", embedded{Timestamp: now.UnixMilli(), CloudWatchMetrics: []directive{all}})
}
