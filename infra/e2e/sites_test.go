//go:build e2e

package e2e_test

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	elbtypes "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/infra/e2e/internal/localaws"
	"github.com/elbsync/elbsync/infra/e2e/internal/requests"
	"github.com/elbsync/elbsync/shared/api"
)

// This file runs stories under steady requests, side by side, since most of them wait out the grace.

const (
	// pastGrace is the guard's grace of 20 s, and time for the pass that follows it.
	pastGrace = 30 * time.Second
	// leastRequests is how many every story sends, however slow the machine is.
	leastRequests = 500
	// deadPort is closed on every instance of a site.
	deadPort = "81"
)

// story is something that an operator does to a site.
type story struct {
	// name also names the load balancer, and is the role of its instances.
	name string
	// kind is empty for an NLB.
	kind elbtypes.LoadBalancerTypeEnum
	// size is how many instances it has, and zero for three.
	size int32
	// scaled puts the instances in an Auto Scaling group that has no hook yet, and makes them IP targets.
	scaled bool
	// failsOpen points the health check at the dead port.
	failsOpen bool
	// routed is nil for a plain listener on port 80.
	routed *routed
	play   func(*site)
	// losesRequests marks a control, which shows that a failure would be seen.
	losesRequests bool
}

// routed is a declaration with several fleets.
type routed struct {
	declares tags
	// fleets holds the tags of each fleet's instances, besides their role.
	fleets map[string][]tags
	// main is the fleet that answers the client at first, and port is where it does.
	main string
	port int32
}

// site is a load balancer and a client of its port 80.
type site struct {
	*world
	story
	balancer balancer
	// ids answer the client at first, on targetPort.
	ids        []string
	targetPort int32
	fleets     map[string][]string
	stream     *requests.Stream
}

// playTogether gives each story a site, and starts them all once every site serves.
func (w *world) playTogether(stories ...story) {
	// A first build takes long enough to starve the stories that would run beside it.
	w.ok(buildCommand())
	var sites []*site
	var names []string
	for _, story := range stories {
		sites, names = append(sites, w.createSite(story)), append(names, story.name)
	}
	for _, s := range sites {
		s.awaitTargets()
	}
	w.awaitReady(names...)
	w.settle()
	require.Empty(w.t, w.problems())

	// t.Parallel would run only as many at once as there are cores.
	var playing sync.WaitGroup
	for _, s := range sites {
		playing.Go(func() { w.t.Run(s.name, s.run) })
	}
	playing.Wait()
}

func (w *world) createSite(story story) *site {
	s := &site{world: w, story: story, targetPort: 80, fleets: map[string][]string{}}
	common := tags{"role": story.name, localaws.ClosedPortsTag: deadPort}
	declared := selecting(tags{"elbsync:match:role": story.name, "elbsync:listener:80": ""})
	if story.failsOpen {
		declared["elbsync:listener:80"] = "health-port=" + deadPort
	}
	switch routed, size := story.routed, cmp.Or(story.size, 3); {
	case story.scaled:
		declared["elbsync:listener:80"] = "target-type=ip"
		s.ids = w.createScalingGroup(story.name, size).await(int(size), inService)
	case routed == nil:
		s.ids = w.launch(size, common)
	default:
		for name, fleet := range routed.fleets {
			for _, own := range fleet {
				s.fleets[name] = append(s.fleets[name], w.launch(1, lo.Assign(common, own))...)
			}
		}
		s.ids, s.targetPort = s.fleets[routed.main], routed.port
		maps.Copy(declared, routed.declares)
	}
	s.balancer = w.createResolved(story.name, cmp.Or(story.kind, nlb), declared)
	return s
}

func (s *site) awaitTargets() {
	s.t.Helper()
	if s.routed != nil || s.scaled {
		s.awaitAnswerers(80, requests.Request{}, on(s.targetPort, s.ids...))
		return
	}
	want := healthy(80, s.ids...)
	if s.failsOpen {
		want = inState("unhealthy", 80, s.ids...)
	}
	eventually(s.world, "listeners of "+s.name, 1, func() int { return len(s.listeners(s.balancer)) })
	s.awaitHealth(s.listeners(s.balancer)[80], want)
}

func (s *site) run(t *testing.T) {
	own := *s.world
	own.t = t
	s.world = &own
	s.stream = requests.Start(s.ctx, requests.Request{URL: s.URL(s.name, 80)})
	defer func() {
		tally := s.stream.Stop()
		t.Logf("%d of %d requests failed", tally.Failed, tally.Sent)
		if s.losesRequests {
			assert.NotZero(t, tally.Failed, "the client saw no failure")
		} else {
			assert.Zero(t, tally.Failed, "the first failure: %s", tally.FirstFailure)
		}
	}()

	s.awaitStream(on(s.targetPort, s.ids...)...)
	require.Zero(t, s.stream.Tally().Failed, "requests failed before anything was done")
	s.play(s)
	// The state that the story ends in must serve too.
	enough := max(leastRequests, s.stream.Tally().Sent+2*requests.PerSecond)
	eventually(s.world, "enough requests were sent", true, func() bool { return s.stream.Tally().Sent >= enough })
}

func (s *site) awaitAnswer(answer requests.Answer) {
	s.t.Helper()
	eventually(s.world, "an answer from "+answer.Target, true, func() bool { return s.stream.Tally().Answers[answer] > 0 })
}

// on spells instances as they do when they answer on a port.
func on(port int32, ids ...string) []string {
	return lo.Map(ids, func(id string, _ int) string { return fmt.Sprint(id, ":", port) })
}

// answered counts the client's requests that any of the targets has answered.
func (s *site) answered(targets ...string) (count int) {
	for answer, times := range s.stream.Tally().Answers {
		if slices.Contains(targets, answer.Target) {
			count += times
		}
	}
	return count
}

// awaitStream waits until each target has answered the client once more.
func (s *site) awaitStream(targets ...string) {
	s.t.Helper()
	for _, target := range targets {
		before := s.answered(target)
		eventually(s.world, "an answer from "+target, true, func() bool { return s.answered(target) > before })
	}
}

// awaitAnswerers waits until exactly the targets answer a run of requests to a port, and none fails.
// The request's URL is only its path.
func (s *site) awaitAnswerers(port int32, request requests.Request, targets []string) {
	s.t.Helper()
	what := fmt.Sprintf("who answers %+v on port %d of %s", request, port, s.name)
	eventually(s.world, what, slices.Sorted(slices.Values(targets)), func() (got []string) {
		whole := request
		whole.URL = s.URL(s.name, port) + request.URL
		for range 20 {
			answer, err := requests.Send(whole)
			if err != nil {
				return []string{err.Error()}
			}
			got = append(got, cmp.Or(answer.MovedTo, answer.Target))
		}
		slices.Sort(got)
		return slices.Compact(got)
	})
}

// edit changes the load balancer's tags, and returns once elbsync has read them again.
func (s *site) edit(change func(arn string)) {
	s.t.Helper()
	reads := func() int {
		return len(s.callsToELB(func(call localaws.Call) bool {
			return call.Operation == "DescribeTags" && call.Form.Get("ResourceArns.member.1") == s.balancer.arn
		}))
	}
	before := reads()
	change(s.balancer.arn)
	eventually(s.world, "elbsync read the tags", true, func() bool { return reads() > before })
}

func (s *site) set(t tags) {
	s.t.Helper()
	s.edit(func(arn string) { s.tag(arn, t) })
}

func (s *site) unset(keys ...string) {
	s.t.Helper()
	s.edit(func(arn string) { s.untag(arn, keys...) })
}

// outlastGrace lets the requests run until whatever only waited has happened.
func (s *site) outlastGrace() {
	select {
	case <-s.ctx.Done():
	case <-time.After(pastGrace):
	}
}

// reported returns the reasons of the problems that are stored for the site.
func (s *site) reported() []api.Reason {
	s.t.Helper()
	resource := s.stored(s.balancer)
	require.NotEmpty(s.t, resource.ARN, "the status report lacks %s", s.name)
	return reasonsOf(resource.Problems)
}

func (s *site) awaitReported(reason api.Reason) {
	s.t.Helper()
	eventually(s.world, string(reason)+" is reported", true, func() bool { return slices.Contains(s.reported(), reason) })
}

// drained returns the site's instances that EC2 shows with the drain tag.
func (s *site) drained() []string {
	return lo.Filter(s.ids, func(id string, _ int) bool {
		return slices.ContainsFunc(s.describe(id).Tags, func(tag ec2types.Tag) bool { return *tag.Key == api.TagDrain })
	})
}

// ownGroups returns the groups that were made for the site, attached or not. Their names start with
// the site's, if that has at most 8 characters.
func (s *site) ownGroups() []string {
	s.t.Helper()
	return slices.DeleteFunc(s.groups(), func(arn string) bool { return !strings.Contains(arn, ":targetgroup/"+s.name+"-") })
}
