package plan

import (
	"cmp"
	"slices"
	"time"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
)

// healthCount counts wanted targets. Those that are about to be registered count as initial.
type healthCount struct {
	all, healthy, initial int
	// doubtful counts those that seem to carry traffic, but joined so lately that the read may date from before a removal.
	doubtful int
	// failingOpen holds, in order, when each of the unhealthy ones that carry traffic was registered.
	failingOpen []time.Time
	// rows holds the targets of one instance. Only a strict group needs them.
	rows []model.Row
}

// carrying counts the healthy targets, and those that have been serving without health since before then.
func (c healthCount) carrying(before time.Time) int {
	earlier, _ := slices.BinarySearchFunc(c.failingOpen, before, time.Time.Compare)
	return c.healthy + earlier
}

// undecided counts the targets that may soon turn out to carry traffic.
func (c healthCount) undecided() int { return c.initial + c.doubtful }

// hasNewPortOtherThan tells whether a port other than this one has come since the old row was registered.
func (c healthCount) hasNewPortOtherThan(port int32, old model.Row) bool {
	return slices.ContainsFunc(c.rows, func(row model.Row) bool {
		return row.Port != port && row.Port != old.Port && row.Since.After(old.Since)
	})
}

const wholeGroup = "*"

// countWanted returns the count for each instance, and for the wholeGroup.
func (p *TargetPlan) countWanted() map[string]healthCount {
	joining := make(map[model.Target]bool, len(p.Register))
	for _, row := range p.Register {
		joining[row.Target] = !p.Refused[row.Target]
	}
	counts := make(map[string]healthCount, len(p.wanted))
	for target, instance := range p.wanted {
		row := model.Row{Target: target, Since: cmp.Or(p.recorded[target].Since, p.Fleet.ReadAt)}
		for _, key := range [...]string{instance, wholeGroup} {
			count := counts[key]
			count.all++
			switch state := p.Health[target].State; {
			case joining[target], state == model.Initial, state == model.Unavailable:
				count.initial++
			case !p.carriesTraffic(target, instance):
			case p.Entry.Mode == api.ModeSync && p.mayHaveJustLeft(target): // No other mode removes targets, or enters them in the ledger.
				count.doubtful++
			case state == model.Healthy:
				count.healthy++
			default:
				count.failingOpen = append(count.failingOpen, row.Since)
			}
			if key != wholeGroup && p.Group.Members.Strict {
				count.rows = append(count.rows, row)
			}
			counts[key] = count
		}
	}
	for _, count := range counts {
		slices.SortFunc(count.failingOpen, time.Time.Compare)
	}
	return counts
}
