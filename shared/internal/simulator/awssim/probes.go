package awssim

import "time"

// Probe is the record of one kind of request to an endpoint.
type Probe struct {
	Endpoint
	Request Request
	// OnChange sees each change of a probe from [Traffic.Watch] as it happens. It may be nil, and must not wait.
	OnChange func(ShareChange)

	traffic           *Traffic
	changes           []ShareChange
	outages, failures periods
	served            bool
}

// Watch starts the record of a request. The endpoint need not have a listener yet.
func (t *Traffic) Watch(e Endpoint, request Request) *Probe {
	t.catchUp()
	p, b := &Probe{Endpoint: e, Request: request, traffic: t}, t.balancer(e.Balancer)
	b.watched = append(b.watched, p)
	t.measure(e.Balancer, Cause{Kind: TimePassing})
	return p
}

// Changes returns those of the share that is answered, oldest first. It was 0 before the first. Several can have the same time.
func (p *Probe) Changes() []ShareChange {
	p.traffic.catchUp()
	return p.changes
}

// Share returns the share of such requests that would be answered now.
func (p *Probe) Share() float64 { return latestShare(p.Changes()) }

func latestShare(changes []ShareChange) float64 {
	if len(changes) == 0 {
		return 0
	}
	return changes[len(changes)-1].To
}

// Outages returns the times, oldest first, in which some such requests were not answered, after any first was.
func (p *Probe) Outages() []Outage {
	p.traffic.catchUp()
	return p.outages.until(p.traffic.aws.Clock.Now())
}

// Failures is Outages, with a fixed response of 5xx taken for an answer.
func (p *Probe) Failures() []Outage {
	p.traffic.catchUp()
	return p.failures.until(p.traffic.aws.Clock.Now())
}

// Served reports whether any such request has had an answer or a fixed response. Until then it has no Failures.
func (p *Probe) Served() bool {
	p.traffic.catchUp()
	return p.served
}

func (p *Probe) note(d Destination, at time.Time, cause Cause) (change ShareChange, changed bool) {
	change = ShareChange{p.Endpoint, at, latestShare(p.changes), d.Answered, cause}
	if changed = change.From != change.To; changed {
		p.changes = append(p.changes, change)
	}
	p.served = p.served || d.Failed < 1
	p.outages = p.outages.with(len(p.changes) > 0 && d.Answered < 1, at, cause)
	p.failures = p.failures.with(p.served && d.Failed > 0, at, cause)
	return change, changed
}
