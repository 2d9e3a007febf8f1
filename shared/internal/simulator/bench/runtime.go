package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync/atomic"
	"time"
)

// sample is one process of a function, from its start to the answer to its one invocation.
type sample struct {
	// startUp is from starting the process to its first Runtime API request.
	startUp time.Duration
	cpu     time.Duration
	// peak is the most bytes that were resident.
	peak   int64
	answer []byte
}

// runtimeAPI serves one invocation, and then keeps the function waiting.
type runtimeAPI struct {
	payload  []byte
	deadline time.Time
	served   atomic.Bool
	asked    chan time.Time
	answered chan []byte
	fail     context.CancelCauseFunc
}

func (api *runtimeAPI) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method == http.MethodGet {
		if api.served.Swap(true) {
			<-r.Context().Done()
			return
		}
		api.asked <- time.Now()
		w.Header().Set("Lambda-Runtime-Aws-Request-Id", "bench")
		w.Header().Set("Lambda-Runtime-Deadline-Ms", strconv.FormatInt(api.deadline.UnixMilli(), 10))
		_, _ = w.Write(api.payload) // invoke notices a process that has died
		return
	}
	body, err := io.ReadAll(r.Body)
	w.WriteHeader(http.StatusAccepted)
	if err != nil || !strings.HasSuffix(r.URL.Path, "/response") {
		api.fail(errors.Join(fmt.Errorf("it failed with %s", body), err))
		return
	}
	api.answered <- body
}

// invoke starts a binary with nothing but env in its environment, and has it handle the payload.
func invoke(binary string, env []string, payload []byte, timeout time.Duration) (sample, error) {
	ctx, fail := context.WithCancelCause(context.Background())
	defer fail(nil)
	ctx, stop := context.WithTimeout(ctx, timeout)
	defer stop()
	api := &runtimeAPI{payload: payload, deadline: time.Now().Add(timeout), asked: make(chan time.Time, 1), answered: make(chan []byte, 1), fail: fail}
	server := httptest.NewServer(api)
	defer server.Close()

	var log bytes.Buffer
	process := exec.CommandContext(ctx, binary)
	process.Env = append([]string{"AWS_LAMBDA_RUNTIME_API=" + server.Listener.Addr().String()}, env...)
	process.Stdout, process.Stderr = &log, &log
	started := time.Now()
	if err := process.Start(); err != nil {
		return sample{}, err
	}
	exited := make(chan error, 1)
	go func() { exited <- process.Wait() }()

	var s sample
	select {
	case err := <-exited:
		return s, fmt.Errorf("it gave no answer: %w\n%.2000s", errors.Join(context.Cause(ctx), err), &log)
	case s.answer = <-api.answered:
	}
	var err error
	s.peak, err = peakMemory(process.Process.Pid)
	stop()
	<-exited
	s.startUp, s.cpu = (<-api.asked).Sub(started), process.ProcessState.UserTime()+process.ProcessState.SystemTime()
	return s, err
}

// peakMemory asks /proc, because a child's rusage starts from its parent's peak.
func peakMemory(pid int) (int64, error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	if err != nil {
		return 0, fmt.Errorf("read its peak memory: %w", err)
	}
	var kib int64
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	if _, err := fmt.Sscan(rest, &kib); err != nil {
		return 0, fmt.Errorf("read VmHWM in /proc/%d/status: %w", pid, err)
	}
	return kib << 10, nil
}
