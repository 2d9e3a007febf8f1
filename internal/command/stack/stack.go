// Package stack is the command's only way to AWS: the deployed stack, and the few calls around it.
package stack

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials/ec2rolecreds"
	"github.com/aws/aws-sdk-go-v2/credentials/stscreds"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/lambda"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/aws/smithy-go"
	"github.com/aws/smithy-go/logging"

	"github.com/elbsync/elbsync/shared/settings"
)

const (
	connectTimeout = 3 * time.Second
	// callTimeout covers every try of a call other than an invocation.
	callTimeout = 8 * time.Second
	// metadataTimeout bounds the SDK's last resort, which off EC2 never answers.
	metadataTimeout = 2 * time.Second
	// signInTimeout leaves a person the time to answer a prompt.
	signInTimeout = 2 * time.Minute
)

// Options choose the stack. An empty profile, region or endpoint falls back to the SDK's usual sources.
type Options struct {
	// Name is the stack's, which is settings.StackName if it is empty.
	Name     string
	Profile  string
	Region   string
	Endpoint string
	// AskMFA asks for the code of a profile that has mfa_serial.
	AskMFA func() (string, error)
}

// Stack is the deployed stack.
type Stack struct {
	Name   string
	Region string
	// Status is CloudFormation's word, such as CREATE_COMPLETE.
	Status    string
	CreatedAt time.Time

	config  aws.Config
	lambda  *lambda.Client
	ec2     *ec2.Client
	sqs     *sqs.Client
	outputs map[string]string
	learnt  learnt
}

// Connect finds the stack.
func Connect(ctx context.Context, options Options) (*Stack, error) {
	cfg, err := loadConfig(ctx, options)
	if err != nil {
		return nil, err
	}
	if err := signIn(ctx, cfg); err != nil {
		return nil, err
	}
	name := cmp.Or(options.Name, settings.StackName)
	out, err := call(ctx, "cloudformation:DescribeStacks", cloudformation.NewFromConfig(cfg).DescribeStacks,
		&cloudformation.DescribeStacksInput{StackName: &name})
	if isMissingStack(err) || err == nil && len(out.Stacks) == 0 {
		return nil, fmt.Errorf("no stack %s in %s: deploy it, or choose another --region, --profile or --stack", name, cfg.Region)
	}
	if err != nil {
		return nil, err
	}
	found := out.Stacks[0]
	s := &Stack{
		Name: name, Region: cfg.Region, Status: string(found.StackStatus), CreatedAt: aws.ToTime(found.CreationTime),
		config: cfg, outputs: map[string]string{},
		lambda: lambda.NewFromConfig(cfg), ec2: ec2.NewFromConfig(cfg), sqs: sqs.NewFromConfig(cfg),
	}
	for _, output := range found.Outputs {
		s.outputs[aws.ToString(output.OutputKey)] = aws.ToString(output.OutputValue)
	}
	return s, nil
}

// Complete returns an error if the stack lacks an output that the command needs.
func (s *Stack) Complete() error {
	for _, key := range []string{string(Register), string(Reconcile), string(Sweep), settings.OutputDeadLetterQueue} {
		if _, err := s.output(key); err != nil {
			return err
		}
	}
	return nil
}

// Older tells whether the stack is from before this command's release, which added an output.
func (s *Stack) Older() bool { return s.outputs[settings.OutputLogGroups] == "" }

func (s *Stack) output(key string) (string, error) {
	if value := s.outputs[key]; value != "" {
		return value, nil
	}
	return "", fmt.Errorf("stack %s in %s is %s and has no output %s: let its deployment finish, or deploy it again",
		s.Name, s.Region, s.Status, key)
}

func isMissingStack(err error) bool {
	refusal, ok := errors.AsType[smithy.APIError](err)
	return ok && refusal.ErrorCode() == "ValidationError" && strings.Contains(refusal.ErrorMessage(), "does not exist")
}

func loadConfig(ctx context.Context, options Options) (aws.Config, error) {
	client := awshttp.NewBuildableClient().
		WithDialerOptions(func(d *net.Dialer) { d.Timeout = connectTimeout }).
		WithTransportOptions(func(t *http.Transport) { t.TLSHandshakeTimeout = connectTimeout })
	cfg, err := config.LoadDefaultConfig(ctx,
		config.WithSharedConfigProfile(options.Profile),
		config.WithRegion(options.Region),
		config.WithBaseEndpoint(options.Endpoint),
		config.WithHTTPClient(client),
		config.WithLogger(logging.Nop{}),
		config.WithRetryer(func() aws.Retryer { return newRetryer(retry.DefaultRetryables) }),
		config.WithAssumeRoleCredentialOptions(func(o *stscreds.AssumeRoleOptions) { o.TokenProvider = options.AskMFA }),
	)
	if missing, ok := errors.AsType[config.SharedConfigProfileNotExistError](err); ok {
		return cfg, fmt.Errorf("no AWS profile %q: choose one of aws configure list-profiles", missing.Profile)
	}
	if err != nil {
		return cfg, fmt.Errorf("cannot read the AWS configuration (%w): check it with aws configure list", err)
	}
	if cfg.Region == "" {
		return cfg, errors.New("no AWS region: pass --region, or set AWS_REGION")
	}
	return cfg, nil
}

func newRetryer(retryables []retry.IsErrorRetryable) aws.Retryer {
	return retry.NewStandard(func(o *retry.StandardOptions) {
		o.Retryables = retryables
		o.Backoff = retry.NewExponentialJitterBackoff(500 * time.Millisecond)
	})
}

func signIn(ctx context.Context, cfg aws.Config) error {
	lastResort := aws.IsCredentialsProvider(cfg.Credentials, (*ec2rolecreds.Provider)(nil))
	timeout := signInTimeout
	if lastResort {
		timeout = metadataTimeout
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	switch _, err := cfg.Credentials.Retrieve(ctx); {
	case err == nil:
		return nil
	case lastResort:
		return errors.New("no AWS credentials: pass --profile, or set AWS_PROFILE, or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY")
	default:
		return fmt.Errorf("cannot get AWS credentials (%s): sign in again, such as with aws sso login, or pass another --profile", rootCause(err))
	}
}

// call makes one call under a deadline. action is its name in IAM.
func call[In, Out, Option any](
	ctx context.Context, action string, method func(context.Context, In, ...Option) (Out, error), in In,
) (Out, error) {
	return callWithin(ctx, callTimeout, action, method, in)
}

func callWithin[In, Out, Option any](
	ctx context.Context, timeout time.Duration, action string, method func(context.Context, In, ...Option) (Out, error), in In,
) (Out, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	out, err := method(ctx, in)
	return out, explain(action, err)
}
