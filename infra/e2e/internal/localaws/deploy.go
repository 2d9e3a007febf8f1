package localaws

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/elbsync/elbsync/shared/settings"
)

// Context returns the arguments of cdk that make a stack fit to run here.
func (a *Account) Context() (args []string) {
	for _, setting := range []string{
		"architecture=x86_64", "sweep-interval=1m",
		// Mode authoritative would ask name servers on port 53.
		"dns-mode=resolver", "dns-resolver=" + a.Zone.Server, "dns-poll-interval=1s", "dns-settle=1s",
		"hosted-zones=" + a.HostedZone, "add-ons=waf,shield",
	} {
		args = append(args, "-c", "elbsync:"+setting)
	}
	return args
}

// DeployCheckout runs cdk bootstrap and cdk deploy in a checkout, and starts what they deployed.
func (a *Account) DeployCheckout(ctx context.Context, dir string) error {
	if err := a.DeployApp(ctx, dir, a.Context()...); err != nil {
		return err
	}
	return a.StartStack(ctx, settings.StackName, a.Zone)
}

// DeployApp runs cdk bootstrap, and cdk deploy in the folder of an app.
func (a *Account) DeployApp(ctx context.Context, dir string, args ...string) error {
	return a.deploy(ctx, dir, os.Getenv("PATH"), append(args, "--output", filepath.Join(a.dir, "cdk.out")))
}

// DeployAssembly does so for a cloud assembly. Only Node is on its PATH.
func (a *Account) DeployAssembly(ctx context.Context, assembly string) error {
	node, err := exec.LookPath("node")
	if err != nil {
		return err
	}
	path := filepath.Join(a.dir, "path")
	if err := errors.Join(os.Mkdir(path, 0o700), os.Symlink(node, filepath.Join(path, "node"))); err != nil {
		return err
	}
	return a.deploy(ctx, a.dir, path, []string{"--app", assembly})
}

func (a *Account) deploy(ctx context.Context, dir, path string, args []string) error {
	cdk := func(dir string, args ...string) error {
		cmd := a.Command(ctx, a.tools.cdk, append(args, "--no-notices")...)
		cmd.Dir, cmd.Env = dir, append(cmd.Env, "PATH="+path)
		if output, err := cmd.CombinedOutput(); err != nil {
			return fmt.Errorf("cdk %s: %w\n%s", args[0], err, output)
		}
		return nil
	}
	// Away from cdk.json, bootstrap does not build the app.
	if err := cdk(a.dir, "bootstrap", "aws://"+AccountID+"/"+Region); err != nil {
		return err
	}
	return cdk(dir, append([]string{"deploy", "--method=direct", "--require-approval=never"}, args...)...)
}
