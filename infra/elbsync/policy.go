package elbsync

import (
	"encoding/json"

	"github.com/aws/aws-cdk-go/awscdk/v2/awsiam"
	"github.com/aws/constructs-go/constructs/v10"
	"github.com/samber/lo"
)

// statement is an IAM policy statement.
type statement struct {
	id                 string
	deny               bool
	actions, resources []string
	conditions         []condition
	// syncOnly keeps the statement from every role in the mode observe.
	syncOnly bool
}

type condition struct {
	operator, key string
	values        []string
}

func allow(id string, actions []string, resources ...string) statement {
	return statement{id: id, actions: actions, resources: resources}
}

// when narrows the statement to requests that meet every condition.
func (s statement) when(conditions ...condition) statement {
	s.conditions = conditions
	return s
}

// writes marks statements that only the mode sync may have.
func writes(statements ...statement) []statement {
	return lo.Map(statements, func(s statement, _ int) statement {
		s.syncOnly = true
		return s
	})
}

// policyJSON is an object in a policy, in the form that the CDK passes through.
type policyJSON = map[string]any

func (s statement) json() policyJSON {
	// A list of one is written as its item, as the CDK writes it.
	short := func(list []string) any { return lo.Ternary[any](len(list) == 1, list[0], list) }
	object := policyJSON{"Sid": s.id, "Effect": lo.Ternary(s.deny, "Deny", "Allow"), "Action": short(s.actions), "Resource": short(s.resources)}
	operators := policyJSON{}
	for operator, conditions := range lo.GroupBy(s.conditions, func(c condition) string { return c.operator }) {
		operators[operator] = lo.SliceToMap(conditions, func(c condition) (string, any) { return c.key, c.values })
	}
	if len(operators) > 0 {
		object["Condition"] = operators
	}
	return object
}

// document returns a policy as plain JSON, because the CDK's own documents cannot hold a statement that depends on a parameter.
func (s *stack) document(statements []statement) policyJSON {
	held := lo.FilterMap(statements, func(one statement, _ int) (any, bool) {
		if !one.syncOnly {
			return one.json(), true
		}
		written := s.inputs.whenSyncing(one.json())
		return written, written != nil
	})
	return policyJSON{"Version": "2012-10-17", "Statement": held}
}

// newRole keeps the policy inside the role, so that neither exists without the other. The statements for
// add-ons get a managed policy, because a role's inline policies may have only 10,240 characters in all.
func (s *stack) newRole(scope constructs.Construct, service string, statements, forAddOns []statement) awsiam.Role {
	role := awsiam.NewRole(scope, new("Role"), &awsiam.RoleProps{AssumedBy: awsiam.NewServicePrincipal(&service, nil)})
	resource := role.Node().DefaultChild().(awsiam.CfnRole)
	resource.SetPolicies(&[]any{&awsiam.CfnRole_PolicyProperty{
		PolicyName: new("elbsync"), PolicyDocument: s.document(statements),
	}})
	if len(forAddOns) > 0 {
		managed := awsiam.NewCfnManagedPolicy(scope, new("AddOns"), &awsiam.CfnManagedPolicyProps{PolicyDocument: s.document(forAddOns)})
		resource.SetManagedPolicyArns(&[]*string{managed.Ref()})
	}
	if s.inputs.boundaryARN != nil {
		resource.AddPropertyOverride(new("PermissionsBoundary"), s.inputs.boundaryARN)
	}
	return role
}

// dropRoleDependency removes a DependsOn of which cfn-lint warns. The CDK adds it for the sake of a role's
// separate policies. These roles refer to theirs, so the reference to the role's ARN is order enough.
func dropRoleDependency(user constructs.Construct, role awsiam.IRole) {
	user.Node().DefaultChild().Node().RemoveDependency(role)
}

// mustJSON encodes a value whose type always can be.
func mustJSON(value any) string {
	encoded, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(encoded)
}
