package plan

import (
	"maps"
	"slices"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
)

// guardLostTags decides whether a declaration that has lost tags may replace the one in the catalog.
func (s ResourceState) guardLostTags() verdict {
	return guard(s, s.Options.Force, losesTagsAfterGrace, losesSelectorKeysUnlessStrict)
}

func losesTagsAfterGrace(s ResourceState) verdict {
	lost := slices.Concat(s.lostSelectorKeys(), s.lostSettings(), s.lostSettingTags())
	if len(lost) == 0 {
		return verdict{}
	}
	return s.awaitGrace(lost[0] + " has just gone, and the earlier tags stay in force in case it comes back")
}

func losesSelectorKeysUnlessStrict(s ResourceState) verdict {
	lost := s.lostSelectorKeys()
	if len(lost) == 0 || !s.Declaration.Members.Strict {
		return verdict{}
	}
	return holdAs(api.RemovalHeld, "%s has gone and %s is strict, so the earlier selector stays in force; "+
		"put the tag back, or replay with force", lost[0], api.TagGuard)
}

// lostSelectorKeys names each key that a group has stopped selecting by. A key that has only moved
// between the resource's tags and its groups' is not lost.
func (s ResourceState) lostSelectorKeys() (names []string) {
	last := s.Record.Entry.Members.Selector
	if len(s.Record.Entry.Groups) == 0 || len(s.Declaration.Groups) == 0 {
		names = lo.Map(keysLost(last, s.Declaration.Members.Selector), func(key string, _ int) string { return matchTag(last, key) })
	}
	for _, group := range s.Declaration.Groups {
		for _, key := range keysLost(s.lastSelector(group), group.Members.Selector) {
			names = append(names, lo.Ternary(lo.HasKey(last, key), matchTag(last, key), "match."+key+" of "+group.ID.Tag()))
		}
	}
	return names
}

func keysLost(before, now model.Selector) []string {
	return lo.Without(slices.Sorted(maps.Keys(before)), lo.Keys(now)...)
}

func matchTag(selector model.Selector, key string) string {
	return lo.Ternary(len(selector[key]) > 1, api.TagMatchAny, api.TagMatch) + key
}

// lastSelector is the selector that the catalog has for the group, or that a new group would have had.
func (s ResourceState) lastSelector(want model.Group) model.Selector {
	last := s.Record.Entry
	stored, listed := lo.Find(last.Groups, func(g model.CatalogGroup) bool { return want.Existing || s.idOf(g.Name) == want.ID })
	if listed {
		return stored.Members.Selector
	}
	own := lo.OmitBy(want.Members.Selector, func(key string, values []string) bool {
		return slices.Equal(values, s.Declaration.Members.Selector[key])
	})
	return lo.Assign(last.Members.Selector, own)
}

// lostSettingTags leaves out a setting that has only moved into its main tag.
func (s ResourceState) lostSettingTags() []string {
	if s.Record.Entry.Digest == s.Declaration.Digest {
		return nil
	}
	return lo.Without(s.Record.Entry.SettingTags, s.Declaration.SettingTags...)
}

// lostSettings returns the tags whose absence would change a setting back to its default.
func (s ResourceState) lostSettings() (tagKeys []string) {
	last, before, now := s.Record.Entry, s.Record.Entry.Members, s.Declaration.Members
	if last.Digest == "" {
		return nil
	}
	changed := map[string]bool{
		api.TagInterface:  before.Interface != now.Interface,
		api.TagMinHealthy: before.MinHealthy != now.MinHealthy,
		api.TagPortsTag:   before.PortsTag != now.PortsTag,
		api.TagGuard:      before.Strict != now.Strict,
		api.TagPorts: last.Kind == api.KindTargetGroup && len(last.Groups) > 0 &&
			!slices.Equal(last.Groups[0].Members.Ports, []int32{s.Resource.Group.Port}),
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(changed)), func(key string) bool {
		return !changed[key] || slices.Contains(s.Declaration.Given, key)
	})
}

// keepLostTags leaves the earlier declaration in force during a wait. Its digest tells instance events that the tags
// have changed. A hold may stand for days, so it keeps only the selectors, and edits and repairs go on.
func (s ResourceState) keepLostTags(entry model.CatalogEntry, v verdict) []Step {
	last, kept := s.Record.Entry, []Step{{Key: lostTagsKey, Op: v.insteadOf(nil, entry.ARN, "")}}
	if v.waits() {
		entry.Members, entry.SettingTags, entry.Digest = last.Members, last.SettingTags, last.Digest
		if s.Declaration.Members.Strict {
			entry = madeStrict(entry)
		}
		return slices.Concat(kept, s.protectZones(), s.followLastValid(entry))
	}
	s.Declaration.Groups = lo.Map(s.Declaration.Groups, func(group model.Group, _ int) model.Group {
		if before := s.lastSelector(group); len(keysLost(before, group.Members.Selector)) > 0 {
			group.Members.Selector = before
		}
		return group
	})
	if len(keysLost(last.Members.Selector, entry.Members.Selector)) > 0 {
		entry.Members.Selector, s.Declaration.Members.Selector = last.Members.Selector, last.Members.Selector
	}
	return append(kept, s.followDeclaration(entry)...)
}

// madeStrict lets a stricter guard take effect during the grace, since the drain that it is meant to hold would not wait.
func madeStrict(entry model.CatalogEntry) model.CatalogEntry {
	entry.Members.Strict = true
	entry.Groups = lo.Map(entry.Groups, func(group model.CatalogGroup, _ int) model.CatalogGroup {
		group.Members.Strict = true
		return group
	})
	return entry
}
