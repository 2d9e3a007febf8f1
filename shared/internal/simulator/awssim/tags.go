package awssim

import (
	"maps"
	"regexp"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/aws/aws-sdk-go-v2/aws"
	elbtypes "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/elbsync/elbsync/shared/internal/model"
)

var tagText = regexp.MustCompile(`^[\p{L}\p{Z}\p{N}_.:/=+\-@]*$`)

// CheckTags returns ELB's refusal of a set of tags, if any.
func CheckTags(tags map[string]string) error {
	if len(tags) > 50 {
		return &elbtypes.TooManyTagsException{Message: new("A resource can have at most 50 tags")}
	}
	for _, t := range tagList(tags) {
		switch {
		case t.Key == "" || utf8.RuneCountInString(t.Key) > 128 || utf8.RuneCountInString(t.Value) > 256:
			return invalid("Tag %q: a key has 1 to 128 characters, and a value at most 256", t.Key)
		case !tagText.MatchString(t.Key) || !tagText.MatchString(t.Value):
			return invalid("Tag %q: only letters, digits, spaces and _ . : / = + - @ are allowed", t.Key)
		case strings.HasPrefix(t.Key, "aws:"):
			return invalid("Tag %q: keys that start with aws: are reserved", t.Key)
		}
	}
	return nil
}

func merged(tags, set map[string]string, remove []string) map[string]string {
	result := make(map[string]string, len(tags)+len(set))
	maps.Copy(result, tags)
	maps.Copy(result, set)
	for _, key := range remove {
		delete(result, key)
	}
	return result
}

func tagMap(tags []elbtypes.Tag) map[string]string {
	result := map[string]string{}
	for _, t := range tags {
		result[aws.ToString(t.Key)] = aws.ToString(t.Value)
	}
	return result
}

func checkTagKeys(tags []elbtypes.Tag) error {
	if len(tagMap(tags)) < len(tags) {
		return &elbtypes.DuplicateTagKeysException{Message: new("A tag key was specified more than once")}
	}
	return nil
}

func isClassic(arn string) bool {
	name, ok := strings.CutPrefix(arn, elbPrefix+"loadbalancer/")
	return ok && !strings.Contains(name, "/")
}

// tagsOf returns the tags of an ELB resource.
func (v view) tagsOf(arn string) (map[string]string, error) {
	switch model.ParseARN(arn).Type {
	case model.GroupARN:
		g, err := v.group(arn)
		return v.shownTags(g.Tags, g.CreatedAt), err
	case model.ListenerARN:
		if isRule(arn) {
			_, rule, err := v.rule(arn)
			return v.shownTags(rule.Tags, rule.CreatedAt), err
		}
		l, err := v.listener(arn)
		return v.shownTags(l.Tags, l.CreatedAt), err
	default:
		b, err := v.balancer(arn)
		return v.shownTags(b.Tags, b.CreatedAt), err
	}
}

func (v view) shownTags(tags map[string]string, created time.Time) map[string]string {
	if !v.at.Before(created.Add(v.lag(v.NewTagLag))) {
		return tags
	}
	v.call.TagsWithheld = true
	return nil
}

// Tag sets and removes tags of an instance, by its id, or of any resource of ELB, by its ARN.
func (a *AWS) Tag(resource string, set map[string]string, remove ...string) error {
	v := a.outside()
	if in := a.instances.get(resource, v.at); in != nil {
		after := merged(in.Tags, set, remove)
		a.instances.edit(resource, v.at, func(in *Instance) { in.Tags = after })
		v.emitTags(resource, in.Tags, after)
		return nil
	}
	before, err := v.tagsOf(resource)
	if err != nil {
		return err
	}
	after := merged(before, set, remove)
	if err := CheckTags(after); err != nil {
		return err
	}
	added, removed := fields{ResourceARNs: []string{resource}}, fields{ResourceARNs: []string{resource}, TagKeys: remove}
	switch parsed := model.ParseARN(resource); parsed.Type {
	case model.GroupARN:
		a.groups.edit(resource, v.at, func(g *Group) { g.Tags = after })
	case model.ListenerARN:
		if !isRule(resource) {
			a.listeners[parsed.Balancer].edit(resource, v.at, func(l *Listener) { l.Tags = after })
		} else if err := v.tagRule(resource, after); err != nil {
			return err
		}
	case model.ClassicARN:
		added = fields{LoadBalancerNames: []string{parsed.Name}}
		removed = added
		for _, key := range remove {
			removed.Tags = append(removed.Tags, tag{Key: key})
		}
		fallthrough
	default:
		a.balancers.edit(resource, v.at, func(b *Balancer) { b.Tags = after })
	}
	if added.Tags = tagList(set); len(set) > 0 {
		v.trail("AddTags", resource, added, nil)
	}
	if len(remove) > 0 {
		v.trail("RemoveTags", resource, removed, nil)
	}
	v.emitTags(resource, before, after)
	return nil
}
