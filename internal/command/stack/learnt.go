package stack

import (
	"sync"

	"github.com/elbsync/elbsync/shared/api"
)

// learnt is what earlier invocations have shown. Doctor's checks share it while they run side by side.
type learnt struct {
	mu sync.Mutex
	// denials holds the refusal of each function that the operator may not invoke.
	denials map[Function]error
	pause   *api.Pause
}

func (l *learnt) denialOf(f Function) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.denials[f]
}

func (l *learnt) deny(f Function, denial error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.denials == nil {
		l.denials = map[Function]error{}
	}
	l.denials[f] = denial
}

func (l *learnt) notePause(pause *api.Pause) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.pause = pause
}

// Pause returns the pause that the latest report told of, or nil.
func (s *Stack) Pause() *api.Pause {
	s.learnt.mu.Lock()
	defer s.learnt.mu.Unlock()
	return s.learnt.pause
}
