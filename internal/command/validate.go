package command

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/samber/lo"
	"github.com/spf13/cobra"

	"github.com/elbsync/elbsync/internal/command/screen"
	"github.com/elbsync/elbsync/internal/command/tagfile"
	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/sim"
)

const kindChoices = "network, application, classic, gateway or target-group"

var kinds = map[string]api.Kind{
	"network": api.KindNetwork, "nlb": api.KindNetwork,
	"application": api.KindApplication, "alb": api.KindApplication,
	"classic": api.KindClassic, "gateway": api.KindGateway, "target-group": api.KindTargetGroup,
}

// validation is the verdict on one resource's tags.
type validation struct {
	Resource string   `json:"resource,omitempty"`
	Kind     api.Kind `json:"type"`
	sim.Validation
	// ours is false for a resource that has no elbsync tag.
	ours bool
}

func (c *cli) validateCommand() *cobra.Command {
	var kindName string
	cmd := &cobra.Command{
		Use:   "validate KEY=VALUE...|FILE|-",
		Short: "Check tags, without AWS",
		Example: "  elbsync validate elbsync:enabled=true elbsync:match:role=web 'elbsync:listener:80=target-port=8080'\n" +
			"  aws elbv2 describe-tags --resource-arns ARN --output json | elbsync validate -",
		Args: needs("tags as KEY=VALUE, or a file"),
	}
	cmd.Flags().StringVar(&kindName, "type", "network", "what the tags are on, unless the file says: "+kindChoices)
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("type", cobra.FixedCompletions(
		strings.Split(strings.Replace(kindChoices, " or ", ", ", 1), ", "), cobra.ShellCompDirectiveNoFileComp)))
	cmd.RunE = c.action(func(ctx context.Context, args []string) error {
		kind, ok := kinds[strings.ToLower(kindName)]
		if !ok {
			return exitUsage.errorf("--type is %q: give %s", kindName, kindChoices)
		}
		return c.validate(ctx, kind, args)
	})
	return cmd
}

func (c *cli) validate(ctx context.Context, kind api.Kind, args []string) error {
	sets, err := c.readTags(ctx, args)
	if err != nil {
		return err
	}
	results, err := interruptibly(ctx, func() ([]validation, error) { return validateAll(kind, sets), nil })
	if err != nil {
		return err
	}
	c.showValidations(results)
	faults := lo.SumBy(results, func(v validation) int { return len(v.Errors) })
	switch {
	case faults == 0:
		return nil
	case slices.ContainsFunc(sets, tagfile.Set.HasElbsyncTag):
		return exitProblem.errorf("%s in the tags: mend as shown, or check --type", count(faults, "error"))
	case len(args) == 1 && !namesFile(args[0]):
		return exitProblem.errorf("no file %q was found, and as a tag it is not elbsync's: check the path", args[0])
	}
	return exitProblem.errorf("no elbsync tag was found: check that these are the tags that you meant")
}

// validateAll lets a listing hold resources that are not elbsync's, as long as one resource is.
func validateAll(kind api.Kind, sets []tagfile.Set) []validation {
	anyOurs := slices.ContainsFunc(sets, tagfile.Set.HasElbsyncTag)
	return lo.Map(sets, func(set tagfile.Set, _ int) validation {
		v := validation{Resource: set.Resource, Kind: cmp.Or(set.Kind, kind), ours: set.HasElbsyncTag()}
		v.Validation = sim.Validate(v.Kind, set.Tags)
		if !anyOurs {
			v.Errors = append(v.Errors, fmt.Sprintf("no elbsync tag among %s; add %s and %sKEY", count(len(set.Tags), "tag"), api.TagEnabled, api.TagMatch))
		}
		return v
	})
}

func (c *cli) showValidations(results []validation) {
	if c.json {
		c.screen.JSON(struct {
			Resources []validation `json:"resources"`
		}{results})
		return
	}
	for i, v := range results {
		if i > 0 {
			c.screen.Line()
		}
		c.showValidation(v)
	}
}

func (c *cli) showValidation(v validation) {
	name, forType := screen.Bold.Of(shortName(v.Resource)), screen.Plain.Of("for type "+string(v.Kind))
	var table screen.Table
	rows := func(label screen.Span, lines ...string) {
		for _, line := range lines {
			table.Row(label, screen.Plain.Of(line))
		}
	}
	switch {
	case len(v.Errors) > 0:
		// What was made of the rest is not what the user meant, and would bury the errors.
		c.screen.Line(name, screen.Bad.Of("invalid"), forType)
		rows(screen.Bad.Of("  error"), v.Errors...)
	case !v.ours:
		c.screen.Line(name, screen.Dim.Of("skipped"), screen.Plain.Of("it has no elbsync tag"))
	default:
		c.screen.Line(name, screen.Good.Of("valid"), forType)
		rows(screen.Dim.Of("  selector"), selectorText(v.Selector, v.SelectorAny))
		if v.PortsTag != "" {
			rows(screen.Dim.Of("  ports"), "from each instance's tag "+strconv.Quote(v.PortsTag))
		}
		rows(screen.Dim.Of("  group"), v.Groups...)
		rows(screen.Dim.Of("  listener"), v.Listeners...)
		rows(screen.Dim.Of("  rule"), v.Rules...)
		rows(screen.Dim.Of("  add-on"), v.AddOns...)
		rows(screen.Warn.Of("  warning"), v.Warnings...)
	}
	c.screen.Table(table)
}

// selectorText quotes a key or a value whose ends would otherwise be unclear.
func selectorText(selector map[string]string, selectorAny map[string][]string) string {
	quoted := func(text string) string {
		if text == "" || strings.ContainsFunc(text, func(r rune) bool { return r == '=' || unicode.IsSpace(r) }) {
			return strconv.Quote(text)
		}
		return text
	}
	var terms []string
	for _, key := range slices.Sorted(maps.Keys(selector)) {
		terms = append(terms, quoted(key)+"="+quoted(selector[key]))
	}
	for _, key := range slices.Sorted(maps.Keys(selectorAny)) {
		values := lo.Map(selectorAny[key], func(value string, _ int) string { return quoted(value) })
		terms = append(terms, quoted(key)+"=("+strings.Join(values, " or ")+")")
	}
	return cmp.Or(strings.Join(terms, " and "), "none")
}
