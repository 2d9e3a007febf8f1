package cloud

import (
	"context"
	"testing"
	"time"

	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
	"github.com/stretchr/testify/assert"

	"github.com/elbsync/elbsync/shared/internal/aws/call"
	"github.com/elbsync/elbsync/shared/internal/model"
	"github.com/elbsync/elbsync/shared/internal/simulator/virtual"
)

// groupless answers that it finds no group, at once or after a first page.
type groupless struct {
	ELB
	firstPage    []types.TargetGroup
	listeners    []types.Listener
	listenersErr error
}

func (g groupless) DescribeTargetGroups(
	_ context.Context, in *elb.DescribeTargetGroupsInput, _ ...func(*elb.Options),
) (*elb.DescribeTargetGroupsOutput, error) {
	if in.Marker == nil && len(g.firstPage) > 0 {
		return &elb.DescribeTargetGroupsOutput{TargetGroups: g.firstPage, NextMarker: new("next")}, nil
	}
	return nil, &types.TargetGroupNotFoundException{}
}

func (g groupless) DescribeListeners(context.Context, *elb.DescribeListenersInput, ...func(*elb.Options)) (*elb.DescribeListenersOutput, error) {
	return &elb.DescribeListenersOutput{Listeners: g.listeners}, g.listenersErr
}

func TestNoGroupFoundIsAnEmptyListOnlyIfNothingElseSaysOtherwise(t *testing.T) {
	listener := func(action types.Action) []types.Listener {
		return []types.Listener{{DefaultActions: []types.Action{action}}}
	}
	for name, c := range map[string]struct {
		elb  groupless
		code string
	}{
		"there is no listener":      {},
		"no listener forwards":      {groupless{listeners: listener(types.Action{Type: types.ActionTypeEnumFixedResponse})}, ""},
		"a listener forwards":       {groupless{listeners: listener(types.Action{Type: types.ActionTypeEnumForward, TargetGroupArn: new("group")})}, "TargetGroupNotFound"},
		"an earlier page had one":   {groupless{firstPage: []types.TargetGroup{{}}}, "TargetGroupNotFound"},
		"the load balancer is gone": {groupless{listenersErr: &types.LoadBalancerNotFoundException{}}, "LoadBalancerNotFound"},
	} {
		cloud := New(Clients{ELB: c.elb}, model.Home{}, virtual.NewClock(time.Unix(0, 0), 1), UsualShare, nil)
		_, err := cloud.GroupsOf(t.Context(), "balancer")
		assert.Equal(t, c.code, call.As(err).Code, name)
		assert.Equal(t, c.code != "", err != nil, name)
	}
}
