package payload

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/elbsync/elbsync/shared/internal/model"
)

// Limits on a payload.
const (
	// MaxBytes is Lambda's own limit, so every batch that a queue delivers fits.
	MaxBytes = 6 << 20
	// MaxIDs bounds the instances, load balancers and target groups of a replay or a message.
	MaxIDs = 5000
	// MaxRecords bounds the messages or CloudTrail records of a payload. It is the largest SQS batch.
	MaxRecords = 10000
	// MaxNesting bounds the quoting and the messages wrapped around an event.
	MaxNesting = 8
	// MaxKeys bounds the keys of an event, a record, a message or a request.
	MaxKeys = 200
)

// AcceptedForms ends the error for a payload of no known form.
const AcceptedForms = `accepted forms: ` +
	`a short request, such as {"instances": ["i-0123456789abcdef0"]} or {"loadBalancers": ["name or ARN"], "targetGroups": ["name or ARN"]}; ` +
	`an EventBridge event (EC2 state change, Spot warning, tag change, ELB call via CloudTrail); ` +
	`a CloudTrail record or log file; ` +
	`a dead letter (one SQS message, or the output of aws sqs receive-message). ` +
	`"dryRun": true or "force": true may be added to any of them`

// Parse reads a function's payload for the stack at home. In a batch, a body that cannot
// be read fails only its own message; in a replay it fails the whole payload.
func Parse(payload []byte, home model.Home) (Payload, error) {
	if len(payload) > MaxBytes {
		return Payload{}, fmt.Errorf("the payload has %d bytes, and the limit is %d; split it", len(payload), MaxBytes)
	}
	r := replay{home: home}
	data := clean(payload)
	if len(data) == 0 || data[0] != '{' {
		requests, err := r.parse(data)
		return Payload{Replay: requests}, err
	}
	top, err := decodePayload(data)
	if err != nil {
		return Payload{}, err
	}
	if batch := readBatch(top, home); batch != nil {
		return Payload{Batch: batch}, nil
	}
	if err := r.readObject(top, scope{}); err != nil {
		return Payload{}, err
	}
	requests, err := r.finish()
	return Payload{Replay: requests}, err
}

// readBatch returns nil unless top is a batch as Lambda delivers it. One that a person
// has added a switch to is a replay.
func readBatch(top object, home model.Home) []Message {
	wrapper, err := formOf(top)
	if err != nil || wrapper.name != "records" || hasSwitch(top) {
		return nil
	}
	records, err := decodeRecords(wrapper)
	if err != nil {
		return nil
	}
	batch := make([]Message, len(records))
	for i, record := range records {
		if !record.has("body") || hasSwitch(record) {
			return nil
		}
		f := fields{object: record}
		attributes := field[struct{ ApproximateReceiveCount, SentTimestamp json.Number }](&f, "attributes")
		receives, _ := strconv.Atoi(attributes.ApproximateReceiveCount.String()) // 0 when absent
		batch[i] = Message{ID: f.text("messageid"), Receipt: f.text("receipthandle"), Body: field[string](&f, "body"), Receives: max(receives, 1)}
		if sent, err := attributes.SentTimestamp.Int64(); err == nil {
			batch[i].SentAt = time.UnixMilli(sent)
		}
		if f.err != nil || batch[i].ID == "" {
			return nil
		}
	}
	for i := range batch {
		r := replay{home: home}
		batch[i].Requests, batch[i].Err = r.parse([]byte(batch[i].Body))
	}
	return batch
}

// replay gathers the requests of one replay, or of one queued message.
type replay struct {
	home     model.Home
	requests []model.Request
	// switches holds those of every part of the payload.
	switches switches
	forced   int
	ids      int
}

// scope is what a part of a payload inherits from the parts around it.
type scope struct {
	switches switches
	depth    int
}

func (r *replay) parse(data []byte) ([]model.Request, error) {
	if err := r.read(data, scope{}); err != nil {
		return nil, err
	}
	return r.finish()
}

// finish gives every request the same options. A dry run may spread from one part to all; force may not.
func (r *replay) finish() ([]model.Request, error) {
	if r.forced > 0 && r.forced < len(r.requests) {
		return nil, errors.New("force is set on only some of the messages; put it at the top level, or replay them one by one")
	}
	for i := range r.requests {
		r.requests[i].Options = r.switches.options()
	}
	return r.requests, nil
}

func (r *replay) read(data []byte, in scope) error {
	data = clean(data)
	switch {
	case len(data) == 0 || string(data) == "null":
		return r.add(model.Request{}, in)
	case data[0] == '"':
		var unquoted string
		if json.Unmarshal(data, &unquoted) != nil {
			return unknownForm(syntaxError(data))
		}
		if err := in.descend(); err != nil {
			return err
		}
		return r.read([]byte(unquoted), in)
	}
	o, err := decodePayload(data)
	if err != nil {
		return err
	}
	return r.readObject(o, in)
}

func (s *scope) descend() error {
	if s.depth++; s.depth > MaxNesting {
		return fmt.Errorf("the payload is quoted or wrapped more than %d deep, which is the limit; paste the event itself", MaxNesting)
	}
	return nil
}

func (r *replay) readObject(o object, in scope) error {
	if err := in.switches.read(o); err != nil {
		return err
	}
	form, err := formOf(o)
	if err != nil {
		return err
	}
	var request model.Request
	switch form.name {
	case "records", "messages":
		return r.readRecords(form, in)
	case "body":
		if err := in.descend(); err != nil {
			return err
		}
		// The quotes around a body are part of the message, not a further layer.
		var body string
		if json.Unmarshal(form.value, &body) != nil {
			body = string(form.value)
		}
		return r.read([]byte(body), in)
	case "detailtype":
		request, err = readEvent(o, r.home)
	case "eventname":
		request, err = readRecord(o, r.home)
	default:
		request, err = readShort(o, r.home)
	}
	if err != nil {
		return err
	}
	return r.add(request, in)
}

// formOf returns the member that tells o's form. A mix of forms is refused, or part of it would be ignored.
func formOf(o object) (member, error) {
	var form, short member
	for _, m := range o {
		switch m.name {
		case "records", "messages", "body", "detailtype", "eventname":
			if form.name != "" {
				return member{}, mixedForms(form, m)
			}
			form = m
		case nameInstances, nameBalancers, nameGroups:
			short = m
		}
	}
	if form.name != "" && short.name != "" {
		return member{}, mixedForms(form, short)
	}
	return form, nil
}

func mixedForms(a, b member) error {
	return unknownForm(fmt.Errorf("%s and %s cannot be in one payload", quote(a.key), quote(b.key)))
}

func (r *replay) readRecords(wrapper member, in scope) error {
	if err := in.descend(); err != nil {
		return err
	}
	records, err := decodeRecords(wrapper)
	if err != nil {
		return err
	}
	for i, record := range records {
		if err := r.readObject(record, in); err != nil {
			return fmt.Errorf("item %d of %s: %w", i+1, quote(wrapper.key), err)
		}
	}
	return nil
}

func (r *replay) add(request model.Request, in scope) error {
	r.requests = append(r.requests, request)
	if len(r.requests) > MaxRecords {
		return errTooManyRecords
	}
	if r.ids += len(request.Instances) + len(request.Resources); r.ids > MaxIDs {
		return errTooManyIDs
	}
	if in.switches[force].on {
		r.forced++
	}
	return r.switches.merge(in.switches)
}

var (
	errTooManyRecords = fmt.Errorf("the payload has more than %d messages or records, which is the limit; split it", MaxRecords)
	errTooManyIDs     = fmt.Errorf("the payload names more than %d instances and resources, which is the limit; split it", MaxIDs)
)

func decodeRecords(wrapper member) ([]object, error) {
	var items []json.RawMessage
	if json.Unmarshal(wrapper.value, &items) != nil || len(items) == 0 {
		return nil, unknownForm(fmt.Errorf("%s is not a list of one or more messages or records", quote(wrapper.key)))
	}
	if len(items) > MaxRecords {
		return nil, errTooManyRecords
	}
	records := make([]object, len(items))
	for i, item := range items {
		var err error
		if records[i], err = decodePayload(item); err != nil {
			return nil, fmt.Errorf("item %d of %s: %w", i+1, quote(wrapper.key), err)
		}
	}
	return records, nil
}

func decodePayload(data []byte) (object, error) {
	o, err := decodeObject(data)
	if err != nil {
		return nil, unknownForm(err)
	}
	return o, nil
}

func unknownForm(cause error) error { return fmt.Errorf("%w; %s", cause, AcceptedForms) }
