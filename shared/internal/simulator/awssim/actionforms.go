package awssim

import (
	"cmp"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/elbsync/elbsync/shared/api"
)

// routeOf reads the fields that CreateListener and ModifyListener share.
func routeOf(protocol types.ProtocolEnum, certificates []types.Certificate, policy *string, alpn []string, actions []types.Action) (Route, error) {
	route := Route{Protocol: string(protocol), TLSPolicy: aws.ToString(policy), ALPN: strings.Join(alpn, ",")}
	if len(certificates) > 1 {
		return route, &types.TooManyCertificatesException{Message: new("Exactly one default certificate can be specified")}
	}
	for _, certificate := range certificates {
		route.Certificate = aws.ToString(certificate.CertificateArn)
	}
	err := route.readActions(actions)
	return route, err
}

func (r *Route) readActions(actions []types.Action) error {
	switch len(actions) {
	case 0:
		return nil
	case 1:
		return r.readLastAction(actions[0])
	case 2:
		first, last := actions[0], actions[1]
		if first.Order == nil || last.Order == nil || *first.Order == *last.Order {
			return invalid("Each of several actions must have an order of its own")
		}
		if *first.Order > *last.Order {
			first, last = last, first
		}
		first.Order = nil
		r.Authenticate = &first
		return cmp.Or(checkAuthentication(first), r.readLastAction(last))
	}
	return &types.TooManyActionsException{Message: new("At most one authentication action can come before the last action")}
}

func (r *Route) readLastAction(action types.Action) error {
	switch to, fixed := action.RedirectConfig, action.FixedResponseConfig; {
	case action.Type == types.ActionTypeEnumForward:
		return r.readForward(action)
	case action.Type == types.ActionTypeEnumRedirect && to != nil && to.StatusCode != "":
		r.Redirect = Redirect{
			Protocol: changedPart(to.Protocol, "#{protocol}"), Port: changedPart(to.Port, "#{port}"), Status: string(to.StatusCode),
			Host: changedPart(to.Host, "#{host}"), Path: changedPart(to.Path, "/#{path}"), Query: changedPart(to.Query, "#{query}"),
		}
	case action.Type == types.ActionTypeEnumFixedResponse && fixed != nil && aws.ToString(fixed.StatusCode) != "":
		r.FixedResponse, r.ResponseBody, r.ResponseType = *fixed.StatusCode, aws.ToString(fixed.MessageBody), aws.ToString(fixed.ContentType)
	default:
		return invalid("The last action must be a complete forward, redirect or fixed-response, and this '%s' is not", action.Type)
	}
	return nil
}

// changedPart is empty for a part of a redirect that is left out, or is only its own placeholder.
func changedPart(given *string, placeholder string) string {
	if aws.ToString(given) == placeholder {
		return ""
	}
	return aws.ToString(given)
}

func (r *Route) readForward(action types.Action) error {
	config, _ := found(action.ForwardConfig)
	groups := convert(config.TargetGroups, func(t types.TargetGroupTuple) WeightedGroup {
		w := WeightedGroup{aws.ToString(t.TargetGroupArn), 1}
		assign(&w.Weight, t.Weight)
		return w
	})
	stickiness, _ := found(config.TargetGroupStickinessConfig)
	r.Sticky, r.StickySeconds = aws.ToBool(stickiness.Enabled), aws.ToInt32(stickiness.DurationSeconds)
	switch named := aws.ToString(action.TargetGroupArn); {
	case named != "" && (len(groups) > 1 || len(groups) == 1 && groups[0].Group != named):
		return invalid("TargetGroupArn and ForwardConfig can both be specified only for one and the same target group")
	case stickiness.DurationSeconds != nil && r.StickySeconds == 0:
		return errDuration
	case len(groups) == 1 && groups[0].Weight == 0:
		return errNoWeight
	case named != "":
		r.Group = named
	case len(groups) == 0:
		return invalid("The action of type 'forward' is not complete")
	case len(groups) == 1:
		r.Group = groups[0].Group
	default:
		r.Weighted = groups
	}
	return nil
}

// sdkActions returns the actions as a read shows them.
func (r Route) sdkActions() []types.Action {
	last := types.Action{Type: r.lastAction(), Order: new(int32(1))}
	switch to := r.Redirect; {
	case to != Redirect{}:
		last.RedirectConfig = &types.RedirectActionConfig{
			Protocol: new(cmp.Or(to.Protocol, "#{protocol}")), Port: new(cmp.Or(to.Port, "#{port}")), StatusCode: types.RedirectActionStatusCodeEnum(to.Status),
			Host: new(cmp.Or(to.Host, "#{host}")), Path: new(cmp.Or(to.Path, "/#{path}")), Query: new(cmp.Or(to.Query, "#{query}")),
		}
	case r.FixedResponse != "":
		last.FixedResponseConfig = &types.FixedResponseActionConfig{
			StatusCode: &r.FixedResponse, MessageBody: optional(r.ResponseBody), ContentType: new(cmp.Or(r.ResponseType, "text/plain")),
		}
	default:
		last.TargetGroupArn, last.ForwardConfig = optional(r.Group), r.sdkForward()
	}
	if r.Authenticate == nil {
		return []types.Action{last}
	}
	first := withoutSecret(*r.Authenticate)
	first.Order, last.Order = last.Order, new(int32(2))
	return []types.Action{first, last}
}

func (r Route) sdkForward() *types.ForwardActionConfig {
	groups := convert(r.Forwards(), func(w WeightedGroup) types.TargetGroupTuple {
		return types.TargetGroupTuple{TargetGroupArn: &w.Group, Weight: &w.Weight}
	})
	slices.Reverse(groups) // AWS promises no order.
	if r.Group != "" && kindFor[r.Protocol] == api.KindNetwork {
		groups[0].Weight = nil
	}
	return &types.ForwardActionConfig{
		TargetGroups:                groups,
		TargetGroupStickinessConfig: &types.TargetGroupStickinessConfig{Enabled: &r.Sticky, DurationSeconds: optional(r.StickySeconds)},
	}
}
