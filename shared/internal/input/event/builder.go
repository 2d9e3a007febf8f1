package event

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
)

var (
	instanceID   = regexp.MustCompile(`^i-([0-9a-f]{8}|[0-9a-f]{17})$`)
	resourceName = regexp.MustCompile(`^[A-Za-z0-9]([A-Za-z0-9-]{0,30}[A-Za-z0-9])?$`)
	// likeInstanceID also matches an id that was cut short, which is better refused than looked up as a name.
	likeInstanceID = regexp.MustCompile(`(?i)^i-[0-9a-f]*$`)
	// plainARN keeps stray text, such as a second ARN after a comma, out of calls and logs.
	// Its length is well above that of a listener rule's ARN, which is the longest.
	plainARN = regexp.MustCompile(`^[A-Za-z0-9:/-]{1,256}$`)
	// instanceARN captures a region, an account and an id. A Spot warning's ARN has a zone, and no account field.
	instanceARN = regexp.MustCompile(`^arn:[^:]*:ec2:([^:]*?)(?::([^:]*)|[a-z]*):instance/(.*)$`)
)

// MaxIDs bounds the instances, load balancers and target groups of a replay or a message.
const MaxIDs = 5000

// ErrTooManyIDs is the error for a payload beyond MaxIDs.
var ErrTooManyIDs = fmt.Errorf(
	"the payload names more than %d instances and resources, which is the limit; split it", MaxIDs)

// Builder makes one Request: each thing once, and only what belongs to the stack at Home.
type Builder struct {
	model.Request
	Home      model.Home
	normalize Normalizer
	// origin is where the event says it happened. What it leaves out is empty.
	origin model.Home
	seen   map[string]bool
}

// AddInstance adds an instance whose ARN, if it was given one, places it at an account and a region.
func (b *Builder) AddInstance(instance model.InstanceEvent, at model.Home) error {
	id := strings.ToLower(instance.ID)
	if !instanceID.MatchString(id) {
		return fmt.Errorf("%s is not an instance id; accepted: i- and 8 or 17 hexadecimal digits, or an instance's ARN",
			Quote(instance.ID))
	}
	instance.ID = id
	if b.isHome(at, id, "instances", id) && b.isNew(id) {
		b.Instances = append(b.Instances, instance)
	}
	return nil
}

// AddInstanceOrName adds an instance by its id, or else by a private IP address or a Name tag that is yet to be looked up.
func (b *Builder) AddInstanceOrName(name string) error {
	const longestTagValue = 255 // EC2's filters take one character less than its tags.
	switch length := utf8.RuneCountInString(name); {
	case likeInstanceID.MatchString(name):
		return b.AddInstance(model.InstanceEvent{ID: name}, model.Home{})
	case length == 0 || length > longestTagValue:
		return fmt.Errorf("%s is not an instance id, a private IP address or a Name tag of 1 to %d characters", Quote(name), longestTagValue)
	case b.isNew("name " + name):
		b.InstanceNames = append(b.InstanceNames, name)
	}
	return nil
}

// AddName adds a load balancer or a target group by its name.
func (b *Builder) AddName(name string, group bool) error {
	if err := checkName(name); err != nil {
		return err
	}
	if b.isHome(model.Home{}, name, listKey(group), name) && b.isNew(listKey(group)+" "+name) {
		b.Resources = append(b.Resources, model.ResourceEvent{Name: name, Group: group})
	}
	return nil
}

func (b *Builder) addClassics(names []string, verb model.Verb, tags *model.TagChange) error {
	at := b.Home
	at.Account, at.Region = cmp.Or(b.origin.Account, at.Account), cmp.Or(b.origin.Region, at.Region)
	for _, name := range names {
		if err := checkName(name); err != nil {
			return err
		}
		b.addResource(model.ResourceEvent{ARN: at.Classic(name), Verb: verb, Tags: tags}, at, name)
	}
	return nil
}

// addARNs adds the ARNs of an event, and skips those of other kinds of resource.
func (b *Builder) addARNs(arns []string, verb model.Verb, tags *model.TagChange) error {
	if len(arns) > MaxIDs {
		return ErrTooManyIDs
	}
	for _, s := range arns {
		s = strings.TrimFunc(s, IsBlank)
		if !strings.HasPrefix(s, "arn:") {
			return fmt.Errorf("%s is not an ARN", Quote(s))
		}
		if !b.AddARN(s, verb, tags) {
			b.skip(printable(s), api.Ignored, "it is not an instance, a load balancer or a target group")
		}
	}
	return nil
}

// AddARN adds what s names, and reports whether that is a thing that elbsync deals with.
func (b *Builder) AddARN(s string, verb model.Verb, tags *model.TagChange) bool {
	if !plainARN.MatchString(s) {
		return false
	}
	if match := instanceARN.FindStringSubmatch(s); match != nil {
		at := model.Home{Region: match[1], Account: match[2]}
		return b.AddInstance(model.InstanceEvent{ID: match[3], Tags: tags}, at) == nil
	}
	parsed := model.ParseARN(s)
	if parsed.Type == model.UnknownARN || parsed.Account == "" || parsed.Region == "" {
		return false
	}
	resource := model.ResourceEvent{ARN: s, Group: parsed.Type == model.GroupARN, Verb: verb, Tags: tags}
	if parsed.Type == model.ListenerARN {
		resource.ARN = parsed.Balancer
	}
	b.addResource(resource, parsed.Home, parsed.Name)
	return true
}

func (b *Builder) addResource(resource model.ResourceEvent, at model.Home, name string) {
	if b.isHome(at, resource.ARN, listKey(resource.Group), name) && b.isNew(resource.ARN) {
		b.Resources = append(b.Resources, resource)
	}
}

// isHome reports whether a thing is this stack's. If not, it is skipped with a way to replay it here.
func (b *Builder) isHome(at model.Home, resource, key, name string) bool {
	for _, place := range []model.Home{b.origin, at} {
		reason, what, theirs, ours := api.OtherAccount, "account", place.Account, b.Home.Account
		if theirs == "" || theirs == ours {
			reason, what, theirs, ours = api.OtherRegion, "region", place.Region, b.Home.Region
		}
		if theirs != "" && theirs != ours {
			b.skip(resource, reason, fmt.Sprintf("it is from %s %s, and this stack serves %s; "+
				"send it to the stack there, or replay it here as {%q: [%q]}", what, Quote(theirs), ours, key, name))
			return false
		}
	}
	return true
}

func (b *Builder) skip(resource string, reason api.Reason, message string) {
	if b.isNew("skipped " + resource) {
		b.Skipped = append(b.Skipped, api.Finding{Resource: resource, Reason: reason, Message: message})
	}
}

func (b *Builder) isNew(key string) bool {
	if b.seen == nil {
		b.seen = map[string]bool{}
	}
	repeated := b.seen[key]
	b.seen[key] = true
	return !repeated
}

func listKey(group bool) string {
	if group {
		return "targetGroups"
	}
	return "loadBalancers"
}

func checkName(name string) error {
	if !resourceName.MatchString(name) {
		return fmt.Errorf("%s is not a name or an ARN; a name has 1 to 32 letters, digits and inner hyphens",
			Quote(name))
	}
	return nil
}
