package awssim

import (
	"context"
	"errors"
	"time"

	"github.com/elbsync/elbsync/shared/internal/aws/cloud"
	"github.com/elbsync/elbsync/shared/internal/aws/store"
	"github.com/elbsync/elbsync/shared/internal/readiness"
	"github.com/elbsync/elbsync/shared/settings"
)

// Call is one request from a function.
type Call struct {
	// Time is when it was sent.
	Time       time.Time
	Function   settings.Function
	Invocation int
	Service    Service
	Operation  string
	// Action is the IAM action, which a DNS query lacks. A transaction can need a SecondAction.
	Action, SecondAction string
	// Resource is the ARN as IAM sees it, or the name in a DNS query.
	Resource     string
	ResourceTags map[string]string
	RequestTags  map[string]string
	Write        bool
	Detail       string
	// Targets is set by the calls that register and deregister.
	Targets []TargetID
	// Subjects holds the ARNs or instance ids that a read asks about, or the name of the lease that a write is about.
	Subjects []string
	// AsOf is the moment that the answer describes, which is earlier for a stale or lagging read.
	AsOf time.Time
	// TagsWithheld is true when a read showed a new resource without its tags.
	TagsWithheld bool
	// Granted is true when a claim got its lease.
	Granted bool
	Fault   Fault
	// Probe is explained at AWS.NextIsProbe.
	Probe bool
	// Applied is true when AWS carried the call out, even if its reply was lost.
	Applied bool
	// ErrorCode is AWS's, or Timeout, ConnectionReset or Killed. It is empty on success.
	ErrorCode string
	// ReadUnits and WriteUnits are the table capacity used.
	ReadUnits, WriteUnits float64
}

// IsELB reports whether the call is to either API of Elastic Load Balancing.
func (c *Call) IsELB() bool { return c.Service == ELB || c.Service == Classic }

// Invocation is one run of a function.
type Invocation struct {
	ID       int
	killed   bool
	probe    bool
	deadline time.Time
	cancel   context.CancelFunc
}

// Kill lets the invocation make no further call.
func (i *Invocation) Kill() {
	i.killed = true
	i.cancel()
}

// Killed reports whether its result must be discarded.
func (i *Invocation) Killed() bool { return i.killed }

type invocationKey struct{}

// Begin starts an invocation. Calls made with the context belong to it, and it is killed
// if it makes one after its timeout.
func (a *AWS) Begin(timeout time.Duration) (context.Context, *Invocation) {
	ctx, cancel := a.Clock.WithTimeout(context.Background(), timeout)
	invocation := &Invocation{ID: a.next(), deadline: a.Clock.Now().Add(timeout), cancel: cancel}
	invocation.probe, a.NextIsProbe = a.NextIsProbe, false
	return context.WithValue(ctx, invocationKey{}, invocation), invocation
}

// client is a function's way in.
type client struct {
	aws      *AWS
	function settings.Function
}

// Clients returns the SDK clients of a function.
func (a *AWS) Clients(f settings.Function) cloud.Clients {
	c := client{a, f}
	return cloud.Clients{
		EC2: c, ELB: elbClient{c}, Classic: classicClient{c}, Tagging: c, SQS: c, States: c, Events: c,
		AutoScaling: c, Route53: c, WAF: c, Shield: c,
	}
}

// TableFor returns the table as a function reaches it.
func (a *AWS) TableFor(f settings.Function) store.Table { return tableClient{client{a, f}} }

// Network returns DNS as a function reaches it.
func (a *AWS) Network(f settings.Function) readiness.Network { return client{a, f} }

func read(service Service, operation string) *Call {
	return &Call{Service: service, Operation: operation, Resource: "*"}
}

func (c *Call) about(subjects ...string) *Call {
	c.Subjects = subjects
	return c
}

func write(service Service, operation, resource, detail string) *Call {
	return &Call{Service: service, Operation: operation, Resource: resource, Detail: detail, Write: true}
}

// do is the gate that every call passes: latency, faults, rate limits and the record.
func do[T any](ctx context.Context, c client, call *Call, apply func(view) (T, error)) (T, error) {
	var none T
	a := c.aws
	call.Time, call.Function = a.Clock.Now(), c.function
	invocation, ok := ctx.Value(invocationKey{}).(*Invocation)
	if !ok {
		invocation = &Invocation{deadline: call.Time.Add(time.Hour), cancel: func() {}}
	}
	if !call.Time.Before(invocation.deadline) {
		invocation.Kill()
	}
	if invocation.killed {
		return none, call.wrap(context.Canceled)
	}
	if err := ctx.Err(); err != nil {
		return none, call.wrap(err)
	}
	call.Invocation, call.Probe = invocation.ID, invocation.probe
	if call.Action == "" && call.Service != DNS {
		call.Action = services[call.Service].iam + ":" + call.Operation
	}
	if call.Fault == "" && !call.Probe {
		call.Fault = a.faultOf(call)
	}
	latency := a.Latency
	switch {
	case call.Probe:
		latency = 0
	case a.LatencyOf != nil:
		latency = a.LatencyOf(call)
	}

	result, err := none, context.Canceled
	if call.Fault != Kill {
		err = a.travel(ctx, latency/2)
	}
	if call.IsELB() && call.Write {
		call.ResourceTags, _ = a.outside().tagsOf(call.Resource)
	}
	if err == nil {
		result, err = serve(a, call, apply)
	}
	call.ErrorCode = codeOf(err)
	a.Calls = append(a.Calls, call)
	if a.OnCall != nil {
		a.OnCall(call)
	}

	switch {
	case call.Fault == Kill || call.Fault == KillAfter:
		invocation.Kill()
	case errors.Is(err, context.DeadlineExceeded):
		_ = a.Clock.Sleep(ctx, time.Hour) // the error is the same with no deadline
	default:
		if late := a.travel(ctx, latency-latency/2); late != nil {
			err, call.ErrorCode = late, codeOf(late)
		}
	}
	if err != nil {
		return none, call.wrap(err)
	}
	return result, nil
}

// travel lets no other task run during a call that takes no time.
func (a *AWS) travel(ctx context.Context, d time.Duration) error {
	if d == 0 {
		return nil
	}
	return a.Clock.Sleep(ctx, d)
}

// serve is what happens at AWS's end.
func serve[T any](a *AWS, call *Call, apply func(view) (T, error)) (result T, err error) {
	if err := a.admit(call); err != nil {
		return result, err
	}
	v := view{AWS: a, at: a.Clock.Now(), call: call}
	if call.Fault == Stale && !call.Write {
		v.at = v.at.Add(-time.Second - time.Duration(a.Clock.Random()%uint64(max(a.Staleness-time.Second, 1))))
	}
	call.AsOf = v.at
	if call.Write && call.IsELB() {
		a.traffic.catchUp()
	}
	if call.Write && a.BeforeWrite != nil {
		a.BeforeWrite(call)
	}
	result, err = apply(v)
	call.Applied = err == nil
	if lost := call.Fault.lostReply(); lost != nil {
		err = lost
	}
	return result, err
}
