package commands

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
)

func TestDrainSaysYesOnceTheTargetHasLeft(t *testing.T) {
	bothTargetTypes(t, "while EC2 lags", func(t *testing.T, e *embedded) {
		e.AWS.EC2Lag = 20 * time.Second
		e.run(exitOK, "drain", e.ids[0])
		assert.Equal(t, 1, e.targetsIn("draining"))
		e.run(exitOK, "drain", e.ids[0], "--wait")
		assert.Len(t, e.AWS.Targets(e.group), 2)
		e.run(exitOK, "undrain", e.ids[0], "--wait")
		assert.Equal(t, 3, e.targetsIn("healthy"))
	})
	bothTargetTypes(t, "from a resource that was switched off later", func(t *testing.T, e *embedded) {
		e.run(exitOK, "drain", e.ids[0])
		e.tag(e.balancer, api.TagEnabled, "false")
		e.run(exitOK, "drain", e.ids[0], "--wait")
		assert.Len(t, e.AWS.Targets(e.group), 2)
	})
}

func TestDrainSaysNoWhileTheTargetServes(t *testing.T) {
	for name, tc := range map[string]struct {
		cause func(*embedded)
		code  int
		want  string
	}{
		"off":            {func(e *embedded) { e.tag(e.balancer, api.TagEnabled, "false") }, exitProblem, "whose mode is off"},
		"no enabled tag": {func(e *embedded) { e.untag(e.balancer, api.TagEnabled) }, exitProblem, "whose mode is off"},
		"observed":       {func(e *embedded) { e.tag(e.balancer, api.TagEnabled, "observe") }, exitProblem, "whose mode is observe"},
		"no owner tag":   {func(e *embedded) { e.untag(e.group, api.TagOwner) }, exitProblem, "lacks its elbsync:owner tag"},
		"write denied":   {func(e *embedded) { e.deny("DeregisterTargets") }, exitProblem, "DeregisterTargets"},
		"health denied":  {func(e *embedded) { e.deny("DescribeTargetHealth") }, exitRefused, "DescribeTargetHealth"},
		"EC2 denied":     {func(e *embedded) { e.deny("ec2") }, exitRefused, "DescribeInstances"},
		"off with an emptied table": {func(e *embedded) {
			e.AWS.Table.Clear()
			e.tag(e.balancer, api.TagEnabled, "false")
		}, exitProblem, "whose mode is off"},
	} {
		for _, wait := range []string{"--wait=false", "--wait"} {
			bothTargetTypes(t, name+"/"+wait, func(t *testing.T, e *embedded) {
				tc.cause(e)
				start := e.now()
				r := e.run(tc.code, "drain", e.ids[0], wait)
				assert.Contains(t, r.log, tc.want)
				assert.NotContains(t, r.out, "drained")
				assert.Less(t, e.now().Sub(start), 10*time.Second, "waiting cannot help")
				assert.Equal(t, 3, e.targetsIn("healthy"))
				instance, _ := e.AWS.Instance(e.ids[0])
				assert.Equal(t, tc.code != exitRefused, instance.Tags[api.TagDrain] != "")
			})
		}
	}
}

func TestForceTagsBlindlyButDoesNotSayYes(t *testing.T) {
	for _, calls := range []string{"DescribeTargetHealth", "ec2", "tagging"} {
		t.Run(calls, func(t *testing.T) {
			e := newEmbedded(t, "")
			e.deny(calls)
			e.run(exitRefused, "drain", e.ids[0])
			assert.Contains(t, e.run(exitProblem, "drain", e.ids[0], "--force").log, "tagged, but")
		})
	}
}

func TestDrainWithoutWaitGivesUpSoon(t *testing.T) {
	e := newEmbedded(t, "")
	e.AWS.EC2Lag = 5 * time.Minute
	assert.Contains(t, e.run(exitProblem, "drain", e.ids[0]).log, "EC2 does not show the tag")
}

func TestDrainFollowsAGroupThatOnlyAUsersListenerUses(t *testing.T) {
	bothTargetTypes(t, "no tag needs it", func(t *testing.T, e *embedded) {
		listener := awssim.Listener{Balancer: e.balancer, Port: 8080}
		listener.Group = e.group
		_, err := e.AWS.CreateListener(listener)
		require.NoError(t, err)
		e.untag(e.balancer, api.TagListener+"80")
		e.run(exitOK, "drain", e.ids[0], "--wait")
		assert.Len(t, e.AWS.Targets(e.group), 2)
	})
	bothTargetTypes(t, "on another load balancer", func(t *testing.T, e *embedded) {
		e.deny("DeleteTargetGroup")
		e.untag(e.balancer, api.TagListener+"80")
		other, err := e.AWS.CreateBalancer(awssim.Balancer{Name: "other"})
		require.NoError(t, err)
		listener := awssim.Listener{Balancer: other.ARN, Port: 80}
		listener.Group = e.group
		_, err = e.AWS.CreateListener(listener)
		require.NoError(t, err)
		e.AWS.Heal()
		e.Run(10 * time.Minute)
		require.Equal(t, 3, e.targetsIn("healthy"))
		e.run(exitOK, "drain", e.ids[0], "--wait")
		assert.Len(t, e.AWS.Targets(e.group), 2)
	})
}

func TestUndrainSaysNoAfterADenial(t *testing.T) {
	for _, calls := range []string{"ec2", "DescribeTargetHealth", "RegisterTargets"} {
		for _, wait := range []string{"--wait=false", "--wait"} {
			t.Run(calls+"/"+wait, func(t *testing.T) {
				e := newEmbedded(t, "")
				e.run(exitOK, "drain", e.ids[0])
				e.deny(calls)
				assert.Contains(t, e.run(exitProblem, "undrain", e.ids[0], wait).log, "is not authorized")
			})
		}
	}
}

func TestWaitSaysNoWhileATagIsWrong(t *testing.T) {
	for _, goal := range []string{"ready", "healthy=1"} {
		t.Run(goal, func(t *testing.T) {
			e := newEmbedded(t, "")
			e.tag(e.balancer, api.TagListener+"443", "target-prot=8443")
			assert.Contains(t, e.run(exitTimeout, "wait", "web", "--for", goal, "--timeout", "1m").log, "target-prot")
			e.untag(e.balancer, api.TagListener+"443")
			e.run(exitOK, "wait", "web", "--for", goal)
		})
	}
}

func TestWaitSaysNoWhileAGroupHasLostItsOwnerTag(t *testing.T) {
	e := newEmbedded(t, "")
	e.tag(e.balancer, api.TagListener+"81", "")
	e.untag(e.group, api.TagOwner)
	assert.Contains(t, e.run(exitTimeout, "wait", "web", "--for", "healthy=1", "--timeout", "2m").log, "Conflict")
}

func TestWaitSaysNoWhileReadsAreDenied(t *testing.T) {
	for _, calls := range []string{"elb-reads", "DescribeLoadBalancers", "DescribeListeners", "DescribeTargetHealth", "ec2"} {
		for _, goal := range []string{"ready", "healthy=1", "gone"} {
			t.Run(calls+"/"+goal, func(t *testing.T) {
				e := newEmbedded(t, "")
				e.deny(calls)
				assert.Contains(t, e.run(exitProblem, "wait", "web", "--for", goal, "--timeout", "1m").log, "is not authorized")
			})
		}
	}
}

func TestWaitForGoneNeedsAWSToSaySo(t *testing.T) {
	e := newEmbedded(t, "")
	e.run(exitOK, "wait", "nosuch", "--for", "gone")

	// Only the Tagging API can tell that no group is left.
	e.onSleep = func() {
		e.deny("tagging")
		require.NoError(t, e.AWS.DeleteBalancer(e.balancer))
		e.AWS.Table.Clear()
		e.onSleep = func() {}
	}
	assert.Contains(t, e.run(exitTimeout, "wait", "web", "--for", "gone", "--timeout", "2m").log, "GetResources")
	e.AWS.Heal()
	e.run(exitOK, "wait", e.balancer, "--for", "gone")
	assert.Empty(t, e.AWS.Groups())
}

func TestDoctorNeedsEvidenceOfWork(t *testing.T) {
	withoutELB := func(e *embedded) { e.AWS.Inject(awssim.Rule{Fault: "hang", Calls: "elb"}) }
	for name, tc := range map[string]struct {
		cause func(*embedded)
		after time.Duration
		code  int
		want  string
	}{
		"in good health":   {func(*embedded) {}, time.Hour, exitOK, `^(ok .*\n)+$`},
		"off":              {func(e *embedded) { e.tag(e.balancer, api.TagEnabled, "false") }, time.Hour, exitOK, `^(ok .*\n)+$`},
		"long without ELB": {withoutELB, 40 * time.Minute, exitProblem, `failed +passes +overdue for web \(last checked 4\dm ago\)`},
		"just lost ELB":    {withoutELB, 0, exitProblem, `failed +reads +cannot tell`},
		"reads denied":     {func(e *embedded) { e.deny("ec2") }, 0, exitProblem, `failed +reads .*DescribeInstances`},
		"mappings disabled, and the operator may not list them": {func(e *embedded) {
			e.AWS.InstancesQueue.OnVisible, e.AWS.BalancersQueue.OnVisible, e.mappingsDenied = nil, nil, true
		}, 20 * time.Minute, exitProblem, `failed +passes`},
	} {
		t.Run(name, func(t *testing.T) {
			e := newEmbedded(t, "")
			tc.cause(e)
			e.Run(tc.after)
			assert.Regexp(t, tc.want, e.run(tc.code, "doctor").out)
		})
	}
}
