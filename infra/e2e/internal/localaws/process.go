package localaws

import (
	"bytes"
	"context"
	"os/exec"
	"syscall"
	"time"
)

// command gives the program a process group of its own: Ctrl-C then reaches only the harness,
// which ends the whole group by its id.
func command(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = 5 * time.Second
	return cmd
}

// process is a child that runs until it is killed.
type process struct {
	cancel context.CancelFunc
	exited chan struct{}
}

func startProcess(name string, args []string, configure func(*exec.Cmd) error) (*process, error) {
	ctx, cancel := context.WithCancel(context.Background())
	cmd := command(ctx, name, args...)
	err := configure(cmd)
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		cancel()
		return nil, err
	}
	p := &process{cancel: cancel, exited: make(chan struct{})}
	go func() {
		_ = cmd.Wait() // Any exit is news only to those who wait on exited.
		close(p.exited)
	}()
	return p, nil
}

// kill returns once the process has gone.
func (p *process) kill() {
	p.cancel()
	<-p.exited
}

// lineWriter hands each whole line to a function.
type lineWriter struct {
	emit func(string)
	rest []byte
}

func (w *lineWriter) Write(p []byte) (int, error) {
	w.rest = append(w.rest, p...)
	for {
		line, rest, whole := bytes.Cut(w.rest, []byte("\n"))
		if !whole {
			return len(p), nil
		}
		w.emit(string(line))
		w.rest = rest
	}
}
