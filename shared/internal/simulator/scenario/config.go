package scenario

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
)

// The steps and expectations on a listener and its group use the words of the listener tag.
const (
	attributePrefix         = "attribute."
	listenerAttributePrefix = "listener-attribute."
)

// edit is a stranger's change.
type edit struct {
	route                          awssim.Route
	health                         awssim.HealthCheck
	attributes, listenerAttributes map[string]string
}

func (r *reader) readEdit(n *node) edit {
	e := edit{attributes: map[string]string{}, listenerAttributes: map[string]string{}}
	seconds := func(n *node) int32 { return int32(r.number(1, 3600)(n)) }
	known := fields{
		"protocol": into(&e.route.Protocol, r.text), "certificate": into(&e.route.Certificate, r.text),
		"tls-policy": into(&e.route.TLSPolicy, r.text), "alpn": into(&e.route.ALPN, r.text),
		"health-protocol": into(&e.health.Protocol, r.text), "health-port": into(&e.health.Port, r.text),
		"health-path": into(&e.health.Path, r.text), "health-matcher": into(&e.health.Matcher, r.text),
		"health-interval": into(&e.health.Interval, seconds), "health-timeout": into(&e.health.Timeout, seconds),
		"healthy-threshold": into(&e.health.HealthyThreshold, seconds), "unhealthy-threshold": into(&e.health.UnhealthyThreshold, seconds),
	}
	known.withPrefix(n, attributePrefix, func(name string, n *node) { e.attributes[name] = r.text(n) })
	known.withPrefix(n, listenerAttributePrefix, func(name string, n *node) { e.listenerAttributes[name] = r.text(n) })
	r.object(n, "setting", known)
	return e
}

func (x *run) edit(f ref, e edit) error {
	if !e.route.Equal(awssim.Route{}) {
		l, err := x.listener(f)
		if err == nil {
			err = x.aws.ModifyListener(l.ARN, e.route)
		}
		if err != nil {
			return err
		}
	}
	if len(e.listenerAttributes) > 0 {
		l, err := x.listener(f)
		if err == nil {
			err = x.aws.SetListenerAttributes(l.ARN, e.listenerAttributes)
		}
		if err != nil {
			return err
		}
	}
	if e.health != (awssim.HealthCheck{}) {
		if err := x.with(f, func(arn string) error { return x.aws.SetHealthCheck(arn, e.health) }); err != nil {
			return err
		}
	}
	if len(e.attributes) == 0 {
		return nil
	}
	return x.with(f, func(arn string) error { return x.aws.SetAttributes(arn, e.attributes) })
}

func configOf(l awssim.Listener, g awssim.Group) map[string]string {
	number := func(n int32) string { return strconv.Itoa(int(n)) }
	h := g.Health
	config := map[string]string{
		"protocol": l.Protocol, "certificate": l.Certificate, "tls-policy": l.TLSPolicy, "alpn": l.ALPN, "redirect-to": l.Redirect.Port,
		"group": g.Name, "target-protocol": g.Protocol, "protocol-version": g.ProtocolVersion,
		"target-type": g.TargetType, "ip-address-type": g.AddressType,
		"health-protocol": h.Protocol, "health-port": h.Port, "health-path": h.Path, "health-matcher": h.Matcher,
		"health-interval": number(h.Interval), "health-timeout": number(h.Timeout),
		"healthy-threshold": number(h.HealthyThreshold), "unhealthy-threshold": number(h.UnhealthyThreshold),
	}
	for name, value := range g.Attributes {
		config[attributePrefix+name] = value
	}
	for name, value := range l.AllAttributes() {
		config[listenerAttributePrefix+name] = value
	}
	return config
}

func (r *reader) configCheck(key, value *node) check {
	f, wanted := r.groupRef(key), r.words(value)
	known := slices.Sorted(maps.Keys(configOf(awssim.Listener{}, awssim.Group{})))
	for _, word := range value.keys {
		if !strings.HasPrefix(word.text, attributePrefix) && !strings.HasPrefix(word.text, listenerAttributePrefix) && !slices.Contains(known, word.text) {
			r.unknown(word, "setting", word.text, known)
		}
	}
	return check{key.line, fmt.Sprintf("%s has %s", f, value), func(x *run) string {
		l, err := x.listener(f)
		g, ok := x.aws.Group(x.ids[f.String()])
		if f.port != 0 && err != nil || f.port == 0 && !ok {
			return "it does not exist"
		}
		var differences []string
		config := configOf(l, g)
		for _, word := range slices.Sorted(maps.Keys(wanted)) {
			if config[word] != wanted[word] {
				differences = append(differences, word+" is "+cmp.Or(config[word], "not set"))
			}
		}
		return strings.Join(differences, ", ")
	}}
}
