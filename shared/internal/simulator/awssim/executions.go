package awssim

import (
	"context"
	"encoding/json"
	"regexp"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/sfn"
	"github.com/aws/aws-sdk-go-v2/service/sfn/types"
)

// Execution is a run of the state machine.
type Execution struct {
	Input string
	// State is the last step's output in a restored execution, which goes on from there.
	State string
	// Ended is set by whoever runs it.
	Ended bool
}

var executionName = regexp.MustCompile("^[^\\s\\p{Cc}<>{}\\[\\]?*\"#%\\\\^|~`$&,;:/]{1,80}$")

func (c client) StartExecution(ctx context.Context, in *sfn.StartExecutionInput, _ ...func(*sfn.Options)) (*sfn.StartExecutionOutput, error) {
	machine, name, input := aws.ToString(in.StateMachineArn), aws.ToString(in.Name), aws.ToString(in.Input)
	return do(ctx, c, write(States, "StartExecution", machine, name), func(v view) (*sfn.StartExecutionOutput, error) {
		if in.Name == nil {
			name = v.uuid()
		}
		arn := strings.Replace(machine, ":stateMachine:", ":execution:", 1) + ":" + name
		switch old := v.executions[name]; {
		case machine != StateMachine:
			return nil, &types.StateMachineDoesNotExist{Message: message("State Machine Does Not Exist: '%s'", machine)}
		case !executionName.MatchString(name):
			return nil, &types.InvalidName{Message: message("Invalid Name: '%s'", name)}
		case !json.Valid([]byte(input)):
			return nil, &types.InvalidExecutionInput{Message: new("Invalid State Machine Execution Input")}
		case old != nil && (old.Ended || old.Input != input):
			return nil, &types.ExecutionAlreadyExists{Message: message("Execution Already Exists: '%s'", arn)}
		case old == nil:
			v.executions[name] = &Execution{Input: input}
			if v.OnExecution != nil {
				v.OnExecution(v.executions[name])
			}
		}
		return &sfn.StartExecutionOutput{ExecutionArn: &arn, StartDate: &v.at}, nil
	})
}
