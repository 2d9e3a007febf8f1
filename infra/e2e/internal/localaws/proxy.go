package localaws

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"strings"
	"time"

	"github.com/elbsync/elbsync/shared/settings"
)

// Signing names of the services that tests ask about. Both ELB APIs share one.
const (
	ServiceEC2   = "ec2"
	ServiceELB   = "elasticloadbalancing"
	ServiceTable = "dynamodb"

	ServiceAutoScaling = "autoscaling"
	ServiceRoute53     = "route53"
	ServiceShield      = "shield"
	ServiceWAF         = "wafv2"
)

// Call is a request to AWS.
type Call struct {
	At time.Time
	// Function is empty for the operator.
	Function  settings.Function
	Service   string
	Operation string
	// Form holds the parameters of a call to EC2, ELB or Auto Scaling.
	Form url.Values

	accessKey string
}

// Writes reports whether a call that has a Form changes anything.
func (c Call) Writes() bool { return !strings.HasPrefix(c.Operation, "Describe") }

// Names reports whether a parameter in the call's Form contains the text.
func (c Call) Names(text string) bool {
	return strings.Contains(c.Form.Encode(), url.QueryEscape(text))
}

func (c Call) String() string { return fmt.Sprintf("%s %s:%s", c.Function, c.Service, c.Operation) }

var (
	credential = regexp.MustCompile(`Credential=([^/]+)/[^/]+/[^/]+/([^/]+)/`)
	invokePath = regexp.MustCompile(`^/2015-03-31/functions/(.+)/invocations$`)
)

func parseCall(r *http.Request, body []byte) Call {
	call := Call{At: time.Now()}
	if match := credential.FindStringSubmatch(r.Header.Get("Authorization")); match != nil {
		call.accessKey, call.Service = match[1], match[2]
		call.Function = functionOf(call.accessKey)
	}
	switch {
	case call.Service == ServiceEC2 || call.Service == ServiceELB || call.Service == ServiceAutoScaling:
		call.Form, _ = url.ParseQuery(string(body)) // moto answers a malformed one.
		call.Operation = call.Form.Get("Action")
	case call.Service == ServiceRoute53:
		call.Operation = route53Operation(r)
	case speaksCBOR(r):
		call.Operation = path.Base(r.URL.Path)
	default:
		_, call.Operation, _ = strings.Cut(r.Header.Get("X-Amz-Target"), ".")
	}
	return call
}

// proxy is the endpoint of every service.
func (a *Account) proxy(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return
	}
	call := parseCall(r, body)
	var answer reply
	switch effect := a.ledger.record(call); effect {
	case Throttle:
		answer = throttled(call)
	case Hang:
		a.ledger.hang(r.Context(), call)
		return
	case Kill:
		a.killContainer(call)
		return
	default:
		answer, err = a.serve(r, call, body)
		if effect == LoseReply {
			panic(http.ErrAbortHandler)
		}
	}
	if err != nil {
		a.complain(call.String(), err)
		http.Error(w, err.Error(), http.StatusBadGateway)
		return
	}
	maps.Copy(w.Header(), answer.header)
	w.WriteHeader(answer.status)
	_, _ = w.Write(answer.body) // The caller may have gone.
}

// serve carries a call through, as AWS does, even if its caller gives up.
func (a *Account) serve(r *http.Request, call Call, body []byte) (reply, error) {
	if match := invokePath.FindStringSubmatch(r.URL.Path); match != nil {
		return a.serveInvoke(a.ctx, match[1], body)
	}
	if speaksCBOR(r) {
		return a.forwardAsJSON(a.ctx, r, body)
	}
	answer, err := a.forward(a.ctx, r, body)
	if err == nil && answer.status == http.StatusOK && call.Form != nil && call.Writes() {
		err = errors.Join(a.route(a.ctx), a.announce(a.ctx, call, answer.body))
	}
	return answer, err
}

func (a *Account) forward(ctx context.Context, r *http.Request, body []byte) (reply, error) {
	request, err := http.NewRequestWithContext(ctx, r.Method, a.moto.url+r.URL.RequestURI(), bytes.NewReader(body))
	if err != nil {
		return reply{}, err
	}
	request.Host, request.Header = r.Host, r.Header.Clone()
	request.Header.Del("Expect")
	return roundTrip(request)
}

// serveInvoke is Lambda's Invoke.
func (a *Account) serveInvoke(ctx context.Context, nameOrARN string, payload []byte) (reply, error) {
	answer := reply{status: http.StatusOK, header: http.Header{"Content-Type": {"application/json"}}}
	f := a.functionNamed(nameOrARN)
	if f == nil {
		answer.status = http.StatusNotFound
		answer.header.Set("X-Amzn-Errortype", "ResourceNotFoundException")
		answer.body = []byte(`{"Type": "User", "Message": "Function not found"}`)
		return answer, nil
	}
	var err error
	answer.body, err = f.invoke(ctx, payload)
	if failed, ok := errors.AsType[*FunctionError](err); ok {
		answer.header.Set("X-Amz-Function-Error", "Unhandled")
		answer.body, err = failed.payload(), nil
	}
	return answer, err
}
