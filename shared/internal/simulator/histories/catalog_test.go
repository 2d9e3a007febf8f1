package histories

import (
	"slices"
	"time"
)

// Functions that handle instances work from the catalog, which learns of a tag edit only when a pass
// reads it. This file follows what the catalog may say, from the reads alone: it never looks at the table.

// An entry is the last good version, and whether the resource was switched on when last read.
type entry struct {
	good int
	on   bool
}

var noEntry = entry{good: noVersion}

func (e entry) inForce() bool { return e.on && e.good != noVersion }

func (r *resource) mayHaveStored(entries ...entry) {
	for _, e := range entries {
		if !slices.Contains(r.stored, e) {
			r.stored = append(r.stored, e)
		}
	}
}

// afterReading returns what the catalog may say once the pass has stored the version that it read.
func (p *pass) afterReading() (entries []entry) {
	if p.tags == noVersion {
		return slices.Clone(p.r.stored)
	}
	v := p.r.versions[p.tags]
	for _, e := range p.r.stored {
		kept, replaced := entry{e.good, v.Enabled == on}, entry{p.tags, v.Enabled == on}
		// Tags that are switched off declare nothing.
		declares := v.valid() && (v.Enabled == on || v.Enabled == observe)
		mayWait, mustWait := p.awaitsGrace(e)
		if !declares || mayWait {
			entries = append(entries, kept)
		}
		if declares && !mustWait {
			entries = append(entries, replaced)
		}
	}
	return entries
}

func (r *resource) surelyOn() bool {
	return !slices.ContainsFunc(r.stored, func(e entry) bool { return !e.inForce() })
}

func (r *resource) lastGood(entries []entry) []declaration {
	var all []declaration
	for _, e := range entries {
		if e.inForce() {
			all = append(all, r.versions[e.good].declaration)
		}
	}
	return all
}

// inForce returns the declarations under which the pass may change targets.
func (p *pass) inForce() []declaration { return p.r.lastGood(p.afterReading()) }

func (w *world) emptyTable() {
	w.aws.Table.Clear()
	w.emptied = w.now()
	w.pause.since = w.pause.until // The pause was in the table.
	for _, r := range w.resources {
		r.mayHaveStored(noEntry)
		clear(r.added)
	}
	for _, warned := range w.warnings {
		warned.handled = time.Time{}
	}
	w.note("empty the table")
}
