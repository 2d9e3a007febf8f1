// Command platform is somebody else's CDK app. A test copies it into a module of its own.
package main

import (
	"log"
	"os"
	"time"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awssns"
	"github.com/aws/jsii-runtime-go"

	"github.com/elbsync/elbsync/infra/elbsync"
)

func main() {
	defer jsii.Close()
	app := awscdk.NewApp(nil)
	stack := awscdk.NewStack(app, new("Platform"), nil)
	alerts := awssns.NewTopic(stack, new("Alerts"), nil)
	_, err := elbsync.New(stack, "Sync", &elbsync.Props{
		Architecture:    elbsync.AMD64,
		AlarmTopic:      *alerts.TopicArn(),
		DNSMode:         elbsync.DNSResolver,
		DNSResolver:     os.Args[1],
		DNSPollInterval: time.Second,
		DNSSettle:       new(time.Second),
	})
	if err != nil {
		log.Fatal(err)
	}
	app.Synth(nil)
}
