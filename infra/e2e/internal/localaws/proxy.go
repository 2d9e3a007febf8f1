package localaws

import (
	"bytes"
	"context"
	"errors"
	"io"
	"maps"
	"net/http"
	"regexp"
)

var invokePath = regexp.MustCompile(`^/2015-03-31/functions/(.+)/invocations$`)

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
		if effect == Slow {
			sleep(r.Context(), slowBy)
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
		return a.serveInvoke(a.ctx, call, match[1], body)
	}
	if call.Service == serviceTrail && call.Operation == "LookupEvents" {
		return a.history.lookup(body), nil
	}
	if call.Service == serviceLogs {
		if err := a.flushLogs(a.ctx); err != nil {
			return reply{}, err
		}
	}
	if speaksCBOR(r) {
		return a.forwardAsJSON(a.ctx, r, body)
	}
	answer, err := a.forward(a.ctx, r, body)
	if err == nil && answer.status == http.StatusOK && call.Form != nil && call.Writes() {
		err = errors.Join(a.Route(a.ctx), a.announce(a.ctx, call, answer.body))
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
func (a *Account) serveInvoke(ctx context.Context, call Call, nameOrARN string, payload []byte) (reply, error) {
	f := a.functionNamed(nameOrARN)
	if f == nil {
		return jsonError(http.StatusNotFound, "ResourceNotFoundException", "Function not found"), nil
	}
	if !a.mayInvoke(call, f) {
		return invokeDenied(call, f), nil
	}
	answer := reply{status: http.StatusOK, header: http.Header{"Content-Type": {"application/json"}}}
	var err error
	answer.body, err = f.invoke(ctx, payload)
	if failed, ok := errors.AsType[*FunctionError](err); ok {
		answer.header.Set("X-Amz-Function-Error", "Unhandled")
		answer.body, err = failed.payload(), nil
	}
	return answer, err
}
