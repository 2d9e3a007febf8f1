package plan

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/input/tags"
	"github.com/elbsync/elbsync/shared/internal/model"
)

// Mode is what elbsync may do to the resource.
func (s ResourceState) Mode() api.Mode {
	mode, last := s.Declaration.Mode, s.Record.Entry
	switch {
	case !s.Found: // The groups of a deleted load balancer are freed, whatever its last mode was.
		mode = api.ModeSync
	case mode != "":
	case len(last.Groups) == 0 || last.Mode == api.ModeOff || s.classicWasRecreated():
		mode = api.ModeOff
	case last.OwnsGroups():
		mode = last.Mode
	default: // IAM allows writes to a user's group only while its enabled tag is right.
		mode = api.ModeObserve
	}
	if mode == api.ModeSync {
		return s.Settings.Mode
	}
	return mode
}

// catalogEntry returns the stored entry with what was just read. Its groups are still the stored ones.
func (s ResourceState) catalogEntry() model.CatalogEntry {
	entry, mode := s.Record.Entry, s.Mode()
	entry.ARN, entry.Name, entry.Kind, entry.VPC = s.Resource.ARN, s.Resource.Name, s.Resource.Kind, s.Resource.VPC
	if reenables(entry, mode) {
		entry.ReenabledAt = s.Now
	}
	entry.Mode = mode
	if mode != api.ModeOff {
		entry.Zones = s.Resource.Zones
	}
	// While a resource is off its groups are not updated, so the rest of its entry must not be either.
	if s.Declaration.Valid() && (mode != api.ModeOff || len(entry.Groups) == 0) {
		if entry.Digest != "" && entry.Digest != s.Declaration.Digest {
			entry.GraceEnds = s.graceEnds()
		}
		entry.Members, entry.SettingTags, entry.Digest = s.Declaration.Members, s.Declaration.SettingTags, s.Declaration.Digest
	}
	return entry
}

// matchesTags tells whether the entry is still the one in force under this declaration.
func matchesTags(entry model.CatalogEntry, d model.Declaration) bool {
	if d.Mode == api.ModeOff || d.Mode == api.ModeObserve && entry.Mode != api.ModeObserve {
		return false
	}
	return len(d.Errors) > 0 || d.Digest == entry.Digest
}

// Declare reads the tags of a resource. Enabling a target group that cannot hold instances is an error too.
func Declare(resource model.Resource, resourceTags map[string]string) model.Declaration {
	d, shape := tags.Parse(resource.Kind, resourceTags), resource.Group.Shape
	switch {
	case resource.Kind != api.KindTargetGroup || d.Mode == api.ModeOff:
	case shape.TargetType != model.TargetInstance && shape.TargetType != model.TargetIP:
		d.Errors = append(d.Errors, fmt.Sprintf(
			"%s: this group takes %s targets; accepted: a group of type instance or ip", api.TagEnabled, shape.TargetType))
	case strings.HasSuffix(shape.Protocol, "QUIC"):
		d.Errors = append(d.Errors, fmt.Sprintf(
			"%s: each target of a %s group needs a server id, which only its server knows; remove the tag",
			api.TagEnabled, shape.Protocol))
	}
	return d
}

func notEnabled(entry model.CatalogEntry) string {
	return fmt.Sprintf("%s lacks the tag %s=true", entry.Name, api.TagEnabled)
}

// WithCreatedGroups gives each group that the pass created its ARN, and drops those that it could not create.
func (s ResourceState) WithCreatedGroups(entry model.CatalogEntry) model.CatalogEntry {
	entry.Groups = lo.FilterMap(entry.Groups, func(group model.CatalogGroup, _ int) (model.CatalogGroup, bool) {
		exists := group.ARN != "" || s.Groups[group.Name].Ours
		group.ARN = cmp.Or(group.ARN, s.Groups[group.Name].ARN)
		return group, exists
	})
	return entry
}
