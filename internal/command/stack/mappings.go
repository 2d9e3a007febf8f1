package stack

import (
	"context"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/lambda"
	"github.com/aws/aws-sdk-go-v2/service/lambda/types"
	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/settings"
)

// Mapping is an event source mapping, which feeds a function from one queue.
type Mapping struct {
	UUID string
	// State is Lambda's word, such as Enabled or Disabled.
	State string
}

// MappingsOf returns the mappings of register or reconcile, but not those that are being deleted.
func (s *Stack) MappingsOf(ctx context.Context, f Function) ([]Mapping, error) {
	name, err := s.output(string(f))
	if err != nil {
		return nil, err
	}
	out, err := call(ctx, "lambda:ListEventSourceMappings", s.lambda.ListEventSourceMappings,
		&lambda.ListEventSourceMappingsInput{FunctionName: &name})
	if err != nil {
		return nil, err
	}
	return lo.FilterMap(out.EventSourceMappings, func(m types.EventSourceMappingConfiguration, _ int) (Mapping, bool) {
		return Mapping{UUID: aws.ToString(m.UUID), State: aws.ToString(m.State)}, aws.ToString(m.State) != "Deleting"
	}), nil
}

// Queues is how many queues feed register or reconcile. A stack from before the urgent queue has one for each.
func (s *Stack) Queues(f Function) int {
	if _, err := s.output(settings.OutputUrgentQueue); f == Register && err == nil {
		return 2
	}
	if addOns := s.outputs[settings.OutputAddOns]; f == Reconcile && addOns != "" {
		return 1 + len(strings.Split(addOns, ","))
	}
	return 1
}
