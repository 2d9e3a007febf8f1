package tags

import (
	"strings"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/internal/model"
)

func (lb balancer) readRule(s *settings, l model.Listener, priority int32) model.Rule {
	rule := model.Rule{Priority: priority, Conditions: readConditions(s), Action: lb.readAction(s, l)}
	if len(s.keysOf(conditionKeys...)) == 0 {
		s.failMissing("has no condition; add one of %s", strings.Join(keyForms(conditionKeys), ", "))
	}
	actions := lo.Compact([]string{
		lo.FirstOrEmpty(s.keysOf(keyForward)), lo.FirstOrEmpty(s.keysOf(redirectKeys...)), lo.FirstOrEmpty(s.keysOf(keyRespond)),
	})
	if len(actions) == 0 {
		s.failMissing("has no action; add forward=NAME, respond=CODE or one of %s", strings.Join(redirectKeys, ", "))
	} else if len(actions) > 1 {
		s.failAt(actions[1], "%s cannot go with %s, since a rule has one action; remove one", actions[1], actions[0])
	}
	return rule
}
