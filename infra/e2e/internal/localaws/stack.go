package localaws

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	lambdatypes "github.com/aws/aws-sdk-go-v2/service/lambda/types"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	sqstypes "github.com/aws/aws-sdk-go-v2/service/sqs/types"

	"github.com/elbsync/elbsync/shared/settings"
)

// Stack is what was deployed.
type Stack struct {
	// The queues are URLs.
	InstancesQueue, BalancersQueue, DeadLetterQueue string
	Table, StateMachine                             string
	SweepInterval                                   time.Duration

	// polled holds the name of every queue that feeds a function.
	polled []string
}

// StartStack runs the functions of a deployed stack, however it was deployed.
// The stack must have been made to ask the zone for names, as Context arranges.
func (a *Account) StartStack(ctx context.Context, name string, zone *Zone) error {
	if err := a.load(ctx, name, zone); err != nil {
		return fmt.Errorf("read the deployed stack: %w", err)
	}
	return errors.Join(a.createTrail(ctx), a.subscribe(ctx))
}

// load reads the stack back from moto, and starts its queues.
func (a *Account) load(ctx context.Context, name string, zone *Zone) error {
	stacks, err := a.direct.CloudFormation.DescribeStacks(ctx, &cloudformation.DescribeStacksInput{StackName: &name})
	if err != nil {
		return err
	}
	outputs := map[string]string{}
	for _, output := range stacks.Stacks[0].Outputs {
		outputs[*output.OutputKey] = aws.ToString(output.OutputValue)
	}
	a.Stack = Stack{
		DeadLetterQueue: outputs[settings.OutputDeadLetterQueue],
		Table:           outputs[settings.OutputStateTable],
		StateMachine:    outputs[settings.OutputReadinessStateMachine],
	}
	if err := a.loadFunctions(ctx, zone, map[string]settings.Function{
		outputs[settings.OutputRegisterFunction]:  settings.Register,
		outputs[settings.OutputReconcileFunction]: settings.Reconcile,
		outputs[settings.OutputSweepFunction]:     settings.Sweep,
	}); err != nil {
		return err
	}
	return a.startQueues(ctx)
}

// startQueues polls the queue of every deployed event source mapping.
func (a *Account) startQueues(ctx context.Context) error {
	listed, err := a.direct.Lambda.ListEventSourceMappings(ctx, nil)
	if err != nil {
		return err
	}
	for _, deployed := range listed.EventSourceMappings {
		f := a.functionNamed(aws.ToString(deployed.FunctionArn))
		m, err := a.loadMapping(ctx, f, deployed)
		if err != nil {
			return fmt.Errorf("a queue of %s: %w", f.kind, err)
		}
		// These two queues are not outputs, but CloudFormation puts a queue's logical id in its name.
		name := path.Base(m.queueURL)
		switch {
		case strings.Contains(name, "Instances"):
			a.Stack.InstancesQueue = m.queueURL
		case strings.Contains(name, "Balancers"):
			a.Stack.BalancersQueue = m.queueURL
		}
		a.Stack.polled = append(a.Stack.polled, name)
		a.tasks.Go(func() { a.poll(m) })
	}
	if a.Stack.InstancesQueue == "" || a.Stack.BalancersQueue == "" {
		return fmt.Errorf("its queues %q lack the one for instances or the one for load balancers", a.Stack.polled)
	}
	return nil
}

// loadFunctions takes the kinds of the functions that are outputs. The one left is dnscheck.
func (a *Account) loadFunctions(ctx context.Context, zone *Zone, kinds map[string]settings.Function) error {
	listed, err := a.direct.Lambda.ListFunctions(ctx, nil)
	if err != nil {
		return err
	}
	functions := map[settings.Function]*function{}
	for _, deployed := range listed.Functions {
		kind, ok := kinds[*deployed.FunctionName]
		if !ok {
			kind = settings.DNSCheck
		}
		if functions[kind], err = a.loadFunction(ctx, zone, kind, deployed); err != nil {
			return fmt.Errorf("%s: %w", kind, err)
		}
	}
	if len(functions) != 4 || len(listed.Functions) != 4 {
		return fmt.Errorf("its %d functions are not register, reconcile, sweep and dnscheck", len(listed.Functions))
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.functions = functions
	return nil
}

func (a *Account) loadFunction(ctx context.Context, zone *Zone, kind settings.Function, deployed lambdatypes.FunctionConfiguration) (*function, error) {
	config, err := settings.Parse(deployed.Environment.Variables[settings.Variable])
	if err != nil {
		return nil, err
	}
	if kind == settings.DNSCheck && (config.DNS.Mode != settings.DNSResolver || config.DNS.Resolver != zone.Server) {
		return nil, fmt.Errorf("it would ask a DNS server other than %s; synthesize it with the arguments from Context", zone.Server)
	}
	if kind == settings.Sweep {
		a.Stack.SweepInterval = config.SweepInterval.Duration
	}
	f := &function{
		account: a, kind: kind, name: *deployed.FunctionName, arn: *deployed.FunctionArn, role: *deployed.Role,
		deployedTimeout: time.Duration(*deployed.Timeout) * time.Second,
		dir:             filepath.Join(a.dir, string(kind)),
		containers:      map[string]*container{},
	}
	for name, value := range deployed.Environment.Variables {
		f.variables = append(f.variables, name+"="+value)
	}
	code, err := a.moto.control(ctx, "code", f.name)
	if err != nil {
		return nil, err
	}
	return f, unpack(code, f.dir)
}

// unpack refuses a mode that would work only here. Lambda runs the code as a user who does not own it.
func unpack(code []byte, dir string) error {
	archive, err := zip.NewReader(bytes.NewReader(code), int64(len(code)))
	if err != nil {
		return err
	}
	for _, file := range archive.File {
		if mode := file.Mode().Perm(); mode != 0o755 {
			return fmt.Errorf("%s has mode %o, and Lambda needs 755", file.Name, mode)
		}
	}
	return os.CopyFS(dir, archive)
}

func (a *Account) loadMapping(ctx context.Context, f *function, deployed lambdatypes.EventSourceMappingConfiguration) (mapping, error) {
	if deployed.ScalingConfig == nil {
		return mapping{}, errors.New("its event source mapping has no maximum concurrency")
	}
	arn := *deployed.EventSourceArn
	m := mapping{
		function: f, queueARN: arn, queueURL: a.queueURL(arn[strings.LastIndex(arn, ":")+1:]),
		batchSize: *deployed.BatchSize, concurrency: *deployed.ScalingConfig.MaximumConcurrency,
		partialFailures: slices.Contains(deployed.FunctionResponseTypes, lambdatypes.FunctionResponseTypeReportBatchItemFailures),
	}
	const visibility = sqstypes.QueueAttributeNameVisibilityTimeout
	queue, err := a.direct.SQS.GetQueueAttributes(ctx, &sqs.GetQueueAttributesInput{
		QueueUrl: &m.queueURL, AttributeNames: []sqstypes.QueueAttributeName{visibility},
	})
	if err != nil {
		return mapping{}, err
	}
	seconds, err := strconv.Atoi(queue.Attributes[string(visibility)])
	m.visibility = time.Duration(seconds) * time.Second
	return m, err
}
