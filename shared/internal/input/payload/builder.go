package payload

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/arn"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
)

var (
	instanceID   = regexp.MustCompile(`^i-([0-9a-f]{8}|[0-9a-f]{17})$`)
	resourceName = regexp.MustCompile(`^[A-Za-z0-9]([A-Za-z0-9-]{0,30}[A-Za-z0-9])?$`)
	// plainARN keeps stray text, such as a second ARN after a comma, out of calls and logs.
	plainARN = regexp.MustCompile(`^[A-Za-z0-9:/-]+$`)
)

// longestARN is well above a listener rule's, which is the longest.
const longestARN = 256

// builder makes one Request: each thing once, and only what belongs to this stack.
type builder struct {
	model.Request
	home model.Home
	// origin is where the event says it happened. What it leaves out is empty.
	origin model.Home
	seen   map[string]bool
}

func (b *builder) addInstance(instance model.InstanceEvent, at model.Home) error {
	id := strings.ToLower(instance.ID)
	if !instanceID.MatchString(id) {
		return fmt.Errorf("%s is not an instance id; accepted: i- and 8 or 17 hexadecimal digits, or an instance's ARN", quote(instance.ID))
	}
	instance.ID = id
	if b.isHome(at, id, "instances", id) && b.isNew(id) {
		b.Instances = append(b.Instances, instance)
	}
	return nil
}

func (b *builder) addName(name string, group bool) error {
	if err := checkName(name); err != nil {
		return err
	}
	if b.isHome(model.Home{}, name, listKey(group), name) && b.isNew(listKey(group)+" "+name) {
		b.Resources = append(b.Resources, model.ResourceEvent{Name: name, Group: group})
	}
	return nil
}

func (b *builder) addClassic(name string, verb model.Verb, tags *model.TagChange) error {
	if err := checkName(name); err != nil {
		return err
	}
	at := b.home
	at.Account, at.Region = cmp.Or(b.origin.Account, at.Account), cmp.Or(b.origin.Region, at.Region)
	b.addResource(model.ResourceEvent{ARN: at.Classic(name), Verb: verb, Tags: tags}, at, name)
	return nil
}

// addARN adds what s names, and reports whether that is a thing that elbsync deals with.
func (b *builder) addARN(s string, verb model.Verb, tags *model.TagChange) bool {
	if len(s) > longestARN || !plainARN.MatchString(s) {
		return false
	}
	parsed := model.ParseARN(s)
	resource := model.ResourceEvent{ARN: s, Group: parsed.Type == model.GroupARN, Verb: verb, Tags: tags}
	switch parsed.Type {
	case model.UnknownARN:
		return b.addInstanceARN(s, tags)
	case model.ListenerARN:
		resource.ARN = parsed.Balancer
	}
	if parsed.Account == "" || parsed.Region == "" {
		return false
	}
	b.addResource(resource, parsed.Home, parsed.Name)
	return true
}

func (b *builder) addInstanceARN(s string, tags *model.TagChange) bool {
	parsed, err := arn.Parse(s)
	if err != nil {
		// A Spot warning's ARN has a zone for its region, and no account field.
		zone, id, found := strings.Cut(s, ":instance/")
		parts := strings.Split(zone, ":")
		if !found || len(parts) != 4 {
			return false
		}
		parsed = arn.ARN{Service: parts[2], Region: strings.TrimRight(parts[3], "abcdefghijklmnopqrstuvwxyz"), Resource: "instance/" + id}
	}
	id, isInstance := strings.CutPrefix(parsed.Resource, "instance/")
	at := model.Home{Region: parsed.Region, Account: parsed.AccountID}
	return parsed.Service == "ec2" && isInstance && b.addInstance(model.InstanceEvent{ID: id, Tags: tags}, at) == nil
}

func (b *builder) addResource(resource model.ResourceEvent, at model.Home, name string) {
	if b.isHome(at, resource.ARN, listKey(resource.Group), name) && b.isNew(resource.ARN) {
		b.Resources = append(b.Resources, resource)
	}
}

// isHome reports whether a thing is this stack's. If not, it is skipped with the short request that would name it here.
func (b *builder) isHome(at model.Home, resource, key, name string) bool {
	for _, place := range []model.Home{b.origin, at} {
		reason, what, theirs, ours := api.OtherAccount, "account", place.Account, b.home.Account
		if theirs == "" || theirs == ours {
			reason, what, theirs, ours = api.OtherRegion, "region", place.Region, b.home.Region
		}
		if theirs != "" && theirs != ours {
			b.skip(resource, reason, fmt.Sprintf(
				"it is from %s %s, and this stack serves %s; send it to the stack there, or replay it here as {%q: [%q]}",
				what, quote(theirs), ours, key, name))
			return false
		}
	}
	return true
}

func (b *builder) skip(resource string, reason api.Reason, message string) {
	if b.isNew("skipped " + resource) {
		b.Skipped = append(b.Skipped, api.Finding{Resource: resource, Reason: reason, Message: message})
	}
}

func (b *builder) isNew(key string) bool {
	if b.seen[key] {
		return false
	}
	if b.seen == nil {
		b.seen = map[string]bool{}
	}
	b.seen[key] = true
	return true
}

func listKey(group bool) string {
	if group {
		return "targetGroups"
	}
	return "loadBalancers"
}

func checkName(name string) error {
	if !resourceName.MatchString(name) {
		return fmt.Errorf("%s is not a name or an ARN; a name has 1 to 32 letters, digits and inner hyphens", quote(name))
	}
	return nil
}
