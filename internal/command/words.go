package command

import (
	"cmp"
	"fmt"
	"net"
	"strconv"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/samber/lo"

	"github.com/elbsync/elbsync/internal/command/screen"
	"github.com/elbsync/elbsync/shared/api"
)

// shortName returns the name inside an ARN of ELB, and anything else as it is.
func shortName(resource string) string {
	parsed, err := arn.Parse(resource)
	if err != nil || parsed.Service != "elasticloadbalancing" {
		return resource
	}
	switch path := strings.Split(parsed.Resource, "/"); len(path) {
	case 1:
		return resource
	case 2, 3:
		return path[1]
	default:
		return path[2]
	}
}

// groupName names a group together with its load balancer.
func groupName(r api.Resource, g api.Group) string {
	if g.Name == r.Name {
		return r.Name
	}
	return r.Name + "/" + g.Name
}

func address(t api.Target) string {
	if t.Port == 0 {
		return t.ID
	}
	return net.JoinHostPort(t.ID, strconv.Itoa(int(t.Port)))
}

func instanceOf(t api.Target) string { return cmp.Or(t.Instance, t.ID) }

func isHealthy(t api.Target) bool { return t.Health == "healthy" }

func isDraining(t api.Target) bool { return t.Health == "draining" }

func isUnused(t api.Target) bool { return t.Health == "unused" }

// mayServe also holds for a target whose health ELB cannot tell.
func mayServe(t api.Target) bool { return isHealthy(t) || t.Health == "unavailable" }

func healthWord(t api.Target) string { return cmp.Or(t.Health, "not registered") }

func health(g api.Group, t api.Target) screen.Span {
	switch {
	case g.Partial:
		return screen.Bad.Of("health unknown")
	case isHealthy(t):
		return screen.Good.Of(t.Health)
	case strings.HasPrefix(t.Health, "unhealthy"):
		return screen.Bad.Of(t.Health)
	default:
		return screen.Warn.Of(healthWord(t))
	}
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// some joins the first few items, and counts the rest.
func some(items []string, separator string) string {
	const few = 3
	if len(items) <= few {
		return strings.Join(items, separator)
	}
	return fmt.Sprintf("%s%sand %d more", strings.Join(items[:few], separator), separator, len(items)-few)
}

func timestamp(t time.Time) string { return t.UTC().Format(time.RFC3339) }

// named puts an instance's Name tag beside its id.
func named(id string, names map[string]string) string { return because(id, names[id]) }

func allNamed(ids []string, names map[string]string) []string {
	return lo.Map(ids, func(id string, _ int) string { return named(id, names) })
}

func (c *cli) ago(t time.Time) string { return roughly(c.now().Sub(t)) + " ago" }

func roughly(d time.Duration) string {
	switch {
	case d < time.Minute:
		return fmt.Sprintf("%ds", max(0, int(d.Seconds())))
	case d < 2*time.Hour:
		return fmt.Sprintf("%dm", int(d.Minutes()))
	case d < 48*time.Hour:
		return fmt.Sprintf("%dh", int(d.Hours()))
	default:
		return fmt.Sprintf("%dd", int(d.Hours()/24))
	}
}

func because(text, reason string) string {
	if reason == "" {
		return text
	}
	return text + " (" + reason + ")"
}
