package app_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
)

// fleets creates an NLB with a listener and a named group for each selector.
func (w *world) fleets(selectors ...string) {
	tags := map[string]string{api.TagEnabled: "true"}
	for i, selector := range selectors {
		tags[fmt.Sprintf("elbsync:group:g%d", i)] = selector + " target-port=80"
		tags[fmt.Sprint(api.TagListener, 8000+i)] = fmt.Sprintf("forward=g%d", i)
	}
	_, err := w.AWS.CreateBalancer(awssim.Balancer{Name: "fleets", Tags: tags})
	require.NoError(w.t, err)
}

// cost counts the calls of one kind that follow from an action.
func (w *world) cost(selector string, action func()) int {
	w.settle()
	action()
	w.Run(2 * time.Minute)
	return w.calls(selector)
}

func TestAnInstanceCostsOneELBCallForEachGroupThatWantsIt(t *testing.T) {
	for name, c := range map[string]struct {
		create func(*world)
		wanted int
	}{
		"one of three groups": {func(w *world) { w.fleets("match.role=web", "match.role=db", "match.role=cache") }, 1},
		"two of three groups": {func(w *world) { w.fleets("match.role=web", "match.role=db", "match-any.role=web+db") }, 2},
		"no group":            {func(w *world) { w.fleets("match.role=db", "match.role=cache") }, 0},
		"a weighted group that is also behind a rule": {func(w *world) {
			_, err := w.AWS.CreateBalancer(awssim.Balancer{Name: "shop", Kind: api.KindApplication, Tags: map[string]string{
				api.TagEnabled: "true", "elbsync:group:web": "match.role=web target-port=80", "elbsync:group:db": "match.role=db target-port=80",
				api.TagListener + "80": "forward=web:90+db:10", "elbsync:rule:80:10": "path=/web forward=web",
			}})
			require.NoError(w.t, err)
		}, 1},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			for _, role := range []string{"web", "db", "cache"} {
				w.instance(role)
			}
			c.create(w)

			var id string
			assert.Equal(t, c.wanted, w.cost("elb", func() { id = w.launch(map[string]string{"role": "web"}) }), "start")
			assert.Equal(t, c.wanted, w.calls("RegisterTargets"))
			assert.Equal(t, c.wanted, w.cost("elb", func() { require.NoError(t, w.AWS.Stop(id)) }), "stop")
			assert.Equal(t, c.wanted, w.calls("DeregisterTargets"))
		})
	}
}

func TestTwentySelectorsCostTheEC2CallsOfOne(t *testing.T) {
	type costs struct{ start, stop, pass int }
	for name, tagOf := range map[string]func(int) (key, value string){
		"sharing a key": func(i int) (string, string) { return "role", fmt.Sprint("r", i) },
		"sharing none":  func(i int) (string, string) { return fmt.Sprint("k", i), "yes" },
	} {
		t.Run(name, func(t *testing.T) {
			measure := func(groups int) (c costs) {
				w := newWorld(t)
				var selectors []string
				for i := range groups {
					key, value := tagOf(i)
					selectors = append(selectors, fmt.Sprintf("match.%s=%s", key, value))
					w.launch(map[string]string{key: value})
				}
				w.fleets(selectors...)

				var id string
				key, value := tagOf(groups - 1)
				c.start = w.cost("ec2", func() { id = w.launch(map[string]string{key: value}) })
				require.Equal(t, 1, w.calls("RegisterTargets"))
				c.stop = w.cost("ec2", func() { require.NoError(t, w.AWS.Stop(id)) })
				c.pass = w.cost("ec2", func() { assert.Empty(t, w.ask(api.Request{LoadBalancers: []string{"fleets"}}).Changes) })
				require.Len(t, w.AWS.Groups(), groups)
				for _, group := range w.AWS.Groups() {
					assert.NotEmpty(t, w.AWS.Targets(group.ARN), group.Name)
				}
				return c
			}
			one := measure(1)
			assert.Positive(t, one.pass)
			assert.Equal(t, one, measure(20))
		})
	}
}

func TestRuleEditsOnAReleasedDeclarationOnlyReadTheTable(t *testing.T) {
	w := newWorld(t)
	w.instance("web")
	balancer, err := w.AWS.CreateBalancer(awssim.Balancer{Name: "site", Kind: api.KindApplication, Tags: map[string]string{
		api.TagEnabled: "true", api.TagMatch + "role": "web", api.TagListener + "80": "",
	}})
	require.NoError(t, err)
	w.settle()

	listener := w.AWS.Listeners(balancer.ARN)[0].ARN
	rule := awssim.ListenerRule{Priority: 10, Conditions: []awssim.Condition{{Field: awssim.PathField, Values: []string{"/a"}}}}
	rule.Group = w.AWS.Groups()[0].ARN
	edited := rule
	edited.Route = awssim.Route{FixedResponse: "403"}
	for i, edit := range []func() error{
		func() error { return w.AWS.CreateRule(listener, rule) },
		func() error { return w.AWS.ModifyRule(listener, edited) },
		func() error { return w.AWS.SetRulePriorities(listener, map[int32]int32{10: 20}) },
		func() error { return w.AWS.DeleteRule(listener, 20) },
	} {
		assert.Zero(t, w.cost("elb", func() { require.NoError(t, edit()) }), "edit %d", i)
		assert.Zero(t, w.calls("ec2")+w.calls("writes"), "edit %d", i)
	}
}

func TestOtherPeoplesResourcesCostNoCall(t *testing.T) {
	w := newWorld(t)
	w.balancer("api", nil)
	id := w.instance("database")
	w.settle()

	group, err := w.AWS.CreateGroup(awssim.Group{Name: "theirs", Shape: awssim.Shape{Protocol: "TCP", Port: 80}})
	require.NoError(t, err)
	require.NoError(t, w.AWS.Register(group.ARN, awssim.TargetID{ID: id}))
	require.NoError(t, w.AWS.Tag(group.ARN, map[string]string{"team": "a"}))
	require.NoError(t, w.AWS.DeleteGroup(group.ARN))
	w.Run(time.Minute)
	assert.NotZero(t, w.calls("table"), "the events did arrive")
	assert.Zero(t, w.calls("elb"))
}

func TestOnlyABacklogWidensTheRead(t *testing.T) {
	w := newWorld(t)
	w.balancer("api", nil)
	w.settle()
	for range 3 { // each arrives just after the one before is done
		w.instance("web")
		w.Run(1500 * time.Millisecond)
	}
	assert.Equal(t, 3, w.calls("RegisterTargets"))
	assert.Equal(t, 6, w.calls("ec2"))
}
