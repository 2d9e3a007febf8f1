package lifecycle

import (
	"time"

	"pgregory.net/rapid"

	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
)

// history is plain data: an Auto Scaling group behind two load balancers, and what happens to it.
type history struct {
	Seed       uint64
	TargetType string
	// Drain is the deregistration delay in seconds.
	Drain, MinHealthy, Instances int
	// HookTimeout is that of elbsync's hooks. Each of the three switches adds a hook.
	HookTimeout                        time.Duration
	Terminates, Launches, OthersHooked bool
	EC2Lag, AutoScalingLag             time.Duration
	// Faults and LostEvents are in percent. Other events may come late, or twice.
	Faults, LostEvents int
	Steps              []step
}

// step is one change. Pick chooses among the things that it can be made to.
type step struct {
	Verb  string
	Pick  int
	Pause time.Duration
}

func (h history) calm() bool { return h.Faults == 0 && h.LostEvents == 0 }

func durations(seconds ...time.Duration) *rapid.Generator[time.Duration] {
	return rapid.Map(rapid.SampledFrom(seconds), func(d time.Duration) time.Duration { return d * time.Second })
}

var steps = rapid.Custom(func(t *rapid.T) step {
	return step{
		Verb: rapid.SampledFrom(verbNames).Draw(t, "verb"), Pick: rapid.IntRange(0, 23).Draw(t, "pick"),
		Pause: durations(0, 1, 4, 12, 35, 70, 200, 650).Draw(t, "pause"),
	}
})

var histories = rapid.Custom(func(t *rapid.T) history {
	mostly := rapid.SampledFrom([]bool{true, true, true, false})
	return history{
		Seed: rapid.Uint64().Draw(t, "seed"), TargetType: rapid.SampledFrom([]string{"ip", "instance"}).Draw(t, "type"),
		Drain: rapid.SampledFrom([]int{10, 45, 300}).Draw(t, "drain"), MinHealthy: rapid.IntRange(1, 3).Draw(t, "min-healthy"),
		Instances: rapid.IntRange(2, 5).Draw(t, "instances"), HookTimeout: durations(900, 120, 30).Draw(t, "timeout"),
		Terminates: mostly.Draw(t, "terminates"), Launches: mostly.Draw(t, "launches"), OthersHooked: rapid.Bool().Draw(t, "others"),
		EC2Lag: durations(0, 0, 3, 15).Draw(t, "ec2-lag"), AutoScalingLag: durations(0, 0, 3, 15).Draw(t, "auto-scaling-lag"),
		Faults:     rapid.SampledFrom([]int{0, 0, 3, 12}).Draw(t, "faults"),
		LostEvents: rapid.SampledFrom([]int{0, 0, 0, 40}).Draw(t, "lost"),
		Steps:      rapid.SliceOfN(steps, 4, 24).Draw(t, "steps"),
	}
})

// noise holds the faults that any call can meet. A denial is left out, because it does not end by itself.
var noise = []awssim.Fault{
	awssim.Throttle, awssim.ServerError, awssim.Hang, awssim.ReplyLost, awssim.ReplyHangs,
	awssim.Stale, awssim.Stale, awssim.Stale, awssim.Partial, awssim.Kill, awssim.KillAfter,
}
