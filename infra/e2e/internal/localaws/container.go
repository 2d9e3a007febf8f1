package localaws

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"time"
)

// maxReply is the most bytes that Lambda returns.
const maxReply = 6<<20 + 100

// container is one process of a function, and the Runtime API that feeds it an invocation at a time.
// If the harness dies, so does the process: it exits when the Runtime API has gone.
type container struct {
	functionARN string
	process     *process
	server      *http.Server
	invocations chan invocation
	outcomes    chan outcome
}

type invocation struct {
	payload  []byte
	deadline time.Time
}

type outcome struct {
	answer []byte
	err    error
}

func (f *function) startContainer(accessKey string) (*container, error) {
	listener, err := net.Listen("tcp", anyPort)
	if err != nil {
		return nil, err
	}
	c := &container{functionARN: f.arn, invocations: make(chan invocation, 1), outcomes: make(chan outcome, 1)}
	stream := logStream{f, fmt.Sprintf("%s/%s[$LATEST]%s", time.Now().UTC().Format("2006/01/02"), f.name, rand.Text())}
	c.process, err = startProcess(filepath.Join(f.dir, "bootstrap"), nil, func(cmd *exec.Cmd) error {
		cmd.Dir = f.dir
		cmd.Env = slices.Concat(f.variables, f.overrides, f.account.environment(accessKey), []string{
			"AWS_LAMBDA_RUNTIME_API=" + listener.Addr().String(),
			"AWS_LAMBDA_FUNCTION_NAME=" + f.name,
		})
		cmd.Stdout = &lineWriter{emit: func(line string) {
			f.account.logs.add(stream, line)
			f.account.say(string(f.kind), "%s", line)
		}}
		cmd.Stderr = cmd.Stdout
		return nil
	})
	if err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	routes := http.NewServeMux()
	routes.HandleFunc("GET /2018-06-01/runtime/invocation/next", c.next)
	routes.HandleFunc("POST /2018-06-01/runtime/invocation/{id}/{outcome}", c.finish)
	c.server = &http.Server{Handler: routes, ReadHeaderTimeout: time.Minute}
	go func() { _ = c.server.Serve(listener) }() // It ends with kill.
	return c, nil
}

func (c *container) next(w http.ResponseWriter, r *http.Request) {
	select {
	case <-r.Context().Done():
	case next := <-c.invocations:
		w.Header().Set("Lambda-Runtime-Aws-Request-Id", rand.Text())
		w.Header().Set("Lambda-Runtime-Deadline-Ms", strconv.FormatInt(next.deadline.UnixMilli(), 10))
		w.Header().Set("Lambda-Runtime-Invoked-Function-Arn", c.functionARN)
		_, _ = w.Write(next.payload) // invoke notices a process that has died.
	}
}

func (c *container) finish(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err == nil && r.PathValue("outcome") == "error" {
		failed := &FunctionError{}
		if err = json.Unmarshal(body, failed); err == nil {
			body, err = nil, failed
		}
	}
	if len(body) > maxReply {
		body, err = nil, &FunctionError{
			Type:    "Function.ResponseSizeTooLarge",
			Message: fmt.Sprintf("Response payload size exceeded maximum allowed payload size (%d bytes).", maxReply),
		}
	}
	w.WriteHeader(http.StatusAccepted)
	c.outcomes <- outcome{body, err}
}

func (c *container) invoke(ctx context.Context, payload []byte, timeout time.Duration) ([]byte, error) {
	c.invocations <- invocation{payload, time.Now().Add(timeout)}
	var err error
	select {
	case result := <-c.outcomes:
		return result.answer, result.err
	case <-c.process.exited:
		err = &FunctionError{Type: "Runtime.ExitError", Message: "Runtime exited without an answer"}
	case <-time.After(timeout):
		err = &FunctionError{Type: "Sandbox.Timedout", Message: fmt.Sprintf("Task timed out after %.2f seconds", timeout.Seconds())}
	case <-ctx.Done():
		err = ctx.Err()
	}
	c.kill()
	return nil, err
}

func (c *container) alive() bool {
	select {
	case <-c.process.exited:
		return false
	default:
		return true
	}
}

func (c *container) kill() {
	c.process.kill()
	_ = c.server.Close() // A second kill finds it closed.
}
