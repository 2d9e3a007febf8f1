package payload

import (
	"fmt"
	"slices"
	"strings"

	"github.com/elbsync/elbsync/shared/internal/input/event"
	"github.com/elbsync/elbsync/shared/internal/input/suggest"
	"github.com/elbsync/elbsync/shared/internal/model"
)

// The keys of the switches.
const (
	dryRun    = "dryRun"
	force     = "force"
	keepGrace = "keepGrace"
	status    = "status"
	explain   = "explain"
)

// switches holds the switches that were given, by key.
type switches map[string]bool

func (s switches) options() model.Options {
	dry := s[dryRun] || s[status] || s[explain]
	return model.Options{DryRun: dry, Force: s[force], KeepGrace: s[keepGrace], Status: s[status], Explain: s[explain], Polls: s[status] && !s[dryRun]}
}

// read adds the switches of o. A mistyped one is refused: ignoring it would turn a dry run into a real one.
func (s switches) read(o object) error {
	for _, m := range o {
		key := m.meantSwitch()
		on, isBoolean := m.boolean()
		switch earlier, given := s[key]; {
		case key == "":
			continue
		case m.name != foldKey(key):
			return fmt.Errorf("unknown key %s; did you mean %s?", event.Quote(m.key), key)
		case !isBoolean:
			return fmt.Errorf("%s is %s; accepted: true, false", key, event.Quote(strings.Trim(string(m.value), `"`)))
		case given && earlier != on:
			return fmt.Errorf("%s is given as both true and false; remove one", key)
		}
		s[key] = on
	}
	return nil
}

// boolean reads true or false, in any letter case and even in quotes.
func (m member) boolean() (on, isBoolean bool) {
	word := strings.ToLower(strings.Trim(string(m.value), `" `))
	return word == "true", word == "true" || word == "false"
}

// meantSwitch returns the key of the switch that m is or looks like, or "".
func (m member) meantSwitch() string {
	switch {
	case m.name == "source": // It is two letters from force.
		return ""
	case strings.HasPrefix(m.name, "dry"), strings.Contains(m.name, "dryrun"):
		return dryRun
	case strings.HasPrefix(m.name, force):
		return force
	case m.name == status, m.name == explain:
		return m.name
	case m.name == foldKey(keepGrace):
		return keepGrace
	}
	meant := suggest.Nearest(m.name, []string{dryRun, force})
	if meant == "" && string(m.value) == "true" {
		return suggest.Nearest(m.name, []string{keepGrace, status, explain})
	}
	return meant
}

func (m member) resemblesSwitch() bool { return m.meantSwitch() != "" }

// isSwitch reports whether m is dryRun with any value, or another switch with true or false.
func (m member) isSwitch() bool {
	_, isBoolean := m.boolean()
	return m.name == foldKey(dryRun) || isBoolean && slices.Contains([]string{force, foldKey(keepGrace), status, explain}, m.name)
}

// isSwitchOnDelivery tells a person's switch from a new field of Lambda's, on a batch that could come from either.
// It errs towards the person only where ignoring the key could turn a dry run into a real one.
func (m member) isSwitchOnDelivery() bool {
	meant := m.meantSwitch()
	_, isBoolean := m.boolean()
	if meant == "" || len(m.name) > len(meant) { // Lambda might add a longer name, such as forceDelete or dryRunId.
		return isBoolean && meant != "" && meant != force
	}
	return isBoolean || meant == dryRun
}
