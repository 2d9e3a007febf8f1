package command

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/samber/lo"
)

// placeholder stands for the instance's id, anywhere in an argument.
const placeholder = "{}"

// stopTime is how long an interrupted command has to end by itself, and how long its children may keep its output open.
const stopTime = 10 * time.Second

// checkCommand finds a mistyped command before anything has been drained for it.
func (r *roll) checkCommand() error {
	if r.exec != nil || strings.Contains(r.argv[0], placeholder) {
		return nil
	}
	if _, err := exec.LookPath(r.argv[0]); err != nil {
		return fmt.Errorf("cannot run the command: %w; give a program and its arguments, or use sh -c", err)
	}
	return nil
}

// runCommands runs the command for each instance at once. It returns those for which it worked, and the first failure.
func (r *roll) runCommands(ctx context.Context, instances []string) (worked []string, failure error) {
	run, errs := lo.Ternary(r.exec == nil, execute, r.exec), make([]error, len(instances))
	var turn sync.Mutex
	var group sync.WaitGroup
	for i, id := range instances {
		argv := lo.Map(r.argv, func(arg string, _ int) string { return strings.ReplaceAll(arg, placeholder, id) })
		output := &lineWriter{emit: func(line string) {
			turn.Lock()
			defer turn.Unlock()
			r.screen.Note(id + " | " + line)
		}}
		output.emit("$ " + strings.Join(lo.Map(argv, quoteIfSpaced), " "))
		group.Go(func() {
			errs[i] = run(ctx, argv, output)
			output.flush()
		})
	}
	group.Wait()
	for i, id := range instances {
		if errs[i] == nil {
			worked = append(worked, id)
		} else if failure == nil {
			failure = exitProblem.errorf("the command failed for %s (%v), so the roll has stopped: mend the instance, undrain it, and roll again", id, errs[i])
		}
	}
	return worked, failure
}

func quoteIfSpaced(arg string, _ int) string {
	return lo.Ternary(strings.ContainsAny(arg, " \t\n"), strconv.Quote(arg), arg)
}

// execute gives the command no input, since several may run at once.
func execute(ctx context.Context, argv []string, output io.Writer) error {
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = output, output, stopTime
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	if err := cmd.Run(); cmd.ProcessState == nil || !cmd.ProcessState.Success() {
		return err
	}
	return nil
}

// lineWriter passes on whole lines, so that those of different commands do not mix.
type lineWriter struct {
	emit func(line string)
	rest []byte
}

func (w *lineWriter) Write(data []byte) (int, error) {
	lines := bytes.Split(append(w.rest, data...), []byte("\n"))
	for _, line := range lines[:len(lines)-1] {
		w.emit(strings.TrimSuffix(string(line), "\r"))
	}
	w.rest = lines[len(lines)-1]
	return len(data), nil
}

func (w *lineWriter) flush() {
	if len(w.rest) > 0 {
		w.emit(string(w.rest))
	}
}
