// Command deploy runs cdk deploy, and shows first which settings the deployment would change.
//
//	go run ./infra/deploy CDK deploy [ARGUMENT...]
//
// It starts the CDK with itself in the place of the app. Called back so, it runs the real app and reviews the
// assembly before the CDK goes on. Thus one synthesis is both reviewed and deployed, the CDK itself names the
// account and the region, and every argument keeps its meaning.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"

	"golang.org/x/term"
)

// optionsVariable carries the options through the CDK, as JSON. Only the run that the CDK starts has it.
const optionsVariable = "ELBSYNC_DEPLOY_OPTIONS"

// readTimeout keeps an endpoint that does not answer from holding up a pipeline. It leaves time to type an MFA code.
const readTimeout = 2 * time.Minute

func main() {
	var err error
	if encoded, calledBack := os.LookupEnv(optionsVariable); calledBack {
		err = actAsApp(encoded)
	} else {
		err = runCDK(os.Args[1:])
	}
	// A program that failed has said why.
	if failed, ok := errors.AsType[*exec.ExitError](err); ok {
		os.Exit(max(failed.ExitCode(), 1))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func runCDK(command []string) error {
	if len(command) == 0 {
		return errors.New("usage: deploy CDK deploy [ARGUMENT...]; make deploy runs it so")
	}
	self, err := os.Executable()
	if err != nil {
		return fmt.Errorf("find this program's own file: %w", err)
	}
	chosen, err := readOptions(command[1:])
	if err != nil {
		return err
	}
	chosen.Unattended = chosen.Unattended || !term.IsTerminal(int(os.Stdin.Fd()))
	encoded, err := json.Marshal(chosen)
	if err != nil {
		return err
	}
	cdk := exec.Command(command[0], withApp(command[1:], `"`+self+`"`, chosen)...)
	cdk.Env = append(os.Environ(), optionsVariable+"="+string(encoded))
	cdk.Stdin, cdk.Stdout, cdk.Stderr = os.Stdin, os.Stdout, os.Stderr
	// The CDK decides what a signal means to a deployment. Ctrl-C reaches it from the terminal.
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	if err := cdk.Start(); err != nil {
		return fmt.Errorf("start the CDK: %w", err)
	}
	go func() {
		for received := range signals {
			_ = cdk.Process.Signal(received) // It may have ended already.
		}
	}()
	return cdk.Wait()
}

func actAsApp(encoded string) error {
	var chosen options
	if err := json.Unmarshal([]byte(encoded), &chosen); err != nil {
		return fmt.Errorf("read %s, which only this program should set: %w", optionsVariable, err)
	}
	if !chosen.appIsAssembly() {
		app := exec.Command("sh", "-c", chosen.App)
		app.Stdout, app.Stderr = os.Stdout, os.Stderr
		if err := app.Run(); err != nil {
			return err
		}
	}
	text, surprising, err := reviewDeployment(chosen)
	fmt.Fprint(os.Stderr, text)
	if err != nil || !surprising || chosen.Unattended {
		return err
	}
	return confirm(askTerminal)
}

func reviewDeployment(chosen options) (text string, surprising bool, err error) {
	if chosen.RunsChangeSet {
		return "WARNING: a change set that was prepared earlier may change any setting, elbsync:mode too.\n" +
			"Read it first, with aws cloudformation describe-change-set.\n", true, nil
	}
	wanted, err := readAssembly(os.Getenv("CDK_OUTDIR"))
	if err != nil {
		return "", false, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), readTimeout)
	defer cancel()
	where := environment{account: os.Getenv("CDK_DEFAULT_ACCOUNT"), region: os.Getenv("CDK_DEFAULT_REGION")}
	deployed, err := readDeployed(ctx, chosen, where, wanted)
	text, surprising = review(wanted.name+" in "+where.String(), deployed, err, wanted.settings)
	return text, surprising, nil
}
