package tags

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/internal/model"
)

// DescribeListener gives a listener's port, then its settings and its own group's, with the defaults filled in.
// Of the group's members it gives only what differs from the resource's.
func DescribeListener(d model.Declaration, l model.Listener) string {
	w := line{fmt.Sprintf("%d:", l.Port)}
	w.word(keyProtocol, l.Protocol)
	w.word(keyCertificate, l.TLS.Certificate)
	w.word(keyTLSPolicy, l.TLS.Policy)
	w.word(keyALPN, l.TLS.ALPN)
	for i, arn := range l.ExtraCertificates {
		w.word(fmt.Sprint(extraCertificatePrefix, i+1), arn)
	}
	w.each(listenerAttributePrefix, l.Attributes)
	action := l.Default
	g, hasOwn := d.OwnGroup(l)
	if hasOwn {
		action.Forward = nil
	}
	w.action(action)
	if hasOwn && !g.Optional {
		w.group(g, d.Members, replaceHold)
	}
	return strings.Join(w, " ")
}

// DescribeGroup gives a named group's name, then all its settings, the inherited ones too.
func DescribeGroup(g model.Group) string {
	w := line{string(g.ID) + ":"}
	w.group(g, model.Members{Interface: -1, MinHealthy: -1}, "")
	return strings.Join(w, " ")
}

// DescribeRule gives a rule's port and priority, then its conditions with ELB's wildcards, and its action.
func DescribeRule(port int32, rule model.Rule) string {
	w := line{fmt.Sprintf("%d:%d:", port, rule.Priority), model.DescribeConditions(rule.Conditions)}
	w.action(rule.Action)
	return strings.Join(w, " ")
}

// line gathers key=value words, and leaves out those that have no value.
type line []string

func (w *line) word(key, value string) {
	if strings.ContainsFunc(value, unicode.IsSpace) {
		value = strconv.Quote(value)
	}
	if value != "" {
		*w = append(*w, key+"="+value)
	}
}

func (w *line) number(key string, value int32) {
	if value != 0 {
		w.word(key, fmt.Sprint(value))
	}
}

func (w *line) each(prefix string, values map[string]string) {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		w.word(prefix+name, values[name])
	}
}

func (w *line) action(a model.Action) {
	w.word(keyForward, describeForward(a.Forward))
	w.number(keyRedirectTo, a.Redirect.Port)
	w.word(keyRedirectHost, a.Redirect.Host)
	w.word(keyRedirectPath, a.Redirect.Path)
	w.number(keyRespond, a.Response.Code)
	w.word(keyRespondType, a.Response.ContentType)
	w.word(keyRespondBody, a.Response.Body)
}

// group leaves out the members' settings, and the value of replace, that go without saying.
func (w *line) group(g model.Group, usual model.Members, usualReplace string) {
	w.members(g.Members, usual)
	w.word(keyTargetProtocol, g.Shape.Protocol)
	w.word(keyProtocolVersion, g.Shape.ProtocolVersion)
	w.word(keyTargetType, g.Shape.TargetType)
	w.word(keyAddressType, g.Shape.AddressType)
	w.word(keyHealthProtocol, g.Health.Protocol)
	w.word(keyHealthPort, g.Health.Port)
	w.word(keyHealthPath, g.Health.Path)
	w.word(keyHealthMatcher, g.Health.Matcher)
	w.number(keyHealthInterval, g.Health.Interval)
	w.number(keyHealthTimeout, g.Health.Timeout)
	w.number(keyHealthyThreshold, g.Health.HealthyThreshold)
	w.number(keyUnhealthyThreshold, g.Health.UnhealthyThreshold)
	w.each(attributePrefix, g.Attributes)
	if replace := lo.Ternary(g.AutoReplace, replaceAuto, replaceHold); replace != usualReplace {
		w.word(keyReplace, replace)
	}
}

func (w *line) members(m, usual model.Members) {
	if !m.Selector.Equal(usual.Selector) {
		for _, key := range slices.Sorted(maps.Keys(m.Selector)) {
			values := m.Selector[key]
			w.word(lo.Ternary(len(values) > 1, matchAnyPrefix, matchPrefix)+key, cmp.Or(strings.Join(values, "+"), `""`))
		}
	}
	if m.MinHealthy != usual.MinHealthy {
		w.word(keyMinHealthy, fmt.Sprint(m.MinHealthy))
	}
	if m.Interface != usual.Interface {
		w.word(keyInterface, fmt.Sprint(m.Interface))
	}
	w.number(keyTargetPort, lo.FirstOrEmpty(m.Ports))
	w.word(keyTargetPortTag, m.PortsTag)
}
