package stack

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/aws-sdk-go-v2/service/lambda"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/settings"
)

// Function is a deployed function, by the output that holds its name.
type Function string

// The functions that take replays.
const (
	Register  Function = settings.OutputRegisterFunction
	Reconcile Function = settings.OutputReconcileFunction
	Sweep     Function = settings.OutputSweepFunction
)

func (f Function) String() string { return strings.ToLower(strings.TrimSuffix(string(f), "Function")) }

// invokeTimeout outlasts the function, so that its own error arrives first.
var invokeTimeout = settings.Reconcile.Size().Timeout + 15*time.Second

// notRun holds the one failure after which the function is known not to have run.
var notRun = []retry.IsErrorRetryable{retry.RetryableErrorCode{Codes: map[string]struct{}{"TooManyRequestsException": {}}}}

// Replay sends reconcile a payload of any form. It travels as a dead letter's body,
// so that the switches need no place inside it.
func (s *Stack) Replay(ctx context.Context, payload string, switches api.Request) (api.Report, error) {
	wrapped := wrapper{Body: payload, DryRun: switches.DryRun, Force: switches.Force, KeepGrace: switches.KeepGrace}
	return invoke(ctx, s, Reconcile, wrapped, switches.DryRun)
}

type wrapper struct {
	Body      string `json:"Body"`
	DryRun    bool   `json:"dryRun,omitempty"`
	Force     bool   `json:"force,omitempty"`
	KeepGrace bool   `json:"keepGrace,omitempty"`
}

func invoke[P api.Request | wrapper](ctx context.Context, s *Stack, f Function, payload P, readOnly bool) (api.Report, error) {
	name, err := s.output(string(f))
	if err != nil {
		return api.Report{}, err
	}
	var body bytes.Buffer
	encoder := json.NewEncoder(&body)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(payload); err != nil {
		return api.Report{}, fmt.Errorf("write the request for %s: %w", f, err)
	}
	ctx, cancel := context.WithTimeout(ctx, invokeTimeout)
	defer cancel()
	out, err := s.lambda.Invoke(ctx, &lambda.InvokeInput{FunctionName: &name, Payload: bytes.TrimSpace(body.Bytes())},
		func(o *lambda.Options) {
			if !readOnly {
				o.Retryer = newRetryer(notRun)
			}
		})
	if err != nil {
		return api.Report{}, explain("lambda:InvokeFunction", err)
	}
	report, err := readAnswer(f, out)
	if err == nil {
		s.learnt.notePause(report.Pause)
	}
	return report, err
}

func readAnswer(f Function, out *lambda.InvokeOutput) (api.Report, error) {
	var answer struct {
		api.Report
		ErrorMessage string `json:"errorMessage"`
	}
	err := json.Unmarshal(out.Payload, &answer)
	if kind := aws.ToString(out.FunctionError); kind != "" {
		return api.Report{}, &FunctionError{Function: f, Message: oneLine(cmp.Or(answer.ErrorMessage, kind+"; read its log"))}
	}
	// Anything but a report must not pass for "nothing to do".
	if err != nil || !bytes.Contains(out.Payload, []byte(`"dryRun"`)) {
		return api.Report{}, fmt.Errorf("%s answered %.80q, which is not a report: %s", f, out.Payload, upgrade)
	}
	report, err := answer.Whole()
	if err != nil {
		return api.Report{}, fmt.Errorf("%s did its work, but its answer is damaged (%w): see elbsync status", f, err)
	}
	return report, nil
}
