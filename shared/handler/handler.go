// Package handler is the four Lambda handlers, wired to real AWS.
//
// Each constructor reads its settings from the environment, makes no call, and builds only
// the clients that its function uses, so that the linker leaves out the rest.
package handler

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	classic "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/eventbridge"
	tagging "github.com/aws/aws-sdk-go-v2/service/resourcegroupstaggingapi"
	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/aws-sdk-go-v2/service/sfn"
	"github.com/aws/aws-sdk-go-v2/service/shield"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/aws/aws-sdk-go-v2/service/wafv2"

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

// Sweep returns the handler that finds tagged resources and queues checks of them. It also answers requests that only read.
func Sweep(ctx context.Context) (Handler, error) {
	return wire(ctx, sweepClients, (*app.App).Sweep)
}

func commonClients(c aws.Config) cloud.Clients {
	return cloud.Clients{ELB: elb.NewFromConfig(c), Classic: classic.NewFromConfig(c), SQS: sqs.NewFromConfig(c)}
}

func dnsCheckClients(c aws.Config) cloud.Clients {
	clients := commonClients(c)
	clients.Events, clients.Route53 = eventbridge.NewFromConfig(c), route53.NewFromConfig(c)
	return clients
}

// membershipClients are those that find tagged resources, and decide which instances belong in them.
func membershipClients(c aws.Config) cloud.Clients {
	clients := commonClients(c)
	clients.EC2, clients.Tagging, clients.AutoScaling = ec2.NewFromConfig(c), tagging.NewFromConfig(c), autoscaling.NewFromConfig(c)
	return clients
}

func registerClients(c aws.Config) cloud.Clients {
	clients := membershipClients(c)
	clients.Events = eventbridge.NewFromConfig(c)
	return clients
}

// sweepClients includes the add-ons' services, because a dry run that names a load balancer reads them.
func sweepClients(c aws.Config) cloud.Clients {
	clients := membershipClients(c)
	clients.Route53, clients.WAF = route53.NewFromConfig(c), wafv2.NewFromConfig(c)
	clients.Shield = shield.NewFromConfig(c, func(o *shield.Options) { o.Region = cloud.ShieldRegion })
	return clients
}

func reconcileClients(c aws.Config) cloud.Clients {
	clients := sweepClients(c)
	clients.Events, clients.States = eventbridge.NewFromConfig(c), sfn.NewFromConfig(c)
	return clients
}
