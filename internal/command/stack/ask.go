package stack

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/elbsync/elbsync/shared/api"
)

// Ask sends a short request to f. If the request only reads, and the operator may not invoke f, the sweep answers
// in its place. The sweep comes second because that of an older stack refuses such requests.
func (s *Stack) Ask(ctx context.Context, f Function, request api.Request) (api.Report, error) {
	if f == Sweep || !ReadsOnly(request) {
		return s.send(ctx, f, request)
	}
	denial := s.learnt.denialOf(f)
	if denial == nil {
		report, err := s.send(ctx, f, request)
		if !Denied(err) {
			return report, err
		}
		denial = err
		s.learnt.deny(f, denial)
	}
	report, err := s.askSweepInstead(ctx, request)
	if Denied(err) {
		return report, denial
	}
	return report, err
}

// ReadsOnly tells whether the request asks that nothing be written.
func ReadsOnly(request api.Request) bool { return request.DryRun || request.Status || request.Explain }

func (s *Stack) askSweepInstead(ctx context.Context, request api.Request) (api.Report, error) {
	const advice = "you may invoke only the sweep function, and one that is older than this command cannot answer for the others"
	report, err := s.send(ctx, Sweep, request)
	if _, ran := errors.AsType[*FunctionError](err); ran && s.Older() {
		return report, fmt.Errorf("%s: %s (%w)", advice, upgrade, err)
	}
	if err != nil || len(request.Instances)+len(request.LoadBalancers)+len(request.TargetGroups) > 0 {
		return report, err
	}
	// An older sweep answers without the stored resources, which must not pass for "nothing is managed".
	if report.Sweep == nil {
		return api.Report{}, fmt.Errorf("%s: %s", advice, upgrade)
	}
	report.Skipped = slices.DeleteFunc(report.Skipped, func(f api.Finding) bool { return f.Reason == api.NotReached })
	return report, nil
}

// Survey is a dry run of the sweep, which lists as NotReached the resources that it did not plan. For an operator
// who may not invoke the sweep, it lists every stored resource in that way, and sets storedOnly.
func (s *Stack) Survey(ctx context.Context) (report api.Report, storedOnly bool, err error) {
	if report, err = s.send(ctx, Sweep, api.Request{DryRun: true}); !Denied(err) {
		return report, false, err
	}
	stored, err := s.send(ctx, Reconcile, api.Request{Status: true})
	report = api.Report{DryRun: true, Changes: []api.Change{}, Skipped: []api.Finding{}, Problems: []api.Finding{}, Pause: stored.Pause}
	if stored.Partial {
		report.Partial, report.Problems = true, stored.Problems
	}
	for _, r := range stored.Resources {
		report.Skipped = append(report.Skipped, api.Finding{Resource: r.ARN, Reason: api.NotReached})
	}
	return report, true, err
}

const upgrade = "deploy the release that this command came with"

// unknownKey is how every release refuses a key that came after it. A refusal has no other form than its words.
var unknownKey = regexp.MustCompile(`unknown key "(\w+)"`)

// dispensable takes out each key that a function loses nothing by not knowing.
// One that does not know keepGrace has no grace, and a reason only goes into the history.
var dispensable = map[string]func(*api.Request){
	"keepGrace": func(r *api.Request) { r.KeepGrace = false },
	"reason":    func(r *api.Request) { r.Reason = "" },
}

// send asks again without a dispensable key that the function refuses. A refused request has done nothing.
func (s *Stack) send(ctx context.Context, f Function, request api.Request) (api.Report, error) {
	var refused []string
	for {
		report, err := invoke(ctx, s, f, request, ReadsOnly(request))
		failure, ran := errors.AsType[*FunctionError](err)
		if !ran || !unknownKey.MatchString(failure.Message) {
			return report, err
		}
		key := unknownKey.FindStringSubmatch(failure.Message)[1]
		if dispensable[key] == nil || slices.Contains(refused, key) {
			return report, fmt.Errorf("the deployed functions are older than this command, and do not know %q: %s", key, upgrade)
		}
		dispensable[key](&request)
		refused = append(refused, key)
	}
}
