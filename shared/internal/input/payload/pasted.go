package payload

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/elbsync/elbsync/internal/text"
	"github.com/elbsync/elbsync/shared/internal/input/event"
	"github.com/elbsync/elbsync/shared/internal/model"
)

// unwrapper takes the quotes, messages and lists off a pasted payload, and gathers the requests inside.
type unwrapper struct {
	home     model.Home
	requests []model.Request
	// switches holds those of every part of the payload.
	switches switches
	// forced counts the requests that force was set on, and ids counts what all the requests name.
	forced, ids int
	fromQueue   bool
}

// readPasted gives every request the same options. A dry run may spread from one part to all; force may not.
func readPasted(data []byte, home model.Home) ([]model.Request, error) {
	u := unwrapper{home: home, switches: switches{}}
	if err := u.read(data, 0, false); err != nil {
		return nil, err
	}
	if u.forced > 0 && u.forced < len(u.requests) {
		return nil, errors.New("force is set on only some of the messages; " +
			"put it at the top level, or replay them one by one")
	}
	pauses := slices.ContainsFunc(u.requests, func(r model.Request) bool { return r.Pause != nil })
	if pauses && (len(u.requests) > 1 || len(u.switches) > 0) {
		return nil, errors.New(`"pause" must be the whole payload, as in {"pause": true}; nothing was paused or resumed`)
	}
	for i := range u.requests {
		u.requests[i].Options = u.switches.options()
		u.requests[i].KeepGrace = u.requests[i].KeepGrace || u.fromQueue
	}
	return u.requests, nil
}

// read takes off one layer. There are depth layers around it, and forced tells whether one of them sets force.
func (u *unwrapper) read(data []byte, depth int, forced bool) error {
	if depth > MaxNesting {
		return fmt.Errorf("the payload is quoted or wrapped more than %d deep, which is the limit; "+
			"paste the event itself", MaxNesting)
	}
	data, err := text.Decode(data)
	if err != nil {
		return fmt.Errorf("the payload cannot be read: %w", err)
	}
	data = bytes.TrimFunc(data, event.IsBlank)
	switch {
	case len(data) == 0 || string(data) == "null":
		return u.add(model.Request{}, forced)
	case data[0] == '"' && json.Valid(data):
		return u.read(unquote(data), depth+1, forced)
	}
	o, err := decodeObject(data, MaxKeys)
	if err != nil {
		return unknownForm(err)
	}
	if err := u.switches.read(o); err != nil {
		return err
	}
	forced = forced || u.switches[force] && o.find(force) != nil
	form, err := formOf(o)
	if err != nil {
		return err
	}
	var request model.Request
	switch form.name {
	case "records", "messages":
		return u.readRecords(form, depth+1, forced)
	case "body":
		// A dead letter is an old event, so replaying it does not vouch for the tags as they are now.
		u.fromQueue = u.fromQueue || o.find("messageid") != nil
		// The quotes around a body are part of the message, not a further layer.
		return u.read(unquote(form.value), depth+1, forced)
	case "detailtype":
		request, err = event.Parse(o.respell(), u.home, normalize)
	case "eventname":
		request, err = event.ParseRecord(o.respell(), u.home, normalize)
	default:
		request, err = readShort(o, u.home, u.switches[explain])
	}
	if errors.Is(err, event.ErrDetailType) {
		return unknownForm(err)
	}
	if err != nil {
		return err
	}
	return u.add(request, forced)
}

func (u *unwrapper) readRecords(list member, depth int, forced bool) error {
	var records []json.RawMessage
	if json.Unmarshal(list.value, &records) != nil || len(records) == 0 {
		return unknownForm(fmt.Errorf("%s is not a list of one or more messages or records", event.Quote(list.key)))
	}
	for i, record := range records {
		if err := u.read(record, depth, forced); err != nil {
			return fmt.Errorf("item %d of %s: %w", i+1, event.Quote(list.key), err)
		}
	}
	return nil
}

func (u *unwrapper) add(request model.Request, forced bool) error {
	u.requests = append(u.requests, request)
	u.ids += len(request.Instances) + len(request.InstanceNames) + len(request.Resources)
	if forced {
		u.forced++
	}
	switch {
	case len(u.requests) > MaxRecords:
		return fmt.Errorf("the payload has more than %d messages or records, which is the limit; split it", MaxRecords)
	case u.ids > event.MaxIDs:
		return event.ErrTooManyIDs
	}
	return nil
}

var formNames = []string{"records", "messages", "body", "detailtype", "eventname"}

// formOf returns the member that tells o's form. A mix of forms is refused, or part of it would be ignored.
func formOf(o object) (member, error) {
	var form member
	for _, m := range o {
		if !m.isShortList() && !slices.Contains(formNames, m.name) {
			continue
		}
		if form.name != "" && (!form.isShortList() || !m.isShortList()) {
			cause := fmt.Errorf("%s and %s cannot be in one payload", event.Quote(form.key), event.Quote(m.key))
			return member{}, unknownForm(cause)
		}
		form = m
	}
	return form, nil
}
