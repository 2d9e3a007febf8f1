// Command infra is the CDK app. The cdk command runs it, as cdk.json says.
package main

import (
	"fmt"
	"os"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/jsii-runtime-go"

	"github.com/elbsync/elbsync/infra/elbsync"
)

func main() {
	if err := synthesize(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func synthesize() error {
	defer jsii.Close()
	app := awscdk.NewApp(nil)
	props, err := elbsync.PropsFromContext(app)
	if err != nil {
		return err
	}
	if _, err := elbsync.NewStack(app, props); err != nil {
		return err
	}
	app.Synth(nil)
	return nil
}
