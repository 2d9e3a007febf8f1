package scenario

import (
	"fmt"
	"strings"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
	"github.com/elbsync/elbsync/shared/settings"
)

// reads catches a registration of an instance that its invocation last read as not running.
type reads struct {
	// byInvocation holds the state last read for each instance id and address.
	byInvocation map[int]map[string]string
	offences     []string
}

func (r *reads) note(c *awssim.Call, instances []awssim.Instance) {
	if r.byInvocation == nil {
		r.byInvocation = map[int]map[string]string{}
	}
	if r.byInvocation[c.Invocation] == nil {
		r.byInvocation[c.Invocation] = map[string]string{}
	}
	states := r.byInvocation[c.Invocation]
	for _, in := range instances {
		states[in.ID] = in.State
		for _, nic := range in.Interfaces {
			states[nic.IPv4], states[nic.IPv6] = in.State, in.State
		}
	}
}

func (r *reads) inspect(c *awssim.Call) {
	if !strings.HasPrefix(c.Operation, "Register") {
		return
	}
	for _, t := range c.Targets {
		if state, ok := r.byInvocation[c.Invocation][t.ID]; ok && state != awssim.Running {
			r.offences = append(r.offences, fmt.Sprintf("%s sent %s, read as %s", c.Function, t.ID, state))
		}
	}
}

// verifyAlways checks what must hold after every scenario.
func (x *run) verifyAlways() error {
	faults, err := x.furtherPass()
	checks := []check{
		{claim: "a further pass makes no ELB write", differs: func(*run) string { return strings.Join(faults, "; ") }},
		{claim: "no instance last read as not running was registered", differs: func(*run) string { return strings.Join(x.reads.offences, "; ") }},
	}
	if len(x.hooks) > 0 {
		checks = append(checks, check{claim: "no hook of somebody else's was touched", differs: (*run).touchedHooks})
	}
	if !x.expectsDeadLetters {
		checks = append(checks, check{claim: "no dead letter is left", differs: func(*run) string { return count{}.differs(x.aws.DeadLetters.Len()) }})
	}
	x.verify(checks)
	return err
}

// changesBalancer tells a write to ELB, or to the service of an add-on.
func changesBalancer(c *awssim.Call) bool {
	return c.Write && (c.IsELB() || c.Service == awssim.Route53 || c.Service == awssim.WAF || c.Service == awssim.Shield)
}

// furtherPass ends all faults, replays every declared resource and sweeps. It returns the ELB writes and failures.
func (x *run) furtherPass() (faults []string, err error) {
	x.aws.Heal()
	before := len(x.calls)
	faults = x.replayAll()
	if _, err := x.stack.Replay(settings.Sweep, []byte("{}")); err != nil {
		faults = append(faults, "the sweep failed: "+err.Error())
	}
	x.stack.Sweeping = false
	err = x.settle()
	return append(faults, x.writesSince(before)...), err
}

// replayAll replays every declared resource, and returns the failures.
func (x *run) replayAll() (faults []string) {
	for _, res := range x.resources {
		request := api.Request{LoadBalancers: []string{x.ids[res.name]}}
		if res.kind == groupKind {
			request = api.Request{TargetGroups: request.LoadBalancers}
		}
		if res.kind == instanceKind || x.ids[res.name] == "" {
			continue
		}
		if _, err := x.stack.Ask(request); err != nil {
			faults = append(faults, fmt.Sprintf("the replay of %s failed: %v", res.name, err))
		}
	}
	return faults
}

// writesSince describes the writes to ELB and the add-ons that follow this many calls.
func (x *run) writesSince(calls int) (writes []string) {
	for _, c := range x.calls[calls:] {
		if changesBalancer(c) {
			writes = append(writes, x.describeCall(c))
		}
	}
	return writes
}
