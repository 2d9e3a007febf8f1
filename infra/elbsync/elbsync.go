// Package elbsync is the CDK construct that installs elbsync. docs/construct.md shows how to use it.
package elbsync

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsdynamodb"
	"github.com/aws/aws-cdk-go/awscdk/v2/awslambda"
	"github.com/aws/aws-cdk-go/awscdk/v2/awssqs"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsstepfunctions"
	"github.com/aws/constructs-go/constructs/v10"

	"github.com/elbsync/elbsync/shared/settings"
)

// Elbsync is an installation. An account may have one in each region.
type Elbsync struct {
	// Construct holds every resource. It is not embedded, because the CDK panics when it is given a struct that wraps a construct.
	Construct constructs.Construct

	// Register and Reconcile write to ELB. Sweep cannot, so it is the function to grant to a read-only operator.
	Register, Reconcile, Sweep awslambda.IFunction
	Table                      awsdynamodb.ITable
	DeadLetterQueue            awssqs.IQueue
	Readiness                  awsstepfunctions.IStateMachine
}

// New adds elbsync to the stack that scope is in. It compiles the functions, so it needs the go command.
// Nil props mean the defaults. After an error, nothing has been added.
func New(scope constructs.Construct, id string, props *Props) (*Elbsync, error) {
	return newConstruct(scope, id, props, buildFunctions)
}

// NewStack makes the stack Elbsync, which holds elbsync alone. It has the logical ids of every release and
// of the plain template, so it updates any of those in place.
func NewStack(scope constructs.Construct, props *Props) (*Elbsync, error) {
	return New(emptyStack(scope, awscdk.StackProps{}), transparentID, props)
}

// transparentID is the one id that the CDK leaves out of logical ids.
const transparentID = "Default"

// emptyStack names no account or region, so it synthesizes without credentials and deploys anywhere.
func emptyStack(scope constructs.Construct, props awscdk.StackProps) awscdk.Stack {
	props.Description = new("elbsync keeps tagged load balancers in step with EC2")
	return awscdk.NewStack(scope, new(settings.StackName), &props)
}

func newConstruct(scope constructs.Construct, id string, props *Props, build builder) (*Elbsync, error) {
	if err := checkPlace(scope, id); err != nil {
		return nil, err
	}
	cfg, err := props.config()
	if err != nil {
		return nil, err
	}
	zips, err := os.MkdirTemp("", "elbsync-functions-")
	if err != nil {
		return nil, fmt.Errorf("make a folder for the functions: %w", err)
	}
	// The CDK copies each zip into the assembly as its function is made.
	defer func() { _ = os.RemoveAll(zips) }()
	if err := build(zips, cfg.architecture); err != nil {
		return nil, err
	}
	s := install(constructs.NewConstruct(scope, &id), cfg, fixedInputs(cfg, awscdk.Stack_Of(scope), zips))
	return &Elbsync{
		Construct: s.scope,
		Register:  s.functions[settings.Register], Reconcile: s.functions[settings.Reconcile], Sweep: s.functions[settings.Sweep],
		Table: s.table, DeadLetterQueue: s.deadLetters, Readiness: s.readiness,
	}, nil
}

// checkPlace returns as errors the mistakes at which the CDK would panic.
func checkPlace(scope constructs.Construct, id string) error {
	isStack := func(c constructs.IConstruct) bool { return *awscdk.Stack_IsStack(c) }
	if scope == nil || !slices.ContainsFunc(*scope.Node().Scopes(), isStack) {
		return errors.New("elbsync's scope is not in a stack; pass a stack, or call NewStack")
	}
	if id == "" || scope.Node().TryFindChild(&id) != nil {
		return fmt.Errorf("elbsync's id %q is empty or already taken in %s; choose another", id, *scope.Node().Path())
	}
	return nil
}
