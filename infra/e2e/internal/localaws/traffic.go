package localaws

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"strings"
	"sync"
	"time"

	"github.com/elbsync/elbsync/infra/e2e/internal/dataplane"
)

const checkInterval = 200 * time.Millisecond

// traffic joins moto to the data plane: moto's state goes one way, and health goes the other.
type traffic struct {
	// mu is held from a read to its use, so that an old state never replaces a newer one.
	mu    sync.Mutex
	plane *dataplane.Plane
	// told is the health that moto has.
	told dataplane.Health
}

// URL returns where a load balancer's listener is, or nothing if it is not open.
func (a *Account) URL(balancer string, port int32) string {
	a.traffic.mu.Lock()
	defer a.traffic.mu.Unlock()
	return a.traffic.plane.URLs()[dataplane.Endpoint{Host: balancer, Port: port}]
}

// FirstCurl returns the command that will reach the account's first listener, if that is a plain one.
func (a *Account) FirstCurl() string { return curl(a.traffic.plane.FirstURL()) }

func curl(url string) string {
	if strings.HasPrefix(url, "https:") {
		return "curl --noproxy '*' --insecure " + url
	}
	return "curl --noproxy '*' " + url
}

// Route returns once requests go where moto's state says. A write waits for that before it is
// answered, but somebody else's read can show the write sooner.
func (a *Account) Route(ctx context.Context) error {
	a.traffic.mu.Lock()
	defer a.traffic.mu.Unlock()
	answer, err := a.moto.control(ctx, "traffic")
	if err != nil {
		return err
	}
	var state dataplane.State
	if err := json.Unmarshal(answer, &state); err != nil {
		return fmt.Errorf("read moto's listeners: %w", err)
	}
	before := a.traffic.plane.URLs()
	if err := a.traffic.plane.Follow(state); err != nil {
		return err
	}
	for listener, url := range a.traffic.plane.URLs() {
		if before[listener] != url {
			a.say(FromAWS, "%s listens on port %d: %s", listener.Host, listener.Port, curl(url))
		}
	}
	// A group that was just detached must not come back with its old health.
	return a.tellHealth(ctx)
}

// watchHealth keeps moto told of HAProxy's checks until the account closes.
func (a *Account) watchHealth() {
	for a.ctx.Err() == nil {
		a.traffic.mu.Lock()
		err := a.tellHealth(a.ctx)
		a.traffic.mu.Unlock()
		a.complain("health checks", err)
		sleep(a.ctx, checkInterval)
	}
}

// tellHealth needs the traffic's lock held.
func (a *Account) tellHealth(ctx context.Context) error {
	health, err := a.traffic.plane.Check()
	if err != nil || maps.Equal(health, a.traffic.told) {
		return err
	}
	var results []string
	for id, healthy := range health {
		results = append(results, fmt.Sprintf("%s=%t", id, healthy))
	}
	if _, err := a.moto.control(ctx, "health", results...); err != nil {
		return err
	}
	a.traffic.told = health
	return nil
}
