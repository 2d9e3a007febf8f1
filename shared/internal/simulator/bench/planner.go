package main

import (
	"fmt"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
	"github.com/elbsync/elbsync/shared/internal/plan"
	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
	"github.com/elbsync/elbsync/shared/internal/simulator/stack"
)

// churning returns an audited group of n targets. A tenth is new, a tenth has stopped and a tenth was retagged.
func churning(n int) plan.TargetState {
	group := model.CatalogGroup{
		ARN: "group", Name: "group", TargetType: model.TargetInstance, AddressType: model.IPv4,
		Members: model.Members{Selector: model.Selector{"role": {web}}, Ports: []int32{443}, MinHealthy: 1},
	}
	m := plan.TargetState{
		TargetOptions: plan.TargetOptions{Scope: plan.Scope{AllInstances: true, TargetHealth: true}},
		Entry:         model.CatalogEntry{Kind: api.KindNetwork, Mode: api.ModeSync, VPC: awssim.DefaultVPC},
		Group:         group,
		Fleet:         model.Fleet{Instances: map[string]model.Instance{}, ReadAt: stack.Start},
		Health:        map[model.Target]model.Health{},
	}
	m.AnnouncedDown = map[string]time.Time{}
	for i := range n {
		target := model.Target{ID: fmt.Sprintf("i-0%016x", uint64(i)*0x9e3779b97f4a7c15), Port: 443}
		instance := model.Instance{ID: target.ID, State: model.Running, VPC: awssim.DefaultVPC, Tags: map[string]string{"role": web}}
		switch i % 10 {
		case 1:
			instance.State = awssim.Stopped
			m.AnnouncedDown[target.ID] = stack.Start
		case 2:
			instance.Tags["role"] = "retired"
		}
		m.Fleet.Instances[target.ID] = instance
		if i%10 != 0 {
			m.Rows = append(m.Rows, model.Row{GroupARN: group.ARN, Target: target, Instance: target.ID, State: model.Present})
			m.Health[target] = model.Health{State: model.Healthy}
		}
	}
	return m
}

func benchmarkMembers(n int) func(*testing.B) {
	return func(b *testing.B) {
		group := churning(n)
		b.ReportAllocs()
		for b.Loop() {
			plan.Targets(group)
		}
	}
}

// plansChurn tells whether the planner adds the new tenth and removes the stopped one.
func plansChurn(n int) bool {
	p := plan.Targets(churning(n))
	return len(p.Register) == n/10 && len(p.Deregister) >= n/10
}

// planning takes the fastest of a few runs by turns, since other work on the machine only ever adds time.
// Time may grow more than memory, because the planner sorts, and only the small group stays in the CPU's cache.
func planning() []row {
	var small, large []testing.BenchmarkResult
	runtime.GC()
	for range 3 {
		small = append(small, testing.Benchmark(benchmarkMembers(1000)))
		large = append(large, testing.Benchmark(benchmarkMembers(10000)))
	}
	faster := func(a, b testing.BenchmarkResult) int { return int(a.NsPerOp() - b.NsPerOp()) }
	a, b := slices.MinFunc(small, faster), slices.MinFunc(large, faster)
	slower, larger := float64(b.NsPerOp())/float64(a.NsPerOp()), float64(b.AllocedBytesPerOp())/float64(a.AllocedBytesPerOp())
	return []row{{
		work:   "Planning 1,000 and 10,000 targets",
		target: "time grows at most 25-fold, and memory 15-fold",
		measured: fmt.Sprintf("%.2f and %.2f ms, %.1f-fold; %.1f and %.1f MiB, %.1f-fold",
			float64(a.NsPerOp())/1e6, float64(b.NsPerOp())/1e6, slower, mib(a.AllocedBytesPerOp()), mib(b.AllocedBytesPerOp()), larger),
		met:    slower <= 25 && larger <= 15,
		undone: !plansChurn(1000) || !plansChurn(10000),
	}}
}

func mib(bytes int64) float64 { return float64(bytes) / (1 << 20) }
