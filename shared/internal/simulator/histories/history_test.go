package histories

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
)

// A history is all that decides a run, as plain data.
type history struct {
	// Slips makes it a history of operators' slips, which is judged by its traffic and not by the model.
	Slips bool
	// Routing makes it a history of routing, which is judged by its requests and by how it ends.
	Routing   *routingPlan
	Resources []resourcePlan
	Instances []instancePlan
	Account   account
	// WarmUp is the time before the first step, in which targets can become healthy.
	WarmUp time.Duration
	Steps  []step
	// Delivery gives the events their fates in turn. With none, all come on time.
	Delivery []fate
	// Noise is how many calls in a thousand get a fault, until the steps are over.
	Noise int
	// Rebuild empties the table once all has converged, so that the further pass has to do without it.
	Rebuild bool
	// Seed decides each call's latency, which calls the noise hits, and the functions' jitter.
	Seed uint64
}

type resourcePlan struct {
	Kind        kind
	Declaration declaration
}

type instancePlan struct {
	Role  string
	Trait trait
}

type trait string

const (
	ordinary trait = "ordinary"
	sick     trait = "sick"
	oldPorts trait = "healthy only on the listeners' own ports"
	otherVPC trait = "in another VPC"
	farZone  trait = "in a zone that is not served"
	tooOld   trait = "of a type that NLBs refuse"
	staging  trait = "in staging"
)

type account struct {
	// Latency is the longest that a call takes.
	Latency, EC2Lag, ELBLag time.Duration
	// Staleness is the age of the stalest read.
	Staleness         time.Duration
	PageSize          int
	TagEventsOnCreate bool
	// Sweeps is false when no sweep runs until the steps are over.
	Sweeps bool
}

// A step is one thing that happens from outside. Resource and Instance count round what exists by then.
type step struct {
	After              time.Duration
	Action             string
	Resource, Instance int
	// Choice picks among the action's variants.
	Choice int
	// Lasts is how long it takes to undo a slip. One that is never undone has none.
	Lasts time.Duration
	// Fault, if it has one, lies in wait from just before the action.
	Fault awssim.Rule
}

// A fate holds the delay of each copy of an event.
type fate []time.Duration

// GoString is how rapid prints a history.
func (h history) GoString() string {
	var b strings.Builder
	fmt.Fprintf(&b, "\naccount %+v\nwarm-up %v, seed %d, noise %d/1000, delivery %v, rebuild %t\n", h.Account, h.WarmUp, h.Seed, h.Noise, h.Delivery, h.Rebuild)
	if r := h.Routing; r != nil {
		fmt.Fprintf(&b, "%s %v\npropagation %v, recovers %t; an NLB skips weight 0: %t, refuses to mix: %t, fails over without weight 0: %t\n",
			r.Site.Kind, r.Site.tags(), r.Propagation, r.Recovers, r.SkipsWeightZero, r.RefusesMixed, r.FailoverSkipsWeightZero)
	}
	for _, r := range h.Resources {
		fmt.Fprintf(&b, "%s %v\n", r.Kind, r.Declaration.tags(r.Kind))
	}
	for _, in := range h.Instances {
		fmt.Fprintf(&b, "instance %s, %s\n", in.Role, in.Trait)
	}
	for _, s := range h.Steps {
		fmt.Fprintf(&b, "after %v: %s (resource %d, instance %d, choice %d)", s.After, s.Action, s.Resource, s.Instance, s.Choice)
		if s.Lasts > 0 {
			fmt.Fprintf(&b, " for %v", s.Lasts)
		}
		switch f := s.Fault; {
		case f.For > 0:
			fmt.Fprintf(&b, " with %s on %s for %v", f.Fault, f.Calls, f.For)
		case f.Fault != "":
			fmt.Fprintf(&b, " with %s on %d of %s after %d", f.Fault, f.Count, f.Calls, f.Skip)
		}
		b.WriteByte('\n')
	}
	return b.String()
}

const (
	ms     = time.Millisecond
	second = time.Second
)

var roles = []string{"blue", "green"}

// choices is the range of step.Choice.
const choices = 64

func instanceChoice(choice int) instancePlan {
	traits := append(slices.Repeat([]trait{ordinary}, 10), oldPorts, oldPorts, sick, otherVPC, farZone, tooOld)
	return instancePlan{roles[choice%4/3], traits[choice/4]}
}
