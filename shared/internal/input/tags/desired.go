package tags

import (
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/input/suggest"
	"github.com/elbsync/elbsync/shared/internal/model"
)

// readDesired reads the blocks. Groups come before listeners and listeners before rules, because a listener
// can name groups, and a rule can name both.
func (p *parser) readDesired() {
	if !p.hasListeners() {
		p.Groups = []model.Group{{Existing: true, Members: p.Members}}
		p.Groups[0].Members.Ports = p.ports
		return
	}
	p.refuseOrphans()
	lb := balancer{kind: p.kind, members: p.Members}
	for _, b := range p.declared(wordGroup) {
		lb.named = append(lb.named, readBlock(p, b, func(s *settings) model.Group { return lb.readNamedGroup(s, b.group) }))
	}
	for _, b := range p.declared(wordListener) {
		l := readBlock(p, b, func(s *settings) listenerTag { return lb.readListener(s, b.place.Port) })
		p.Listeners = append(p.Listeners, l.Listener)
		if l.group.ID != "" {
			p.Groups = append(p.Groups, l.group)
		}
	}
	p.Groups = append(p.Groups, lb.named...)
	for _, b := range p.declared(wordRule) {
		p.addRule(lb, b)
	}
	p.checkLoops()
}

// balancer is what a load balancer's listeners, groups and rules are read against.
type balancer struct {
	kind    api.Kind
	members model.Members
	named   []model.Group
}

func (p *parser) addRule(lb balancer, b *block) {
	i := slices.IndexFunc(p.Listeners, func(l model.Listener) bool { return l.Port == b.place.Port })
	if i < 0 {
		ports := lo.Map(p.Listeners, func(l model.Listener, _ int) string { return fmt.Sprint(l.Port) })
		p.fail(b.mains[0].tag, fmt.Errorf("no listener is declared on port %d; %s",
			b.place.Port, addOrChoose(model.ListenerTag(b.place.Port), fmt.Sprint(b.place.Port), ports)))
		return
	}
	l := &p.Listeners[i]
	l.Rules = append(l.Rules, readBlock(p, b, func(s *settings) model.Rule { return lb.readRule(s, *l, b.place.Priority) }))
}

// addOrChoose is the advice for a reference to something that no tag declares.
func addOrChoose(tag, typed string, declared []string) string {
	advice := "add the tag " + tag
	if len(declared) > 0 {
		advice += ", or use one of: " + strings.Join(declared, ", ")
	}
	if nearest := suggest.Nearest(typed, declared); nearest != "" {
		return "did you mean " + nearest + "? Otherwise " + advice
	}
	return advice
}

// typedKey returns the key of a main tag as it was typed, given its one spelling.
func (p *parser) typedKey(tag string) string { return p.firstKey[tag] }
