package plan

import (
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/internal/model"
)

// EntryAfterPause counts the end of a pause as switching the resource back on. During a pause nobody
// follows the instances, so an address in a user's IP group may have passed to a stranger's target.
func EntryAfterPause(entry model.CatalogEntry, resumedAt time.Time) model.CatalogEntry {
	if slices.ContainsFunc(entry.Groups, func(g model.CatalogGroup) bool { return sharesAddresses(entry, g) }) {
		entry.ReenabledAt = lo.Latest(entry.ReenabledAt, resumedAt)
	}
	return entry
}

// StatusAfterPause keeps the length of a pause from counting as a wait that has gone on for too long.
func StatusAfterPause(status model.Status, resumedAt time.Time) model.Status {
	if status.WaitingSince.Before(resumedAt) {
		status.WaitingSince = time.Time{}
	}
	return status
}
