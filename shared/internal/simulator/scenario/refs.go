package scenario

import (
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strings"

	"github.com/elbsync/elbsync/shared/api"
)

// find returns the resource of one of the kinds that has this name.
func (r *reader) find(n *node, name string, kinds ...kind) *resource {
	if res := r.byName[name]; res != nil && slices.Contains(kinds, res.kind) {
		return res
	}
	var choices, what []string
	for _, res := range r.resources {
		if slices.Contains(kinds, res.kind) {
			choices = append(choices, res.name)
		}
	}
	for _, k := range kinds {
		what = append(what, string(k))
	}
	r.unknown(n, strings.Join(what, " or "), name, choices)
	return &resource{}
}

// expand is find, where a fleet's name stands for its members.
func (r *reader) expand(n *node, name string, kinds ...kind) []*resource {
	if members := r.fleets[name]; members != nil && slices.Contains(kinds, instanceKind) {
		return members
	}
	return []*resource{r.find(n, name, kinds...)}
}

// ref names a declared resource, or with a port a load balancer's listener and the group behind it.
type ref struct {
	*resource
	port int32
	// priority makes it a rule of that listener.
	priority int32
	// made makes it a group that elbsync made for the load balancer. It is NAME or PORT, and may end in /NUMBER.
	made string
}

func (f ref) String() string {
	switch {
	case f.made != "":
		return f.name + "/" + f.made
	case f.priority != 0:
		return fmt.Sprintf("%s:%d:%d", f.name, f.port, f.priority)
	case f.port != 0:
		return fmt.Sprintf("%s:%d", f.name, f.port)
	}
	return f.name
}

// declared reports whether f is the resource itself, and not something of a load balancer's.
func (f ref) declared() bool { return f == ref{resource: f.resource} }

func (r *reader) listenerRef(n *node) ref {
	name, port, ok := strings.Cut(r.text(n), ":")
	if !ok {
		r.fail(n, "%q needs a listener's port, as in %s:443", n.text, n.text)
	}
	return ref{resource: r.find(n, name, balancerKind), port: r.port(&node{line: n.line, text: port})}
}

// routeRef reads a listener, or a rule as BALANCER:PORT:PRIORITY.
func (r *reader) routeRef(n *node) ref {
	if strings.Count(r.text(n), ":") < 2 {
		return r.listenerRef(n)
	}
	last := strings.LastIndex(n.text, ":")
	f := r.listenerRef(&node{line: n.line, text: n.text[:last]})
	f.priority = r.priority(&node{line: n.line, text: n.text[last+1:]})
	return f
}

// groupRef reads a group's name, a Classic load balancer's, BALANCER:PORT or BALANCER/NAME.
func (r *reader) groupRef(n *node) ref {
	res := r.byName[r.text(n)]
	switch {
	case res != nil && res.balancer.Kind == api.KindClassic:
		return ref{resource: res}
	case strings.Contains(n.text, "/"):
		return r.madeRef(n)
	case strings.Contains(n.text, ":") || res != nil && res.kind == balancerKind:
		return r.listenerRef(n)
	}
	return ref{resource: r.find(n, n.text, groupKind)}
}

// refs reads one name, or a list of them. BALANCER:PORT and BALANCER/NAME are groups.
func (r *reader) refs(n *node, kinds ...kind) []ref {
	return slices.Concat(list(r, n, func(n *node) (refs []ref) {
		if strings.ContainsAny(r.text(n), ":/") && slices.Contains(kinds, groupKind) {
			return []ref{r.groupRef(n)}
		}
		for _, res := range r.expand(n, n.text, kinds...) {
			refs = append(refs, ref{resource: res})
		}
		return refs
	})...)
}

// targetRef is INSTANCE[/INTERFACE][:PORT], or ADDRESS[:PORT].
type targetRef struct {
	instance *resource
	nic      int
	address  string
	port     int32
}

func (r *reader) target(n *node) (targets []targetRef) {
	var t targetRef
	name := r.text(n)
	if host, port, err := net.SplitHostPort(name); err == nil {
		name, t.port = host, r.port(&node{line: n.line, text: port})
	}
	if address, err := netip.ParseAddr(name); err == nil {
		t.address = address.String()
		return []targetRef{t}
	}
	name, nic, ok := strings.Cut(name, "/")
	if ok {
		t.nic = r.number(0, 15)(&node{line: n.line, text: nic})
	}
	for _, t.instance = range r.expand(n, name, instanceKind) {
		targets = append(targets, t)
	}
	return targets
}

func (r *reader) targets(n *node) []targetRef { return slices.Concat(list(r, n, r.target)...) }
