// Package command is the body of cmd/elbsync. It is a package so that the simulator's tests can run it too.
package command

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/elbsync/elbsync/internal/command/screen"
	"github.com/elbsync/elbsync/internal/command/stack"
)

// Process is what the command needs from the program that runs it.
type Process struct {
	Version        string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Now            func() time.Time
	Sleep          func(context.Context, time.Duration) error
	// Exec runs the command of a roll. If it is nil, that is a process of this machine.
	Exec func(ctx context.Context, argv []string, output io.Writer) error
}

// Run runs one command line, and returns its exit code.
func Run(ctx context.Context, args []string, p Process) int {
	c := &cli{version: p.Version, stdin: p.Stdin, stdout: p.Stdout, screen: screen.New(p.Stdout, p.Stderr), now: p.Now, sleep: p.Sleep}
	c.exec = p.Exec
	return int(c.run(ctx, args))
}

// cli is one run of the command.
type cli struct {
	version string
	stdin   io.Reader
	// stdout is for help and completion. Results go through screen.
	stdout io.Writer
	screen *screen.Screen
	now    func() time.Time
	sleep  func(context.Context, time.Duration) error
	exec   func(ctx context.Context, argv []string, output io.Writer) error

	aws  stack.Options
	json bool

	// started tells a command's own errors from cobra's, which are all about usage.
	started bool
	// stack is set by connect.
	stack *stack.Stack
}

func (c *cli) run(ctx context.Context, args []string) exitCode {
	root := c.root()
	root.SetArgs(args)
	cmd, err := root.ExecuteContextC(ctx)
	c.screen.EndProgress()
	switch {
	case err == nil && c.screen.Err() != nil:
		err = fmt.Errorf("cannot write the result: %w", c.screen.Err())
	case err == nil:
		return exitOK
	case ctx.Err() != nil && c.stack == nil:
		err = exitInterrupted.errorf("interrupted")
	case ctx.Err() != nil:
		err = exitInterrupted.errorf("interrupted; work that had started goes on in AWS")
	case !c.started:
		text := strings.Replace(err.Error(), "\n\nDid you mean this?", "; nearest:", 1)
		err = exitUsage.errorf("%s; see %s --help", strings.Join(strings.Fields(text), " "), cmd.CommandPath())
	}
	c.screen.Note("elbsync: " + err.Error())
	return codeOf(err)
}

func (c *cli) root() *cobra.Command {
	var long strings.Builder
	long.WriteString("See what elbsync does to your load balancers, learn why, and steer it.\n\nExit codes:")
	for _, exit := range exitCodes {
		fmt.Fprintf(&long, "\n  %3d  %s", exit.code, exit.meaning)
	}
	root := &cobra.Command{
		Use: "elbsync", Long: long.String(), Version: c.version,
		SilenceErrors: true, SilenceUsage: true,
	}
	root.SetOut(c.stdout)
	root.SetVersionTemplate("elbsync {{.Version}}\n")
	flags := root.PersistentFlags()
	flags.StringVar(&c.aws.Name, "stack", os.Getenv("ELBSYNC_STACK"), "name of the CloudFormation stack (default ELBSYNC_STACK, or Elbsync)")
	flags.StringVar(&c.aws.Profile, "profile", "", "AWS profile (default AWS_PROFILE)")
	flags.StringVar(&c.aws.Region, "region", "", "AWS region (default AWS_REGION, or the profile's)")
	flags.StringVar(&c.aws.Endpoint, "endpoint-url", "", "AWS endpoint (default AWS_ENDPOINT_URL)")
	flags.BoolVar(&c.json, "json", false, "print the result as JSON")
	root.AddCommand(
		c.statusCommand(), c.explainCommand(), c.historyCommand(), c.planCommand(), c.replayCommand(), c.waitCommand(),
		c.drainCommand(), c.undrainCommand(), c.rollCommand(), c.pauseCommand(), c.resumeCommand(),
		c.doctorCommand(), c.validateCommand(), c.simulateCommand(),
	)
	return root
}

// action makes a command's RunE.
func (c *cli) action(do func(ctx context.Context, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		c.started = true
		c.aws.AskMFA = c.askMFA
		return do(cmd.Context(), args)
	}
}

// needs refuses a command line without arguments, by naming what is missing.
func needs(what string) cobra.PositionalArgs {
	return func(_ *cobra.Command, args []string) error {
		if len(args) == 0 {
			return fmt.Errorf("name %s", what)
		}
		return nil
	}
}

func (c *cli) connect(ctx context.Context) (err error) {
	c.stack, err = stack.Connect(ctx, c.aws)
	return err
}

func (c *cli) askMFA() (code string, err error) {
	c.screen.Note("MFA code:")
	_, err = fmt.Fscanln(c.stdin, &code)
	return code, err
}
