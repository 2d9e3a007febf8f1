package plan

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/input/tags"
)

// The operations of a Step.
const (
	CreateTargetGroup           = "CreateTargetGroup"
	ModifyTargetGroup           = "ModifyTargetGroup"
	ModifyTargetGroupAttributes = "ModifyTargetGroupAttributes"
	CreateListener              = "CreateListener"
	ModifyListener              = "ModifyListener"
	DeleteListener              = "DeleteListener"
	DeleteTargetGroup           = "DeleteTargetGroup"
)

// Step is one change to a group or a listener.
type Step struct {
	Action string
	// Group is the name of the group that is changed or forwarded to.
	Group string
	// Have is set for a listener that exists.
	Have Listener
	// Want is the declared listener. On deleting a listener it has only the port.
	Want       tags.Listener
	Attributes map[string]string
	// Switch is set when traffic moves here from another group of ours, so Group must be full first.
	Switch bool
	// Serves is set when that other group has a healthy target.
	Serves bool
	// After holds the ports of the listeners that must let go of a group before it is deleted.
	After  []int32
	Detail string
}

// groupLag is how long after its creation was planned ELB may deny knowing a group.
const groupLag = time.Minute

// Memo is what is remembered of a group of ours, by name, from before its creation on.
type Memo struct {
	// CreatedAt is when its creation was last planned.
	CreatedAt time.Time `json:"createdAt,omitzero"`
	// Originals holds the value that each declared attribute had before.
	Originals map[string]string `json:"originals,omitempty"`
	// Restored names those of them that have been written back, and so are the user's again.
	Restored []string `json:"restored,omitempty"`
	// ChangedAt is when a change of attributes was last planned.
	ChangedAt time.Time `json:"changedAt,omitzero"`
	// Forced is set while a forced replacement by this group is under way.
	Forced bool `json:"forced,omitempty"`
}

// Site is what is declared and observed of an ALB's or NLB's groups and listeners.
type Site struct {
	Balancer  Balancer
	Declared  []tags.Listener
	Listeners []Listener
	// Groups holds, by name, the groups that may be ours.
	Groups map[string]TargetGroup
	Memos  map[string]Memo
	// Previous holds the groups in the catalog.
	Previous []Group
	Force    bool
	Now      time.Time
}

// Layout is the plan for a Site. The groups are filled between Prepare and Connect.
type Layout struct {
	Prepare []Step
	Connect []Step
	Dispose []Step
	// Serving holds the groups that are to stay.
	Serving []Group
	// Retiring holds the groups to be deleted that may have traffic until then.
	Retiring []Group
	// Unseen names the groups that are not needed, and may be too new for ELB to show.
	Unseen []string
	// Memos must be stored before any step is taken.
	Memos     map[string]Memo
	Listeners []api.Listener
	Problems  []Problem
}

// Plan decides which groups and listeners to create, change and delete.
func (s Site) Plan() Layout {
	l := Layout{Memos: map[string]Memo{}}
	for _, want := range s.Declared {
		s.planListener(&l, want)
	}
	for _, have := range s.Listeners {
		if _, declared := s.declared(have.Port); !declared && !have.Foreign {
			want := tags.Listener{Port: have.Port, Protocol: have.Protocol}
			l.Connect = append(l.Connect, Step{Action: DeleteListener, Have: have, Want: want, Detail: describeListener(want, "")})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.Groups)) {
		group := s.Groups[name]
		if !group.Ours {
			continue
		}
		if _, planned := l.Memos[name]; !planned {
			memo := s.Memos[name]
			memo.Forced = false
			l.Memos[name] = memo
		}
		if !slices.ContainsFunc(l.Serving, func(g Group) bool { return g.Name == name }) {
			s.planDisposal(&l, group)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.Memos)) {
		_, seen := s.Groups[name]
		if _, planned := l.Memos[name]; !seen && !planned && s.Now.Sub(s.Memos[name].CreatedAt) < groupLag {
			l.Memos[name], l.Unseen = Memo{CreatedAt: s.Memos[name].CreatedAt}, append(l.Unseen, name)
		}
	}
	return l
}

func (s Site) planListener(l *Layout, want tags.Listener) {
	have, exists := s.listener(want.Port)
	name := s.GroupFor(want)
	group, groupExists := s.Groups[name]
	old, replacing := s.outgoing(want)
	forced := replacing && (s.Force || s.Memos[name].Forced)
	status := api.Listener{Port: want.Port, Protocol: want.Protocol, Exists: exists && !have.Foreign, Group: name, RedirectTo: want.RedirectTo}
	tag := ListenerTag(want.Port)

	var problem Problem
	switch {
	case have.Foreign:
		problem = NewProblem(s.Balancer.ARN, api.Conflict, tag,
			"%s: port %d has a listener that elbsync did not make; delete that listener, or remove the tag", tag, want.Port)
		if group.Ours {
			l.Serving = append(l.Serving, servingGroup(group.ARN, name, want))
		}
	case groupExists && !group.Ours:
		problem = NewProblem(s.Balancer.ARN, api.Conflict, tag,
			"%s: the target group %s exists without this load balancer's %s tag; delete that group", tag, name, api.TagOwner)
	case replacing && !forced && serves(old):
		problem = NewProblem(s.Balancer.ARN, api.ReplacementRequired, tag,
			"%s: changing %s needs a new target group, which cannot be health-checked before the switch, so %s keeps serving; "+
				"undo the edit, or replay with force", tag, describeShapeChange(old.Shape, want.Shape), old.Name)
	default:
		if name != "" {
			s.planGroup(l, name, want, forced)
		}
		step := Step{Action: CreateListener, Group: name, Want: want, Switch: replacing, Serves: serves(old), Detail: describeListener(want, name)}
		if exists {
			step.Action, step.Have = ModifyListener, have
			step.Detail = listenerDifference(have, want, group.ARN, name)
		}
		if step.Detail != "" {
			l.Connect = append(l.Connect, step)
		}
		l.Listeners = append(l.Listeners, status)
		return
	}
	if replacing {
		l.Serving, status.Group = append(l.Serving, s.asItWas(old)), old.Name
	}
	l.Problems, l.Listeners = append(l.Problems, problem), append(l.Listeners, status)
}

func (s Site) planGroup(l *Layout, name string, want tags.Listener, forced bool) {
	group, exists := s.Groups[name]
	l.Serving = append(l.Serving, servingGroup(group.ARN, name, want))
	if !exists {
		l.Prepare = append(l.Prepare, Step{Action: CreateTargetGroup, Group: name, Want: want, Detail: describeGroup(want)})
	} else if detail := checkDifference(group.Check, want.Health); detail != "" {
		l.Prepare = append(l.Prepare, Step{Action: ModifyTargetGroup, Group: name, Want: want, Detail: detail})
	}
	changes, memo := planAttributes(want, group.Attributes, s.Memos[name], s.Now)
	if len(changes) > 0 {
		l.Prepare = append(l.Prepare, Step{
			Action: ModifyTargetGroupAttributes, Group: name, Want: want, Attributes: changes, Detail: describeAttributes(changes),
		})
	}
	if memo.Forced = forced; !exists {
		memo.CreatedAt = s.Now
	}
	l.Memos[name] = memo
}

func (s Site) planDisposal(l *Layout, group TargetGroup) {
	step := Step{Action: DeleteTargetGroup, Group: group.Name, Detail: "no listener needs it"}
	var stranger *Listener
	for _, listener := range s.Listeners {
		if slices.Contains(listener.Groups, group.ARN) {
			step.After = append(step.After, listener.Port)
			if listener.Foreign {
				stranger = &listener
			}
		}
	}
	if s.InUse(group) {
		l.Retiring = append(l.Retiring, s.asItWas(group))
	}
	if stranger != nil {
		l.Problems = append(l.Problems, NewProblem(group.ARN, api.Conflict, "",
			"no tag needs this group, but a listener that elbsync did not make uses it on port %d; point that listener elsewhere", stranger.Port))
		return
	}
	l.Dispose = append(l.Dispose, step)
}

// GroupFor returns the name of the listener's group, or "" for a redirect.
func (s Site) GroupFor(want tags.Listener) string {
	if want.RedirectTo != 0 {
		return ""
	}
	return GroupName(s.Balancer, want)
}

// outgoing returns the group that serves the listener now, if the declaration needs a new one.
func (s Site) outgoing(want tags.Listener) (TargetGroup, bool) {
	have, _ := s.listener(want.Port)
	if wanted := s.GroupFor(want); wanted != "" {
		for _, name := range slices.Sorted(maps.Keys(s.Groups)) {
			if g := s.Groups[name]; g.Ours && name != wanted && slices.Contains(have.Groups, g.ARN) && ListenerPort(name) == want.Port {
				return g, true
			}
		}
	}
	return TargetGroup{}, false
}

// InUse tells whether any listener or rule forwards to the group. For a group that is in
// use and not declared, Plan needs its Targets.
func (s Site) InUse(group TargetGroup) bool {
	return len(group.Balancers) > 0 || slices.ContainsFunc(s.Listeners, func(l Listener) bool { return slices.Contains(l.Groups, group.ARN) })
}

// Settled tells whether the listener is as declared and forwards to our group. Nothing
// is done to such a listener, so its tags need not be read.
func (s Site) Settled(have Listener) bool {
	want, declared := s.declared(have.Port)
	if !declared {
		return false
	}
	group := s.Groups[s.GroupFor(want)]
	return group.Ours && listenerDifference(have, want, group.ARN, group.Name) == ""
}

func (s Site) listener(port int32) (Listener, bool) {
	if at := slices.IndexFunc(s.Listeners, func(l Listener) bool { return l.Port == port }); at >= 0 {
		return s.Listeners[at], true
	}
	return Listener{}, false
}

func (s Site) declared(port int32) (tags.Listener, bool) {
	if at := slices.IndexFunc(s.Declared, func(l tags.Listener) bool { return l.Port == port }); at >= 0 {
		return s.Declared[at], true
	}
	return tags.Listener{}, false
}

func servingGroup(arn, name string, want tags.Listener) Group {
	return Group{ARN: arn, Name: name, TargetType: want.Shape.TargetType, AddressType: want.Shape.AddressType, Ports: []int32{want.TargetPort}}
}

// asItWas keeps a group that the declaration no longer describes on the ports it had:
// the catalog's, or else those of its targets.
func (s Site) asItWas(g TargetGroup) Group {
	if at := slices.IndexFunc(s.Previous, func(p Group) bool { return p.ARN == g.ARN }); at >= 0 {
		return s.Previous[at]
	}
	var ports []int32
	for target, health := range g.Targets {
		if health.Registered() {
			ports = append(ports, target.Port)
		}
	}
	slices.Sort(ports)
	return g.WithPorts(slices.Compact(ports))
}

// WithPorts returns the group as a place for targets on the ports, or else on its own.
func (g TargetGroup) WithPorts(ports []int32) Group {
	if len(ports) == 0 {
		ports = []int32{g.Port}
	}
	return Group{ARN: g.ARN, Name: g.Name, TargetType: g.Shape.TargetType, AddressType: cmp.Or(g.Shape.AddressType, tags.IPv4), Ports: ports}
}

func serves(g TargetGroup) bool {
	for _, health := range g.Targets {
		if health.Serving() {
			return true
		}
	}
	return false
}
