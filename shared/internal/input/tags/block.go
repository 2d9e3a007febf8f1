package tags

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
)

// blockID names a listener, a named group or a rule. It has only the fields that its word needs.
type blockID struct {
	word  string
	place model.Place
	group model.GroupID
}

// tag is the one spelling of the main tag's key.
func (id blockID) tag() string {
	if id.word == wordGroup {
		return id.group.Tag()
	}
	return id.place.Tag()
}

// block holds the tags that declare one listener, group or rule.
type block struct {
	blockID
	// mains has the main tag in each spelling that it was given in.
	mains []typedText
	own   []ownTag
}

// typedText is a value, with the key of the tag that holds it exactly as it was typed.
type typedText struct{ tag, text string }

// ownTag is a tag that gives one setting.
type ownTag struct {
	typedText
	setting string
}

var prioritySpan = span{least: 1, most: model.ParkedPriority - 1}

// gather files a tag under its block. It is read later, once all that it can refer to is known.
func (p *parser) gather(word, argument string, tag typedText) error {
	switch {
	case !p.hasListeners() && word == wordRule:
		return errors.New("only an Application Load Balancer takes rules, and this gets membership only; remove the tag")
	case !p.hasListeners():
		return fmt.Errorf("only an Application or Network Load Balancer takes %ss, and this gets membership only; remove the tag", word)
	case word == wordRule && p.kind != api.KindApplication:
		return errors.New("a rule " + needsALB)
	}
	// The key is split only as far as the block's name, since a setting can have colons.
	length := strings.Count(tagArguments[word], ":")
	parts := strings.SplitN(argument, ":", length+1)
	id, err := readBlockID(word, parts)
	if err != nil {
		return err
	}
	if p.blocks[id] == nil {
		p.blocks[id] = &block{blockID: id}
	}
	if b := p.blocks[id]; len(parts) > length {
		b.own = append(b.own, ownTag{tag, parts[length]})
		p.SettingTags = append(p.SettingTags, id.tag()+":"+settingKey(parts[length]))
	} else {
		b.mains = append(b.mains, tag)
	}
	return nil
}

func readBlockID(word string, parts []string) (id blockID, err error) {
	id.word = word
	if word == wordGroup {
		if id.group, err = readGroupName(parts[0]); err != nil {
			return id, fmt.Errorf("the name in %s: %w", tagForm(word), err)
		}
		return id, nil
	}
	if id.place.Port, err = portSpan.parse(parts[0]); err != nil {
		return id, fmt.Errorf("the port in %s: %w", tagForm(word), err)
	}
	if word == wordRule {
		if id.place.Priority, err = prioritySpan.parse(lo.NthOrEmpty(parts, 1)); err != nil {
			return id, fmt.Errorf("the priority in %s: %w", tagForm(word), err)
		}
	}
	return id, nil
}

// declared returns, in order, the blocks with this word that have their main tag.
func (p *parser) declared(word string) []*block {
	blocks := lo.Filter(lo.Values(p.blocks), func(b *block, _ int) bool { return b.word == word && len(b.mains) > 0 })
	slices.SortFunc(blocks, func(a, b *block) int {
		return cmp.Or(cmp.Compare(a.place.Port, b.place.Port), cmp.Compare(a.place.Priority, b.place.Priority), cmp.Compare(a.group, b.group))
	})
	return blocks
}

func (p *parser) refuseOrphans() {
	for _, b := range p.blocks {
		if len(b.mains) > 0 {
			continue
		}
		for _, own := range b.own {
			p.fail(own.tag, fmt.Errorf("is a setting of %s, and that tag is missing; add it, or remove this one", b.tag()))
		}
	}
}

// readBlock reads each spelling of the main tag together with the settings' own tags. They must all agree.
func readBlock[T any](p *parser, b *block, read func(*settings) T) (result T) {
	for _, main := range b.mains {
		s := newSettings(b.word, main, b.own, p.fail)
		p.newSettings = p.newSettings || slices.ContainsFunc(lo.Keys(s.typed), isNewSetting)
		p.fail(main.tag, declare(p, b.tag(), main.tag, &result, read(s)))
	}
	return result
}
