package main

import (
	"fmt"
	"slices"
	"time"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
	"github.com/elbsync/elbsync/shared/settings"
)

// naming is how a new load balancer's name comes to exist.
type naming struct{ delay, negativeTTL time.Duration }

// create makes an NLB. The seed shifts the moment when it is active against the polls.
func (n naming) create(seed uint64) (*world, awssim.Balancer) {
	w := newWorld(seed, nil)
	w.AWS.ProvisioningTime = time.Minute + w.Settings.DNS.PollInterval.Duration*time.Duration(seed)/(4*seeds)
	w.AWS.DNSDelay, w.AWS.NegativeTTL = n.delay, n.negativeTTL
	return w, w.createBalancer("new", web, 443)
}

// ours returns the longest time from the name's existing to Ready. An early or missing Ready is wrong.
func (n naming) ours() (late time.Duration, wrong bool) {
	for seed := range uint64(4 * seeds) {
		w, b := n.create(seed)
		w.Settle(patience)
		at := slices.IndexFunc(w.Published, func(e awssim.Event) bool { return e.Type == api.EventReady })
		if at < 0 || w.Published[at].Time.Before(b.ResolvesAt) || w.AWS.CachedMisses() > 0 {
			wrong = true
		} else {
			late = max(late, w.Published[at].Time.Sub(b.ResolvesAt))
		}
		w.Close()
	}
	return late, wrong
}

// plain says when a baseline ends its wait. It is told of active at once.
func (n naming) plain(wait func(*world, awssim.Balancer)) string {
	w, b := n.create(0)
	defer w.Close()
	w.HoldEvents()
	w.Run(w.AWS.ProvisioningTime)
	wait(w, b)
	late := w.Clock.Now().Sub(b.ResolvesAt)
	if late < 0 {
		return seconds(-late) + " too early"
	}
	return seconds(late)
}

func newNames() (rows []row) {
	limit := settings.Default().DNS.PollInterval.Duration + 2*time.Second
	for _, delay := range []time.Duration{20 * time.Second, time.Minute, 3 * time.Minute} {
		short, long := naming{delay, time.Minute}, naming{delay, 15 * time.Minute}
		shortLate, shortWrong := short.ours()
		longLate, longWrong := long.ours()
		rows = append(rows, row{
			work:     fmt.Sprintf("A name that exists %s after `active`; negative TTLs of 60 and 900 s", seconds(delay)),
			target:   "Ready within one poll interval plus 2 s of that: " + seconds(limit),
			measured: seconds(shortLate) + " and " + seconds(longLate),
			baseline: fmt.Sprintf("sleep: %s; resolver: %s and %s", short.plain(fixedSleep), short.plain(pollResolver), long.plain(pollResolver)),
			met:      max(shortLate, longLate) <= limit,
			undone:   shortWrong || longWrong,
		})
	}
	return rows
}
