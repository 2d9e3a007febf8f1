package scenario

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
	"github.com/elbsync/elbsync/shared/settings"
)

// answer is what a replay gave.
type answer struct {
	api.Report
	err error
}

func (r *reader) readReplay(n *node) action {
	var (
		function = settings.Reconcile
		payloads []func(*run) ([]byte, error)
		checks   = r.readAnswerChecks(&node{line: n.line, bare: true})
	)
	r.object(n, "replay key", fields{
		"function": into(&function, oneOf(r, "function", settings.Reconcile, settings.Register, settings.Sweep)),
		"payload": func(n *node) {
			text := n.text
			if n.shape != scalar {
				text = n.json()
			}
			payloads = append(payloads, func(x *run) ([]byte, error) { return []byte(x.expand(text)), nil })
		},
		"event": func(n *node) {
			r.pairs(n, func(key, value *node) {
				word := oneOf(r, "event", "state", "spot", "tag", "cloudtrail")(key)
				res := r.find(value, r.text(value), instanceKind, groupKind, balancerKind)
				payloads = append(payloads, func(x *run) ([]byte, error) { return x.lastEvent(word, res.name) })
			})
		},
		"expect": into(&checks, r.readAnswerChecks),
	})
	if len(payloads) != 1 {
		r.fail(n, "a replay needs either a payload or one event")
	}
	return func(x *run) error {
		payload, err := payloads[0](x)
		if err != nil {
			return err
		}
		x.answer.Report, x.answer.err = x.stack.Report(function, payload)
		x.tellAnswer()
		x.verify(checks)
		return nil
	}
}

// lastEvent returns the latest event of a kind about a resource, among those that a rule matched.
func (x *run) lastEvent(word, name string) ([]byte, error) {
	x.stack.Run(0) // the events of the start, when this is the first step
	for _, e := range slices.Backward(x.events) {
		if e.Queue != nil && eventKinds[e.Type] == word && e.Resource == x.ids[name] {
			return e.JSON, nil
		}
	}
	return nil, fmt.Errorf("there has been no %s event about %s", word, name)
}

func (r *reader) readAnswerChecks(n *node) (checks []check) {
	outcome := check{n.line, "the replay gives a report", func(x *run) string {
		if x.answer.err != nil {
			return "it failed: " + x.answer.err.Error()
		}
		return ""
	}}
	listed := func(what string, of func(api.Report) []api.Finding) func(*node) {
		return func(n *node) {
			wanted := r.findings(n)
			checks = append(checks, check{n.line, fmt.Sprintf("its %s: %s", what, n), func(x *run) string { return wanted.differs(x, of(x.answer.Report)) }})
		}
	}
	r.object(n, "expectation", fields{
		"error": func(n *node) {
			outcome = check{n.line, fmt.Sprintf("the replay fails with %q", r.text(n)), func(x *run) string {
				switch {
				case x.answer.err == nil:
					return "it gave a report"
				case !strings.Contains(x.answer.err.Error(), n.text):
					return "it failed with: " + x.answer.err.Error()
				}
				return ""
			}}
		},
		"within": func(n *node) {
			limit := r.duration(n)
			checks = append(checks, check{n.line, "it answers within " + limit.String(), func(x *run) string {
				if took := x.elapsed() - x.stepStart; took > limit {
					return "it took " + took.String()
				}
				return ""
			}})
		},
		"dry-run": func(n *node) {
			wanted := r.boolean(n)
			checks = append(checks, check{n.line, fmt.Sprintf("it is a dry run: %t", wanted), func(x *run) string {
				if x.answer.DryRun != wanted {
					return fmt.Sprintf("found %t", !wanted)
				}
				return ""
			}})
		},
		"changes":  func(n *node) { checks = append(checks, r.changesCheck(n)) },
		"skipped":  listed("skipped", func(report api.Report) []api.Finding { return report.Skipped }),
		"problems": listed("problems", func(report api.Report) []api.Finding { return report.Problems }),
	})
	return append([]check{outcome}, checks...)
}

// changesCheck reads the set of a report's actions.
func (r *reader) changesCheck(n *node) check {
	set := func(words []string) []string { return slices.Compact(slices.Sorted(slices.Values(words))) }
	wanted := set(list(r, n, oneOf(r, "action", append(slices.Clone(awssim.Selectors), "SendMessage")...)))
	return check{n.line, fmt.Sprintf("its changes: %v", wanted), func(x *run) string {
		var actions []string
		for _, change := range x.answer.Changes {
			actions = append(actions, change.Action)
		}
		if actions = set(actions); slices.Equal(actions, wanted) {
			return ""
		}
		return "found " + cmp.Or(strings.Join(actions, ", "), "none")
	}}
}
