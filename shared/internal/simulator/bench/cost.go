package main

import (
	"bytes"
	"fmt"
	"log/slog"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
	"github.com/elbsync/elbsync/shared/internal/simulator/stack"
	"github.com/elbsync/elbsync/shared/settings"
)

const (
	hoursInMonth = 730
	million      = 1e6
	gigabyte     = 1 << 30
	// idlePolls is an hour's empty receives: three queues, each with 5 pollers that wait 20 s.
	idlePolls = 3 * 5 * 3600 / 20
	// platformLog is about what Lambda adds to the log for each invocation, in bytes.
	platformLog = 300
	alarms      = 10
)

// metricName finds a metric's definition in the log.
var metricName = regexp.MustCompile(`"Name":"\w+","Unit"`)

// load is what a stack has to do.
type load struct {
	name      string
	balancers int
	// Each hour, so many instances and load balancers are replaced.
	instancesReplaced, balancersReplaced int
}

var loads = []load{{name: "Nothing tagged"}, {name: "Idle", balancers: 2}, {"Busy", 50, 60, 1}}

// usage is a month's, but for metrics: the number that are logged in every hour.
type usage struct {
	queueRequests, invocations, gbSeconds, reads, writes, transitions, logBytes, metrics float64
}

// bill holds list prices in us-east-1, in US dollars.
var bill = []struct {
	item, unit string
	price      float64
	amount     func(usage) float64
}{
	{"SQS, idle polling", "million requests", 0.40, func(usage) float64 { return idlePolls * hoursInMonth / million }},
	{"SQS, messages", "million requests", 0.40, func(u usage) float64 { return u.queueRequests / million }},
	{"Lambda, invocations", "million", 0.20, func(u usage) float64 { return u.invocations / million }},
	{"Lambda, time on arm64", "million GB-seconds", 13.33, func(u usage) float64 { return u.gbSeconds / million }},
	{"DynamoDB, reads", "million units", 0.125, func(u usage) float64 { return u.reads / million }},
	{"DynamoDB, writes", "million units", 0.625, func(u usage) float64 { return u.writes / million }},
	{"Step Functions", "1,000 transitions", 0.025, func(u usage) float64 { return u.transitions / 1000 }},
	{"Logs, taken in and kept a month", "GB", 0.53, func(u usage) float64 { return u.logBytes / gigabyte }},
	{"Metrics", "metric", 0.30, func(u usage) float64 { return u.metrics }},
	{"Alarms", "alarm", 0.10, func(usage) float64 { return alarms }},
	{"Dashboard", "dashboard", 3, func(usage) float64 { return 1 }},
}

// measure runs an hour, and counts every hour of the month as the same.
func (l load) measure() (u usage) {
	var log bytes.Buffer
	w := newWorld(0, slog.NewJSONHandler(&log, nil))
	defer w.Close()
	w.estate(l.balancers, 10)
	log.Reset()
	w.AWS.Config, w.Sweeping = awssim.DefaultConfig(), true

	sent := func(awssim.Message) { u.queueRequests += 3 * hoursInMonth } // sent, received and deleted, none in a batch
	for _, queue := range w.AWS.SourceQueues() {
		queue.OnSend = sent
	}
	w.OnInvocation = func(i stack.Invocation) {
		u.invocations += hoursInMonth
		u.gbSeconds += hoursInMonth * w.Clock.Now().Sub(i.Start).Seconds() * float64(i.Function.Size().MemoryMB) / 1024
		if i.Function == settings.DNSCheck {
			u.transitions += 3 * hoursInMonth // the check, the choice, and a wait or the end
		}
	}
	for _, old := range w.AWS.Instances()[:l.instancesReplaced] {
		w.Clock.After(w.upTo(55*time.Minute), func() {
			check(w.AWS.Terminate(old.ID))
			w.launch(1, old.Tags["role"])
		})
	}
	for _, old := range w.balancers[:l.balancersReplaced] {
		check(w.AWS.DeleteBalancer(old.ARN))
		w.createBalancer(old.Name+"-new", old.Name, 80, 443)
	}
	w.Run(time.Hour)

	for _, c := range w.AWS.Calls {
		u.reads, u.writes = u.reads+hoursInMonth*c.ReadUnits, u.writes+hoursInMonth*c.WriteUnits
	}
	u.logBytes = hoursInMonth*float64(log.Len()) + platformLog*u.invocations
	u.metrics = float64(len(slices.Compact(slices.Sorted(slices.Values(metricName.FindAllString(log.String(), -1))))))
	return u
}

// costs returns a table of amounts and dollars, with a column for each load.
func costs() [][]string {
	lines := [][]string{{"Item", "Price"}}
	for _, b := range bill {
		lines = append(lines, []string{b.item, fmt.Sprintf("$%s per %s", dollars(b.price), b.unit)})
	}
	totals := []string{"**A month**", ""}
	for _, l := range loads {
		u, total := l.measure(), 0.0
		lines[0] = append(lines[0], l.name)
		for i, b := range bill {
			amount := b.amount(u)
			lines[i+1] = append(lines[i+1], fmt.Sprintf("%.3g: $%.2f", amount, amount*b.price))
			total += amount * b.price
		}
		totals = append(totals, fmt.Sprintf("**$%.2f**", total))
	}
	return append(lines, totals)
}

// dollars keeps a price's tenth of a cent, if it has one.
func dollars(price float64) string { return strings.TrimSuffix(fmt.Sprintf("%.3f", price), "0") }
