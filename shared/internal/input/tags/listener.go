package tags

import (
	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
)

// listenerTag is what a listener's tags declare: the listener, and its own group if it has one.
type listenerTag struct {
	model.Listener
	group model.Group
}

// readListener reports each wrong setting, and leaves it at its default.
func (lb balancer) readListener(s *settings, port int32) listenerTag {
	l := listenerTag{Listener: model.Listener{Port: port}}
	l.readProtocol(s, families[lb.kind])
	l.Attributes = readListenerAttributes(s, lb.kind, l.Protocol)
	l.Default = lb.readAction(s, l.Listener)

	isALB, redirects := lb.kind == api.KindApplication, s.keysOf(redirectKeys...)
	onlyResponds := isALB && s.has(keyRespond) && len(s.keysOf(groupKeys...)) == 0
	switch {
	case s.has(keyForward):
		s.refuse("cannot go with forward, which leaves the listener no group of its own; move it to "+tagForm(wordGroup), groupKeys...)
		if isALB {
			s.refuse("cannot go with forward; remove one", redirectKeys...)
		}
	case isALB && len(redirects) > 0:
		s.refuse("cannot go with "+redirects[0]+", which has no target group; remove one", groupKeys...)
	case onlyResponds && len(lb.members.Selector) == 0:
		// A group could have no members, so the response is all that is meant.
	default:
		l.group = lb.readOwnGroup(s, l.Listener)
		l.group.Optional = onlyResponds
		l.Default.Forward = model.ForwardTo(l.group.ID).Forward
	}
	return l
}
