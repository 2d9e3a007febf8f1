package stack

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/smithy-go"
)

// callError is a failed call, in words that say what to do.
type callError struct {
	text      string
	cause     error
	transient bool
}

func (e *callError) Error() string { return e.text }
func (e *callError) Unwrap() error { return e.cause }

// FunctionError is a function that ran and failed.
type FunctionError struct {
	Function Function
	Message  string
}

func (e *FunctionError) Error() string { return fmt.Sprintf("%s failed: %s", e.Function, e.Message) }

// Transient tells whether the same call may succeed later with nobody's help.
func Transient(err error) bool {
	if failed, ok := errors.AsType[*callError](err); ok {
		return failed.transient
	}
	_, ran := errors.AsType[*FunctionError](err)
	return ran
}

// Denied tells whether the operator's policy does not allow the call.
func Denied(err error) bool {
	refusal, refused := errors.AsType[smithy.APIError](err)
	return refused && slices.Contains([]string{"AccessDenied", "AccessDeniedException", "UnauthorizedOperation"}, refusal.ErrorCode())
}

func explain(action string, err error) error {
	if err == nil {
		return nil
	}
	failed := &callError{cause: err, transient: true}
	refusal, refused := errors.AsType[smithy.APIError](err)
	request, sent := errors.AsType[*url.Error](err)
	switch {
	case refused:
		failed.text = explainRefusal(action, refusal)
		failed.transient = retry.IsErrorRetryables(retry.DefaultRetryables).IsErrorRetryable(err) == aws.TrueTernary
	case errors.Is(err, context.DeadlineExceeded) && !sent:
		failed.text = fmt.Sprintf("%s got no answer in time: %s", action, checkNetwork)
	case sent:
		failed.text = fmt.Sprintf("%s got no answer from %s (%s): %s", action, host(request.URL), rootCause(err), checkNetwork)
	default:
		failed.text = fmt.Sprintf("%s failed (%s): %s", action, rootCause(err), checkNetwork)
	}
	return failed
}

const checkNetwork = "check the network, --region and AWS_ENDPOINT_URL"

func explainRefusal(action string, refusal smithy.APIError) string {
	code, message := refusal.ErrorCode(), oneLine(refusal.ErrorMessage())
	if Denied(refusal) {
		// EC2 appends a kilobyte that only another API can read.
		message, _, _ = strings.Cut(message, " Encoded authorization failure message")
		return fmt.Sprintf("%s is denied (%s): allow it in your IAM policy, or pass another --profile", action, message)
	}
	switch strings.TrimSuffix(code, "Exception") {
	case "ExpiredToken", "RequestExpired":
		return "the AWS credentials have expired: sign in again"
	case "InvalidClientTokenId", "UnrecognizedClient", "AuthFailure", "SignatureDoesNotMatch", "InvalidSignature":
		return fmt.Sprintf("AWS rejected the credentials (%s): check the keys, the clock, and that the region is enabled", code)
	default:
		return fmt.Sprintf("%s failed (%s: %s): try again, then run elbsync doctor", action, code, message)
	}
}

func host(address string) string {
	if parsed, err := url.Parse(address); err == nil && parsed.Host != "" {
		return parsed.Host
	}
	return address
}

// rootCause drops the layers of wording that the SDK adds.
func rootCause(err error) string {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return "timed out"
	}
	return oneLine(err.Error())
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
