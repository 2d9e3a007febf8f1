package command

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/elbsync/elbsync/internal/command/screen"
	"github.com/elbsync/elbsync/internal/command/stack"
)

type grade string

const (
	gradeOK      grade = "ok"
	gradeWarning grade = "warning"
	gradeFailed  grade = "failed"
)

var gradeStyles = map[grade]screen.Style{gradeOK: screen.Good, gradeWarning: screen.Warn, gradeFailed: screen.Bad}

// check is one of doctor's findings.
type check struct {
	Name    string `json:"name"`
	Result  grade  `json:"result"`
	Message string `json:"message"`
	Fix     string `json:"fix,omitempty"`
}

func (c *cli) doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "doctor",
		Short:             "Check the stack, the trail, the queues, and that the work gets done",
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: c.action(func(ctx context.Context, _ []string) error {
			if err := c.connect(ctx); err != nil {
				return err
			}
			c.screen.Busy("checking")
			checks := c.examine(ctx)
			if ctx.Err() != nil {
				return ctx.Err()
			}
			c.showChecks(checks)
			if failed := filter(checks, func(k check) bool { return k.Result == gradeFailed }); len(failed) > 0 {
				return exitProblem.errorf("%s failed: fix as shown, then run elbsync doctor again", count(len(failed), "check"))
			}
			return nil
		}),
	}
}

func (c *cli) examine(ctx context.Context) []check {
	if err := c.stack.Complete(); err != nil {
		return []check{{Name: "stack", Result: gradeFailed, Message: err.Error()}}
	}
	var trail, queues, letters check
	var stored, live []check
	var group sync.WaitGroup
	group.Go(func() { trail = c.checkTrail(ctx) })
	group.Go(func() { queues = c.checkQueues(ctx) })
	group.Go(func() { stored = c.checkStored(ctx) })
	group.Go(func() { live = c.checkLive(ctx) })
	group.Go(func() { letters = c.checkLetters(ctx) })
	group.Wait()
	return slices.Concat([]check{c.checkStack(), trail, queues, letters}, stored, live)
}

func (c *cli) showChecks(checks []check) {
	if c.json {
		c.screen.JSON(struct {
			Checks []check `json:"checks"`
		}{checks})
		return
	}
	var table screen.Table
	for _, k := range checks {
		table.Row(gradeStyles[k.Result].Of(string(k.Result)), screen.Bold.Of(k.Name), screen.Plain.Of(k.Message))
		if k.Fix != "" {
			table.Row(screen.Span{}, screen.Span{}, screen.Plain.Of("fix: "+k.Fix))
		}
	}
	c.screen.Table(table)
}

func (c *cli) checkStack() check {
	status := c.stack.Status
	k := check{Name: "stack", Result: gradeOK, Message: fmt.Sprintf("%s in %s is %s", c.stack.Name, c.stack.Region, status)}
	const redeploy = "read the stack's events in CloudFormation, then deploy it again"
	switch {
	case strings.Contains(status, "FAILED"), strings.HasPrefix(status, "DELETE"), strings.HasPrefix(status, "ROLLBACK"):
		k.Result, k.Fix = gradeFailed, redeploy
	case strings.Contains(status, "ROLLBACK"):
		k.Result, k.Fix = gradeWarning, redeploy
	case strings.HasSuffix(status, "IN_PROGRESS"):
		k.Result, k.Fix = gradeWarning, "let the deployment finish"
	case c.stack.Older():
		k.Result, k.Fix = gradeWarning, "deploy the release that this command came with"
		k.Message += ", but is older than this command, so the checks can miss a fault"
	}
	return k
}

func (c *cli) checkTrail(ctx context.Context) check {
	const name, late = "trail", ", so changes to load balancers can wait for the next sweep"
	trails, err := c.stack.Trails(ctx)
	if err != nil {
		return check{Name: name, Result: gradeWarning, Message: "cannot tell: " + err.Error()}
	}
	if len(trails) == 0 {
		return check{name, gradeFailed, "no trail covers " + c.stack.Region + late,
			"aws cloudtrail create-trail --name NAME --s3-bucket-name BUCKET --is-multi-region-trail, then aws cloudtrail start-logging --name NAME"}
	}
	// The trail that comes nearest to working speaks for all.
	trails = prefer(trails, func(t stack.Trail) bool { return t.Writes })
	trails = prefer(trails, func(t stack.Trail) bool { return t.Err != nil })
	t := prefer(trails, func(t stack.Trail) bool { return t.Logging })[0]
	switch {
	case t.Writes:
		return check{Name: name, Result: gradeOK, Message: t.Name + " logs write management events"}
	case t.Err != nil && t.Organization:
		return check{name, gradeWarning, "the organization trail " + t.Name + " cannot be read from this account",
			"ask its owner whether it logs write management events"}
	case t.Err != nil:
		return check{Name: name, Result: gradeWarning, Message: "cannot read " + t.Name + ": " + t.Err.Error()}
	case t.Logging:
		return check{name, gradeFailed, t.Name + " leaves out ELB's write management events" + late,
			"add write management events to its selectors, with aws cloudtrail put-event-selectors"}
	default:
		return check{name, gradeFailed, t.Name + " is not logging" + late,
			"aws cloudtrail start-logging --region " + t.HomeRegion + " --name " + t.ARN}
	}
}

// checkQueues needs a permission that an operator may lack. The check of the passes then speaks for it, but later.
func (c *cli) checkQueues(ctx context.Context) check {
	const name = "queues"
	for _, f := range []stack.Function{stack.Register, stack.Reconcile} {
		mappings, err := c.stack.MappingsOf(ctx, f)
		disabled := slices.IndexFunc(mappings, func(m stack.Mapping) bool { return m.State == "Disabled" || m.State == "Disabling" })
		switch {
		case err != nil:
			return check{Name: name, Result: gradeWarning, Message: "cannot tell whether they feed the functions: " + err.Error()}
		case disabled >= 0:
			return check{name, gradeFailed, fmt.Sprintf("an event source mapping of %s is disabled, so it misses events", f),
				"aws lambda update-event-source-mapping --enabled --uuid " + mappings[disabled].UUID}
		case len(mappings) < c.stack.Queues(f):
			return check{name, gradeFailed, fmt.Sprintf("%s has no event source mapping for a queue, so it misses events", f),
				"restore it: CloudFormation's drift detection shows what the stack had"}
		}
	}
	return check{Name: name, Result: gradeOK, Message: "all feed their functions"}
}

func (c *cli) checkLetters(ctx context.Context) check {
	const name = "dead letters"
	switch n, err := c.stack.CountLetters(ctx); {
	case err != nil:
		return check{Name: name, Result: gradeFailed, Message: "cannot tell: " + err.Error()}
	case n > 0:
		return check{name, gradeFailed, count(n, "message") + " waiting", "elbsync replay --dead-letters"}
	default:
		return check{Name: name, Result: gradeOK, Message: "none"}
	}
}
