package scenario

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"slices"
	"strings"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
	"github.com/elbsync/elbsync/shared/settings"
)

func (x *run) describeCall(c *awssim.Call) string {
	text, detail := c.Operation, c.Detail
	if c.IsELB() && c.Write || c.Service == awssim.DNS {
		text += " " + c.Resource
	}
	if c.Targets != nil {
		var names []string
		for _, t := range c.Targets {
			names = append(names, x.targetName(t))
		}
		detail = abridge(names)
	}
	if detail != "" {
		text += " (" + detail + ")"
	}
	switch {
	case c.Applied && c.ErrorCode != "":
		text += ": applied, then " + c.ErrorCode
	case c.ErrorCode != "":
		text += ": " + c.ErrorCode
	case c.Fault != "":
		text += ": " + string(c.Fault)
	}
	return x.readable(text)
}

func (x *run) tellCall(c *awssim.Call) {
	switch {
	case c.Fault != "" || c.ErrorCode != "" && (c.Write || !strings.HasSuffix(c.ErrorCode, "NotFound")):
		x.timeline.repeatable(x.elapsed(), string(c.Function), x.describeCall(c))
	case x.timeline.verbose || changesBalancer(c) || c.Is("CompleteLifecycleAction") || c.Service == awssim.States:
		x.timeline.add(x.elapsed(), string(c.Function), x.describeCall(c))
	}
}

func (x *run) tellEvent(e awssim.Event, queue *awssim.Queue) {
	actor, text := "event", e.Name+" "+e.Resource
	switch {
	case e.Source == api.EventSource:
		var detail struct {
			api.Ready
			Resource, Reason string
		}
		_ = json.Unmarshal(e.Detail, &detail) // PutEvents took it as a JSON object
		actor = "published"
		text = fmt.Sprintf("%s: %s %s%s", e.Type, cmp.Or(detail.LoadBalancerARN, detail.Resource), detail.Reason, strings.Join(detail.Addresses, " "))
		if e.Type == api.EventDNSNameReady {
			text += detail.DNSName
		}
	case e.Own && queue == nil && !x.timeline.verbose:
		return
	case e.Type == awssim.StateChange:
		text = e.Resource + " is " + e.Name
	case e.Type == awssim.SpotWarning:
		text = "Spot warning for " + e.Resource
	case e.Type == awssim.TagChange:
		text = "tags of " + e.Resource + " changed"
	}
	if queue != nil && x.delivery.delays(e) == nil {
		text += " (lost)"
	}
	x.timeline.add(x.elapsed(), actor, x.readable(text))
}

func (x *run) tellDeadLetter(m awssim.Message) {
	cause := cmp.Or(m.Attributes[settings.DeadLetterCause], fmt.Sprintf("given up after %d tries", m.Receives))
	x.timeline.add(x.elapsed(), "queue", "dead letter: "+x.readable(cause))
}

func (x *run) tellAnswer() {
	if x.answer.err != nil {
		return // told as a failed invocation
	}
	tell := func(text string) { x.timeline.add(x.elapsed(), "report", x.readable(text)) }
	tell(fmt.Sprintf("changes: %d, skipped: %d, problems: %d", len(x.answer.Changes), len(x.answer.Skipped), len(x.answer.Problems)))
	for _, change := range x.answer.Changes {
		if x.answer.DryRun {
			tell(fmt.Sprintf("would %s %s (%s)", change.Action, change.Resource, change.Detail))
		}
	}
	for _, f := range slices.Concat(x.answer.Skipped, x.answer.Problems) {
		tell(x.describeFinding(f))
	}
}

// logs puts on the timeline what the functions log and no call shows.
type logs struct {
	run   *run
	attrs []slog.Attr
}

func (l logs) Enabled(context.Context, slog.Level) bool { return true }
func (l logs) WithGroup(string) slog.Handler            { return l }
func (l logs) WithAttrs(attrs []slog.Attr) slog.Handler {
	return logs{l.run, slices.Concat(l.attrs, attrs)}
}

func (l logs) Handle(_ context.Context, record slog.Record) error {
	record = record.Clone()
	record.AddAttrs(l.attrs...)
	values := map[string]string{}
	record.Attrs(func(a slog.Attr) bool {
		values[a.Key] = a.Value.String()
		return true
	})
	x := l.run
	switch at, actor := x.elapsed(), values["function"]; {
	case record.Message == "problem":
		x.timeline.add(at, actor, x.readable(fmt.Sprintf("problem %s on %s: %s", values["reason"], values["resource"], values["message"])))
	case record.Message == "problem cleared":
		x.timeline.add(at, actor, x.readable(fmt.Sprintf("problem cleared: %s on %s", values["reason"], values["resource"])))
	case record.Message == "planned":
		x.timeline.repeatable(at, actor, x.readable(fmt.Sprintf("would %s %s (%s)", values["action"], values["resource"], values["detail"])))
	case record.Message == "retry" && x.timeline.verbose:
		x.timeline.add(at, actor, x.readable(fmt.Sprintf("retry in %s: %s", cmp.Or(values["delay"], "a while"), values["cause"])))
	}
	return nil
}
