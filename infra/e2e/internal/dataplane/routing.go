package dataplane

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// HAProxy's conditions that every request meets, and that none does.
const (
	always = "TRUE"
	never  = "FALSE"
)

// routing is an ALB listener's rules and default action. HAProxy runs every http-request line before
// any use_backend line, so the winning rule is chosen first, and each action then asks whether it won.
func routing(listener Listener, locate locator) []string {
	rules := append(slices.Clone(listener.Rules), Rule{Action: listener.Default})
	choices := []string{"http-request set-var-fmt(txn.query) ?%[query] if { query -m found }"}
	var answers, forwards []string
	for i, rule := range rules {
		choice := fmt.Sprintf("http-request set-var(txn.rule) int(%d) if !{ var(txn.rule) -m found }", i)
		for _, condition := range rule.Conditions {
			choice += " " + condition.acl()
		}
		choices = append(choices, choice)
		won := fmt.Sprintf("{ var(txn.rule) -m int %d }", i)
		if len(rule.Action.Forward) > 0 {
			forwards = append(forwards, forward(rule.Action.Forward, won)...)
		} else {
			answers = append(answers, "http-request "+answer(rule.Action, listener, locate)+" if "+won)
		}
	}
	return slices.Concat(choices, answers, forwards)
}

// requestHost is the Host header without its port.
const requestHost = "req.hdr(host),field(1,:)"

func (c Condition) acl() string {
	match := func(sample string, spell func(string) string) string {
		for _, value := range c.Values {
			sample += " " + quote(spell(value))
		}
		return "{ " + sample + " }"
	}
	if len(c.Values) == 0 {
		return never
	}
	switch c.Field {
	case "host-header":
		return match(requestHost+" -i -m reg", wildcards)
	case "path-pattern":
		return match("path -m reg", wildcards)
	case "http-header":
		return match(quote("req.fhdr("+c.Header+")")+" -i -m reg", wildcards)
	case "http-request-method":
		return match("method -m reg", wildcards)
	case "source-ip":
		return match("src", strings.TrimSpace)
	default:
		return never
	}
}

// wildcards turns ELB's * and ? into a regular expression for the whole value.
func wildcards(pattern string) string {
	return "^" + strings.NewReplacer(`\*`, ".*", `\?`, ".").Replace(regexp.QuoteMeta(pattern)) + "$"
}

// forward draws each group by its weight among those that are left. As in ELB, health plays no
// part, so an empty group keeps its share and fails it.
func forward(shares []Share, when string) (lines []string) {
	left := 0
	for _, share := range shares {
		left += share.Weight
	}
	for _, share := range shares {
		if share.Weight > 0 {
			lines = append(lines, fmt.Sprintf("use_backend %s if %s { rand(%d) lt %d }", share.Group, when, left, share.Weight))
			left -= share.Weight
		}
	}
	return lines
}

// answer is an action that the load balancer carries out by itself.
func answer(action Action, listener Listener, locate locator) string {
	switch response := action.Respond; {
	case action.Redirect != nil:
		return fmt.Sprintf("redirect location %s code %d", quote(action.Redirect.location(listener, locate)), action.Redirect.Status)
	case response == nil:
		return "return status 501"
	case response.Body == "":
		return fmt.Sprint("return status ", response.Status)
	default:
		return fmt.Sprintf("return status %d content-type %s string %s", response.Status, quote(response.ContentType), quote(response.Body))
	}
}

// location is in HAProxy's log format. A redirect that keeps the host leads to the loopback address
// of the same load balancer's port, so that a client can follow it.
func (r Redirect) location(listener Listener, locate locator) string {
	fill := strings.NewReplacer("%", "%%", "#{host}", "%["+requestHost+"]", "#{path}", "%[path,bytes(1)]", "#{query}", "%[query]").Replace
	origin := fmt.Sprintf("%s://%s:%d", strings.ToLower(r.Protocol), fill(r.Host), r.Port)
	if r.Host == "#{host}" {
		origin = url(r.Protocol, locate(Endpoint{listener.Host, r.Port}))
	}
	switch r.Query {
	case "":
		return origin + fill(r.Path)
	case "#{query}":
		return origin + fill(r.Path) + "%[var(txn.query)]"
	default:
		return origin + fill(r.Path) + "?" + fill(r.Query)
	}
}

// quote makes any text one word of the configuration.
func quote(text string) string {
	return "'" + strings.NewReplacer("'", `'\''`, "\n", `'\n'`, "\r", `'\r'`).Replace(text) + "'"
}
