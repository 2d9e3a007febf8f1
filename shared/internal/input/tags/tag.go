package tags

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/input/suggest"
)

// readTag reads what one tag says of the whole resource, and gathers the tags of listeners, groups and rules.
func (p *parser) readTag(key, value string) {
	name, ours := keyName(key)
	if !ours {
		if word := mistypedPrefix(key, lo.Ternary(p.newTags, allTagWords, tagWords)); word != "" {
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
	case word == wordMatch, word == wordMatchAny:
		p.fail(key, p.readMatch(key, word, argument, value))
	case word == wordListener, word == wordGroup, word == wordRule:
		p.fail(key, p.gather(word, argument, typedText{key, value}))
	case name == wordPortsTag:
		p.fail(key, p.readPortsTag(key, value))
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
	case lo.HasKey(addOnReaders, name):
		p.readAddOn(name, key, value)
	case name == wordDrain, name == wordDrainReason:
		p.fail(key, errors.New("belongs on an instance; remove it here, and tag the instances to drain"))
	default:
		p.fail(key, p.unknownTag(word))
	}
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

func (p *parser) readPortsTag(key, value string) error {
	if p.kind != api.KindTargetGroup {
		return errors.New("belongs on a target group of your own; on a load balancer, give a listener or a group " + keyTargetPortTag + "=KEY")
	}
	name, err := readInstanceKey(value)
	if err != nil {
		return err
	}
	return declare(p, wordPortsTag, key, &p.Members.PortsTag, name)
}

func (p *parser) unknownTag(word string) error {
	words := []string{wordEnabled, wordMatch, wordMatchAny, wordInterface, wordMinHealthy, wordGuard}
	switch p.kind {
	case api.KindApplication:
		words = append(words, wordListener, wordGroup, wordRule, wordDNSName, wordWebACL, wordShield)
	case api.KindNetwork:
		words = append(words, wordListener, wordGroup, wordDNSName)
	case api.KindClassic:
		words = append(words, wordDNSName, wordShield)
	case api.KindTargetGroup:
		words = append(words, wordPorts, wordPortsTag)
	default:
	}
	nearest := suggest.Nearest(strings.TrimPrefix(word, "target-"), words)
	forms := make([]string, len(words))
	for i, known := range words {
		forms[i] = tagForm(known)
		// A word with the wrong separator after it, as in listener-443, is nearest to that word.
		if strings.HasPrefix(word, known) && !strings.HasPrefix(nearest, known) {
			nearest = known
		}
	}
	if nearest != "" {
		nearest = tagForm(nearest)
	}
	return fmt.Errorf("unknown tag; %s", suggest.Hint(nearest, forms))
}
