package command

import (
	"context"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/elbsync/elbsync/internal/command/stack"
	"github.com/elbsync/elbsync/shared/api"
)

// completeNames offers the stored resources, which costs no ELB call.
func (c *cli) completeNames(cmd *cobra.Command, _ []string, prefix string) ([]string, cobra.ShellCompDirective) {
	ctx, cancel := context.WithTimeout(cmd.Context(), 3*time.Second)
	defer cancel()
	var names []string
	if c.connect(ctx) == nil {
		stored, _ := c.stack.Ask(ctx, stack.Reconcile, api.Request{Status: true}) // A shell has no place for an error.
		for _, r := range stored.Resources {
			if strings.HasPrefix(r.Name, prefix) && namePattern.MatchString(r.Name) {
				names = append(names, r.Name)
			}
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}
