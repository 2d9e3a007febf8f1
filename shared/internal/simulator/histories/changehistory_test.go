package histories

import "pgregory.net/rapid"

// This file draws the histories of changes: small fleets behind every kind of resource, which the model judges.

var resources = rapid.Custom(func(t *rapid.T) resourcePlan {
	d := declaration{
		Enabled: oneOf(t, on, on, on, on, on, on, observe, ""), Role: roles[0], MinHealthy: oneOf(t, 1, 1, 2, 0),
		Listeners: map[int32]listener{},
	}
	for _, port := range listenerPorts[:oneOf(t, 1, 1, 1, 2)] {
		d.Listeners[port] = listener{IP: oneOf(t, false, true), Tuned: oneOf(t, false, false, false, true)}
	}
	return resourcePlan{oneOf(t, nlb, nlb, nlb, alb, alb, classic, instanceGroup, ipGroup), d}
})

var instances = rapid.Custom(func(t *rapid.T) instancePlan { return instanceChoice(below(t, choices)) })

var steps = rapid.Custom(func(t *rapid.T) step {
	s := step{
		After:  oneOf(t, 0, 100*ms, 700*ms, 2*second, 5*second, 12*second, 30*second, 45*second),
		Action: oneOf(t, changeNames...), Resource: below(t, 4), Instance: below(t, 8), Choice: below(t, choices),
	}
	if oneOf(t, false, false, false, true) {
		s.Fault = drawFault(t, s.Action)
	}
	return s
})

var changeHistories = rapid.Custom(func(t *rapid.T) history {
	h := history{
		Resources: []resourcePlan{resources.Draw(t, "")},
		Instances: rapid.SliceOfN(instances, 1, 4).Draw(t, ""),
		Account: account{
			Latency: oneOf(t, 20*ms, 100*ms, 400*ms, 1500*ms), EC2Lag: oneOf(t, 0, 0, 0, 3*second), ELBLag: oneOf(t, 0, 0, 0, 3*second),
			Staleness: 5 * second, PageSize: oneOf(t, 0, 0, 0, 2), TagEventsOnCreate: oneOf(t, false, true), Sweeps: oneOf(t, false, true),
		},
		WarmUp: oneOf(t, 40*second, 40*second, 40*second, 0), Noise: oneOf(t, 0, 0, 10, 40),
		Rebuild: oneOf(t, false, false, false, true), Seed: rapid.Uint64().Draw(t, ""),
	}
	for range oneOf(t, 0, 0, 0, 0, 0, 1, 1, 2) {
		h.Resources = append(h.Resources, resources.Draw(t, ""))
	}
	if oneOf(t, false, true) {
		h.Delivery = rapid.SliceOfN(fates, 1, 8).Draw(t, "")
	}
	// rapid's slices are short, and any of their elements can be shrunk away: so join a few.
	for range 3 {
		h.Steps = append(h.Steps, rapid.SliceOfN(steps, 0, 12).Draw(t, "")...)
	}
	return h
})
