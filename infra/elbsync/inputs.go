package elbsync

import (
	"strings"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awslambda"
	"github.com/aws/aws-cdk-go/awscdk/v2/awss3"

	"github.com/elbsync/elbsync/shared/settings"
)

// inputs is all that differs between the construct, which knows these things at synthesis, and the plain template,
// which takes them as parameters. A nil value leaves its property out.
type inputs struct {
	code func(settings.Function) awslambda.Code
	// whenSyncing returns a policy's statement in such a form that it is left out in the mode observe.
	whenSyncing  func(statement policyJSON) any
	alarmActions any
	boundaryARN  any
}

func fixedInputs(cfg config, stack awscdk.Stack, zips string) inputs {
	in := inputs{
		code: func(name settings.Function) awslambda.Code {
			return awslambda.Code_FromAsset(new(zipPath(zips, name)), nil)
		},
		whenSyncing: func(statement policyJSON) any {
			if cfg.settings.Mode != Sync {
				return nil
			}
			return statement
		},
	}
	if cfg.alarmTopic != "" {
		in.alarmActions = []string{cfg.alarmTopic}
	}
	switch boundary := cfg.permissionsBoundary; {
	case strings.HasPrefix(boundary, "arn:"), strings.HasPrefix(boundary, tokenStart):
		in.boundaryARN = boundary
	case boundary != "":
		in.boundaryARN = policyARN(stack, boundary)
	}
	return in
}

// parameterInputs adds the plain template's parameters to its stack, and puts them in place of cfg's values.
func parameterInputs(cfg *config, stack awscdk.Stack) inputs {
	parameter := func(name, description string, props awscdk.CfnParameterProps) string {
		props.Description = &description
		return *awscdk.NewCfnParameter(stack, &name, &props).ValueAsString()
	}
	optional := func(name, value, pattern, form string) string {
		return parameter(name, "Optional: "+form, awscdk.CfnParameterProps{Default: value, AllowedPattern: new("^(" + pattern + ")?$")})
	}
	// ifEqual declares a condition, and returns the function that chooses by it.
	ifEqual := func(name string, a, b any) func(then, otherwise any) any {
		awscdk.NewCfnCondition(stack, &name, &awscdk.CfnConditionProps{Expression: awscdk.Fn_ConditionEquals(a, b)})
		return func(then, otherwise any) any { return awscdk.Fn_ConditionIf(&name, then, otherwise) }
	}

	bucketName := parameter("CodeBucket", "The S3 bucket in this region that holds the functions' zips", awscdk.CfnParameterProps{MinLength: new(3.0)})
	prefix := parameter("CodePrefix", "What comes before register.zip in its key, such as elbsync/v1.2.0/. Each release needs its own", awscdk.CfnParameterProps{})
	// With a default, an update that left the mode out would start writing.
	mode := parameter("Mode", "sync makes changes, and observe only reports them",
		awscdk.CfnParameterProps{AllowedValues: &[]*string{new(string(Sync)), new(string(Observe))}})
	topic := optional("AlarmTopic", cfg.alarmTopic, topicPattern, topicForm)
	boundary := optional("PermissionsBoundary", cfg.permissionsBoundary, boundaryPattern, boundaryForm)
	cfg.settings.Mode, cfg.alarmTopic, cfg.permissionsBoundary = Mode(mode), topic, boundary

	bucket, nothing := awss3.Bucket_FromBucketName(stack, new("Code"), &bucketName), awscdk.Aws_NO_VALUE()
	ifSyncing, ifNoTopic, ifNoBoundary := ifEqual("Syncing", mode, string(Sync)), ifEqual("NoAlarmTopic", topic, ""), ifEqual("NoBoundary", boundary, "")
	// An ARN has colons, and a name has none.
	ifNamed := ifEqual("BoundaryIsName", awscdk.Fn_Select(new(0.0), awscdk.Fn_Split(new(":"), &boundary, nil)), boundary)
	return inputs{
		code: func(name settings.Function) awslambda.Code {
			return awslambda.Code_FromBucket(bucket, new(prefix+zipName(name)), nil)
		},
		whenSyncing:  func(statement policyJSON) any { return ifSyncing(statement, nothing) },
		alarmActions: ifNoTopic(nothing, []string{topic}),
		boundaryARN:  ifNoBoundary(nothing, ifNamed(policyARN(stack, boundary), boundary)),
	}
}

func policyARN(stack awscdk.Stack, name string) string {
	return "arn:" + *stack.Partition() + ":iam::" + *stack.Account() + ":policy/" + name
}
