package plan

import (
	"errors"
	"strings"
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
)

func TestWhichResourcesAnEventLeadsTo(t *testing.T) {
	const (
		ours, broken, stranger = arnPrefix + "loadbalancer/net/api/1", "broken", arnPrefix + "loadbalancer/net/other/2"
		listed, dropped        = arnPrefix + "targetgroup/api-80-0123456789/3",
			arnPrefix + "targetgroup/api-81-0123456789/4"
		theirs = arnPrefix + "targetgroup/theirs/5"
	)
	catalog := &model.Catalog{Unreadable: map[string]error{broken: errors.New("damaged")},
		Entries: []model.CatalogEntry{
			{ARN: ours, Name: "api", Kind: api.KindNetwork, Groups: []model.CatalogGroup{{ARN: listed}}},
			{ARN: classic.ARN, Name: "api", Kind: api.KindClassic},
		}}
	enabling := setting(api.TagEnabled, "true")
	for _, c := range []struct {
		name, arn string
		verb      model.Verb
		tags      *model.TagChange
		cause     model.Cause
		// want ends in a question mark if the group's owner tag has to be read.
		want string
	}{
		{"an edit of ours needs a pass", ours, model.Edited, nil, model.Queued, ours},
		{"an edit of our group leads to its load balancer", listed, model.Edited, nil, model.Queued, ours},
		{"so does its deletion", listed, model.Deleted, nil, model.Queued, ours},
		{"an unreadable entry is still ours", broken, model.Edited, nil, model.Queued, broken},
		{"an edit of a stranger's is dropped", stranger, model.Edited, nil, model.Queued, ""},
		{"a replay is never dropped", stranger, model.Edited, nil, model.Replayed, stranger},
		{"nor is a short request", stranger, model.Asked, nil, model.Queued, stranger},
		{"setting one of our tags needs a pass", stranger, model.Tagged, enabling, model.Queued, stranger},
		{"so does removing the owner tag, which may hand the group over", listed, model.Tagged, removing(api.TagOwner),
			model.Queued, ours + "?"},
		{"our own setting of the owner tag does not", listed, model.Tagged, setting(api.TagOwner, ours), model.Queued,
			""},
		{"setting other tags does not", ours, model.Tagged, setting("team", "a"), model.Queued, ""},
		{"removing other tags does not", ours, model.Tagged, removing("team"), model.Queued, ""},
		{"every new load balancer is looked at", stranger, model.Created, nil, model.Queued, stranger},
		{"so is every deleted one", stranger, model.Deleted, nil, model.Queued, stranger},
		{"a new group without our tags is dropped", theirs, model.Created, nil, model.Queued, ""},
		{"one with our tags needs its owner tag read", theirs, model.Created, enabling, model.Queued, "?"},
		{"the deletion of a stranger's group is dropped", theirs, model.Deleted, nil, model.Queued, ""},
		{"a group that left the catalog leads back by its name", dropped, model.Deleted, nil, model.Queued, ours},
		{"a replay of it goes by its owner tag instead", dropped, model.Deleted, nil, model.Replayed, "?"},
		{"so does a short request", dropped, model.Asked, nil, model.Queued, "?"},
		{"so does a change of its tags", dropped, model.Tagged, enabling, model.Queued, "?"},
		{"a load balancer that is named like our group is not one", arnPrefix + "loadbalancer/api-81-0123456789",
			model.Edited, nil, model.Queued, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			event := model.ResourceEvent{
				ARN: c.arn, Group: strings.Contains(c.arn, "targetgroup"), Verb: c.verb, Tags: c.tags,
			}
			arns, complete := ResourcesFor(catalog, event, c.cause)
			assert.Equal(t, c.want, strings.Join(arns, " ")+lo.Ternary(complete, "", "?"))
		})
	}
}

func TestAnOwnerTagCountsOnlyOnAGroupAndForALoadBalancerOfThisStack(t *testing.T) {
	home := model.Home{Partition: "aws", Region: "us-east-1", Account: "123456789012"}
	owner := func(arn, tag string) string { return OwnerByTag(home, arn, map[string]string{api.TagOwner: tag}) }
	made := arnPrefix + "targetgroup/" + nameOf(declare(t, "")) + "/1"
	assert.Equal(t, balancer.ARN, owner(made, balancer.ARN))
	assert.Empty(t, owner(usersGroup.ARN, balancer.ARN), "a tag that was copied to a group with another name")
	assert.Empty(t, owner(classic.ARN, balancer.ARN))
	assert.Empty(t, owner(made, "team-a"))
	assert.Empty(t, owner(made, classic.ARN))
	assert.Empty(t, owner(made, home.Classic(balancer.Name)), "a Classic load balancer with the same name")
	assert.Empty(t, owner(made, strings.Replace(balancer.ARN, "us-east-1", "eu-west-1", 1)))
	assert.Empty(t, owner(made, strings.Replace(balancer.ARN, "123456789012", "210987654321", 1)))
}
