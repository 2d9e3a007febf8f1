package store

import (
	"time"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
)

// memoryData is the guard's memory as it is stored, within a status.
type memoryData struct {
	Steady       steadyData                   `json:"steady,omitzero"`
	Listeners    map[int32]listenerMemoryData `json:"listeners,omitempty"`
	Routes       []placeData                  `json:"routes,omitempty"`
	Selectors    map[string]bool              `json:"selectors,omitempty"`
	FailingSince map[string]time.Time         `json:"failingSince,omitempty"`
	Contests     []contestData                `json:"contests,omitempty"`
	RecheckAt    time.Time                    `json:"recheckAt,omitzero"`
	RecheckUntil time.Time                    `json:"recheckUntil,omitzero"`
}

type steadyData struct {
	Mode      api.Mode  `json:"mode,omitempty"`
	ModeSince time.Time `json:"modeSince,omitzero"`
	Digest    string    `json:"digest,omitempty"`
	Since     time.Time `json:"since,omitzero"`
}

type listenerMemoryData struct {
	DeclaredAt time.Time `json:"declaredAt,omitzero"`
	LostAt     time.Time `json:"lostAt,omitzero"`
	Served     bool      `json:"served,omitempty"`
}

type contestData struct {
	Step       model.StepKey `json:"step"`
	Target     string        `json:"target,omitempty"`
	Undone     []time.Time   `json:"undone"`
	RepairedAt time.Time     `json:"repairedAt"`
	Contested  bool          `json:"contested,omitempty"`
	Caller     string        `json:"caller,omitempty"`
}

func encodeMemory(m model.Memory) memoryData {
	d := memoryData{Steady: steadyData(m.Steady), RecheckAt: m.RecheckAt, RecheckUntil: m.RecheckUntil}
	d.Listeners = convert(m.Listeners, func(l model.ListenerMemory) listenerMemoryData { return listenerMemoryData(l) })
	d.Routes, d.Selectors, d.FailingSince = encodeRoutes(m.Routes), m.Selectors, m.FailingSince
	for _, c := range m.Contests {
		d.Contests = append(d.Contests, contestData{c.Step, c.Target, c.Undone, c.RepairedAt, c.Contested, c.Caller})
	}
	return d
}

func decodeMemory(d memoryData) model.Memory {
	m := model.Memory{Steady: model.Steady(d.Steady), RecheckAt: d.RecheckAt, RecheckUntil: d.RecheckUntil}
	m.Listeners = convert(d.Listeners, func(l listenerMemoryData) model.ListenerMemory { return model.ListenerMemory(l) })
	m.Routes, m.Selectors, m.FailingSince = decodeRoutes(d.Routes), d.Selectors, d.FailingSince
	for _, c := range d.Contests {
		repair := model.Repair{Step: c.Step, Target: c.Target}
		m.Contests = append(m.Contests, model.Contest{
			Repair: repair, Undone: c.Undone, RepairedAt: c.RepairedAt, Contested: c.Contested, Caller: c.Caller,
		})
	}
	return m
}

// convert returns nil for an empty map, so that a memory with nothing in it is not stored.
func convert[K comparable, From, To any](from map[K]From, to func(From) To) map[K]To {
	if len(from) == 0 {
		return nil
	}
	return lo.MapValues(from, func(value From, _ K) To { return to(value) })
}
