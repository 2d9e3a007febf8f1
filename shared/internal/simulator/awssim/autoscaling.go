package awssim

import (
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/internal/eventnames"
	"github.com/elbsync/elbsync/shared/internal/model"
)

// The lifecycle states that package model has no name for.
const (
	WarmedRunning = "Warmed:Running"
	warmedPending = "Warmed:Pending"
	lifePending   = "Pending"
)

// LifecycleHook is a hook of an Auto Scaling group.
type LifecycleHook struct {
	model.Hook
	// Continues is false for the default result ABANDON.
	Continues bool
}

// How a lifecycle action stands.
const (
	ActionWaiting   = "waiting"
	ActionCompleted = "completed"
	ActionTimedOut  = "timed-out"
	// ActionCutShort is one that ended because the instance went, or because another hook was abandoned.
	ActionCutShort = "cut-short"
)

// LifecycleAction is one hook's hold on one instance.
type LifecycleAction struct {
	LifecycleHook
	Instance, Group, Result string
	Since, EndedAt          time.Time
	// Own is true if one of the functions completed it, or sent it a heartbeat.
	Own bool

	deadline time.Time
	// then goes on once no hook holds the instance, and abandon after a timeout whose result is ABANDON.
	then, abandon func()
}

// Departure is the moment at which Auto Scaling let an instance go from service, with the targets that it still had.
type Departure struct {
	Instance string
	At       time.Time
	Targets  []Target
}

// autoScaling is the state of the service. A group needs no creating: any instance with its tag is in it.
type autoScaling struct {
	// LifecycleHooks holds the hooks of each group.
	LifecycleHooks map[string][]LifecycleHook
	// LifecycleActions and Departures hold all that there have been.
	LifecycleActions []*LifecycleAction
	Departures       []Departure

	states registry[string]
}

// Lifecycle returns an instance's state in Auto Scaling, or nothing if it is in no group.
func (a *AWS) Lifecycle(id string) model.Lifecycle { return a.outside().lifecycle(id) }

func (v view) lifecycle(id string) model.Lifecycle {
	in := v.instances.get(id, v.at)
	if in == nil || in.State == Terminated || in.Tags[model.AutoScalingGroupTag] == "" {
		return model.Lifecycle{}
	}
	return model.Lifecycle{Group: in.Tags[model.AutoScalingGroupTag], State: lo.FromPtrOr(v.states.get(id, v.at), model.InService)}
}

func (a *AWS) setLifecycle(id, state string) { a.states.set(id, a.Clock.Now(), &state) }

// The places that an instance moves between, as events name them.
const (
	inEC2   = "EC2"
	inGroup = "AutoScalingGroup"
	inPool  = "WarmPool"
)

// LaunchIn has a group launch an instance, into service or into its warm pool. One with a State has passed its hooks already.
func (a *AWS) LaunchIn(group string, in Instance, warm bool) (Instance, error) {
	boots := in.State == ""
	in.Tags = lo.Assign(in.Tags, map[string]string{model.AutoScalingGroupTag: group})
	in, err := a.Launch(in)
	switch {
	case err != nil:
	case !boots:
		a.setLifecycle(in.ID, lo.Ternary(warm, WarmedRunning, model.InService))
	default:
		a.setLifecycle(in.ID, lo.Ternary(warm, warmedPending, lifePending))
		a.Clock.After(a.BootTime/2, func() { a.launching(in.ID, inEC2, lo.Ternary(warm, inPool, inGroup)) })
	}
	return in, err
}

func (a *AWS) launching(id, from, to string) {
	wait, end := model.PendingWait, model.InService
	if to == inPool {
		wait, end = model.WarmedPendingWait, WarmedRunning
	}
	a.awaitHooks(id, eventnames.LaunchAction, wait, from, to, func() {
		a.setLifecycle(id, end)
		a.emitAutoScaling(eventnames.Launched, id, "", from, to)
	}, func() { a.terminating(id, to, inEC2) })
}

func (a *AWS) terminating(id, from, to string) {
	wait := model.TerminatingWait
	switch {
	case to == inPool:
		wait = model.WarmedPendingWait
	case from == inPool:
		wait = model.WarmedTerminatingWait
	}
	leave := func() {
		a.Departures = append(a.Departures, Departure{id, a.Clock.Now(), a.targetsOf(id)})
		a.emitAutoScaling(eventnames.Terminated, id, "", from, to)
		if a.setLifecycle(id, lo.Ternary(to == inPool, WarmedRunning, model.Terminating)); to == inEC2 {
			_ = a.Terminate(id) // It may be on its way down already.
		}
	}
	a.awaitHooks(id, eventnames.TerminateAction, wait, from, to, leave, leave)
}

func (a *AWS) targetsOf(id string) []Target {
	arns := lo.Map(a.Groups(), func(g Group, _ int) string { return g.ARN })
	for _, b := range a.Balancers() {
		arns = append(arns, b.ARN)
	}
	return lo.Filter(lo.FlatMap(arns, func(arn string, _ int) []Target { return a.Targets(arn) }), func(t Target, _ int) bool { return t.Instance == id })
}

// awaitHooks begins an action for each hook of the kind.
func (a *AWS) awaitHooks(id, event, wait, from, to string, then, abandon func()) {
	group := a.Lifecycle(id).Group
	hooks := lo.Filter(a.LifecycleHooks[group], func(h LifecycleHook, _ int) bool { return h.Launching == (event == eventnames.LaunchAction) })
	if len(hooks) == 0 && group != "" {
		then()
	}
	for _, hook := range hooks {
		a.setLifecycle(id, wait)
		action := &LifecycleAction{LifecycleHook: hook, Instance: id, Group: group, Result: ActionWaiting, Since: a.Clock.Now(), then: then, abandon: abandon}
		a.LifecycleActions = append(a.LifecycleActions, action)
		a.extend(action)
		a.emitAutoScaling(event, id, hook.Name, from, to)
	}
}

// extend starts the action's timeout again, but never past 100 timeouts or 48 hours.
func (a *AWS) extend(action *LifecycleAction) {
	action.deadline = lo.Earliest(a.Clock.Now().Add(action.Timeout), action.Since.Add(min(100*action.Timeout, 48*time.Hour)))
	a.Clock.After(action.deadline.Sub(a.Clock.Now()), func() {
		if action.Result == ActionWaiting && !a.Clock.Now().Before(action.deadline) {
			a.endAction(action, ActionTimedOut, action.Continues)
		}
	})
}

func (a *AWS) waitingActions(id string) []*LifecycleAction {
	return lo.Filter(a.LifecycleActions, func(action *LifecycleAction, _ int) bool {
		return action.Instance == id && action.Result == ActionWaiting
	})
}

func (a *AWS) cutShort(id string) {
	for _, action := range a.waitingActions(id) {
		action.Result, action.EndedAt = ActionCutShort, a.Clock.Now()
	}
}

func (a *AWS) endAction(action *LifecycleAction, result string, continues bool) {
	action.Result, action.EndedAt = result, a.Clock.Now()
	if !continues {
		a.cutShort(action.Instance)
		action.abandon()
	} else if len(a.waitingActions(action.Instance)) == 0 {
		action.then()
	}
}

func (v view) activeAction(id, hook string) (*LifecycleAction, error) {
	action, found := lo.Find(v.waitingActions(id), func(action *LifecycleAction) bool { return action.Name == hook })
	if !found {
		return nil, invalid("No active Lifecycle Action found with instance ID %s", id)
	}
	action.Own = action.Own || v.call != nil
	return action, nil
}

// CompleteHook is a hook's owner letting the instance go on.
func (a *AWS) CompleteHook(id, hook string) error {
	action, err := a.outside().activeAction(id, hook)
	if err == nil {
		a.endAction(action, ActionCompleted, true)
	}
	return err
}

func (a *AWS) inLifecycle(id string, states ...string) error {
	if state := a.Lifecycle(id).State; !slices.Contains(states, state) {
		return invalid("The instance %s is not in %s", id, strings.Join(states, " or "))
	}
	return nil
}

// ScaleIn terminates an instance through its group's hooks.
func (a *AWS) ScaleIn(id string) error {
	err := a.inLifecycle(id, model.InService, WarmedRunning)
	if err == nil {
		a.terminating(id, lo.Ternary(a.Lifecycle(id).State == WarmedRunning, inPool, inGroup), inEC2)
	}
	return err
}

// ReturnToPool is a scale-in that reuses the instance.
func (a *AWS) ReturnToPool(id string) error {
	err := a.inLifecycle(id, model.InService)
	if err == nil {
		a.terminating(id, inGroup, inPool)
	}
	return err
}

// ScaleOut takes an instance from the warm pool into service, and starts it if it is stopped.
func (a *AWS) ScaleOut(id string) error {
	err := a.inLifecycle(id, WarmedRunning)
	if in, _ := a.Instance(id); err == nil && in.State == Stopped {
		err = a.Start(id)
	}
	if err == nil {
		a.launching(id, inPool, inGroup)
	}
	return err
}

// EnterStandby runs no hook, and only CloudTrail tells of it.
func (a *AWS) EnterStandby(id string) error {
	return a.standby(eventnames.EnterStandby, id, model.InService, model.Standby)
}

// ExitStandby undoes EnterStandby.
func (a *AWS) ExitStandby(id string) error {
	return a.standby(eventnames.ExitStandby, id, model.Standby, model.InService)
}

func (a *AWS) standby(call, id, from, to string) error {
	if err := a.inLifecycle(id, from); err != nil {
		return err
	}
	a.setLifecycle(id, to)
	type parameters struct {
		InstanceIDs []string `json:"instanceIds"`
		Group       string   `json:"autoScalingGroupName"`
	}
	a.outside().emit(Event{Source: AutoScalingSource, Type: CloudTrail, Name: call, Resource: id, Detail: encode(struct {
		Source  string     `json:"eventSource"`
		Name    string     `json:"eventName"`
		Request parameters `json:"requestParameters"`
	}{eventnames.AutoScalingSource, call, parameters{[]string{id}, a.Lifecycle(id).Group}})})
	return nil
}

// AutoScalingSource is the source of Auto Scaling's events.
const AutoScalingSource = "aws.autoscaling"

func autoScalingGroupARN(name string) string {
	return "arn:aws:autoscaling:" + home + ":autoScalingGroup:00000000-0000-4000-8000-000000000000:autoScalingGroupName/" + name
}

func (a *AWS) emitAutoScaling(kind, id, hook, from, to string) {
	group := a.Lifecycle(id).Group
	detail := encode(struct {
		Instance            string `json:"EC2InstanceId"`
		Group               string `json:"AutoScalingGroupName"`
		Hook                string `json:"LifecycleHookName,omitempty"`
		Origin, Destination string
	}{id, group, hook, from, to})
	name := strings.TrimSpace(kind + " " + hook)
	a.outside().emit(Event{Source: AutoScalingSource, Type: kind, Name: name, Resource: id, Detail: detail}, autoScalingGroupARN(group))
}
