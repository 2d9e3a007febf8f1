package command

import (
	"fmt"
	"strings"

	"github.com/elbsync/elbsync/internal/command/screen"
)

// rollResult is how far a roll has come.
type rollResult struct {
	Rolled []string `json:"rolled"`
	// Skipped holds the instances that were drained, stopped or out of service before their turn.
	Skipped []string `json:"skipped"`
	// StillDrained holds those that the roll has drained, and not undrained.
	StillDrained []string `json:"stillDrained"`
	// Unconfirmed holds those that it has undrained, and not seen healthy.
	Unconfirmed []string `json:"unconfirmed"`
	NotReached  []string `json:"notReached"`
}

// showResult also runs after a failure or an interruption, when it matters most which instances are out.
func (r *roll) showResult() {
	r.NotReached = append([]string{}, r.todo...)
	if r.json {
		r.screen.JSON(r.rollResult)
	} else {
		r.screen.Line(screen.Bold.Of(fmt.Sprintf("Rolled %d of %s.", len(r.Rolled), count(r.total, "instance"))))
	}
	if len(r.Skipped) > 0 {
		r.screen.Note("left alone, because they were drained or not in service: " + strings.Join(r.Skipped, " "))
	}
	if len(r.Unconfirmed) > 0 {
		r.screen.Note("undrained, but not all were seen healthy; see: elbsync explain " + strings.Join(r.Unconfirmed, " "))
	}
	if len(r.StillDrained) > 0 {
		r.screen.Note("still drained; when they are fit to serve, run: elbsync undrain --wait " + strings.Join(r.StillDrained, " "))
	}
}
