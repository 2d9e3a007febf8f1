package store

import (
	"cmp"
	"slices"
	"time"

	"github.com/elbsync/elbsync/shared/internal/model"
)

// placeData is the memory of one place's route as it is stored, within a status.
type placeData struct {
	Port     int32 `json:"port"`
	Priority int32 `json:"priority,omitempty"`
	listenerMemoryData
	Declared    string                  `json:"declared,omitempty"`
	Route       routeData               `json:"route,omitzero"`
	SetAt       time.Time               `json:"setAt,omitzero"`
	Replaced    string                  `json:"replaced,omitempty"`
	CreatedAt   time.Time               `json:"createdAt,omitzero"`
	Awaited     map[string]time.Time    `json:"awaited,omitempty"`
	Heirs       []string                `json:"heirs,omitempty"`
	Yielded     []string                `json:"yielded,omitempty"`
	Shares      map[model.GroupID]int32 `json:"shares,omitempty"`
	Detached    map[string]string       `json:"detached,omitempty"`
	Interrupted routeData               `json:"interrupted,omitzero"`
}

type routeData struct {
	Conditions    []conditionData `json:"conditions,omitempty"`
	Forward       []shareData     `json:"forward,omitempty"`
	Sticky        bool            `json:"sticky,omitempty"`
	StickySeconds int32           `json:"stickySeconds,omitempty"`
	Redirect      redirectData    `json:"redirect,omitzero"`
	Response      responseData    `json:"response,omitzero"`
	Undeclarable  bool            `json:"undeclarable,omitempty"`
}

type conditionData struct {
	Field  string   `json:"field"`
	Header string   `json:"header,omitempty"`
	Values []string `json:"values"`
}

type shareData struct {
	Group  string `json:"group"`
	Weight int32  `json:"weight"`
}

type redirectData struct {
	Port int32  `json:"port,omitempty"`
	Host string `json:"host,omitempty"`
	Path string `json:"path,omitempty"`
}

type responseData struct {
	Code        int32  `json:"code"`
	ContentType string `json:"contentType"`
	Body        string `json:"body,omitempty"`
}

func encodeRoutes(memories map[model.Place]model.RouteMemory) (places []placeData) {
	for place, m := range memories {
		places = append(places, placeData{
			place.Port, place.Priority, listenerMemoryData(m.ListenerMemory), m.Declared,
			encodeRoute(m.Route), m.SetAt, m.Replaced, m.CreatedAt, m.Awaited, m.Heirs, m.Yielded, m.Shares, m.Detached, encodeRoute(m.Interrupted),
		})
	}
	slices.SortFunc(places, func(a, b placeData) int {
		return cmp.Or(cmp.Compare(a.Port, b.Port), cmp.Compare(a.Priority, b.Priority))
	})
	return places
}

func decodeRoutes(places []placeData) map[model.Place]model.RouteMemory {
	if len(places) == 0 {
		return nil
	}
	memories := map[model.Place]model.RouteMemory{}
	for _, d := range places {
		memories[model.Place{Port: d.Port, Priority: d.Priority}] = model.RouteMemory{
			ListenerMemory: model.ListenerMemory(d.listenerMemoryData), Declared: d.Declared, Route: decodeRoute(d.Route), SetAt: d.SetAt,
			Replaced: d.Replaced, CreatedAt: d.CreatedAt, Awaited: d.Awaited, Heirs: d.Heirs, Yielded: d.Yielded, Shares: d.Shares,
			Detached: d.Detached, Interrupted: decodeRoute(d.Interrupted),
		}
	}
	return memories
}

func encodeRoute(r model.Route) routeData {
	d := routeData{nil, nil, r.Sticky, r.StickySeconds, redirectData(r.Redirect), responseData(r.Response), r.Undeclarable}
	for _, condition := range r.Conditions {
		d.Conditions = append(d.Conditions, conditionData(condition))
	}
	for _, share := range r.Forward {
		d.Forward = append(d.Forward, shareData(share))
	}
	return d
}

func decodeRoute(d routeData) model.Route {
	r := model.Route{
		Sticky: d.Sticky, StickySeconds: d.StickySeconds,
		Redirect: model.Redirect(d.Redirect), Response: model.Response(d.Response), Undeclarable: d.Undeclarable,
	}
	for _, condition := range d.Conditions {
		r.Conditions = append(r.Conditions, model.Condition(condition))
	}
	for _, share := range d.Forward {
		r.Forward = append(r.Forward, model.Share(share))
	}
	return r
}
