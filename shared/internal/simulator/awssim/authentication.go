package awssim

import (
	"cmp"
	"maps"
	"reflect"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
)

// The types of action that can come before a listener's last one.
const (
	OIDC    = string(types.ActionTypeEnumAuthenticateOidc)
	Cognito = string(types.ActionTypeEnumAuthenticateCognito)
)

// Authenticate puts an OIDC or Cognito action before a listener's last action. An empty kind takes it away.
func (a *AWS) Authenticate(listener, kind string) error {
	l, err := a.outside().listener(listener)
	if err != nil {
		return err
	}
	if err := l.authenticate(kind); err != nil {
		return err
	}
	return a.ModifyListener(listener, l.Route)
}

// AuthenticateRule is Authenticate for a listener's rule of that priority.
func (a *AWS) AuthenticateRule(listener string, priority int32, kind string) error {
	rule, err := a.ruleAt(listener, priority)
	if err := cmp.Or(err, rule.authenticate(kind)); err != nil {
		return err
	}
	return a.ModifyRule(listener, rule)
}

func (r *Route) authenticate(kind string) error {
	if r.Authenticate = authentication(kind); r.Authenticate == nil && kind != "" {
		return invalid("'%s' is not a type of authentication action", kind)
	}
	return nil
}

// AuthenticationAltered reports whether an action that [AWS.Authenticate] added has lost or changed a setting since.
func (r Route) AuthenticationAltered() bool {
	return r.Authenticate != nil && !reflect.DeepEqual(r.Authenticate, authentication(string(r.Authenticate.Type)))
}

// authentication returns somebody else's action. No optional setting has its default, so that dropping one shows.
func authentication(kind string) *types.Action {
	const provider = "https://login.example.com"
	scope, cookie, timeout, extra := new("openid email"), new("session"), new(int64(3600)), map[string]string{"prompt": "login"}
	switch kind {
	case OIDC:
		return &types.Action{Type: types.ActionTypeEnumAuthenticateOidc, AuthenticateOidcConfig: &types.AuthenticateOidcActionConfig{
			Issuer: new(provider), AuthorizationEndpoint: new(provider + "/authorize"), TokenEndpoint: new(provider + "/token"),
			UserInfoEndpoint: new(provider + "/userinfo"), ClientId: new("shop"), ClientSecret: new("simulated"),
			Scope: scope, SessionCookieName: cookie, SessionTimeout: timeout, AuthenticationRequestExtraParams: extra,
			OnUnauthenticatedRequest: types.AuthenticateOidcActionConditionalBehaviorEnumDeny,
		}}
	case Cognito:
		return &types.Action{Type: types.ActionTypeEnumAuthenticateCognito, AuthenticateCognitoConfig: &types.AuthenticateCognitoActionConfig{
			UserPoolArn: new("arn:aws:cognito-idp:" + home + ":userpool/" + Region + "_example"), UserPoolClientId: new("shop"), UserPoolDomain: new("login"),
			Scope: scope, SessionCookieName: cookie, SessionTimeout: timeout, AuthenticationRequestExtraParams: extra,
			OnUnauthenticatedRequest: types.AuthenticateCognitoActionConditionalBehaviorEnumDeny,
		}}
	}
	return nil
}

// checkAuthentication refuses any other type of action, and one that lacks a required setting.
func checkAuthentication(action types.Action) error {
	switch o, c := action.AuthenticateOidcConfig, action.AuthenticateCognitoConfig; {
	case string(action.Type) == OIDC && o != nil && allGiven(o.Issuer, o.AuthorizationEndpoint, o.TokenEndpoint, o.UserInfoEndpoint, o.ClientId),
		string(action.Type) == Cognito && c != nil && allGiven(c.UserPoolArn, c.UserPoolClientId, c.UserPoolDomain):
		return nil
	}
	return invalid("Only a complete authentication action can come before the last action, and this '%s' is not one", action.Type)
}

func allGiven(settings ...*string) bool {
	for _, setting := range settings {
		if aws.ToString(setting) == "" {
			return false
		}
	}
	return true
}

// withSecret returns the action to store. An OIDC action must bring a client secret, or ask for that of the old action.
func withSecret(given, old *types.Action) (*types.Action, error) {
	if given == nil || given.AuthenticateOidcConfig == nil {
		return given, nil
	}
	stored := withoutSecret(*given)
	switch secret, keep := given.AuthenticateOidcConfig.ClientSecret, aws.ToBool(given.AuthenticateOidcConfig.UseExistingClientSecret); {
	case keep == allGiven(secret):
		return nil, invalidAction("You must either specify a client secret or set UseExistingClientSecret to true")
	case !keep:
		stored.AuthenticateOidcConfig.ClientSecret = secret
	case old == nil || old.AuthenticateOidcConfig == nil:
		return nil, invalidAction("UseExistingClientSecret cannot be true, because there is no existing client secret")
	default:
		stored.AuthenticateOidcConfig.ClientSecret = old.AuthenticateOidcConfig.ClientSecret
	}
	return &stored, nil
}

// withoutSecret returns a copy of an action as a read shows it, which the caller may change.
func withoutSecret(action types.Action) types.Action {
	if config, ok := found(action.AuthenticateOidcConfig); ok {
		config.ClientSecret, config.UseExistingClientSecret = nil, nil
		config.AuthenticationRequestExtraParams = maps.Clone(config.AuthenticationRequestExtraParams)
		action.AuthenticateOidcConfig = &config
	}
	if config, ok := found(action.AuthenticateCognitoConfig); ok {
		config.AuthenticationRequestExtraParams = maps.Clone(config.AuthenticationRequestExtraParams)
		action.AuthenticateCognitoConfig = &config
	}
	return action
}
