package localaws

import (
	"context"
	"errors"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/aws-sdk-go-v2/service/cloudtrail"
	"github.com/aws/aws-sdk-go-v2/service/cloudwatchlogs"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	classic "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/eventbridge"
	"github.com/aws/aws-sdk-go-v2/service/lambda"
	tagging "github.com/aws/aws-sdk-go-v2/service/resourcegroupstaggingapi"
	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/aws-sdk-go-v2/service/sfn"
	"github.com/aws/aws-sdk-go-v2/service/shield"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/aws/aws-sdk-go-v2/service/wafv2"
)

// Clients holds an SDK client for each service.
type Clients struct {
	AutoScaling    *autoscaling.Client
	CloudFormation *cloudformation.Client
	CloudTrail     *cloudtrail.Client
	DynamoDB       *dynamodb.Client
	EC2            *ec2.Client
	ELB            *elb.Client
	Classic        *classic.Client
	Events         *eventbridge.Client
	Lambda         *lambda.Client
	Logs           *cloudwatchlogs.Client
	Route53        *route53.Client
	Shield         *shield.Client
	SQS            *sqs.Client
	States         *sfn.Client
	Tagging        *tagging.Client
	WAF            *wafv2.Client
}

// newClients reads nothing from the environment or the user's files.
func newClients(endpoint, accessKey string) Clients {
	config := aws.Config{
		Region:       Region,
		BaseEndpoint: &endpoint,
		Credentials:  credentials.NewStaticCredentialsProvider(accessKey, "secret", ""),
		Retryer:      func() aws.Retryer { return aws.NopRetryer{} },
	}
	return Clients{
		AutoScaling:    autoscaling.NewFromConfig(config),
		CloudFormation: cloudformation.NewFromConfig(config),
		CloudTrail:     cloudtrail.NewFromConfig(config),
		DynamoDB:       dynamodb.NewFromConfig(config),
		EC2:            ec2.NewFromConfig(config),
		ELB:            elb.NewFromConfig(config),
		Classic:        classic.NewFromConfig(config),
		Events:         eventbridge.NewFromConfig(config),
		Lambda:         lambda.NewFromConfig(config),
		Logs:           cloudwatchlogs.NewFromConfig(config),
		Route53:        route53.NewFromConfig(config),
		Shield:         shield.NewFromConfig(config),
		SQS:            sqs.NewFromConfig(config),
		States:         sfn.NewFromConfig(config),
		Tagging:        tagging.NewFromConfig(config),
		WAF:            wafv2.NewFromConfig(config),
	}
}

// warmUp has moto load each service now. A first call takes seconds, more than a function allows.
func (a *Account) warmUp(ctx context.Context) error {
	return errors.Join(
		failure(a.AutoScaling.DescribeAutoScalingInstances(ctx, nil)),
		failure(a.DynamoDB.ListTables(ctx, nil)),
		failure(a.EC2.DescribeInstances(ctx, nil)),
		failure(a.ELB.DescribeLoadBalancers(ctx, nil)),
		failure(a.Classic.DescribeLoadBalancers(ctx, nil)),
		failure(a.Shield.ListProtections(ctx, nil)),
		failure(a.WAF.ListWebACLs(ctx, &wafv2.ListWebACLsInput{Scope: "REGIONAL"})),
		failure(a.States.ListStateMachines(ctx, nil)),
		failure(a.Tagging.GetResources(ctx, &tagging.GetResourcesInput{ResourceTypeFilters: []string{"elasticloadbalancing"}})),
	)
}

// failure drops a call's output.
func failure[T any](_ T, err error) error { return err }
