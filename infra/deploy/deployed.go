package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/arn"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials/stscreds"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation/types"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	"github.com/aws/smithy-go"
)

var errNoStack = errors.New("there is no such stack")

// environment is where the CDK will deploy. The account is empty if the CDK has no working credentials.
type environment struct{ account, region string }

func (e environment) String() string {
	return "account " + cmp.Or(e.account, "(unknown)") + ", region " + e.region
}

// readDeployed returns the settings of the stack that the deployment would update, or errNoStack.
func readDeployed(ctx context.Context, chosen options, where environment, wanted synthesized) ([]setting, error) {
	client, err := connect(ctx, chosen, where, wanted.deployRole)
	if err != nil {
		return nil, err
	}
	described, err := client.DescribeStacks(ctx, &cloudformation.DescribeStacksInput{StackName: &wanted.name})
	// CloudFormation has no code of its own for a missing stack.
	if refusal, ok := errors.AsType[smithy.APIError](err); ok &&
		refusal.ErrorCode() == "ValidationError" && strings.Contains(refusal.ErrorMessage(), "does not exist") {
		return nil, errNoStack
	}
	if err != nil {
		return nil, err
	}
	if len(described.Stacks) != 1 {
		return nil, fmt.Errorf("DescribeStacks returned %d stacks", len(described.Stacks))
	}
	// Such a stack only holds a first change set, and has no template yet.
	if described.Stacks[0].StackStatus == types.StackStatusReviewInProgress {
		return nil, errNoStack
	}
	for _, parameter := range described.Stacks[0].Parameters {
		if aws.ToString(parameter.ParameterKey) == "Mode" {
			return nil, fmt.Errorf("it was deployed from the plain template, with Mode=%s, and the CDK would take it over; "+
				"update it as docs/cloudformation.md says", aws.ToString(parameter.ParameterValue))
		}
	}
	template, err := client.GetTemplate(ctx, &cloudformation.GetTemplateInput{StackName: &wanted.name})
	if err != nil {
		return nil, err
	}
	return settingsIn([]byte(aws.ToString(template.TemplateBody)))
}

// connect goes the CDK's way, since a pipeline may be allowed nothing but to assume the CDK's roles:
// it uses the deploy role if it can, and otherwise its own credentials.
func connect(ctx context.Context, chosen options, where environment, deployRole string) (*cloudformation.Client, error) {
	if where.account == "" {
		return nil, errors.New("the CDK found no working credentials")
	}
	own, err := loadConfig(ctx, chosen, where.region)
	if err != nil {
		return nil, err
	}
	tokens := sts.NewFromConfig(own)
	caller, err := tokens.GetCallerIdentity(ctx, nil)
	if err != nil {
		return nil, err
	}
	identity, err := arn.Parse(aws.ToString(caller.Arn))
	if err != nil {
		return nil, fmt.Errorf("read the caller's identity: %w", err)
	}
	if identity.AccountID != where.account {
		return nil, fmt.Errorf("the AWS SDK for Go finds credentials for another account, %s; name the profile with --profile", identity.AccountID)
	}
	role := strings.NewReplacer(
		"${AWS::Partition}", identity.Partition, "${AWS::AccountId}", where.account, "${AWS::Region}", where.region,
	).Replace(deployRole)
	assumed := aws.NewCredentialsCache(stscreds.NewAssumeRoleProvider(tokens, role))
	if _, err := assumed.Retrieve(ctx); err == nil {
		own.Credentials = assumed
	}
	return cloudformation.NewFromConfig(own), nil
}

func loadConfig(ctx context.Context, chosen options, region string) (aws.Config, error) {
	sources := []func(*config.LoadOptions) error{
		config.WithRegion(region),
		config.WithSharedConfigProfile(chosen.Profile),
	}
	if !chosen.Unattended {
		sources = append(sources, config.WithAssumeRoleCredentialOptions(func(o *stscreds.AssumeRoleOptions) {
			o.TokenProvider = func() (string, error) { return askTerminal("The next MFA code, to read the deployed stack: ") }
		}))
	}
	if chosen.Proxy != "" {
		proxy, err := url.Parse(chosen.Proxy)
		if err != nil {
			return aws.Config{}, fmt.Errorf("read the proxy's address: %w", err)
		}
		client := awshttp.NewBuildableClient().WithTransportOptions(func(t *http.Transport) { t.Proxy = http.ProxyURL(proxy) })
		sources = append(sources, config.WithHTTPClient(client))
	}
	if chosen.CABundlePath != "" {
		bundle, err := os.ReadFile(chosen.CABundlePath)
		if err != nil {
			return aws.Config{}, fmt.Errorf("read the CA bundle: %w", err)
		}
		sources = append(sources, config.WithCustomCABundle(bytes.NewReader(bundle)))
	}
	return config.LoadDefaultConfig(ctx, sources...)
}
