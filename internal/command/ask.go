package command

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws/arn"

	"github.com/elbsync/elbsync/internal/command/stack"
	"github.com/elbsync/elbsync/shared/api"
)

// A pass costs about 7 ELB calls, of the 10 a second that the whole account has.
const (
	chunkSize = 5
	chunkGap  = 2 * time.Second
)

// askAbout sends reconcile the request for the named resources, a few at a time.
// After an error the report holds what was answered before it.
func (c *cli) askAbout(ctx context.Context, names []string, request api.Request) (api.Report, error) {
	whole := emptyReport(request.DryRun || request.Status)
	// A status shows what events would do, and those keep the grace.
	request.KeepGrace = request.KeepGrace || request.Status
	for done := 0; done < len(names); done += chunkSize {
		if done > 0 {
			c.screen.Busy(fmt.Sprintf("asked about %d of %d", done, len(names)))
			if err := c.sleep(ctx, chunkGap); err != nil {
				return whole, err
			}
		}
		// Any ARN may stand for a load balancer, but a bare name could be either.
		request.LoadBalancers = names[done:min(done+chunkSize, len(names))]
		request.TargetGroups = slices.DeleteFunc(slices.Clone(request.LoadBalancers), arn.IsARN)
		part, err := c.stack.Ask(ctx, stack.Reconcile, request)
		if err != nil {
			return whole, err
		}
		merge(&whole, part)
	}
	return whole, nil
}

// askWhy asks register about instances that must all exist. Each is an id, a private IP address or a Name tag.
func (c *cli) askWhy(ctx context.Context, instances []string) (api.Report, error) {
	report, err := c.stack.Ask(ctx, stack.Register, api.Request{Explain: true, Instances: instances, KeepGrace: true})
	if err != nil {
		return report, err
	}
	return report, c.unknownInstances(report, instances)
}

func (c *cli) unknownInstances(report api.Report, instances []string) error {
	unknown := filter(instances, func(id string) bool { return notFound(report, id) })
	if len(unknown) == 0 {
		return nil
	}
	return exitUnknown.errorf("no instance %s in %s: check the spelling, --region and --profile", strings.Join(unknown, ", "), c.stack.Region)
}
