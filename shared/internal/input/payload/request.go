// Package payload turns a function's payload into requests.
package payload

import (
	"time"

	"github.com/elbsync/elbsync/shared/internal/model"
)

// Payload is a queue's batch, or else a replay.
type Payload struct {
	Batch []Message
	// Replay has several requests when several messages or records were pasted.
	// They all have the same Options.
	Replay []model.Request
}

// Message is one message of a queue's batch.
type Message struct {
	ID      string
	Receipt string
	Body    string
	// SentAt is when it entered the queue, or zero if the batch does not say.
	SentAt time.Time
	// Receives counts the deliveries so far, this one included.
	Receives int
	// Requests is what Body asks, unless Err says why it cannot be read.
	Requests []model.Request
	Err      error
}
