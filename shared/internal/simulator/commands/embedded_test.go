// Package commands runs the elbsync command against the real handlers, on the embedded AWS.
package commands

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/internal/command"
	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
	"github.com/elbsync/elbsync/shared/internal/simulator/stack"
	"github.com/elbsync/elbsync/shared/settings"
)

// The exit codes, as docs/command.md gives them.
const (
	exitOK          = 0
	exitFailed      = 1
	exitUsage       = 2
	exitProblem     = 3
	exitUnknown     = 4
	exitRefused     = 5
	exitTimeout     = 6
	exitInterrupted = 130
)

// embedded is a stack that the command can reach. It starts with the load
// balancer web, which is ready and serves from three instances on port 80.
type embedded struct {
	*stack.Stack
	t *testing.T
	// mu lets one of the command's parallel calls at a time move the clock.
	mu sync.Mutex
	// onSleep lets a test change the world while the command waits.
	onSleep func()
	// mappingsDenied takes away the one permission that an operator of the first release lacks.
	mappingsDenied bool
	taggingDenied  bool
	listsReasons   bool
	// forbidden holds the functions that the operator may not invoke.
	forbidden []settings.Function
	logs      logLines
	// trail holds CloudTrail's events about each instance.
	trail map[string][]string
	// exec is the command of a roll, and interrupt is Ctrl-C.
	exec      func(id string) error
	interrupt func()

	balancer, group string
	ids             []string
}

func newEmbedded(t *testing.T, listenerSettings string) *embedded {
	return newEmbeddedWith(t, stack.Options{}, api.KindNetwork, listenerSettings)
}

func newEmbeddedWith(t *testing.T, options stack.Options, kind api.Kind, listenerSettings string) *embedded {
	e := &embedded{t: t, onSleep: func() {}, trail: map[string][]string{}}
	options.Log = e.logHandler()
	e.Stack = stack.New(options)
	t.Cleanup(e.Close)
	e.listen()
	e.launch(3)
	balancer, err := e.AWS.CreateBalancer(awssim.Balancer{Name: "web", Kind: kind, Tags: map[string]string{
		api.TagEnabled: "true", api.TagMatch + "role": "web", api.TagListener + "80": listenerSettings,
	}})
	require.NoError(t, err)
	e.Run(6 * time.Minute)
	e.balancer, e.group = balancer.ARN, e.AWS.Groups()[0].ARN
	return e
}

func (e *embedded) launch(n int) {
	for range n {
		instance, err := e.AWS.Launch(awssim.Instance{State: "running", Tags: map[string]string{"role": "web"}})
		require.NoError(e.t, err)
		e.ids = append(e.ids, instance.ID)
	}
}

// addUsersGroup puts the user's group db, which selects the same instances, behind port 5432.
func (e *embedded) addUsersGroup() (arn string) {
	group := awssim.Group{Name: "db", Tags: map[string]string{api.TagEnabled: "true", api.TagMatch + "role": "web"}}
	group.Protocol, group.Port = "TCP", 5432
	group, err := e.AWS.CreateGroup(group)
	require.NoError(e.t, err)
	listener := awssim.Listener{Balancer: e.balancer, Port: 5432}
	listener.Group = group.ARN
	_, err = e.AWS.CreateListener(listener)
	require.NoError(e.t, err)
	e.run(exitOK, "wait", "db", "--for", "healthy=3")
	return group.ARN
}

// tag sets a tag, and gives its event the time to take effect. So does untag.
func (e *embedded) tag(resource, key, value string) {
	require.NoError(e.t, e.AWS.Tag(resource, map[string]string{key: value}))
	e.Run(time.Minute)
}

func (e *embedded) untag(resource, key string) {
	require.NoError(e.t, e.AWS.Tag(resource, nil, key))
	e.Run(time.Minute)
}

func (e *embedded) deny(calls string) {
	e.AWS.Inject(awssim.Rule{Fault: "access-denied", Calls: calls})
}

// targetsIn counts the targets of the first group that are in this state.
func (e *embedded) targetsIn(state string) (n int) {
	for _, target := range e.AWS.Targets(e.group) {
		if target.State == state {
			n++
		}
	}
	return n
}

func (e *embedded) report(args ...string) (report api.Report) {
	require.NoError(e.t, json.Unmarshal([]byte(e.run(exitOK, append(args, "--json")...).out), &report))
	return report
}

type result struct{ out, log string }

// run runs the command, and fails the test unless it ends with the exit code.
func (e *embedded) run(want int, args ...string) result {
	e.t.Helper()
	var out, log bytes.Buffer
	ctx, interrupt := context.WithCancel(e.t.Context())
	defer interrupt()
	e.interrupt = interrupt
	code := command.Run(ctx, args, command.Process{
		Stdin: strings.NewReader(""), Stdout: &out, Stderr: &log, Now: e.now, Sleep: e.sleep,
		Exec: func(_ context.Context, argv []string, _ io.Writer) error {
			e.mu.Lock()
			defer e.mu.Unlock()
			return e.exec(argv[len(argv)-1])
		},
	})
	e.t.Logf("$ elbsync %s\n%s%s", strings.Join(args, " "), &out, &log)
	require.Equal(e.t, want, code)
	return result{out.String(), log.String()}
}

func (e *embedded) now() time.Time {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.Clock.Now()
}

func (e *embedded) sleep(ctx context.Context, d time.Duration) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.onSleep()
	e.Run(d)
	return ctx.Err()
}

const quickDrain = "attribute.deregistration_delay.timeout_seconds=10 health-interval=5 health-timeout=2"

func (e *embedded) tagOf(id, key string) string {
	instance, _ := e.AWS.Instance(id)
	return instance.Tags[key]
}

// watchLowest returns the fewest healthy targets that the first group has had after any write.
func (e *embedded) watchLowest() *int {
	lowest := e.targetsIn(awssim.Healthy)
	e.AWS.OnCall = func(*awssim.Call) { lowest = min(lowest, e.targetsIn(awssim.Healthy)) }
	return &lowest
}

// bothTargetTypes runs a test on a group of instances and on a group of addresses.
func bothTargetTypes(t *testing.T, name string, test func(*testing.T, *embedded)) {
	for _, targetType := range []string{"instance", "ip"} {
		t.Run(name+"/"+targetType, func(t *testing.T) { test(t, newEmbedded(t, "target-type="+targetType)) })
	}
}
