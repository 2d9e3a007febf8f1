package elbsync

import (
	"cmp"
	"time"

	cw "github.com/aws/aws-cdk-go/awscdk/v2/awscloudwatch"
	"github.com/aws/aws-cdk-go/awscdk/v2/awssqs"
	"github.com/aws/aws-cdk-go/awscdk/v2/interfaces/interfacesawscloudwatch"

	"github.com/elbsync/elbsync/shared/settings"
)

const (
	// maxQueueAge is how long a message may wait once it is due.
	maxQueueAge = 5 * time.Minute
	// maxQueueDelay is the longest that SQS lets the sweep delay a message.
	maxQueueDelay = 15 * time.Minute
	// maxPause is how long a pause may last before it is taken to be forgotten.
	maxPause = time.Hour
)

// alarm fires when its metric compares with the threshold for a number of periods in a row.
type alarm struct {
	name, description string
	// section is the anchor of its cure in docs/on-call.md, where that is not the alarm's own name.
	section    string
	metric     cw.Metric
	comparison cw.ComparisonOperator
	threshold  float64
	periods    float64
	missing    cw.TreatMissingData
}

func (s *stack) alarms() []alarm {
	const (
		above = cw.ComparisonOperator_GREATER_THAN_THRESHOLD
		below = cw.ComparisonOperator_LESS_THAN_THRESHOLD
		fine  = cw.TreatMissingData_NOT_BREACHING
	)
	interval := s.config.settings.SweepInterval.Duration
	return append(s.addOnAlarms(), []alarm{
		{
			name:        "dead-letters",
			description: "Messages were given up. List them with: elbsync replay --dead-letters --dry-run",
			metric:      s.deadLetterCount(), comparison: above, periods: 1,
			// SQS stops reporting an idle queue, which must not clear the alarm.
			missing: cw.TreatMissingData_IGNORE,
		},
		{
			name:        "urgent-queue-age",
			description: "A Spot warning or an event of Auto Scaling has waited for a minute. See whether Lambda is throttling the register function.",
			metric:      queueAge(s.urgent, "urgent"), comparison: above, periods: 1, missing: fine,
			threshold: settings.LateWarning.Seconds(),
		},
		{
			name:        "late-spot-warnings",
			description: "A Spot warning is unfinished after half of its two minutes. The retry lines in the register function's log name the cause.",
			metric:      ownMetric(settings.MetricLateWarnings, "Sum", time.Minute), comparison: above, periods: 1, missing: fine,
		},
		{
			name:        "instances-queue-age",
			description: "Instance events are waiting too long. Look for retries and errors in the register function's log.",
			metric:      queueAge(s.instances, "instances"), comparison: above, periods: 3, missing: fine,
			threshold: maxQueueAge.Seconds(),
		},
		{
			name:        "balancers-queue-age",
			description: "Load balancer work is waiting too long. Look for retries and errors in the reconcile function's log.",
			metric:      queueAge(s.balancers, "balancers"), comparison: above, periods: 3, missing: fine,
			threshold: (maxQueueAge + min(interval, maxQueueDelay)).Seconds(),
		},
		{
			// SQS leaves a message out of its queue's age from the third delivery on.
			name:        "failing-work",
			description: "Work has been failing for minutes. The retry lines in the functions' logs name the cause.",
			metric:      ownMetric(settings.MetricRetries, "Sum", 2*time.Minute), comparison: above, periods: 3, missing: fine,
		},
		{
			name:        "standing-problems",
			description: "A problem has stood for two sweeps. See it with: elbsync status",
			metric:      ownMetric(settings.MetricStandingProblems, "Maximum", interval), comparison: above, periods: 2,
			missing: cw.TreatMissingData_IGNORE,
		},
		{
			name:        "silent-sweep",
			description: "No sweep has finished for three intervals, so lost events go unrepaired. Run: elbsync doctor",
			metric:      ownMetric(settings.MetricSweeps, "Sum", interval), comparison: below, threshold: 1, periods: 3,
			missing: cw.TreatMissingData_BREACHING,
		},
		{
			// Only sweeps log this metric. The alarm judges each value as it comes and keeps its state until the next,
			// so it needs no period that fits the sweep interval, and the first sweep after a resume clears it.
			name:        "paused",
			description: "elbsync has been paused for over an hour, so load balancers are not following EC2. See why with: elbsync status",
			metric:      ownMetric(settings.MetricPausedSeconds, "Maximum", time.Minute), comparison: above, periods: 1,
			threshold: maxPause.Seconds(), missing: cw.TreatMissingData_IGNORE,
		},
		{
			name:        "failed-readiness",
			description: "A load balancer did not become ready. See why with: elbsync status",
			metric:      s.readiness.MetricFailed(labelled("failed", 5*time.Minute)), comparison: above, periods: 1, missing: fine,
		},
	}...)
}

func (s *stack) addOnAlarms() (alarms []alarm) {
	for _, kind := range s.config.settings.AddOns.Enabled() {
		alarms = append(alarms, alarm{
			name:        string(kind) + "-queue-age",
			section:     "add-on-queues",
			description: "Work for " + kind.Tag() + " is waiting too long. Look for retries and errors in the reconcile function's log.",
			metric:      queueAge(s.addOns[kind], string(kind)), comparison: cw.ComparisonOperator_GREATER_THAN_THRESHOLD, periods: 3,
			threshold: (maxQueueAge + maxQueueDelay).Seconds(), missing: cw.TreatMissingData_NOT_BREACHING,
		})
	}
	return alarms
}

// addAlarms returns the alarms by their fixed names.
func (s *stack) addAlarms() []interfacesawscloudwatch.IAlarmRef {
	var named []interfacesawscloudwatch.IAlarmRef
	for _, a := range s.alarms() {
		name := "elbsync-" + a.name
		made := cw.NewAlarm(s.scope, new("alarm-"+a.name), &cw.AlarmProps{
			AlarmName:          &name,
			AlarmDescription:   new(a.description + " (docs/on-call.md#" + cmp.Or(a.section, name) + ")"),
			Metric:             a.metric,
			ComparisonOperator: a.comparison,
			Threshold:          &a.threshold,
			EvaluationPeriods:  &a.periods,
			TreatMissingData:   a.missing,
		})
		if s.inputs.alarmActions != nil {
			made.Node().DefaultChild().(cw.CfnAlarm).AddPropertyOverride(new("AlarmActions"), s.inputs.alarmActions)
		}
		named = append(named, cw.Alarm_FromAlarmName(s.scope, &name, &name))
	}
	return named
}

func (s *stack) addDashboard(alarms []interfacesawscloudwatch.IAlarmRef) {
	const minute = time.Minute
	interval := s.config.settings.SweepInterval.Duration
	graph := func(title string, metrics ...cw.IMetric) cw.IWidget {
		return cw.NewGraphWidget(&cw.GraphWidgetProps{
			Title: &title, Left: &metrics, Width: new(8.0), LeftYAxis: &cw.YAxisProps{Min: new(0.0)},
		})
	}
	spread := func(name string) []cw.IMetric {
		var metrics []cw.IMetric
		for _, statistic := range []string{"p50", "p99"} {
			metrics = append(metrics, ownMetric(name, statistic, minute).With(labelled(statistic, minute)))
		}
		return metrics
	}
	var failures []cw.IMetric
	var logGroups []*string
	for _, name := range functionNames {
		failures = append(failures, s.functions[name].MetricErrors(labelled(string(name), minute)))
		logGroups = append(logGroups, s.functions[name].LogGroup().LogGroupName())
	}
	cw.NewDashboard(s.scope, new("Dashboard"), &cw.DashboardProps{
		// Dashboards are global to an account.
		DashboardName: new("elbsync-" + *s.Region()),
		Widgets: &[]*[]cw.IWidget{
			{cw.NewAlarmStatusWidget(&cw.AlarmStatusWidgetProps{Title: new("Alarms"), Alarms: &alarms, Width: new(24.0)})},
			{
				graph("Event to registered, seconds", spread(settings.MetricEventToRegistered)...),
				graph("Changes, throttles and retries", ownMetric(settings.MetricChanges, "Sum", minute),
					ownMetric(settings.MetricThrottles, "Sum", minute), ownMetric(settings.MetricRetries, "Sum", minute)),
				graph("Problems",
					ownMetric(settings.MetricStandingProblems, "Maximum", interval), ownMetric(settings.MetricNewProblems, "Sum", interval)),
			},
			{
				graph("Oldest message, seconds",
					queueAge(s.urgent, "urgent"), queueAge(s.instances, "instances"), queueAge(s.balancers, "balancers")),
				graph("Dead letters", s.deadLetterCount()),
				graph("Function errors", failures...),
			},
			{
				graph("Time to Ready, seconds", spread(settings.MetricTimeToReady)...),
				graph("Readiness runs",
					s.readiness.MetricSucceeded(labelled("succeeded", minute)), s.readiness.MetricFailed(labelled("failed", minute))),
				graph("Sweeps", ownMetric(settings.MetricSweeps, "Sum", interval)),
			},
			{cw.NewLogQueryWidget(&cw.LogQueryWidgetProps{
				Title: new("Latest changes and problems"), LogGroupNames: &logGroups, Width: new(24.0), Height: new(9.0),
				QueryString: new(`filter msg in ["change", "planned", "problem", "problem cleared"]
| fields @timestamp, msg, coalesce(action, reason) as what, resource, coalesce(detail, message) as about
| sort @timestamp desc
| limit 100`),
			})},
		},
	})
}

// ownMetric is a metric that the functions log.
func ownMetric(name, statistic string, period time.Duration) cw.Metric {
	return cw.NewMetric(&cw.MetricProps{
		Namespace: new(settings.MetricNamespace), MetricName: &name, Statistic: &statistic, Period: seconds(period),
	})
}

func (s *stack) deadLetterCount() cw.Metric {
	return s.deadLetters.MetricApproximateNumberOfMessagesVisible(labelled("dead letters", time.Minute))
}

func queueAge(queue awssqs.Queue, label string) cw.Metric {
	return queue.MetricApproximateAgeOfOldestMessage(labelled(label, time.Minute))
}

func labelled(label string, period time.Duration) *cw.MetricOptions {
	return &cw.MetricOptions{Label: &label, Period: seconds(period)}
}
