// Package payload turns a function's payload into requests. It tells a queue's batch from a replay,
// and reads leniently whatever a person has pasted.
package payload

import (
	"fmt"

	"github.com/elbsync/elbsync/internal/text"
	"github.com/elbsync/elbsync/shared/internal/model"
)

// Limits on a payload, besides event.MaxIDs.
const (
	// MaxBytes is Lambda's own limit, so every batch that a queue delivers fits.
	MaxBytes = 6 << 20
	// MaxRecords bounds the messages or CloudTrail records of a payload. It is the largest SQS batch.
	MaxRecords = 10000
	// MaxNesting bounds the quoting and the messages wrapped around an event.
	MaxNesting = 8
	// MaxKeys bounds the keys of a pasted event, record, message or request.
	MaxKeys = 200
)

// AcceptedForms ends the error for a payload of no known form.
const AcceptedForms = `accepted forms: a short request, such as {"instances": ["i-0123456789abcdef0"]} or ` +
	`{"loadBalancers": ["name or ARN"], "targetGroups": ["name or ARN"]}; {"pause": true} and {"pause": false}; ` +
	`an EventBridge event (EC2 state change, Spot warning, Auto Scaling event, tag change, ELB call via CloudTrail); ` +
	`a CloudTrail record or log file; ` +
	`a dead letter (one SQS message, or the output of aws sqs receive-message). ` +
	`"dryRun": true or "force": true may be added to any of them but a pause`

// Payload is a queue's batch, or else a replay.
type Payload struct {
	Batch []Message
	// Replay has several requests when several messages or records were pasted. They all have the same Options.
	Replay []model.Request
}

// Parse reads a function's payload for the stack at home. In a batch, a body that cannot
// be read fails only its own message; in a replay it fails the whole payload.
func Parse(data []byte, home model.Home) (Payload, error) {
	if len(data) > MaxBytes {
		return Payload{}, fmt.Errorf("the payload has %d bytes, and the limit is %d; split it", len(data), MaxBytes)
	}
	// Invalid text is reported later, so that in a batch it fails only the message that holds it.
	if decoded, err := text.Decode(data); err == nil {
		data = decoded
	}
	if batch := readBatch(data, home); batch != nil {
		return Payload{Batch: batch}, nil
	}
	requests, err := readPasted(data, home)
	return Payload{Replay: requests}, err
}

func unknownForm(cause error) error { return fmt.Errorf("%w; %s", cause, AcceptedForms) }
