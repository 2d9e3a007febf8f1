package localaws

import (
	"context"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/elbsync/elbsync/internal/eventnames"
)

const scalingInterval = 250 * time.Millisecond

// scaling joins moto's Auto Scaling groups to the data plane and to EventBridge.
type scaling struct {
	// mu is held from a step to the sending of its events, which keeps them in order.
	mu sync.Mutex
	// silenced holds the groups whose lifecycle actions send no event.
	silenced map[string]bool
}

// scalingEvent is either Auto Scaling's own event, or the states that it took an instance through.
type scalingEvent struct {
	DetailType string            `json:"detailType"`
	Resources  []string          `json:"resources"`
	Detail     map[string]string `json:"detail"`

	Instance string   `json:"instance"`
	States   []string `json:"states"`
	NewTags  []string `json:"newTags"`
}

// LoseHookEvents loses the events of a group's lifecycle actions, until Reset.
func (a *Account) LoseHookEvents(group string) {
	a.scaling.mu.Lock()
	defer a.scaling.mu.Unlock()
	a.scaling.silenced[group] = true
}

// AgeLifecycleActions brings the timeout of every lifecycle action closer.
func (a *Account) AgeLifecycleActions(ctx context.Context, by time.Duration) error {
	if _, err := a.moto.control(ctx, "age-actions", inSeconds(by)); err != nil {
		return err
	}
	return a.scale(ctx)
}

func inSeconds(d time.Duration) string { return strconv.FormatFloat(d.Seconds(), 'f', -1, 64) }

// watchGroups lets instances boot and hooks time out, until the account closes.
func (a *Account) watchGroups() {
	for a.ctx.Err() == nil {
		a.complain("Auto Scaling", a.scale(a.ctx))
		sleep(a.ctx, scalingInterval)
	}
}

// scale moves every group on by a step. A terminated instance's ports close before anyone hears of it.
func (a *Account) scale(ctx context.Context) error {
	a.scaling.mu.Lock()
	defer a.scaling.mu.Unlock()
	answer, err := a.moto.control(ctx, "scale")
	if err != nil {
		return err
	}
	var happened []scalingEvent
	if err := json.Unmarshal(answer, &happened); err != nil || len(happened) == 0 {
		return err
	}
	if err := a.Route(ctx); err != nil {
		return err
	}
	var events []event
	for _, e := range happened {
		more, err := a.eventsOf(ctx, e)
		if err != nil {
			return err
		}
		events = append(events, more...)
	}
	return a.put(ctx, events...)
}

// eventsOf needs the lock of scaling held.
func (a *Account) eventsOf(ctx context.Context, e scalingEvent) ([]event, error) {
	if e.Instance != "" {
		ids := []string{e.Instance}
		tagged, err := a.instanceTagChanges(ctx, ids, e.NewTags)
		return append(stateChanges(ids, e.States...), tagged...), err
	}
	hook := e.Detail["LifecycleHookName"]
	if hook != "" && a.scaling.silenced[e.Detail["AutoScalingGroupName"]] {
		return nil, nil
	}
	summary := fmt.Sprintf("%s, from %s to %s: %s %s", e.Detail["EC2InstanceId"], e.Detail["Origin"], e.Detail["Destination"], e.DetailType, hook)
	return []event{{
		source: "aws.autoscaling", detailType: e.DetailType, resources: e.Resources, detail: e.Detail, summary: strings.TrimSpace(summary),
	}}, nil
}

// standbyEvents returns CloudTrail's record of a call that has no event of its own.
func standbyEvents(recorded record) []event {
	if recorded.EventName != "EnterStandby" && recorded.EventName != "ExitStandby" {
		return nil
	}
	return []event{{
		source: "aws.autoscaling", detailType: eventnames.APICall, detail: recorded,
		summary: "CloudTrail records " + recorded.EventName,
	}}
}
