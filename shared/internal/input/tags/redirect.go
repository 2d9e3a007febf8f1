package tags

import (
	"errors"
	"slices"

	"github.com/elbsync/elbsync/shared/internal/model"
)

func readRedirect(s *settings, l model.Listener) model.Redirect {
	r := model.Redirect{
		Port: s.number(keyRedirectTo, 0, portSpan),
		Host: s.word(keyRedirectHost, "", readHost),
		Path: s.word(keyRedirectPath, "", readURLPath),
	}
	// HTTPS on the listener's own port is somewhere else only on another host or, if it takes HTTPS, at another path.
	if r.Port == l.Port && !s.has(keyRedirectHost) && (!s.has(keyRedirectPath) || l.Protocol != protoHTTPS) {
		s.failAt(keyRedirectTo, "%s=%d is this listener's own port; accepted: the port of an HTTPS listener", keyRedirectTo, l.Port)
	}
	return r
}

func (p *parser) checkLoops() {
	for _, l := range p.Listeners {
		for i, rule := range l.Rules {
			if loops(l, rule, l.Rules[:i]) {
				p.fail(p.typedKey(model.Place{Port: l.Port, Priority: rule.Priority}.Tag()),
					errors.New("the redirected request meets this rule again, so it would loop; narrow the conditions, or take it in an earlier rule"))
			}
		}
		if loops(l, model.Rule{Action: l.Default}, l.Rules) {
			p.fail(p.typedKey(model.ListenerTag(l.Port)),
				errors.New("the redirected request comes back to this listener, and no rule takes it, so it would loop; add a rule for that path"))
		}
	}
}

// loops tells whether a request that the rule redirects is sure to be redirected by it again.
func loops(l model.Listener, rule model.Rule, earlier []model.Rule) bool {
	r := rule.Action.Redirect
	if r.Host == "" && r.Path == "" || r.Port != 0 && (r.Port != l.Port || l.Protocol != protoHTTPS) {
		return false
	}
	// Only a condition that names the new host shows that it leads to this load balancer.
	namesHost := slices.ContainsFunc(rule.Conditions, func(c model.Condition) bool { return c.Field == model.HostHeader })
	if _, meets := meetsChanges(rule, r); !meets || r.Host != "" && !namesHost {
		return false
	}
	// An earlier rule let the request pass once, so it can take it now only for a part that has changed.
	return !slices.ContainsFunc(earlier, func(other model.Rule) bool {
		tested, meets := meetsChanges(other, r)
		return tested && meets
	})
}

// meetsChanges tells whether the rule tests a part that the redirect sets, and whether all such parts pass.
func meetsChanges(rule model.Rule, r model.Redirect) (tested, meets bool) {
	changed := map[string]string{model.HostHeader: r.Host, model.PathPattern: r.Path}
	for _, c := range rule.Conditions {
		if value := changed[c.Field]; value != "" {
			if tested = true; !accepts(c, value) {
				return true, false
			}
		}
	}
	return tested, true
}
