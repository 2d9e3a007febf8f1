// Package tags turns a resource's tags into a declaration.
package tags

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
)

const defaultMinHealthy = 1

// Parse reads the tags of a resource of the given kind. Tags that are not elbsync's are ignored.
func Parse(kind api.Kind, tags map[string]string) model.Declaration {
	p := parser{kind: kind, firstKey: map[string]string{}, faults: map[string][]error{}, blocks: map[blockID]*block{}}
	p.Mode, p.Members.MinHealthy = api.ModeOff, defaultMinHealthy
	p.newTags = slices.ContainsFunc(lo.Keys(tags), isNewTag)
	for _, key := range slices.Sorted(maps.Keys(tags)) {
		p.readTag(key, tags[key])
	}
	p.readDesired()
	p.checkSelectors()
	if p.modeUnknown {
		p.Mode = ""
	}
	for _, word := range []string{wordPorts, wordInterface, wordMinHealthy, wordGuard, wordPortsTag} {
		if lo.HasKey(p.firstKey, word) {
			p.Given = append(p.Given, api.TagPrefix+word)
		}
	}
	slices.Sort(p.SettingTags)
	p.SettingTags = slices.Compact(p.SettingTags)
	p.Errors, p.Digest = p.messages(), digest(p.Members, p.ports, p.Desired)
	return p.Declaration
}

type parser struct {
	model.Declaration
	kind   api.Kind
	ports  []int32
	blocks map[blockID]*block
	// firstKey maps each thing that was declared to the key that declared it first.
	firstKey    map[string]string
	modeUnknown bool
	// newTags and newSettings tell that the resource uses a tag, or a setting, that the first release did not have.
	newTags, newSettings bool
	faults               map[string][]error
}

// fail records what is wrong with a tag. A nil error is left out.
func (p *parser) fail(key string, errs ...error) {
	p.faults[key] = append(p.faults[key], lo.Compact(errs)...)
}

// messages gives the faults in the order of their tags. A setting's own tag is read once for each
// spelling of its main tag, so its faults can repeat.
func (p *parser) messages() (messages []string) {
	for _, key := range slices.Sorted(maps.Keys(p.faults)) {
		for _, err := range p.faults[key] {
			messages = append(messages, key+": "+err.Error())
		}
	}
	if len(messages) == 0 {
		return nil
	}
	return lo.Uniq(messages)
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

func (p *parser) hasListeners() bool {
	return p.kind == api.KindApplication || p.kind == api.KindNetwork
}
