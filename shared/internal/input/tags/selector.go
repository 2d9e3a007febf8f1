package tags

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
)

const maxInstanceKey = 128

func (p *parser) readMatch(key, word, name, text string) error {
	if strings.TrimSpace(name) == "" {
		return errors.New("names no instance tag; accepted: " + tagForm(word))
	}
	if p.Members.Selector == nil {
		p.Members.Selector = model.Selector{}
	}
	values, wrong := readAccepted(name, text, word == wordMatchAny)
	wanted := p.Members.Selector[name]
	if err := declare(p, wordMatch+":"+name, key, &wanted, values); err != nil {
		return err
	}
	p.Members.Selector[name] = wanted
	return wrong
}

// readSelector returns the load balancer's selector, with a group's own keys added or in their place.
func readSelector(s *settings, inherited model.Selector) model.Selector {
	own := model.Selector{}
	for _, key := range slices.Concat(s.keysOf(matchPrefix), s.keysOf(matchAnyPrefix)) {
		_, name, _ := strings.Cut(key, ".")
		for _, given := range s.typed[key] {
			values, err := readAccepted(name, given.text, strings.HasPrefix(key, matchAnyPrefix))
			if first, repeated := own[name]; !repeated {
				own[name] = values
			} else if !slices.Equal(first, values) {
				err = fmt.Errorf("the instance tag %q is given as both %q and %q; remove one", name, first, values)
			}
			if err != nil {
				s.fail(given.tag, fmt.Errorf("%s: %w", key, err))
			}
		}
	}
	if len(own) == 0 {
		return inherited
	}
	return lo.Assign(inherited, own)
}

// readAccepted returns the values that an instance's tag may have. It returns them even if they are wrong.
func readAccepted(name, text string, isList bool) ([]string, error) {
	values := []string{text}
	if isList {
		values = sortedSet(strings.Split(text, "+"))
		if values[0] == "" {
			return values, fmt.Errorf("%q has an empty value; accepted: values with + between, such as blue+green", text)
		}
	}
	for _, exact := range append([]string{name}, values...) {
		if err := checkExact(exact); err != nil {
			return values, err
		}
	}
	return values, nil
}

// checkExact refuses outer spaces. Trimming could select other instances, and keeping them most likely selects none.
func checkExact(text string) error {
	if trimmed := strings.TrimSpace(text); trimmed != text {
		return fmt.Errorf("%q starts or ends with a space, and instance tags are compared exactly; did you mean %q?", text, trimmed)
	}
	return nil
}

func readInstanceKey(text string) (string, error) {
	if strings.TrimSpace(text) == "" || utf8.RuneCountInString(text) > maxInstanceKey {
		return "", fmt.Errorf("%q is not valid; accepted: the key of an instance tag, of 1 to %d characters", text, maxInstanceKey)
	}
	return text, checkExact(text)
}

// checkSelectors demands a selector of every group. Tags in the first release's words need the resource's own, as they did then.
func (p *parser) checkSelectors() {
	if len(p.Members.Selector) > 0 || p.kind == api.KindGateway {
		return
	}
	lacking := lo.Filter(p.Groups, func(g model.Group, _ int) bool { return len(g.Members.Selector) == 0 })
	perGroup := p.hasListeners() && (p.newTags || p.newSettings)
	p.GroupsSelect = perGroup && len(lacking) == 0
	switch {
	case p.Mode == api.ModeOff:
	case perGroup:
		for _, g := range lacking {
			p.fail(p.typedKey(g.ID.Tag()), fmt.Errorf("its group has no selector, so no instance is selected; add %sKEY=VALUE here, or the tag %s",
				matchPrefix, tagForm(wordMatch)))
		}
	default:
		p.fail(tagForm(wordMatch), errors.New("missing; no instance is selected without one, such as elbsync:match:role = web"))
	}
}
