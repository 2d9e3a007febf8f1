//go:build e2e

package e2e_test

import (
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/infra/e2e/internal/localaws"
	"github.com/elbsync/elbsync/shared/api"
)

// This has the account to itself, because the lag affects every instance.
func TestTrafficDuringSimultaneousDrains(t *testing.T) {
	newWorld(t).playTogether(story{name: "drains", size: 10, play: drainAllAtOnce})
}

func drainAllAtOnce(s *site) {
	s.set(tags{"elbsync:min-healthy": "6"})
	s.settle()
	require.NoError(s.t, s.LagTags(s.ctx, 10*time.Second))
	results := make([]result, len(s.ids))
	var draining sync.WaitGroup
	for i, id := range s.ids {
		cmd := s.elbsync("drain", id)
		draining.Go(func() { results[i] = finish(s.t, cmd) })
	}
	draining.Wait()

	granted, refused := lo.FilterReject(s.ids, func(_ string, i int) bool { return results[i].code == 0 })
	require.Len(s.t, granted, 4, "%+v", results)
	for _, r := range lo.Reject(results, func(r result, _ int) bool { return r.code == 0 }) {
		assert.Equal(s.t, exitRefused, r.code, r.stderr)
		assert.Contains(s.t, r.stderr, "min-healthy")
	}
	eventually(s.world, "instances that show the drain tag", granted, s.drained)
	s.replay(api.Request{LoadBalancers: []string{s.name}})
	s.awaitServing(s.balancer, refused, 80)
	for _, id := range refused {
		left := s.callsToELB(func(call localaws.Call) bool { return call.Operation == "DeregisterTargets" && call.Names(id) })
		assert.Empty(s.t, left, "%s was out for a while", id)
	}
}

// askForRestart leaves a file that is named after the instance, and returns once the test has removed it.
const askForRestart = `touch "$0"; while [ -e "$0" ]; do sleep 0.1; done`

func rollInPairs(s *site) {
	earlier, rest := s.ids[0], s.ids[1:]
	succeed(s.t, s.elbsync("drain", earlier, "--wait"))

	dir := s.t.TempDir()
	cmd := s.elbsyncWithin(4*patience, "roll", s.name, "--batch", "2", "--", "sh", "-c", askForRestart, filepath.Join(dir, "{}"))
	ended := make(chan result, 1)
	go func() { ended <- finish(s.t, cmd) }()
	var restarted []string
	for len(restarted) < len(rest) {
		restarted = append(restarted, s.restartPair(dir, earlier)...)
	}
	r := <-ended
	require.Zero(s.t, r.code, r.stderr)

	assert.ElementsMatch(s.t, rest, restarted)
	assert.Contains(s.t, r.stdout, "Rolled 10 of 10")
	assert.Equal(s.t, healthy(80, rest...), s.health(s.listeners(s.balancer)[80]))
	assert.Equal(s.t, []string{earlier}, s.drained())
}

// restartPair closes the port of the next two instances that ask for it, for a second.
func (s *site) restartPair(dir, earlier string) (pair []string) {
	s.t.Helper()
	eventually(s.world, "commands that run", 2, func() int {
		files, err := os.ReadDir(dir)
		require.NoError(s.t, err)
		pair = lo.Map(files, func(file os.DirEntry, _ int) string { return file.Name() })
		return len(pair)
	})
	others := lo.Without(s.ids, earlier, pair[0], pair[1])
	assert.Equal(s.t, healthy(80, others...), s.health(s.listeners(s.balancer)[80]), "while %s restart", pair)

	s.tagInstances(tags{localaws.ClosedPortsTag: "80"}, pair...)
	time.Sleep(time.Second)
	s.tagInstances(tags{localaws.ClosedPortsTag: deadPort}, pair...)
	for _, id := range pair {
		require.NoError(s.t, os.Remove(filepath.Join(dir, id)))
	}
	return pair
}
