package histories

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
)

// This file says what the tags of a load balancer that routes were meant to say. It writes tags and never parses them.

// A site is such a declaration. It is always valid.
type site struct {
	Kind kind
	// Roles is the load balancer's own selector. Without it, each group has one.
	Roles  []string
	Groups map[string]siteGroup
	Fronts map[int32]front
	// OwnTags gives each setting a tag of its own.
	OwnTags bool
}

// A siteGroup is a named group or a listener's own. The zero value gives no setting.
type siteGroup struct {
	Roles                     []string
	Port                      int32
	PortTag, IP, Auto, Sticky bool
	NeedsTwo                  bool
}

// A front is a listener. Port 443 ends TLS.
type front struct {
	Default siteAction
	// Own is its group, if Default is zero.
	Own         siteGroup
	Maintenance bool
	Rules       map[int32]siteRule
	Extras      []string
	Tuned       bool
}

type siteAction struct {
	Forward []weighted
	// Answer is the setting of a redirect or a fixed response.
	Answer string
}

type weighted struct {
	Group  string
	Weight int32
}

type siteRule struct {
	// When is an index of conditions.
	When int
	siteAction
}

// A place is a listener's default action, which has the priority 0, or one of its rules.
type place struct{ port, priority int32 }

const (
	toHTTPS     = "redirect-to=443"
	toHost      = "redirect-host=www.example.org"
	toPath      = "redirect-path=/new"
	forbidden   = "respond=403"
	maintenance = "respond=503"

	portsTag       = "ports"
	parkedPriority = 50000
)

// conditions holds each as a tag and as ELB has it.
var conditions = []struct {
	tag  []string
	live []string
}{
	{[]string{"path-prefix=/api"}, []string{"path-pattern is /api or /api/*"}},
	{[]string{"host=.example.com"}, []string{"host-header is *.example.com"}},
	{[]string{"method=POST", "path=/api/cart"}, []string{"http-request-method is POST", "path-pattern is /api/cart"}},
	{[]string{"header.x-beta=on", "source-ip=198.51.100.0/24"}, []string{"http-header x-beta is on", "source-ip is 198.51.100.0/24"}},
}

// A client sends one kind of request, which meets some of the conditions.
type client struct {
	awssim.Request
	meets []int
}

var clients = []client{
	{},
	{awssim.Request{Path: "/api"}, []int{0}},
	{awssim.Request{Host: "old.example.com"}, []int{1}},
	{awssim.Request{Method: "POST", Path: "/api/cart"}, []int{0, 2}},
	{awssim.Request{Headers: map[string]string{"x-beta": "on"}}, []int{3}},
}

// tunings holds the listener attribute that a tuned listener has, with its value.
var tunings = map[kind][2]string{alb: {"routing.http.response.server.enabled", "false"}, nlb: {"tcp.idle_timeout.seconds", "600"}}

func sortedKeys[K int32 | string, V any](m map[K]V) []K { return slices.Sorted(maps.Keys(m)) }

func (s site) clone() site {
	s.Groups, s.Fronts = maps.Clone(s.Groups), maps.Clone(s.Fronts)
	for port, f := range s.Fronts {
		f.Rules = lo.Assign(f.Rules)
		s.Fronts[port] = f
	}
	return s
}

func (a siteAction) isZero() bool { return len(a.Forward) == 0 && a.Answer == "" }

func (a siteAction) weight(group string) (weight int32, named bool) {
	to, named := lo.Find(a.Forward, func(to weighted) bool { return to.Group == group })
	return to.Weight, named
}

func ownID(port int32) string { return strconv.Itoa(int(port)) }

// at returns what is declared in a place. A listener's own group is named by its port, and a maintenance page keeps the groups.
func (s site) at(p place) (siteRule, bool) {
	f, declared := s.Fronts[p.port]
	if !declared || p.priority != 0 {
		rule, declared := f.Rules[p.priority]
		return rule, declared
	}
	rule := siteRule{siteAction: f.Default}
	if f.Default.isZero() {
		rule.Forward = []weighted{{ownID(p.port), 1}}
	}
	if f.Maintenance {
		rule.Answer = maintenance
	}
	return rule, true
}

func (s site) places() (all []place) {
	for _, port := range sortedKeys(s.Fronts) {
		all = append(all, place{port, 0})
		for _, priority := range sortedKeys(s.Fronts[port].Rules) {
			all = append(all, place{port, priority})
		}
	}
	return all
}

// placeFor returns where the tags send the client.
func (s site) placeFor(port int32, c client) place {
	rules := s.Fronts[port].Rules
	priority, _ := lo.Find(sortedKeys(rules), func(priority int32) bool { return slices.Contains(c.meets, rules[priority].When) })
	return place{port, priority}
}

func (p place) tag() string {
	if p.priority == 0 || p.priority == parkedPriority {
		return fmt.Sprint("elbsync:listener:", p.port)
	}
	return fmt.Sprintf("elbsync:rule:%d:%d", p.port, p.priority)
}

// allGroups returns the named groups and the listeners' own, with their defaults filled in.
func (s site) allGroups() map[string]siteGroup {
	all := maps.Clone(s.Groups)
	for port, f := range s.Fronts {
		if f.Default.isZero() {
			f.Own.Port = lo.CoalesceOrEmpty(f.Own.Port, port)
			all[ownID(port)] = f.Own
		}
	}
	for id, g := range all {
		g.Roles = lo.CoalesceSliceOrEmpty(g.Roles, s.Roles)
		all[id] = g
	}
	return all
}

// optional reports whether the group is the own one of a listener whose tag has nothing but a fixed response.
func (s site) optional(id string) bool {
	return lo.SomeBy(listenerPorts, func(port int32) bool {
		return id == ownID(port) && s.Fronts[port].Maintenance && len(s.Fronts[port].Own.settings()) == 0
	})
}

func (s site) valid() bool {
	groups := s.allGroups()
	for _, p := range s.places() {
		rule, _ := s.at(p)
		sticky := lo.SomeBy(rule.Forward, func(to weighted) bool { return groups[to.Group].Sticky })
		switch {
		case s.Kind == nlb && (p.priority != 0 || rule.Answer != "" || p.port == 443 && (s.Fronts[443].Tuned || sticky && len(rule.Forward) > 1)),
			rule.Answer == toPath && rule.When != 0,
			p.port == 443 && (rule.Answer == toHTTPS || s.Fronts[443].Default.Answer == toHTTPS),
			len(rule.Forward) > 0 && lo.EveryBy(rule.Forward, func(to weighted) bool { return to.Weight == 0 }),
			lo.SomeBy(rule.Forward, func(to weighted) bool { return !lo.HasKey(groups, to.Group) }):
			return false
		}
	}
	return len(s.Groups) > 0 && lo.EveryBy(lo.Values(groups), func(g siteGroup) bool { return len(g.Roles) > 0 })
}

func selectorOf(roles []string, separator string) string {
	return lo.Ternary(len(roles) > 1, "match-any", "match") + separator + "role=" + strings.Join(roles, "+")
}

func (g siteGroup) settings() []string {
	return lo.Compact([]string{
		lo.Ternary(len(g.Roles) > 0, selectorOf(g.Roles, "."), ""), lo.Ternary(g.Port > 0, fmt.Sprint("target-port=", g.Port), ""),
		lo.Ternary(g.PortTag, "target-port-tag="+portsTag, ""), lo.Ternary(g.IP, "target-type=ip", ""), lo.Ternary(g.Auto, "replace=auto", ""),
		lo.Ternary(g.Sticky, "attribute.stickiness.enabled=true", ""), lo.Ternary(g.NeedsTwo, "min-healthy=2", ""),
	})
}

func (a siteAction) settings() []string {
	if len(a.Forward) == 0 {
		return lo.Compact([]string{a.Answer})
	}
	return []string{"forward=" + strings.Join(lo.Map(a.Forward, func(to weighted, _ int) string { return fmt.Sprint(to.Group, ":", to.Weight) }), "+")}
}

func (s site) tags() map[string]string {
	tags := map[string]string{"elbsync:enabled": on}
	apart := func(prefix string, settings ...string) {
		for _, setting := range settings {
			key, value, _ := strings.Cut(setting, "=")
			tags[prefix+":"+key] = value
		}
	}
	put := func(key string, settings []string) {
		if tags[key] = strings.Join(settings, " "); s.OwnTags && len(settings) > 0 {
			tags[key] = settings[0]
			apart(key, settings[1:]...)
		}
	}
	if len(s.Roles) > 0 {
		apart("elbsync", selectorOf(s.Roles, ":"))
	}
	for name, g := range s.Groups {
		put("elbsync:group:"+name, g.settings())
	}
	for port, f := range s.Fronts {
		key, settings := place{port, 0}.tag(), lo.Ternary(f.Default.isZero(), f.Own.settings(), f.Default.settings())
		if port == 443 {
			settings = append([]string{"protocol=" + lo.Ternary(s.Kind == alb, "HTTPS", "TLS")}, settings...)
			apart(key, "certificate="+issued)
		}
		if f.Tuned {
			settings = append(settings, "listener-attribute."+tunings[s.Kind][0]+"="+tunings[s.Kind][1])
		}
		if put(key, settings); f.Maintenance {
			apart(key, maintenance)
		}
		for _, arn := range f.Extras {
			apart(key, "extra-certificate."+strings.TrimPrefix(arn, certificates)+"="+arn)
		}
		for priority, rule := range f.Rules {
			put(place{port, priority}.tag(), slices.Concat(conditions[rule.When].tag, rule.settings()))
		}
	}
	return tags
}

// portValues holds what an instance's tag may say, with the ports that it means. A bad value means none.
var portValues = map[string][]int32{"8443": {8443}, "8080 8443": {8080, 8443}, "80,443": {80, 443}, "9080": {9080}, "http": nil, "70000": nil}

// portsOf returns the ports on which the group wants the instance, and whether its tag is readable.
func (g siteGroup) portsOf(in awssim.Instance) (ports []int32, readable bool) {
	value, tagged := in.Tags[portsTag]
	switch {
	case in.State != awssim.Running || in.Tags["elbsync:drain"] != "" || !slices.Contains(g.Roles, in.Tags["role"]):
		return nil, true
	case g.PortTag && tagged:
		return portValues[value], portValues[value] != nil
	}
	return []int32{g.Port}, true
}

func (g siteGroup) fits(live awssim.Group) bool { return g.IP == (live.TargetType == "ip") }

// idIn returns the name or the port for which elbsync made a group.
func idIn(groupARN string) string {
	_, rest, _ := strings.Cut(groupARN, "/shop-")
	id, _, _ := strings.Cut(rest, "-")
	return id
}
