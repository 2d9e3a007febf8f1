package payload

import (
	"fmt"
	"slices"
	"strings"

	"github.com/elbsync/elbsync/shared/internal/input/suggest"
	"github.com/elbsync/elbsync/shared/internal/model"
)

// Indexes of switchKeys and switches.
const (
	dryRun = iota
	force
	status
	explain
)

var (
	switchKeys  = []string{"dryRun", "force", "status", "explain"}
	switchNames = []string{"dryrun", "force", "status", "explain"}
)

// switches are Options that also know what was left unsaid.
type switches [4]struct{ given, on bool }

func (s *switches) set(which int, on bool) error {
	if s[which].given && s[which].on != on {
		return fmt.Errorf("%s is given as both true and false; remove one", switchKeys[which])
	}
	s[which].given, s[which].on = true, on
	return nil
}

func (s *switches) merge(other switches) error {
	for which, value := range other {
		if !value.given {
			continue
		}
		if err := s.set(which, value.on); err != nil {
			return err
		}
	}
	return nil
}

func (s *switches) options() model.Options {
	return model.Options{
		DryRun:  s[dryRun].on || s[status].on || s[explain].on,
		Force:   s[force].on,
		Status:  s[status].on,
		Explain: s[explain].on,
	}
}

// read adds the switches of o. A mistyped one is refused: ignoring it would turn a dry run into a real one.
func (s *switches) read(o object) error {
	for _, m := range o {
		which := slices.Index(switchNames, m.name)
		if which < 0 {
			meant := resembledSwitch(m.name)
			if meant == "" && string(m.value) == "true" {
				meant = suggest.Nearest(m.name, switchKeys[status:])
			}
			if meant != "" {
				return fmt.Errorf("unknown key %s; did you mean %s?", quote(m.key), meant)
			}
			continue
		}
		word := strings.ToLower(strings.Trim(string(m.value), `" `))
		if word != "true" && word != "false" {
			return fmt.Errorf("%s is %s; accepted: true, false", switchKeys[which], quote(strings.Trim(string(m.value), `"`)))
		}
		if err := s.set(which, word == "true"); err != nil {
			return err
		}
	}
	return nil
}

// hasSwitch reports whether o has a switch, right or wrong.
func hasSwitch(o object) bool {
	var s switches
	return s.read(o) != nil || s != switches{}
}

// refuseSwitches reports a switch that was put inside a part of an event.
func refuseSwitches(o object, part string) error {
	for _, m := range o {
		if meant := resembledSwitch(m.name); meant != "" {
			return fmt.Errorf("%s is inside %q; put %s at the top level of the payload", quote(m.key), part, meant)
		}
	}
	return nil
}

// resembledSwitch returns dryRun or force if a folded key is, or looks like, one of them.
func resembledSwitch(name string) string {
	switch {
	case name == "source": // two letters from force
		return ""
	case strings.HasPrefix(name, "dry"), strings.Contains(name, "dryrun"):
		return switchKeys[dryRun]
	case strings.HasPrefix(name, "force"):
		return switchKeys[force]
	}
	return suggest.Nearest(name, switchKeys[:status])
}
