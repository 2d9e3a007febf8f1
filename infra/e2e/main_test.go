//go:build e2e

// Package e2e_test deploys the stack on moto once, and tests the deployed binaries as their users do.
package e2e_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"testing"

	"github.com/elbsync/elbsync/infra/e2e/internal/localaws"
)

// What every test shares. They take turns, since each counts the calls of the whole account.
var (
	checkout string
	// binDir holds what tests build for one another.
	binDir      string
	deployed    *localaws.Account
	deployedLog journal
	// interrupted ends with Ctrl-C, so that tests fail fast and everything is still cleaned up.
	interrupted context.Context
)

func TestMain(m *testing.M) {
	if err := run(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(m *testing.M) (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	interrupted = ctx
	if checkout, err = localaws.Checkout(); err != nil {
		return err
	}
	if binDir, err = os.MkdirTemp("", "elbsync-e2e-"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(binDir)) }()
	if deployed, err = localaws.Start(ctx, localaws.Options{OnLine: deployedLog.add}); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, deployed.Close()) }()
	if err := deployed.DeployCheckout(ctx, checkout); err != nil {
		return fmt.Errorf("%w\n%s", err, &deployedLog)
	}
	m.Run()
	return nil
}
