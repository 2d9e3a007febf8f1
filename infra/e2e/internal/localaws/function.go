package localaws

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/settings"
)

// function is a deployed function. As in Lambda, an invocation takes a warm container or starts one.
type function struct {
	account *Account
	kind    settings.Function
	// name, arn, role, variables and deployedTimeout are as deployed.
	name, arn, role string
	variables       []string
	deployedTimeout time.Duration
	// dir holds the deployed bootstrap.
	dir string

	mu      sync.Mutex
	timeout time.Duration
	// overrides holds variables that replace the deployed ones.
	overrides []string
	started   int
	// containers holds them all, by access key.
	containers map[string]*container
	idle       []*container
}

// FunctionError is an invocation that failed, timed out or died.
type FunctionError struct {
	Type    string `json:"errorType"`
	Message string `json:"errorMessage"`
}

func (e *FunctionError) Error() string { return e.Message }

func (e *FunctionError) payload() []byte {
	payload, _ := json.Marshal(e) // Two strings always marshal.
	return payload
}

// Invoke runs a function and returns its answer. Its own failure is a *FunctionError.
func (a *Account) Invoke(ctx context.Context, kind settings.Function, payload []byte) ([]byte, error) {
	return a.function(kind).invoke(ctx, payload)
}

// SetTimeout shortens a function's invocations, and its queue's visibility timeout in proportion, until Reset.
func (a *Account) SetTimeout(kind settings.Function, timeout time.Duration) {
	f := a.function(kind)
	f.mu.Lock()
	defer f.mu.Unlock()
	f.timeout = timeout
}

// EditSettings restarts the functions as if they had been deployed with other settings, until Reset.
func (a *Account) EditSettings(edit func(*settings.Settings)) error {
	defer a.retireContainers()
	for _, f := range a.allFunctions() {
		if err := f.editSettings(edit); err != nil {
			return fmt.Errorf("edit the settings of %s: %w", f.kind, err)
		}
	}
	return nil
}

func (f *function) editSettings(edit func(*settings.Settings)) error {
	const prefix = settings.Variable + "="
	deployed, _ := lo.Find(f.variables, func(variable string) bool { return strings.HasPrefix(variable, prefix) })
	config, err := settings.Parse(strings.TrimPrefix(deployed, prefix))
	if err != nil {
		return err
	}
	edit(&config)
	edited, err := json.Marshal(config)
	f.mu.Lock()
	defer f.mu.Unlock()
	f.overrides = []string{prefix + string(edited)}
	return err
}

// restore undoes SetTimeout and EditSettings.
func (f *function) restore() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.timeout, f.overrides = 0, nil
}

func (f *function) currentTimeout() time.Duration {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.timeout > 0 {
		return f.timeout
	}
	return f.deployedTimeout
}

func (f *function) invoke(ctx context.Context, payload []byte) ([]byte, error) {
	c, err := f.take()
	if err != nil {
		return nil, fmt.Errorf("start %s: %w", f.kind, err)
	}
	answer, err := c.invoke(ctx, payload, f.currentTimeout())
	f.mu.Lock()
	defer f.mu.Unlock()
	if c.alive() {
		f.idle = append(f.idle, c)
	}
	return answer, err
}

func (f *function) take() (*container, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if err := f.account.ctx.Err(); err != nil {
		return nil, err
	}
	if last := len(f.idle) - 1; last >= 0 {
		c := f.idle[last]
		f.idle = f.idle[:last]
		return c, nil
	}
	f.started++
	accessKey := containerKey(f.kind, f.started)
	c, err := f.startContainer(accessKey)
	if err == nil {
		f.containers[accessKey] = c
	}
	return c, err
}

func (a *Account) function(kind settings.Function) *function {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.functions[kind]
}

func (a *Account) allFunctions() []*function {
	a.mu.Lock()
	defer a.mu.Unlock()
	return slices.Collect(maps.Values(a.functions))
}

func (a *Account) functionNamed(nameOrARN string) *function {
	for _, f := range a.allFunctions() {
		if nameOrARN == f.name || nameOrARN == f.arn {
			return f
		}
	}
	return nil
}

func (a *Account) killContainer(call Call) {
	f := a.function(call.Function)
	f.mu.Lock()
	c := f.containers[call.accessKey]
	f.mu.Unlock()
	if c != nil {
		c.kill()
	}
}

// retireContainers makes the next invocation of every function a cold one.
func (a *Account) retireContainers() {
	for _, f := range a.allFunctions() {
		f.mu.Lock()
		for _, c := range f.containers {
			c.kill()
		}
		clear(f.containers)
		f.idle = nil
		f.mu.Unlock()
	}
}
