package histories

import (
	"fmt"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
)

// A resource is a tagged resource, with all that its tags have ever said.
type resource struct {
	name, arn string
	kind      kind
	versions  []version
	// stored holds all that the catalog may say of it by now.
	stored []entry
	// added holds the targets that elbsync put in a user's pool, and so must take out again.
	added targetSet
	// released is when the last pass over it ended.
	released time.Time
	// reads holds what each pass read of its tags, oldest first.
	reads []*tagRead
	// widened is set once its selector may rightly have lost the key env.
	widened bool
	// forgetsHold is set if a hold stood when the table was emptied at the end, which may have rested on what was stored.
	forgetsHold bool
}

const noVersion = -1

type version struct {
	declaration
	since time.Time
	gone  bool
	// brief marks a slip that was undone within the grace.
	brief bool
}

func (r *resource) latest() version { return r.versions[len(r.versions)-1] }

func (r *resource) versionAt(at time.Time) int {
	for i, v := range slices.Backward(r.versions) {
		if !v.since.After(at) {
			return i
		}
	}
	return noVersion
}

// A machine is what the model remembers of an instance after EC2 has forgotten.
type machine struct {
	id, address string
	roles       []string
}

func (m *machine) role() string { return m.roles[len(m.roles)-1] }

func (m *machine) mayHaveMatched(d declaration) bool {
	return d.Role == "" || slices.Contains(m.roles, d.Role)
}

func (m *machine) answersTo(id string) bool { return m.id == id || m.address == id }

const (
	oldType    = "m1.small"
	production = "prod"
	// Strangers' targets are this address, or an instance that no selector matches.
	strangeAddress = "192.168.7.7"
	// strangePort is healthy, and no declaration has it.
	strangePort = 7777
)

var servedPorts = []int32{80, 443, 80 + liveShift, 443 + liveShift, mistypedPort + liveShift, liveCheck, strangePort}

// must is for steps that AWS has no reason to refuse.
func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// build makes the world: first what was there all along, then the tagged resources.
func (w *world) build() {
	w.aws.Quiet = true
	w.stranger = must(w.aws.Launch(awssim.Instance{State: awssim.Running, Tags: map[string]string{"role": "stranger"}})).ID
	for _, plan := range w.Instances {
		w.launch(plan, awssim.Running)
	}
	w.bystander = must(w.aws.CreateBalancer(awssim.Balancer{Name: "bystander"})).ARN
	w.foreignListener(w.bystander, 80, w.foreignGroup(nlb))
	w.stack.Run(10 * time.Second)
	w.aws.Quiet = false
	for i, plan := range w.Resources {
		w.slots = append(w.slots, w.create(fmt.Sprint("web", i), plan.Kind, plan.Declaration))
	}
}

func (w *world) launch(plan instancePlan, state string) awssim.Instance {
	in := awssim.Instance{State: state, Tags: map[string]string{"role": plan.Role, "env": production}, Serves: servedPorts}
	switch plan.Trait {
	case sick:
		in.Serves = []int32{}
	case oldPorts:
		in.Serves = listenerPorts
	case otherVPC:
		in.VPC = "vpc-0a1b2c3d4e5f60002"
	case farZone:
		in.Zone = awssim.Region + "c"
	case tooOld:
		in.Type = oldType
	case staging:
		in.Tags["env"] = "staging"
	case ordinary:
	}
	in = must(w.aws.Launch(in))
	w.machines = append(w.machines, &machine{in.ID, in.Interfaces[0].IPv4, []string{plan.Role}})
	w.note("launch %s at %s: %s, %s", in.ID, in.Interfaces[0].IPv4, plan.Role, plan.Trait)
	return in
}

func protocolOf(k kind) string {
	if k == alb {
		return "HTTP"
	}
	return "TCP"
}

func (w *world) foreignGroup(k kind) string {
	g := must(w.aws.CreateGroup(awssim.Group{Name: fmt.Sprint("theirs", len(w.foreign)), Shape: awssim.Shape{Protocol: protocolOf(k), Port: groupPort}}))
	w.foreign[g.ARN] = true
	check(w.aws.Register(g.ARN, awssim.TargetID{ID: w.stranger}))
	return g.ARN
}

func (w *world) foreignListener(balancer string, port int32, group string) {
	w.foreign[must(w.aws.CreateListener(awssim.Listener{Balancer: balancer, Port: port, Route: awssim.Route{Group: group}})).ARN] = true
}

func (w *world) create(name string, k kind, d declaration) *resource {
	var arn string
	if k.isGroup() {
		arn = w.createGroup(name, k, d)
	} else {
		kinds := map[kind]api.Kind{nlb: api.KindNetwork, alb: api.KindApplication, classic: api.KindClassic}
		arn = must(w.aws.CreateBalancer(awssim.Balancer{Name: name, Kind: kinds[k], Tags: d.tags(k)})).ARN
	}
	r := w.resource(arn) // a Classic load balancer comes back under its old ARN
	if r == nil {
		r = &resource{name: name, arn: arn, kind: k}
		w.resources = append(w.resources, r)
	}
	r.mayHaveStored(noEntry)
	r.versions, r.added = append(r.versions, version{declaration: d, since: w.now()}), targetSet{}
	w.note("create %s %s with %v", k, arn, d.tags(k))
	if !k.hasListeners() && !w.Slips { // a stranger's target would go on answering, and so hide every outage
		p := w.pools(r)[0]
		check(w.aws.Register(arn, w.strangeTarget(p)))
		// A pool that was in use before it was tagged has a matching instance already.
		if in, _ := w.aws.Instance(w.machines[0].id); d.selects(in) && in.State == awssim.Running && !p.refuses(in) {
			check(w.aws.Register(arn, awssim.TargetID{ID: p.idOf(in)}))
		}
	}
	return r
}

// createGroup puts a user's group behind a tagged NLB if there is one, or else behind the bystander.
func (w *world) createGroup(name string, k kind, d declaration) string {
	shape := awssim.Shape{Protocol: "TCP", Port: groupPort}
	if k == ipGroup {
		shape.TargetType = "ip"
	}
	g := must(w.aws.CreateGroup(awssim.Group{Name: name, Shape: shape, Tags: d.tags(k), Health: awssim.HealthCheck{Interval: 10}}))
	w.foreign[g.ARN] = true
	host := w.bystander
	if len(w.slots) > 0 && w.slots[0].kind == nlb && !w.slots[0].latest().gone {
		host = w.slots[0].arn
	}
	w.foreignListener(host, 7000+int32(len(w.resources)), g.ARN)
	return g.ARN
}

func (w *world) strangeTarget(p pool) awssim.TargetID {
	if p.ip {
		return awssim.TargetID{ID: strangeAddress}
	}
	return awssim.TargetID{ID: w.stranger}
}

// tagChanges returns what one call must set and remove to get from some tags to others.
func tagChanges(before, after map[string]string) (set map[string]string, removed []string) {
	set = lo.OmitBy(after, func(key, value string) bool { old, had := before[key]; return had && old == value })
	return set, lo.Without(sortedKeys(before), lo.Keys(after)...)
}

func (w *world) declare(r *resource, d declaration) {
	set, removed := tagChanges(r.latest().tags(r.kind), d.tags(r.kind))
	if len(set)+len(removed) == 0 {
		return
	}
	check(w.aws.Tag(r.arn, set, removed...))
	r.versions = append(r.versions, version{declaration: d, since: w.now()})
	w.note("tag %s: set %v, remove %v", r.name, set, removed)
}

func (w *world) resource(arn string) *resource {
	if at := slices.IndexFunc(w.resources, func(r *resource) bool { return r.arn == arn }); at >= 0 {
		return w.resources[at]
	}
	return nil
}

// groupsOf returns the groups that elbsync made for a load balancer.
func (w *world) groupsOf(r *resource) []awssim.Group {
	return slices.DeleteFunc(w.aws.Groups(), func(g awssim.Group) bool { return w.foreign[g.ARN] || g.Tags[api.TagOwner] != r.arn })
}

func poolOf(r *resource, g awssim.Group) pool {
	return pool{arn: g.ARN, kind: r.kind, ip: g.TargetType == "ip", listener: listenerPortOf(g)}
}

func (w *world) pools(r *resource) []pool {
	if !r.kind.hasListeners() {
		return []pool{{arn: r.arn, kind: r.kind, ip: r.kind == ipGroup}}
	}
	var pools []pool
	for _, g := range w.groupsOf(r) {
		pools = append(pools, poolOf(r, g))
	}
	return pools
}

// readings returns the pool once for each set of ports that it may rightly have. Only an outgoing
// group has several: no tag says any more which of its earlier ports was the last that a pass read,
// and after the table was emptied, only the ports of its targets are left to go by.
func (w *world) readings(r *resource, p pool, d declaration) []pool {
	if !d.outgoing(p) {
		return []pool{p}
	}
	var sets [][]int32
	for _, v := range r.versions {
		if !v.outgoing(p) {
			sets = append(sets, v.ports(p))
		}
	}
	if !w.emptied.IsZero() {
		sets = [][]int32{nil}
		for _, port := range []int32{p.listener, p.listener + liveShift, p.listener + deadShift, strangePort} {
			for _, set := range sets {
				sets = append(sets, append(slices.Clip(set), port))
			}
		}
		sets = sets[1:]
	}
	var all []pool
	for _, p.kept = range slices.CompactFunc(sets, slices.Equal) {
		all = append(all, p)
	}
	return all
}

func (w *world) listenerOn(r *resource, port int32) (awssim.Listener, bool) {
	for _, l := range w.aws.Listeners(r.arn) {
		if l.Port == port {
			return l, true
		}
	}
	return awssim.Listener{}, false
}
