package awssim

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"syscall"

	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
	"github.com/aws/smithy-go"
	smithyhttp "github.com/aws/smithy-go/transport/http"
)

// Service is an API.
type Service string

// The services.
const (
	EC2     Service = "ec2"
	ELB     Service = "elb"
	Classic Service = "classic"
	Tagging Service = "tagging"
	Table   Service = "table"
	SQS     Service = "sqs"
	States  Service = "states"
	Events  Service = "events"
	DNS     Service = "dns"

	AutoScaling Service = "auto-scaling"
	Route53     Service = "route53"
	WAF         Service = "waf"
	Shield      Service = "shield"
)

var services = map[Service]struct{ id, host, iam, throttled, denied string }{
	EC2:     {"EC2", "ec2", "ec2", "RequestLimitExceeded", "UnauthorizedOperation"},
	ELB:     {"Elastic Load Balancing v2", "elasticloadbalancing", "elasticloadbalancing", "Throttling", "AccessDenied"},
	Classic: {"Elastic Load Balancing", "elasticloadbalancing", "elasticloadbalancing", "Throttling", "AccessDenied"},
	Tagging: {"Resource Groups Tagging API", "tagging", "tag", "ThrottledException", "AccessDeniedException"},
	Table:   {"DynamoDB", "dynamodb", "dynamodb", "ThrottlingException", "AccessDeniedException"},
	SQS:     {"SQS", "sqs", "sqs", "RequestThrottled", "AccessDenied"},
	States:  {"SFN", "states", "states", "ThrottlingException", "AccessDeniedException"},
	Events:  {"EventBridge", "events", "events", "ThrottlingException", "AccessDeniedException"},
	DNS:     {throttled: "REFUSED", denied: "REFUSED"},

	AutoScaling: {"Auto Scaling", "autoscaling", "autoscaling", "Throttling", "AccessDenied"},
	Route53:     {"Route 53", "route53", "route53", "Throttling", "AccessDenied"},
	WAF:         {"WAFV2", "wafv2", "wafv2", "ThrottlingException", "AccessDeniedException"},
	Shield:      {"Shield", "shield", "shield", "ThrottlingException", "AccessDeniedException"},
}

var (
	errReset  error = &net.OpError{Op: "read", Net: "tcp", Err: syscall.ECONNRESET}
	errServer error = &smithy.GenericAPIError{Code: "ServiceUnavailable", Message: "Service is unavailable. Please try again later.", Fault: smithy.FaultServer}
)

// refusal is an error that the SDK has no type for.
func refusal(code, format string, args ...any) error {
	return &smithy.GenericAPIError{Code: code, Message: fmt.Sprintf(format, args...)}
}

func invalid(format string, args ...any) error { return refusal("ValidationError", format, args...) }

func misconfigured(format string, args ...any) error {
	return &types.InvalidConfigurationRequestException{Message: message(format, args...)}
}

func message(format string, args ...any) *string { return new(fmt.Sprintf(format, args...)) }

func codeOf(err error) string {
	if err == nil {
		return ""
	}
	if refused, ok := errors.AsType[smithy.APIError](err); ok {
		return refused.ErrorCode()
	}
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return "Timeout"
	case errors.Is(err, context.Canceled):
		return "Killed"
	}
	return "ConnectionReset"
}

// wrap puts err in the layers that the SDK would.
func (c *Call) wrap(err error) error {
	if c.Service == DNS {
		return &net.OpError{Op: "read", Net: "udp", Err: err}
	}
	service := services[c.Service]
	if refused, ok := errors.AsType[smithy.APIError](err); ok {
		status := http.StatusBadRequest
		switch {
		case refused.ErrorFault() == smithy.FaultServer:
			status = http.StatusServiceUnavailable
		case c.Fault == Denied:
			status = http.StatusForbidden
		}
		response := &smithyhttp.Response{Response: &http.Response{StatusCode: status}}
		err = &awshttp.ResponseError{ResponseError: &smithyhttp.ResponseError{Response: response, Err: err}, RequestID: "simulated"}
	} else {
		err = &smithyhttp.RequestSendError{Err: &url.Error{Op: "Post", URL: "https://" + service.host + "." + Region + ".amazonaws.com/", Err: err}}
	}
	return &smithy.OperationError{ServiceID: service.id, OperationName: c.Operation, Err: err}
}
