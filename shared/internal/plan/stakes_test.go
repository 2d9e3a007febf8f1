package plan

import (
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"

	"github.com/elbsync/elbsync/shared/internal/model"
)

func TestOnlyWhatIsAtStakeIsRead(t *testing.T) {
	atStake := func(s ResourceState) (arns []string, additions [2]bool) {
		additions[0], _ = s.RulesAtStake(s.Listeners[1])
		additions[1] = s.CertificatesAtStake(s.Listeners[1])
		return lo.Map(s.GroupsAtStake(), func(g model.TargetGroup, _ int) string { return g.ARN }), additions
	}
	groups, additions := atStake(site(t, nil))
	assert.Empty(t, groups)
	assert.Zero(t, additions)

	groups, additions = atStake(site(t, map[int32]string{443: "gone"}))
	assert.Equal(t, []string{"group-443"}, groups)
	assert.Equal(t, [2]bool{true, true}, additions)

	_, additions = atStake(site(t, map[int32]string{443: ""}))
	assert.Equal(t, [2]bool{false, true}, additions, "an edit keeps the rules")

	s := site(t, map[int32]string{80: "redirect-to=8443"})
	s.Listeners = append(s.Listeners, model.LiveListener{ARN: "theirs", Port: 8443, Foreign: true, Route: forwardTo(usersGroup.ARN)})
	groups, _ = atStake(s)
	assert.Equal(t, []string{usersGroup.ARN, "group-80"}, groups)
}

func TestOnlyAGroupThatMayLoseItsTrafficNeedsItsTargetsRead(t *testing.T) {
	s := converged(declare(t, ""))
	group := s.Groups[nameOf(s.Declaration)]
	assert.Empty(t, s.GroupsAtStake(), "it is desired")
	s.Declaration = declare(t, "target-type=ip")
	assert.Equal(t, []model.TargetGroup{group}, s.GroupsAtStake())
	s.Listeners[0].Foreign, s.Listeners[0].Route = true, forwardTo("theirs")
	assert.Empty(t, s.GroupsAtStake(), "nothing forwards to ours, and their listener is left alone")
}
