// Command local leaves the stack running on moto, to try with the AWS CLI. `make local` runs it.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/elbsync/elbsync/infra/e2e/internal/localaws"
	"github.com/elbsync/elbsync/shared/settings"
)

// suggestions takes the curl command, whose port differs in each run. A test holds it to docs/local.md.
const suggestions = `subnet=$(aws ec2 describe-subnets --query 'Subnets[0].SubnetId' --output text)
aws elbv2 create-load-balancer --name web --type network --subnets "$subnet" \
  --tags Key=elbsync:enabled,Value=true Key=elbsync:match:role,Value=web Key=elbsync:listener:80,Value=target-port=8080 \
  --query 'LoadBalancers[0].DNSName'
instance=$(aws ec2 run-instances --image-id ami-12345678 --count 2 --subnet-id "$subnet" \
  --tag-specifications 'ResourceType=instance,Tags=[{Key=role,Value=web}]' \
  --query 'Instances[0].InstanceId' --output text)
go run ./cmd/elbsync wait web --for ready
go run ./cmd/elbsync wait web --for healthy=2
%s
aws ec2 stop-instances --instance-ids "$instance" --output text
go run ./cmd/elbsync status web
`

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	err := run(ctx)
	interrupted := ctx.Err() != nil
	stop()
	if err != nil && !interrupted {
		fmt.Fprintln(os.Stderr, "local:", err)
		os.Exit(1)
	}
	fmt.Println("\nStopped.")
}

func run(ctx context.Context) (err error) {
	checkout, err := localaws.Checkout()
	if err != nil {
		return err
	}
	fmt.Println("Starting moto and deploying the stack. The first build takes a few minutes.")
	account, err := localaws.Start(ctx, localaws.Options{BootTime: 3 * time.Second, NameDelay: 10 * time.Second, OnLine: show})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, account.Close()) }()
	if err := account.DeployCheckout(ctx, checkout); err != nil {
		return err
	}
	fmt.Printf("\nThe stack is running. In another terminal, in %s:\n\n", checkout)
	fmt.Printf("unset AWS_PROFILE AWS_DEFAULT_PROFILE AWS_SESSION_TOKEN\nexport %s\n\n", strings.Join(account.Environment(), " \\\n  "))
	fmt.Printf("Then try:\n\n%s\n", fmt.Sprintf(suggestions, account.FirstCurl()))
	fmt.Printf("Auto Scaling, web ACLs and Shield are on. Names can be under %s, whose hosted zone is %s.\n", localaws.Domain, account.HostedZone)
	fmt.Print("docs/local.md has commands for them, and for pause, history and the logs.\nWhat happens is shown here. Ctrl-C stops everything.\n\n")
	watch(ctx, account)
	return nil
}

// watch plays the sweep's schedule and a subscriber to the published events, until ctx ends.
func watch(ctx context.Context, account *localaws.Account) {
	sweeps, polls := time.Tick(account.Stack.SweepInterval), time.Tick(time.Second/2)
	err := sweep(ctx, account)
	for ctx.Err() == nil {
		if err != nil {
			show(localaws.Line{At: time.Now(), From: localaws.FromHarness, Text: err.Error()})
		}
		select {
		case <-ctx.Done():
		case <-sweeps:
			err = sweep(ctx, account)
		case <-polls:
			err = showPublished(ctx, account)
		}
	}
}

func sweep(ctx context.Context, account *localaws.Account) error {
	if _, err := account.Invoke(ctx, settings.Sweep, []byte("{}")); err != nil {
		return fmt.Errorf("sweep: %w", err)
	}
	return nil
}

func showPublished(ctx context.Context, account *localaws.Account) error {
	published, err := account.Published(ctx)
	for _, event := range published {
		show(localaws.Line{At: event.Time.Local(), From: "published", Text: event.DetailType + " " + string(event.Detail)})
	}
	return err
}
