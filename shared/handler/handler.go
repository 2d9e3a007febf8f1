// Package handler is the four Lambda handlers, wired to real AWS.
//
// Each constructor reads its settings from the environment, makes no call, and builds only
// the clients that its function uses, so that the linker leaves out the rest.
package handler

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	classic "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/eventbridge"
	tagging "github.com/aws/aws-sdk-go-v2/service/resourcegroupstaggingapi"
	"github.com/aws/aws-sdk-go-v2/service/sfn"
	"github.com/aws/aws-sdk-go-v2/service/sqs"

	"github.com/elbsync/elbsync/shared/internal/app"
	"github.com/elbsync/elbsync/shared/internal/aws/cloud"
)

// Handler takes a payload as it came and returns the answer as JSON. It is a lambda.Handler.
type Handler func(ctx context.Context, payload []byte) ([]byte, error)

// Invoke calls h.
func (h Handler) Invoke(ctx context.Context, payload []byte) ([]byte, error) { return h(ctx, payload) }

// Register returns the handler that keeps instances' membership in step.
func Register(ctx context.Context) (Handler, error) {
	return wire(ctx, registerClients, (*app.App).Register)
}

// Reconcile returns the handler that keeps groups, listeners and targets in step with the tags.
func Reconcile(ctx context.Context) (Handler, error) {
	return wire(ctx, reconcileClients, (*app.App).Reconcile)
}

// DNSCheck returns the handler of the readiness state machine's steps.
func DNSCheck(ctx context.Context) (Handler, error) {
	return wire(ctx, dnsCheckClients, (*app.App).DNSCheck)
}

// Sweep returns the handler that finds tagged resources and queues checks of them.
func Sweep(ctx context.Context) (Handler, error) {
	return wire(ctx, sweepClients, (*app.App).Sweep)
}

func dnsCheckClients(c aws.Config) cloud.Clients {
	return cloud.Clients{
		ELB: elb.NewFromConfig(c), Classic: classic.NewFromConfig(c),
		Events: eventbridge.NewFromConfig(c), SQS: sqs.NewFromConfig(c),
	}
}

func registerClients(c aws.Config) cloud.Clients {
	clients := dnsCheckClients(c)
	clients.EC2 = ec2.NewFromConfig(c)
	return clients
}

func reconcileClients(c aws.Config) cloud.Clients {
	clients := registerClients(c)
	clients.Tagging, clients.States = tagging.NewFromConfig(c), sfn.NewFromConfig(c)
	return clients
}

func sweepClients(c aws.Config) cloud.Clients {
	return cloud.Clients{
		EC2: ec2.NewFromConfig(c), ELB: elb.NewFromConfig(c), Classic: classic.NewFromConfig(c),
		Tagging: tagging.NewFromConfig(c), SQS: sqs.NewFromConfig(c),
	}
}
