package awssim

import (
	"slices"
	"strconv"
	"time"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/settings"
)

// Queue is a standard SQS queue.
type Queue struct {
	Name, URL, ARN string
	// OnVisible is called whenever a message may have become visible, so that nobody need poll.
	OnVisible func()
	// OnSend sees each message that enters, by redrive too.
	OnSend func(Message)

	aws      *AWS
	messages []*Message
}

// Message is a message in a queue.
type Message struct {
	ID, Body   string
	Attributes map[string]string
	// Receipt is that of the latest delivery.
	Receipt           string
	Receives          int
	SentAt, VisibleAt time.Time
}

func (a *AWS) newQueue(name string) *Queue {
	return &Queue{aws: a, Name: name, ARN: "arn:aws:sqs:" + home + ":elbsync-" + name, URL: "https://sqs." + Region + ".amazonaws.com/" + Account + "/elbsync-" + name}
}

// SourceQueues returns the queues that feed a function.
func (a *AWS) SourceQueues() []*Queue {
	addOns := convert(api.AddOnKinds(), func(kind api.AddOnKind) *Queue { return a.AddOnQueues[kind] })
	return append([]*Queue{a.UrgentQueue, a.InstancesQueue, a.BalancersQueue}, addOns...)
}

// size is how the stack sets the queue up.
func (q *Queue) size() settings.Size {
	if q == q.aws.UrgentQueue || q == q.aws.InstancesQueue {
		return settings.Register.Size()
	}
	return settings.Reconcile.Size()
}

// SystemAttributes returns those that the functions read.
func (m Message) SystemAttributes() map[string]string {
	return map[string]string{
		"ApproximateReceiveCount": strconv.Itoa(m.Receives),
		"SentTimestamp":           strconv.FormatInt(m.SentAt.UnixMilli(), 10),
	}
}

// Len counts the messages, visible or not.
func (q *Queue) Len() int { return len(q.messages) }

// Messages returns them all, oldest first.
func (q *Queue) Messages() []Message {
	return convert(q.messages, func(m *Message) Message { return *m })
}

// Send adds a message that is visible at once.
func (q *Queue) Send(body string) { q.add(&Message{Body: body}, 0) }

func (q *Queue) add(m *Message, delay time.Duration) {
	if m.ID == "" {
		m.ID, m.SentAt = q.aws.uuid(), q.aws.Clock.Now()
	}
	q.messages = append(q.messages, m)
	q.hide(m, delay)
	if q.OnSend != nil {
		q.OnSend(*m)
	}
}

func (q *Queue) hide(m *Message, d time.Duration) {
	m.VisibleAt = q.aws.Clock.Now().Add(d)
	if q.OnVisible != nil {
		q.aws.Clock.After(d, q.OnVisible)
	}
}

// Receive takes up to most visible messages, and hides them. Those already
// received maxReceives times go to the dead-letter queue instead.
func (q *Queue) Receive(most int, visibility time.Duration, maxReceives int) []Message {
	var batch []Message
	q.messages = slices.DeleteFunc(q.messages, func(m *Message) bool {
		if len(batch) == most || m.VisibleAt.After(q.aws.Clock.Now()) {
			return false
		}
		if m.Receives >= maxReceives {
			q.aws.DeadLetters.add(m, 0)
			return true
		}
		m.Receives++
		m.Receipt = m.ID + "#" + strconv.Itoa(m.Receives)
		q.hide(m, visibility)
		batch = append(batch, *m)
		return false
	})
	return batch
}

// Delete removes a message, unless it has been received again since this receipt.
func (q *Queue) Delete(receipt string) {
	q.messages = slices.DeleteFunc(q.messages, func(m *Message) bool { return m.Receipt == receipt })
}
