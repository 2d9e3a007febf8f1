package plan

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
)

// scene is a TargetState under construction: a read of all instances and targets of a group of ours on port 80.
type scene struct{ TargetState }

func newScene() *scene {
	members := model.Members{Selector: model.Selector{"role": {"web"}}, Ports: []int32{80}, MinHealthy: 1}
	return &scene{TargetState{
		TargetOptions: TargetOptions{Scope: Scope{AllInstances: true, TargetHealth: true}},

		Entry: model.CatalogEntry{Members: members, Name: "lb", Kind: api.KindNetwork, Mode: api.ModeSync, VPC: "vpc"},
		Group: model.CatalogGroup{
			ARN: "group", TargetType: model.TargetInstance, AddressType: model.IPv4, Members: members,
		},
		Fleet:  model.Fleet{Instances: map[string]model.Instance{}, Exclusions: model.Exclusions{}, ReadAt: now},
		Health: map[model.Target]model.Health{},
	}}
}

// instance adds one with the address 10.0.0.1, unless it has terminated.
func (s *scene) instance(id, state, role string) {
	instance := model.Instance{
		ID: id, State: state, Tags: map[string]string{"role": role}, StartedAt: now.Add(-time.Hour),
	}
	if state != model.Terminated {
		instance.VPC, instance.Interfaces = "vpc", []model.Interface{{IPv4: "10.0.0.1"}}
	}
	s.Fleet.Instances[id] = instance
}

func (s *scene) row(instance, id string, port int32, state model.RowState) {
	s.Rows = append(s.Rows, model.Row{
		GroupARN: "group", Target: model.Target{ID: id, Port: port}, Instance: instance, State: state,
		Since: now.Add(-time.Hour),
	})
}

func (s *scene) target(id string, port int32, health string) {
	s.Health[model.Target{ID: id, Port: port}] = model.Health{State: health}
}

// member adds an instance that is in the ledger and in the group.
func (s *scene) member(id, state, role, health string) {
	s.instance(id, state, role)
	s.row(id, id, 80, model.Present)
	s.target(id, 80, health)
}

func (s *scene) warn(id string, at time.Time) {
	warning, _ := SpotWarning(model.InstanceEvent{ID: id, Origin: model.Origin{Time: at}}, now)
	s.Fleet.Exclusions[id] = []model.Exclusion{warning}
}

// fleet adds so many healthy members, and lets the edits change the row of each.
func (s *scene) fleet(name string, n int, role string, edits ...func(*scene, *model.Row)) {
	for i := range n {
		s.member(fmt.Sprintf("%s%02d", name, i), model.Running, role, model.Healthy)
		for _, edit := range edits {
			edit(s, &s.Rows[len(s.Rows)-1])
		}
	}
}

func withDrainTag(s *scene, row *model.Row) {
	s.Fleet.Instances[row.Instance].Tags[api.TagDrain] = "true"
}

// isMark tells whether the ledger has the row already, but for what the guard remembers of it.
func (s *scene) isMark(row model.Row) bool {
	return slices.ContainsFunc(s.Rows, func(stored model.Row) bool {
		stored.Leaving = row.Leaving
		return stored == row
	})
}

func (s *scene) summary() string {
	p := Targets(s.TargetState)
	marked, adopted := lo.FilterReject(p.Adopt, func(row model.Row, _ int) bool { return s.isMark(row) })
	var words []string
	for i, rows := range [][]model.Row{p.Register, adopted, marked, p.Deregister, p.Forget} {
		for _, row := range rows {
			words = append(words, []string{"join ", "adopt ", "mark ", "leave ", "forget "}[i]+row.String())
		}
	}
	if len(p.Waits) > 0 {
		words = append(words, "waiting")
	}
	for _, problem := range p.Problems {
		words = append(words, string(problem.Reason))
	}
	if p.NeedsScope != (Scope{}) {
		words = append(words, "read more")
	}
	return strings.Join(words, ", ")
}
