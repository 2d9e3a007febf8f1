package awssim

import (
	"cmp"
	"net/netip"
	"slices"
	"strings"
)

// Request is what a client sends. The zero value is a GET of / under the load balancer's own name, from 198.51.100.1.
type Request struct {
	Host, Path, Method string
	Headers            map[string]string
	Source             netip.Addr
}

var (
	plainSource = netip.MustParseAddr("198.51.100.1")
	// nobody is a range that RFC 5737 keeps for documentation, so no client has an address in it.
	nobody = netip.MustParsePrefix("192.0.2.0/24")
)

// withDefaults also drops the host's port and the query, which no condition sees.
func (r Request) withDefaults(host string) Request {
	r.Host, _, _ = strings.Cut(cmp.Or(r.Host, host), ":")
	r.Path, _, _ = strings.Cut(cmp.Or(r.Path, "/"), "?")
	r.Method, r.Source = cmp.Or(r.Method, "GET"), cmp.Or(r.Source, plainSource)
	return r
}

// after returns the request that a client sends when it has been redirected on the same host.
func (r Request) after(to Redirect) Request {
	if to.Path != "" {
		r.Path = strings.NewReplacer("#{path}", strings.TrimPrefix(r.Path, "/"), "#{host}", r.Host).Replace(to.Path)
	}
	return r
}

// ruleFor returns the first rule that a request meets, or else the default action as a rule of priority 0.
func (l Listener) ruleFor(request Request) ListenerRule {
	for _, rule := range l.Rules {
		if !slices.ContainsFunc(rule.Conditions, func(c Condition) bool { return !request.meets(c) }) {
			return rule
		}
	}
	return ListenerRule{Route: l.Route}
}

func (r Request) meets(c Condition) bool {
	return slices.ContainsFunc(c.Values, func(value string) bool {
		switch c.Field {
		case HostField:
			return matches(strings.ToLower(value), strings.ToLower(r.Host))
		case PathField:
			return matches(value, r.Path)
		case MethodField:
			return value == r.Method
		case SourceField:
			return netip.MustParsePrefix(value).Contains(r.Source)
		}
		for name, sent := range r.Headers {
			if strings.EqualFold(name, c.Header) && matches(strings.ToLower(value), strings.ToLower(sent)) {
				return true
			}
		}
		return false
	})
}

// matches takes * for any text, slashes and dots too, and ? for exactly one character.
func matches(pattern, text string) bool {
	p, t, star, resume := 0, 0, -1, 0
	for t < len(text) {
		switch {
		case p < len(pattern) && pattern[p] == '*':
			p, star, resume = p+1, p, t
		case p < len(pattern) && (pattern[p] == '?' || pattern[p] == text[t]):
			p, t = p+1, t+1
		case star >= 0:
			resume++
			p, t = star+1, resume
		default:
			return false
		}
	}
	return strings.Trim(pattern[p:], "*") == ""
}

// Parked reports whether no client can meet the rule, because it takes only sources in 192.0.2.0/24.
func (r ListenerRule) Parked() bool {
	return slices.ContainsFunc(r.Conditions, func(c Condition) bool {
		return c.Field == SourceField && !slices.ContainsFunc(c.Values, func(value string) bool {
			sources := netip.MustParsePrefix(value)
			return sources.Bits() < nobody.Bits() || !nobody.Contains(sources.Addr())
		})
	})
}
