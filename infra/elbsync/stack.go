package elbsync

import (
	"time"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsdynamodb"
	"github.com/aws/aws-cdk-go/awscdk/v2/awskms"
	"github.com/aws/aws-cdk-go/awscdk/v2/awslambda"
	"github.com/aws/aws-cdk-go/awscdk/v2/awssqs"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsstepfunctions"
	"github.com/aws/constructs-go/constructs/v10"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/settings"
)

// stack holds the resources as they are made, each after those that it refers to.
type stack struct {
	awscdk.Stack
	// scope is the construct that the resources are made in.
	scope  constructs.Construct
	config config
	inputs inputs

	// key is nil unless the user has given one.
	key                                       awskms.IKey
	table                                     awsdynamodb.Table
	urgent, instances, balancers, deadLetters awssqs.Queue
	// addOns holds the queue of each enabled add-on.
	addOns    map[api.AddOnKind]awssqs.Queue
	functions map[settings.Function]awslambda.Function
	readiness awsstepfunctions.StateMachine
}

// install makes every resource. It looks nothing up, so it needs no credentials.
func install(scope constructs.Construct, cfg config, in inputs) *stack {
	s := &stack{
		Stack:     awscdk.Stack_Of(scope),
		scope:     scope,
		config:    cfg,
		inputs:    in,
		functions: map[settings.Function]awslambda.Function{},
	}
	if cfg.kmsKey != "" {
		s.key = awskms.Key_FromKeyArn(s.scope, new("Key"), &cfg.kmsKey)
	}
	s.addTable()
	s.addQueues()
	s.addFunction(settings.DNSCheck, "Takes one step of a load balancer's readiness run")
	s.addReadiness()
	s.addFunction(settings.Register, "Registers and deregisters instances as they change")
	s.addFunction(settings.Reconcile, "Brings a tagged resource's groups, listeners and targets into step")
	s.addFunction(settings.Sweep, "Queues tagged resources to be checked, in case events were lost")
	s.addRules()
	s.addDashboard(s.addAlarms())
	s.addOutputs()
	return s
}

func (s *stack) addTable() {
	key := func(name string) *awsdynamodb.Attribute {
		return &awsdynamodb.Attribute{Name: &name, Type: awsdynamodb.AttributeType_STRING}
	}
	s.table = awsdynamodb.NewTable(s.scope, new("State"), &awsdynamodb.TableProps{
		PartitionKey:        key(settings.TablePartitionKey),
		SortKey:             key(settings.TableSortKey),
		TimeToLiveAttribute: new(settings.TableTTL),
		BillingMode:         awsdynamodb.BillingMode_PAY_PER_REQUEST,
		PointInTimeRecoverySpecification: &awsdynamodb.PointInTimeRecoverySpecification{
			PointInTimeRecoveryEnabled: new(true),
		},
		EncryptionKey: s.key,
		// A sweep rebuilds it.
		RemovalPolicy: awscdk.RemovalPolicy_DESTROY,
	})
	s.table.AddGlobalSecondaryIndex(&awsdynamodb.GlobalSecondaryIndexProps{
		IndexName:      new(settings.TableInstanceIndex),
		PartitionKey:   key(settings.TableInstanceKey),
		ProjectionType: awsdynamodb.ProjectionType_KEYS_ONLY,
	})
}

func (s *stack) addQueues() {
	const day = 24 * time.Hour
	queue := func(id string, props awssqs.QueueProps) awssqs.Queue {
		// EventBridge cannot send to a queue under the AWS managed KMS key.
		props.Encryption = awssqs.QueueEncryption_SQS_MANAGED
		if s.key != nil {
			props.Encryption, props.EncryptionMasterKey = awssqs.QueueEncryption_KMS, s.key
		}
		props.EnforceSSL = new(true)
		return awssqs.NewQueue(s.scope, &id, &props)
	}
	s.deadLetters = queue("DeadLetters", awssqs.QueueProps{RetentionPeriod: seconds(14 * day)})
	sourceQueue := func(id string, size settings.Size) awssqs.Queue {
		return queue(id, awssqs.QueueProps{
			// A dead letter keeps its age, so this leaves it at least ten days.
			RetentionPeriod:   seconds(4 * day),
			VisibilityTimeout: seconds(size.VisibilityTimeout),
			DeadLetterQueue:   &awssqs.DeadLetterQueue{Queue: s.deadLetters, MaxReceiveCount: new(float64(size.MaxReceives))},
		})
	}
	s.urgent = sourceQueue("Urgent", settings.Register.Size())
	s.instances = sourceQueue("Instances", settings.Register.Size())
	s.balancers = sourceQueue("Balancers", settings.Reconcile.Size())
	s.addOns = map[api.AddOnKind]awssqs.Queue{}
	for _, kind := range s.config.settings.AddOns.Enabled() {
		s.addOns[kind] = sourceQueue(title(kind), settings.Reconcile.Size())
	}
}

// source is a queue that feeds a function.
type source struct {
	// id is that of its event source mapping.
	id          string
	queue       awssqs.Queue
	concurrency int
}

func (s *stack) sourcesOf(name settings.Function) []source {
	switch name {
	case settings.Register:
		return []source{{"Queue", s.instances, name.Size().Concurrency}, {"UrgentQueue", s.urgent, settings.UrgentConcurrency}}
	case settings.Reconcile:
		sources := []source{{"Queue", s.balancers, name.Size().Concurrency}}
		for _, kind := range s.config.settings.AddOns.Enabled() {
			sources = append(sources, source{title(kind) + "Queue", s.addOns[kind], settings.AddOnConcurrency})
		}
		return sources
	default:
		return nil
	}
}

// arn returns the ARN of a resource in the stack's own account and region.
func (s *stack) arn(service, resource string) string {
	return *s.FormatArn(&awscdk.ArnComponents{Service: &service, Resource: &resource})
}

func seconds(d time.Duration) awscdk.Duration { return awscdk.Duration_Seconds(new(d.Seconds())) }
