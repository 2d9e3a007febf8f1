package cloud

import (
	"context"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/sfn"

	"github.com/elbsync/elbsync/shared/internal/aws/call"
)

// StartExecution starts a run, or finds it running. It returns false if the name belongs
// to one that has ended.
func (c *Cloud) StartExecution(ctx context.Context, machine, name string, input []byte) (bool, error) {
	_, err := call.SDK(ctx, c.states, "StartExecution", fmt.Sprintf("%s (%s)", machine, name), c.clients.States.StartExecution,
		&sfn.StartExecutionInput{StateMachineArn: &machine, Name: &name, Input: aws.String(string(input))})
	if call.Is(err, call.Conflict) {
		return false, nil
	}
	return err == nil, err
}
