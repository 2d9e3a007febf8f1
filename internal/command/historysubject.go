package command

import (
	"context"
	"fmt"
	"net"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/samber/lo"

	"github.com/elbsync/elbsync/internal/command/stack"
	"github.com/elbsync/elbsync/shared/api"
)

// subject is what a history is about.
type subject struct {
	// concerns says for each entry of the log whether it is about the subject.
	concerns []bool
	// instances is empty for a resource, and for an address that no instance has any more.
	instances []string
	names     map[string]string
	// exists is true if AWS has the subject now, and doubt says why that may be unknown.
	exists bool
	doubt  string
	gaps   []string
}

func (s subject) known() bool { return s.exists || slices.Contains(s.concerns, true) }

// findSubject takes a word for a resource's name before it takes it for a Name tag.
// The logs alone are enough for what has been deleted, or if the functions do not answer.
func (c *cli) findSubject(ctx context.Context, term string, log []api.HistoryEntry, since time.Time) (found subject, err error) {
	_, isID := instanceID(term)
	var doubts []string
	if name, ok := resourceName(term); ok && !isID {
		if found, err = c.resourceSubject(ctx, name, log); err != nil || found.known() {
			return found, err
		}
		doubts = append(doubts, found.doubt)
	}
	if instance, ok := instanceTerm(term); ok {
		gaps := found.gaps
		if found = c.instanceSubject(ctx, instance, log); found.known() {
			return found, nil
		}
		doubts, found.gaps = append(doubts, found.doubt), gaps
	}
	absent := fmt.Sprintf("the logs have nothing about %s since %s", term, timestamp(since))
	if doubt := lo.CoalesceOrEmpty(doubts...); doubt != "" {
		return found, fmt.Errorf("%s, and whether it exists is unknown: %s", absent, doubt)
	}
	return found, exitUnknown.errorf("%s, and %s has no such load balancer, target group or instance: check the name, --region and --since",
		because(absent, strings.Join(found.gaps, "; ")), c.stack.Region)
}

func (c *cli) resourceSubject(ctx context.Context, name string, log []api.HistoryEntry) (subject, error) {
	live, err := c.lookUp(ctx, []string{name}, api.Request{Status: true})
	if codeOf(err) == exitUnknown {
		return subject{}, err
	}
	found := subject{names: live.Names, exists: len(live.Resources) > 0, doubt: doubtAfter(live.Report, err)}
	fillOwners(log, live.Resources)
	unsure := 0
	for _, e := range log {
		concerns := isNamed(e.Resource, name) || isNamed(e.Owner, name)
		if !concerns && e.Owner == "" && namedAfter(e.Resource, name) {
			if concerns = len(shortName(name)) < readablePart-1; !concerns {
				unsure++
			}
		}
		found.concerns = append(found.concerns, concerns)
	}
	if unsure > 0 {
		found.gaps = append(found.gaps, fmt.Sprintf("left out: %s by older functions to deleted groups whose names start like %s, "+
			"and could be another load balancer's; ask about such a group by its name", count(unsure, "change"), shortName(name)))
	}
	return found, nil
}

func (c *cli) instanceSubject(ctx context.Context, term string, log []api.HistoryEntry) subject {
	live, err := c.stack.Ask(ctx, stack.Register, api.Request{Explain: true, Instances: []string{term}, KeepGrace: true})
	found := subject{instances: instancesMeant([]string{term}, live), names: live.Names, doubt: doubtAfter(live, err)}
	found.exists = err == nil && !notFound(live, term) && (!live.Partial || len(live.Verdicts) > 0)
	fillOwners(log, live.Resources)
	// An address passes from one instance to the next, so it counts only while no line gives it to another.
	holds := map[string]bool{}
	for _, p := range placesOf(found.instances, live.Resources) {
		holds[p.target.ID] = true
	}
	for _, e := range log {
		ids, addresses := instancesIn(e), addressesIn(e)
		concerns := lo.Some(ids, found.instances)
		switch {
		case len(ids) == 0:
			concerns = slices.ContainsFunc(addresses, func(a string) bool { return holds[a] })
		case len(addresses) == 1:
			holds[addresses[0]] = concerns
		}
		// Whoever asks about an address also wants to know of the instances that had it before.
		found.concerns = append(found.concerns, concerns || slices.Contains(addresses, term))
	}
	if found.doubt != "" {
		found.gaps = append(found.gaps, "lines that give only the instance's address may be missing: "+found.doubt)
	}
	return found
}

func doubtAfter(report api.Report, err error) string {
	if err != nil {
		return err.Error()
	}
	return doubtOf(report)
}

// fillOwners gives the lines of older functions the owner that other lines, or the live resources, know for their group.
func fillOwners(log []api.HistoryEntry, live []api.Resource) {
	owners := map[string]string{}
	for _, r := range live {
		for _, g := range filter(r.Groups, func(g api.Group) bool { return g.ARN != "" }) {
			owners[g.ARN] = r.ARN
		}
	}
	for _, e := range log {
		if e.Kind == api.LogChange && e.Owner != "" && arn.IsARN(e.Resource) {
			owners[e.Resource] = e.Owner
		}
	}
	for i, e := range log {
		if e.Owner == "" {
			log[i].Owner = owners[e.Resource]
		}
	}
}

// isNamed tells whether the name or ARN stands for the resource, or for the load balancer of that listener.
func isNamed(resource, name string) bool {
	if arn.IsARN(name) {
		return resource == name || listenerOwner(resource) == name
	}
	return strings.EqualFold(shortName(resource), name)
}

// readablePart is how much of a load balancer's name starts the names of its groups, less a dash at the end.
const readablePart = 15

var madeGroupName = regexp.MustCompile(`^(.+)-[0-9]{1,5}-[0-9a-f]{10}$`)

// namedAfter tells whether the resource has the name that elbsync gives a group of that load balancer.
func namedAfter(resource, balancer string) bool {
	name, match := shortName(balancer), madeGroupName.FindStringSubmatch(shortName(resource))
	return match != nil && !strings.Contains(balancer, ":targetgroup/") &&
		strings.EqualFold(match[1], strings.TrimRight(name[:min(len(name), readablePart)], "-"))
}

// hostsIn returns the words of the detail without their ports, since older lines name targets nowhere else.
// A tag's value is no target, whatever it looks like.
func hostsIn(e api.HistoryEntry) []string {
	if isTagEdit(e) {
		return nil
	}
	words := strings.FieldsFunc(e.Detail, func(r rune) bool { return strings.ContainsRune(" ,;()", r) })
	return lo.Map(words, func(word string, _ int) string {
		if host, _, err := net.SplitHostPort(word); err == nil {
			return host
		}
		return word
	})
}

func instancesIn(e api.HistoryEntry) []string {
	return lo.Uniq(filter(slices.Concat(e.Instances, []string{e.Resource}, hostsIn(e)), instancePattern.MatchString))
}

func addressesIn(e api.HistoryEntry) []string {
	return filter(hostsIn(e), func(host string) bool { return net.ParseIP(host) != nil })
}
