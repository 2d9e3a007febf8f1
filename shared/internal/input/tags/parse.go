// Package tags turns a resource's tags into a declaration.
package tags

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/input/suggest"
	"github.com/elbsync/elbsync/shared/internal/model"
)

const (
	defaultMinHealthy = 1
	matchForm         = api.TagMatch + "KEY"
	listenerForm      = api.TagListener + "PORT"
)

// Parse reads the tags of a resource of the given kind. Tags that are not elbsync's are ignored.
func Parse(kind api.Kind, tags map[string]string) model.Declaration {
	p := parser{kind: kind, firstKey: map[string]string{}, faults: map[string][]error{}}
	p.Mode, p.Members.MinHealthy = api.ModeOff, defaultMinHealthy
	for _, key := range slices.Sorted(maps.Keys(tags)) {
		p.readTag(key, tags[key])
	}
	if p.Mode != api.ModeOff && len(p.Members.Selector) == 0 && kind != api.KindGateway {
		p.fail(matchForm, errors.New("missing; no instance is selected without one, such as elbsync:match:role = web"))
	}
	if p.modeUnknown {
		p.Mode = ""
	}
	for _, key := range slices.Sorted(maps.Keys(p.faults)) {
		for _, err := range p.faults[key] {
			p.Errors = append(p.Errors, key+": "+err.Error())
		}
	}
	for _, word := range []string{wordPorts, wordInterface, wordMinHealthy, wordGuard} {
		if lo.HasKey(p.firstKey, word) {
			p.Given = append(p.Given, api.TagPrefix+word)
		}
	}
	slices.SortFunc(p.listeners, func(a, b listenerTag) int { return cmp.Compare(a.Port, b.Port) })
	p.Desired, p.Digest = p.desired(), digest(p.Members, p.ports, p.listeners)
	return p.Declaration
}

type parser struct {
	model.Declaration
	kind      api.Kind
	ports     []int32
	listeners []listenerTag
	// firstKey maps each thing that was declared to the key that declared it first.
	firstKey    map[string]string
	modeUnknown bool
	faults      map[string][]error
}

// desired gives every group its members. That has to wait until all tags have been read.
func (p *parser) desired() (d model.Desired) {
	addGroup := func(group model.Group, ports ...int32) {
		group.Members = p.Members
		group.Members.Ports = ports
		d.Groups = append(d.Groups, group)
	}
	if !p.hasListeners() {
		addGroup(model.Group{Existing: true}, p.ports...)
	}
	for _, l := range p.listeners {
		d.Listeners = append(d.Listeners, l.Listener)
		if len(l.Default.Forward) > 0 {
			addGroup(l.group, l.targetPort)
		}
	}
	return d
}

// fail records what is wrong with a tag. A nil error is left out.
func (p *parser) fail(key string, errs ...error) {
	p.faults[key] = append(p.faults[key], lo.Compact(errs)...)
}

func (p *parser) readTag(key, value string) {
	name, ours := keyName(key)
	if !ours {
		if word := mistypedPrefix(key); word != "" {
			p.Tagged = true
			p.fail(key, fmt.Errorf("the prefix looks mistyped; did you mean %s? Correct the tag or remove it", tagForm(word)))
		}
		return
	}
	if name == wordOwner {
		return
	}
	p.Tagged = true
	if p.kind == api.KindGateway {
		p.fail(key, errors.New("a Gateway Load Balancer takes no elbsync tags; tag its target group instead"))
	}
	word, argument, _ := strings.Cut(name, ":")
	switch {
	case name == wordEnabled:
		if err := p.readEnabled(key, value); err != nil {
			p.Mode, p.modeUnknown = "", true
			p.fail(key, err)
		}
	case p.kind == api.KindGateway:
	case word == wordMatch:
		p.fail(key, p.readMatch(key, argument, value))
	case word == wordListener:
		p.fail(key, p.readListener(key, argument, value)...)
	case name == wordPorts:
		p.fail(key, p.readPorts(key, value))
	case name == wordInterface:
		index, err := interfaceSpan.parse(value)
		if err == nil {
			err = declare(p, wordInterface, key, &p.Members.Interface, index)
		}
		p.fail(key, err)
	case name == wordMinHealthy:
		count, err := minHealthySpan.parse(value)
		if err == nil {
			err = declare(p, wordMinHealthy, key, &p.Members.MinHealthy, int(count))
		}
		p.fail(key, err)
	case name == wordGuard:
		guard, err := oneOf("standard", "strict")(value)
		if err == nil {
			err = declare(p, wordGuard, key, &p.Members.Strict, guard == "strict")
		}
		p.fail(key, err)
	case name == wordDrain:
		p.fail(key, errors.New("belongs on an instance; remove it here, and tag the instances to drain"))
	default:
		p.fail(key, p.unknownTag(word))
	}
}

// declare stores a value, unless another spelling of the same key gave a different one.
func declare[T any](p *parser, thing, key string, field *T, value T) error {
	first, repeated := p.firstKey[thing]
	if !repeated {
		p.firstKey[thing], *field = key, value
	} else if !reflect.DeepEqual(*field, value) {
		return fmt.Errorf("means the same as the tag %q but disagrees with it; remove one", first)
	}
	return nil
}

func (p *parser) readEnabled(key, value string) error {
	// A stop switch must fail towards stopping, so it is read however it is spelled.
	if slices.Contains([]string{"false", "off", "no", "disabled", "0"}, fold(value)) {
		p.SwitchedOff = true
		return declare(p, wordEnabled, key, &p.Mode, api.ModeOff)
	}
	word, err := oneOf("true", "observe", "false")(value)
	if err != nil {
		return err
	}
	if !strings.EqualFold(key, api.TagEnabled) || !strings.EqualFold(value, word) {
		return fmt.Errorf("%q = %q has stray spaces; IAM reads this tag too, and ignores only letter case, so write %s = %s without them",
			key, value, api.TagEnabled, word)
	}
	return declare(p, wordEnabled, key, &p.Mode, lo.Ternary(word == "true", api.ModeSync, api.ModeObserve))
}

func (p *parser) readMatch(key, name, value string) error {
	if strings.TrimSpace(name) == "" {
		return errors.New("names no instance tag; accepted: " + matchForm)
	}
	if p.Members.Selector == nil {
		p.Members.Selector = model.Selector{}
	}
	wanted := p.Members.Selector[name]
	if err := declare(p, wordMatch+":"+name, key, &wanted, []string{value}); err != nil {
		return err
	}
	p.Members.Selector[name] = wanted
	// Trimming could select other instances, and keeping the space most likely selects none.
	for _, text := range []string{name, value} {
		if trimmed := strings.TrimSpace(text); trimmed != text {
			return fmt.Errorf("%q starts or ends with a space, and instance tags are compared exactly; did you mean %q?", text, trimmed)
		}
	}
	return nil
}

func (p *parser) readListener(key, portText, value string) []error {
	if !p.hasListeners() {
		return []error{errors.New("only an Application or Network Load Balancer takes listeners, and this gets membership only; remove the tag")}
	}
	port, err := portSpan.parse(portText)
	if err != nil {
		return []error{fmt.Errorf("the port in %s: %w", listenerForm, err)}
	}
	listener, errs := parseListener(p.kind, port, value)
	i := slices.IndexFunc(p.listeners, func(l listenerTag) bool { return l.Port == port })
	if i < 0 {
		i, p.listeners = len(p.listeners), append(p.listeners, listenerTag{})
	}
	return append(errs, declare(p, fmt.Sprint(wordListener, port), key, &p.listeners[i], listener))
}

func (p *parser) readPorts(key, value string) error {
	if p.kind != api.KindTargetGroup {
		return errors.New("belongs on a target group of your own; a load balancer's listeners set their target ports")
	}
	words := strings.Fields(value)
	if len(words) == 0 {
		return fmt.Errorf("is empty; accepted: ports from %s with spaces between, or no tag for the group's own port", portSpan)
	}
	ports, err := lo.MapErr(words, func(word string, _ int) (int32, error) { return portSpan.parse(word) })
	if err != nil {
		return fmt.Errorf("%w, with spaces between ports", err)
	}
	slices.Sort(ports)
	return declare(p, wordPorts, key, &p.ports, slices.Compact(ports))
}

func (p *parser) hasListeners() bool {
	return p.kind == api.KindApplication || p.kind == api.KindNetwork
}

func (p *parser) unknownTag(word string) error {
	words := []string{wordEnabled, wordMatch, wordInterface, wordMinHealthy, wordGuard}
	if p.hasListeners() {
		words = append(words, wordListener)
	} else if p.kind == api.KindTargetGroup {
		words = append(words, wordPorts)
	}
	// A word with the wrong separator after it, as in listener-443, is nearest to that word.
	nearest := suggest.Nearest(word, words)
	forms := make([]string, len(words))
	for i, known := range words {
		forms[i] = tagForm(known)
		if strings.HasPrefix(word, known) {
			nearest = known
		}
	}
	if nearest != "" {
		nearest = tagForm(nearest)
	}
	return fmt.Errorf("unknown tag; %s", suggest.Hint(nearest, forms))
}

// tagForm is how the docs write the key that has this word.
func tagForm(word string) string {
	switch word {
	case wordMatch:
		return matchForm
	case wordListener:
		return listenerForm
	}
	return api.TagPrefix + word
}
