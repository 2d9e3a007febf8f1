// Package localaws is an AWS account on loopback that the real stack deploys to and runs in.
// moto holds the state. A proxy in front of it counts calls, injects faults and sends the events
// that AWS would, and the deployed binaries run as child processes over the Lambda Runtime API.
// Package dataplane carries the requests that reach a listener.
package localaws

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"sync"
	"time"

	"github.com/elbsync/elbsync/infra/e2e/internal/dataplane"
	"github.com/elbsync/elbsync/shared/settings"
)

// The account that moto plays.
const (
	AccountID = "123456789012"
	Region    = "us-east-1"
)

// ClosedPortsTag on an instance lists the ports, between spaces, on which it refuses connections.
const ClosedPortsTag = "local:closed-ports"

// Options says what happens by itself.
type Options struct {
	// BootTime is how long an instance is pending. With zero, it waits for Boot.
	BootTime time.Duration
	// NameDelay is how long a load balancer's name does not exist. With zero, it waits for Zone.Publish.
	NameDelay time.Duration
	// OnLine receives the functions' logs, and what the harness has to say.
	OnLine func(Line)
}

// Line is a line of log.
type Line struct {
	At time.Time
	// From is a function, or one of the constants below.
	From string
	Text string
}

// Sources of a Line besides the functions.
const (
	// FromAWS tells of an event that AWS would have sent, or of a name or a listener that now answers.
	FromAWS = "aws"
	// FromHarness tells of a failure in the harness, or of an invocation that failed.
	FromHarness = "harness"
	// FromMoto is moto's own output, which is mostly tracebacks.
	FromMoto = "moto"
)

// Account is a running stand-in for AWS.
type Account struct {
	// Endpoint is the URL of every service.
	Endpoint string
	// Clients call Endpoint as the operator.
	Clients
	// Zone is the DNS server that knows the load balancers' names.
	Zone *Zone
	// HostedZone is the id of the public zone of Domain, in which the stack may make aliases.
	HostedZone string
	// Stack is set by StartStack.
	Stack Stack

	options Options
	tools   tools
	dir     string
	moto    *moto
	// direct bypasses the proxy, so that the harness's own calls are neither counted nor announced.
	direct  Clients
	server  *http.Server
	ledger  ledger
	traffic traffic
	scaling scaling
	logs    logBuffer
	history eventHistory
	// invokeLimits maps a user to the only function that the user may invoke.
	invokeLimits sync.Map

	// ctx ends with Close, which then waits for tasks.
	ctx    context.Context
	cancel context.CancelFunc
	tasks  sync.WaitGroup

	mu        sync.Mutex
	functions map[settings.Function]*function

	// delivering guards held, and is read-locked around each poll and its batch, so that HoldMessages waits for those under way.
	delivering sync.RWMutex
	held       bool
}

// Start starts an empty account. The caller must Close it.
func Start(ctx context.Context, options Options) (_ *Account, err error) {
	a := &Account{options: options, ledger: ledger{hanging: map[string]int{}}, scaling: scaling{silenced: map[string]bool{}}}
	if a.tools, err = findTools(); err != nil {
		return nil, err
	}
	if a.dir, err = os.MkdirTemp("", "elbsync-local-"); err != nil {
		return nil, err
	}
	a.ctx, a.cancel = context.WithCancel(context.WithoutCancel(ctx))
	defer func() {
		if err != nil {
			err = errors.Join(err, a.Close())
		}
	}()

	if a.Zone, err = startZone(); err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", anyPort)
	if err != nil {
		return nil, err
	}
	a.Endpoint = "http://" + listener.Addr().String()
	a.Clients = a.As(operator)
	port := listener.Addr().(*net.TCPAddr).Port
	if a.traffic.plane, err = dataplane.Start(a.dir, uint16(port)); err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	if a.moto, err = a.startMoto(ctx, port); err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	a.direct = newClients(a.moto.url, operator)
	a.server = &http.Server{Handler: http.HandlerFunc(a.proxy), ReadHeaderTimeout: time.Minute}
	a.tasks.Go(func() { _ = a.server.Serve(listener) }) // It ends with Close.
	a.tasks.Go(a.watchHealth)
	a.tasks.Go(a.watchGroups)
	return a, errors.Join(a.warmUp(ctx), a.createHostedZone(ctx))
}

// Close ends every process that the account started, and removes its files.
func (a *Account) Close() error {
	a.cancel()
	var errs []error
	if a.server != nil {
		errs = append(errs, a.server.Close())
	}
	a.tasks.Wait()
	a.retireContainers()
	if a.moto != nil {
		a.moto.process.kill()
	}
	if a.traffic.plane != nil {
		// A call that is still being served holds the lock.
		a.traffic.mu.Lock()
		defer a.traffic.mu.Unlock()
		errs = append(errs, a.traffic.plane.Close())
	}
	if a.Zone != nil {
		errs = append(errs, a.Zone.server.Shutdown())
	}
	return errors.Join(append(errs, os.RemoveAll(a.dir))...)
}

const anyPort = "127.0.0.1:0"

func (a *Account) say(from, format string, args ...any) {
	if a.options.OnLine != nil {
		a.options.OnLine(Line{At: time.Now(), From: from, Text: fmt.Sprintf(format, args...)})
	}
}

// complain reports a failure that has no caller to return to.
func (a *Account) complain(what string, err error) {
	if err != nil && a.ctx.Err() == nil {
		a.say(FromHarness, "%s: %v", what, err)
	}
}

// sleep returns early if ctx ends.
func sleep(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}
