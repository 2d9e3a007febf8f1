package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/elbsync/elbsync/shared/api"
)

var errDeclined = errors.New("nothing was deployed")

// review says what a deployment would do to the settings, and whether that deserves a question.
// readErr is what came of reading the deployed ones. Both lists have the same keys in the same order.
func review(stack string, deployed []setting, readErr error, wanted []setting) (text string, surprising bool) {
	mode := modeOf(wanted)
	switch {
	case errors.Is(readErr, errNoStack):
		return fmt.Sprintf("There is no stack %s yet. It will be created with elbsync:mode=%s.\n", stack, mode), false
	case readErr != nil:
		return fmt.Sprintf("WARNING: the settings of the stack %s could not be read: %v\n"+
			"This deployment may change any of them. It has elbsync:mode=%s.\n", stack, readErr, mode), true
	case slices.Equal(deployed, wanted):
		return fmt.Sprintf("This deployment changes no setting of the stack %s.\n", stack), false
	}
	var out strings.Builder
	fmt.Fprintf(&out, "This deployment changes settings of the stack %s:\n\n", stack)
	table := tabwriter.NewWriter(&out, 0, 0, 3, ' ', 0)
	_, _ = fmt.Fprintln(table, "  SETTING\tDEPLOYED\tNEW") // A strings.Builder cannot fail.
	for i, old := range deployed {
		if old != wanted[i] {
			_, _ = fmt.Fprintf(table, "  elbsync:%s\t%s\t%s\n", old.key, cmp.Or(old.value, "(none)"), cmp.Or(wanted[i].value, "(none)"))
		}
	}
	_ = table.Flush()
	out.WriteString("\n")
	switch {
	case mode == modeOf(deployed):
	case mode == string(api.ModeSync):
		out.WriteString("elbsync will START WRITING to the tagged load balancers.\n")
	default:
		out.WriteString("elbsync will STOP WRITING: it will no longer register or deregister any instance.\n")
	}
	out.WriteString("A deployment does not remember the last one's -c. To keep a deployed value, put it in cdk.json.\n")
	return out.String(), true
}

func modeOf(settings []setting) string {
	return settings[slices.IndexFunc(settings, func(s setting) bool { return s.key == "mode" })].value
}

// confirm takes anything but a yes for a no.
func confirm(ask func(question string) (string, error)) error {
	answer, err := ask("Deploy? [y/N] ")
	if err != nil {
		return fmt.Errorf("%w: %w", errDeclined, err)
	}
	if !slices.Contains([]string{"y", "yes"}, strings.ToLower(answer)) {
		return errDeclined
	}
	return nil
}
