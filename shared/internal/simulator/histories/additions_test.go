package histories

import (
	"slices"

	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
)

// This file adds other people's things to our listeners, and sees that they stay.

// An addition is something on a listener that elbsync did not put there.
type addition struct {
	listener string
	what     string
	// shownBy is the read that shows it.
	shownBy string
}

const authenticationAction = "an authentication action"

func additionsOn(l awssim.Listener) (all []addition) {
	if l.Authenticate != nil && !l.AuthenticationAltered() {
		all = append(all, addition{l.ARN, authenticationAction, "DescribeListeners"})
	}
	if len(l.Rules) > 0 {
		all = append(all, addition{l.ARN, "a rule", "DescribeRules"})
	}
	if len(l.ExtraCertificates) > 0 {
		all = append(all, addition{l.ARN, "a certificate", "DescribeListenerCertificates"})
	}
	return all
}

// addToListener adds what the listener can take. An edit that endangers it often follows.
func (m move) addToListener() {
	listeners := m.aws.Listeners(m.r.arn)
	if len(listeners) == 0 {
		return
	}
	l := listeners[len(listeners)-1]
	authenticate := func() error { return m.aws.Authenticate(l.ARN, pick(m, awssim.OIDC, awssim.Cognito)) }
	addRule := func() error { return m.aws.CreateRule(l.ARN, awssim.ListenerRule{Priority: 10}) }
	addCertificate := func() error { return m.aws.AddCertificate(l.ARN, theirCertificate) }
	ways := []func() error{authenticate, addRule, addCertificate, authenticate}
	for _, add := range ways[m.choice%3:] {
		if add() == nil {
			break
		}
	}

	after, _ := m.listenerOn(m.r, l.Port)
	for _, added := range additionsOn(after) {
		if !slices.Contains(additionsOn(l), added) {
			m.additions[added] = m.now()
			m.note("somebody adds %s to port %d", added.what, l.Port)
		}
	}
	m.stack.Run(2 * second)
	follows := m.choice / (choices / 4)
	m.choice = choices - 2 // the edits that follow take the last listener too, and not its selector
	switch follows {
	case 1:
		slip(dropListener)(m)
	case 2, 3:
		m.forceEdit()
	}
}

func (w *world) judgeAdditions(p *pass, c *awssim.Call) {
	before := w.write.listener
	after, _ := w.listenerOn(p.r, before.Port)
	for _, a := range additionsOn(before) {
		read, wasRead := p.additionsRead[a.shownBy]
		switch {
		case slices.Contains(additionsOn(after), a):
			w.sawIf(authenticationKept, a.what == authenticationAction && after.Group != before.Group)
		case wasRead && read.Before(w.additions[a]), w.additions[a].After(p.since): // no read could show it
		case p.force && c.Operation == "DeleteListener":
			w.saw(additionForced)
		default:
			w.violate(keepTheirs, "%s destroyed %s", describe(c), a.what)
		}
	}
}
