package elbsync

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

var logicalHash = regexp.MustCompile(`"([A-Za-z]+)[0-9A-F]{8}"`)

// deployed returns what CloudFormation would make of a template with these parameters.
func deployed(t *testing.T, raw []byte, parameters map[string]string) *template {
	t.Helper()
	unhashed := logicalHash.ReplaceAll(raw, []byte(`"$1"`))
	declared := decode[struct {
		Parameters map[string]struct{ Default *string }
		Conditions map[string]json.RawMessage
		Resources  map[string]resource
	}](t, unhashed)
	r := resolver{t, declared.Resources, declared.Conditions, map[string]string{}}
	for name, parameter := range declared.Parameters {
		if parameter.Default != nil {
			r.parameters[name] = *parameter.Default
		}
	}
	maps.Copy(r.parameters, parameters)
	body := decode[map[string]any](t, unhashed)
	resolved := decode[template](t, []byte(mustJSON(r.resolve(map[string]any{"Resources": body["Resources"], "Outputs": body["Outputs"]}))))
	resolved.raw = raw
	return &resolved
}

// resolver does CloudFormation's part, naming each resource after its logical id.
type resolver struct {
	t          *testing.T
	resources  map[string]resource
	conditions map[string]json.RawMessage
	parameters map[string]string
}

// noValue is AWS::NoValue, which removes the item or property that holds it.
type noValue struct{}

func (r resolver) resolve(node any) any {
	switch node := node.(type) {
	case []any:
		for i := range node {
			node[i] = r.resolve(node[i])
		}
		return slices.DeleteFunc(node, func(item any) bool { return item == noValue{} })
	case map[string]any:
		for key := range node {
			if key == "Ref" || strings.HasPrefix(key, "Fn::") {
				return r.call(key, node[key])
			}
			if node[key] = r.resolve(node[key]); node[key] == (noValue{}) {
				delete(node, key)
			}
		}
	}
	return node
}

func (r resolver) call(function string, argument any) any {
	parts, _ := argument.([]any)
	list := func(node any) []string { return decode[[]string](r.t, []byte(mustJSON(r.resolve(node)))) }
	switch function {
	case "Ref":
		if argument == "AWS::NoValue" {
			return noValue{}
		}
		return r.attribute(argument.(string), "Ref")
	case "Fn::GetAtt":
		return r.attribute(parts[0].(string), parts[1].(string))
	case "Fn::Join":
		return strings.Join(list(parts[1]), parts[0].(string))
	case "Fn::Sub":
		return os.Expand(argument.(string), func(id string) string { return r.attribute(id, "Ref") })
	case "Fn::Split":
		return strings.Split(r.resolve(parts[1]).(string), parts[0].(string))
	case "Fn::Select":
		return list(parts[1])[int(parts[0].(float64))]
	case "Fn::Equals":
		return r.resolve(parts[0]) == r.resolve(parts[1])
	case "Fn::If":
		if r.resolve(decode[any](r.t, r.conditions[parts[0].(string)])).(bool) {
			return r.resolve(parts[1])
		}
		return r.resolve(parts[2])
	default:
		require.Failf(r.t, "unknown intrinsic function", "teach the test %s", function)
		return nil
	}
}

func (r resolver) attribute(id, attribute string) string {
	if pseudo, ok := map[string]string{"AWS::Partition": "aws", "AWS::Region": testRegion, "AWS::AccountId": testAccount}[id]; ok {
		return pseudo
	}
	if value, ok := r.parameters[id]; ok {
		return value
	}
	require.Contains(r.t, r.resources, id, "neither a resource nor a parameter with a value")
	name := "elbsync-" + strings.ToLower(regexp.MustCompile(`(Role|Function|Logs|Machine)$`).ReplaceAllString(id, ""))
	switch kind := r.resources[id].Type + " " + attribute; kind {
	case "AWS::IAM::Role Arn":
		return fmt.Sprintf("arn:aws:iam::%s:role/%s", testAccount, name)
	case "AWS::SQS::Queue Ref":
		return fmt.Sprintf("https://sqs.%s.amazonaws.com/%s/%s", testRegion, testAccount, name)
	case "AWS::SQS::Queue Arn":
		return testARN("sqs", name)
	case "AWS::DynamoDB::Table Arn":
		return testARN("dynamodb", "table/"+name)
	case "AWS::Lambda::Function Arn":
		return testARN("lambda", "function:"+name)
	case "AWS::Logs::LogGroup Arn":
		return testARN("logs", "log-group:"+name+":*")
	case "AWS::Events::Rule Arn":
		return testARN("events", "rule/"+name)
	case "AWS::StepFunctions::StateMachine Ref":
		return testARN("states", "stateMachine:"+name)
	default:
		return name
	}
}

func testARN(service, resource string) string {
	return fmt.Sprintf("arn:aws:%s:%s:%s:%s", service, testRegion, testAccount, resource)
}
