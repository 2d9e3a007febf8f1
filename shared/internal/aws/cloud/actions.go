package cloud

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/internal/model"
)

// The placeholders with which ELB keeps a part of the URL in a redirect.
const (
	sameProtocol = "#{protocol}"
	samePort     = "#{port}"
	sameHost     = "#{host}"
	samePath     = "/#{path}"
	sameQuery    = "#{query}"
)

const https = string(types.ProtocolEnumHttps)

// toRoute reads the action that ends a list. It drops what AWS fills in, so that equal routes compare equal.
func toRoute(actions []types.Action) model.Route {
	switch last, _ := lo.Find(actions, isFinal); last.Type {
	case types.ActionTypeEnumForward:
		return toForward(last)
	case types.ActionTypeEnumRedirect:
		return toRedirect(lo.FromPtr(last.RedirectConfig))
	case types.ActionTypeEnumFixedResponse:
		config := lo.FromPtr(last.FixedResponseConfig)
		code, err := strconv.ParseInt(aws.ToString(config.StatusCode), 10, 32)
		response := model.Response{Code: int32(code), ContentType: aws.ToString(config.ContentType), Body: aws.ToString(config.MessageBody)}
		return model.Route{Response: response, Undeclarable: err != nil}
	}
	return model.Route{Undeclarable: true}
}

func toForward(action types.Action) (route model.Route) {
	if action.TargetGroupArn != nil {
		return model.Route{Forward: model.Shares(model.Share{Group: *action.TargetGroupArn})}
	}
	config := lo.FromPtr(action.ForwardConfig)
	route.Forward = model.Shares(lo.Map(config.TargetGroups, func(group types.TargetGroupTuple, _ int) model.Share {
		return model.Share{Group: aws.ToString(group.TargetGroupArn), Weight: lo.FromPtrOr(group.Weight, 1)}
	})...)
	if sticky := lo.FromPtr(config.TargetGroupStickinessConfig); aws.ToBool(sticky.Enabled) && len(route.Forward) > 1 {
		route.Sticky, route.StickySeconds = true, aws.ToInt32(sticky.DurationSeconds)
	}
	return route
}

func toRedirect(config types.RedirectActionConfig) model.Route {
	unless := func(part *string, same string) string {
		return lo.Ternary(aws.ToString(part) == same, "", aws.ToString(part))
	}
	protocol, portText := unless(config.Protocol, sameProtocol), unless(config.Port, samePort)
	port, _ := strconv.ParseInt(portText, 10, 32)
	redirect := model.Redirect{Port: int32(port), Host: unless(config.Host, sameHost), Path: unless(config.Path, samePath)}
	// The status of a plain redirect to HTTPS is left to whoever changes it.
	permanent := config.StatusCode == types.RedirectActionStatusCodeEnumHttp301 || redirect == model.Redirect{Port: redirect.Port}
	if !permanent || unless(config.Query, sameQuery) != "" || protocol != lo.Ternary(portText == "", "", https) {
		return model.Route{Undeclarable: true}
	}
	return model.Route{Redirect: redirect}
}

// actions returns the route's action after somebody's prelude. ELB needs their order when there are several.
func actions(prelude []types.Action, route model.Route) []types.Action {
	all := append(slices.Clip(prelude), action(route))
	for i := range all {
		all[i].Order = lo.Ternary(len(all) > 1, aws.Int32(int32(i+1)), nil)
	}
	return all
}

func action(route model.Route) types.Action {
	switch response, redirect := route.Response, route.Redirect; {
	case response != model.Response{}:
		return types.Action{Type: types.ActionTypeEnumFixedResponse, FixedResponseConfig: &types.FixedResponseActionConfig{
			StatusCode: new(strconv.Itoa(int(response.Code))), ContentType: &response.ContentType, MessageBody: lo.EmptyableToPtr(response.Body),
		}}
	case redirect != model.Redirect{}:
		config := types.RedirectActionConfig{
			Host: lo.EmptyableToPtr(redirect.Host), Path: lo.EmptyableToPtr(redirect.Path), StatusCode: types.RedirectActionStatusCodeEnumHttp301,
		}
		if redirect.Port != 0 {
			config.Protocol, config.Port = new(https), new(strconv.Itoa(int(redirect.Port)))
		}
		return types.Action{Type: types.ActionTypeEnumRedirect, RedirectConfig: &config}
	case len(route.Forward) == 1: // An NLB may refuse a weight for one group.
		return types.Action{Type: types.ActionTypeEnumForward, TargetGroupArn: &route.Forward[0].Group}
	}
	return types.Action{Type: types.ActionTypeEnumForward, ForwardConfig: &types.ForwardActionConfig{
		TargetGroups: lo.Map(route.Forward, func(share model.Share, _ int) types.TargetGroupTuple {
			return types.TargetGroupTuple{TargetGroupArn: &share.Group, Weight: &share.Weight}
		}),
		// ELB refuses a duration of 0, even with stickiness off.
		TargetGroupStickinessConfig: &types.TargetGroupStickinessConfig{Enabled: &route.Sticky, DurationSeconds: lo.EmptyableToPtr(route.StickySeconds)},
	}}
}

func isFinal(action types.Action) bool {
	final := []types.ActionTypeEnum{types.ActionTypeEnumForward, types.ActionTypeEnumRedirect, types.ActionTypeEnumFixedResponse}
	return slices.Contains(final, action.Type)
}

// prelude returns, in order, the actions that hand a request on to the next one.
func prelude(all []types.Action) []types.Action {
	kept := slices.DeleteFunc(slices.Clone(all), isFinal)
	slices.SortStableFunc(kept, func(a, b types.Action) int { return cmp.Compare(aws.ToInt32(a.Order), aws.ToInt32(b.Order)) })
	return kept
}

func preludeTypes(all []types.Action) (names []string) {
	for _, action := range prelude(all) {
		names = append(names, string(action.Type))
	}
	return names
}

// keptPrelude returns the prelude of actions that were read again, in the form in which it can be written back.
// ELB never shows a client secret.
func keptPrelude(arn string, firstRead []string, readAgain []types.Action) ([]types.Action, error) {
	kept := prelude(readAgain)
	if len(kept) != len(firstRead) { // One of the two reads is stale, and writing either back could make a site public.
		return nil, fmt.Errorf("modify %s: two reads of its actions differ; try again", arn)
	}
	for _, action := range kept {
		if oidc := action.AuthenticateOidcConfig; oidc != nil {
			oidc.ClientSecret, oidc.UseExistingClientSecret = nil, aws.Bool(true)
		}
	}
	return kept, nil
}
