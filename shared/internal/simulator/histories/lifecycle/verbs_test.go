package lifecycle

import (
	"maps"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/internal/model"
	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
)

// verbs holds what can happen. One that has nothing to happen to does nothing.
var verbs = map[string]func(w *world, pick int){
	"launch":         func(w *world, _ int) { w.launch(false) },
	"launch warm":    func(w *world, _ int) { w.launch(true) },
	"scale in":       onInstance((*awssim.AWS).ScaleIn, model.InService, awssim.WarmedRunning),
	"return to pool": onInstance((*awssim.AWS).ReturnToPool, model.InService),
	"scale out":      onInstance((*awssim.AWS).ScaleOut, awssim.WarmedRunning),
	"enter standby":  onInstance((*awssim.AWS).EnterStandby, model.InService),
	"exit standby":   onInstance((*awssim.AWS).ExitStandby, model.Standby),
	"back up":        onInstance(func(a *awssim.AWS, id string) error { return a.CompleteHook(id, "backup") }, model.TerminatingWait, model.WarmedPendingWait),
	"fall sick":      (*world).fallSick,
	"drain":          (*world).drainSeveral,
	"undrain":        (*world).undrain,
	"name":           (*world).editNames,
	"name again":     (*world).editNames,
	"hand over":      (*world).handOver,
	"stranger":       (*world).editStrangersRecord,
	"balancer":       (*world).deleteOrCreateBalancer,
	"trouble":        (*world).trouble,
}

var verbNames = slices.Sorted(maps.Keys(verbs))

func (w *world) launch(warm bool) {
	in := lo.Must(w.AWS.LaunchIn(group, awssim.Instance{Tags: map[string]string{"role": "web"}}, warm))
	w.tell("STEP launch %s at %s, warm: %t", in.ID, in.Interfaces[0].IPv4, warm)
}

// fallSick remembers the instance, because EC2 forgets it an hour after its termination.
func (w *world) fallSick(pick int) {
	sicken := func(a *awssim.AWS, id string) error { w.sick[id] = true; return a.Serve(id, []int32{}) }
	onInstance(sicken, model.InService, model.PendingWait)(w, pick)
}

// inState returns the running instances that are in one of the states.
func (w *world) inState(states ...string) []string {
	return lo.FilterMap(w.AWS.Instances(), func(in awssim.Instance, _ int) (string, bool) {
		return in.ID, in.State == awssim.Running && slices.Contains(states, w.AWS.Lifecycle(in.ID).State)
	})
}

func onInstance(act func(*awssim.AWS, string) error, states ...string) func(*world, int) {
	return func(w *world, pick int) {
		if ids := w.inState(states...); len(ids) > 0 {
			id := ids[pick%len(ids)]
			before := w.AWS.Lifecycle(id).State
			err := act(w.AWS, id)
			in, _ := w.AWS.Instance(id)
			w.tell("STEP %s goes from %s to %s, and serves all: %t (%v)", id, before, w.AWS.Lifecycle(id).State, in.Serves == nil, err)
			if before == model.InService && !w.AWS.Lifecycle(id).Serves() {
				w.leftServiceAt[id] = w.Clock.Now()
			}
		}
	}
}

// trouble empties the table, or lets a service that membership can do without hang for a while.
func (w *world) trouble(pick int) {
	if w.calm() {
		return
	}
	if pick%3 == 0 {
		w.tell("STEP the table is emptied")
		w.AWS.Table.Clear()
		w.emptiedAt = w.Clock.Now()
		return
	}
	rule := awssim.Rule{Fault: awssim.Hang, Calls: lo.Ternary(pick%3 == 1, "auto-scaling", "route53"), For: time.Duration(1+pick/3) * 30 * time.Second}
	w.tell("STEP %s hangs for %s", rule.Calls, rule.For)
	w.AWS.Inject(rule)
}
