package call

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/smithy-go"
)

// Class says what can be done about an error.
type Class int

// The classes. Those down to InUse can heal by themselves.
const (
	// Flaky is a server or connection error. It is also the class of any error that fits no other.
	Flaky Class = iota + 1
	Throttled
	// Silent is a call that reached its own deadline.
	Silent
	// OutOfTime is a call cut short by the invocation's deadline.
	OutOfTime
	// Paused is a write that a pause kept from starting.
	Paused
	NotFound
	InUse
	Denied
	Conflict
	Quota
	// Refused is a request that will be refused again.
	Refused
)

var classes = map[string]Class{
	"LoadBalancerNotFound": NotFound,
	"TargetGroupNotFound":  NotFound,
	"ListenerNotFound":     NotFound,
	"RuleNotFound":         NotFound,

	"DependencyThrottle":            Throttled,
	"OptimisticLockException":       Throttled,
	"ResourceInUse":                 InUse,
	"WAFUnavailableEntityException": InUse,

	"AccessDenied":          Denied,
	"AccessDeniedException": Denied,
	"UnauthorizedOperation": Denied,
	"NotAuthorized":         Denied,

	"DuplicateTargetGroupName":    Conflict,
	"PriorityInUse":               Conflict,
	"DuplicateListener":           Conflict,
	"TargetGroupAssociationLimit": Conflict,
	"ExecutionAlreadyExists":      Conflict,

	"ValidationError":             Refused,
	"InvalidParameterValue":       Refused,
	"InvalidParameterCombination": Refused,
}

// notAboutTheRequest holds the codes that can come with status 400 and that the same request may not meet again.
// The SDK gives UnknownError to an answer with no code, which a proxy may have sent.
var notAboutTheRequest = []string{
	"ExpiredToken", "ExpiredTokenException", "RequestExpired", "RequestTimeTooSkewed",
	"RequestTimeout", "RequestTimeoutException", "RequestAbortedException", "UnknownError",
}

// The IAM prefixes of the services that hold what users declare. ELB stands for both load balancing APIs.
const (
	ELB     = "elasticloadbalancing"
	Route53 = "route53"
	WAF     = "wafv2"
	Shield  = "shield"
)

// refusing holds the services whose requests carry what users declare, and so can be wrong for good.
var refusing = []string{ELB, Route53, WAF, Shield}

// Error is a failed call.
type Error struct {
	Service   string
	Endpoint  string
	Operation string
	Resource  string
	Class     Class
	// Code and Message are AWS's, if it answered.
	Code     string
	Message  string
	Err      error
	deadline time.Duration
}

func (e *Error) classify(outOfTime bool) {
	var answer smithy.APIError
	if errors.As(e.Err, &answer) {
		e.Code, e.Message = answer.ErrorCode(), answer.ErrorMessage()
	}
	_, throttled := retry.DefaultThrottleErrorCodes[e.Code]
	mayRefuse := answer != nil && slices.Contains(refusing, e.Service)
	switch {
	case errors.Is(e.Err, ErrPaused):
		e.Class = Paused
	case throttled:
		e.Class = Throttled
	case classes[e.Code] != 0:
		e.Class = classes[e.Code]
	case mayRefuse && strings.HasPrefix(e.Code, "TooMany"):
		e.Class = Quota
	case mayRefuse && e.blamesRequest(answer):
		e.Class = Refused
	case outOfTime:
		e.Class = OutOfTime
	case errors.Is(e.Err, context.DeadlineExceeded):
		e.Class = Silent
	default:
		e.Class = Flaky
	}
}

// blamesRequest goes by the status too, because ELB has codes that the SDK does not know, and those carry no fault.
func (e *Error) blamesRequest(answer smithy.APIError) bool {
	var response interface{ HTTPStatusCode() int }
	badRequest := errors.As(e.Err, &response) && response.HTTPStatusCode() == http.StatusBadRequest
	return answer.ErrorFault() == smithy.FaultClient || badRequest && !slices.Contains(notAboutTheRequest, e.Code)
}

// Action is the call's name in IAM, for all but the batch forms.
func (e *Error) Action() string { return e.Service + ":" + e.Operation }

func (e *Error) Unwrap() error { return e.Err }

func (e *Error) Error() string {
	cause := e.Err.Error()
	if e.Code != "" {
		cause = e.Code + ": " + e.Message
	}
	next := "try again"
	switch e.Class {
	case Silent:
		if !errors.Is(e.Err, errGivenUp) {
			cause = fmt.Sprintf("no answer within %s", e.deadline)
		}
		next = "check that the function can reach this endpoint (in a VPC: NAT or a VPC endpoint, and the security groups)"
	case OutOfTime:
		cause = "the invocation ran out of time"
	case Paused:
		next = "it is made after elbsync resume"
	case Denied:
		next = "check the function's role, and any service control or endpoint policy"
	case Conflict, Quota, Refused:
		next = "remove the cause, then try again"
	}
	return fmt.Sprintf("%s on %s at %s: %s; %s", e.Action(), e.Resource, e.Endpoint, strings.TrimSuffix(cause, "."), next)
}

// As returns the failed call in err's chain. Without one, the result has no Class.
func As(err error) Error {
	if failure, ok := errors.AsType[*Error](err); ok {
		return *failure
	}
	return Error{}
}

// Malformed tells whether ELB took the name or ARN that it was asked about for none at all.
func Malformed(err error) bool { return As(err).Code == "ValidationError" }

// Taken tells whether ELB refused to create something because its name, port or priority is taken.
func Taken(err error) bool {
	code := As(err).Code
	return strings.HasPrefix(code, "Duplicate") && Is(err, Conflict) || code == "PriorityInUse"
}

// Is tells whether err is a failed call of the class.
func Is(err error, class Class) bool { return As(err).Class == class }
