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

// afterReading returns what the catalog may say once a pass has stored this version.
func (r *resource) afterReading(read int) []entry {
	entries := slices.Clone(r.stored)
	if read == noVersion {
		return entries
	}
	v := r.versions[read]
	for i := range entries {
		entries[i].on = v.Enabled == on
		if v.valid() && (v.Enabled == on || v.Enabled == observe) { // tags that are switched off declare nothing
			entries[i].good = read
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

// inForce returns the declarations under which the pass may change targets. One that read valid tags has only those.
func (p *pass) inForce() []declaration { return p.r.lastGood(p.r.afterReading(p.tags)) }

func (w *world) emptyTable() {
	w.aws.Table.Clear()
	w.emptied = w.now()
	for _, r := range w.resources {
		r.mayHaveStored(noEntry)
		clear(r.added)
	}
	for _, warned := range w.warnings {
		warned.handled = time.Time{}
	}
	w.note("empty the table")
}
