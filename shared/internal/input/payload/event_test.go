package payload

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/internal/eventnames"
	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
)

func eventOf(detailType, detail string) string {
	return fmt.Sprintf(`{"detail-type":%q,"detail":%s}`, detailType, detail)
}

func record(name, params string) string {
	return fmt.Sprintf(`{"eventName":%q,"requestParameters":%s}`, name, params)
}

func TestCalls(t *testing.T) {
	ofBalancer, ofListener := `{"loadBalancerArn":"`+balancerARN+`"}`, `{"listenerArn":"`+listenerARN+`","port":80}`
	ofGroup, ofClassic := `{"targetGroupArn":"`+groupARN+`"}`, `{"loadBalancerName":"legacy","instances":[{"instanceId":"`+id+`"}]}`
	balancer, group, classic := model.ResourceEvent{ARN: balancerARN, Verb: model.Edited}, model.ResourceEvent{ARN: groupARN, Group: true, Verb: model.Edited}, model.ResourceEvent{ARN: classicARN, Verb: model.Edited}
	for payload, want := range map[string]model.ResourceEvent{
		record("CreateListener", ofBalancer):                     balancer,
		record("ModifyListener", ofListener):                     balancer,
		record("SetSubnets", ofBalancer):                         balancer,
		record("ModifyTargetGroup", ofGroup):                     group,
		record("ModifyTargetGroupAttributes", ofGroup):           group,
		record("DeregisterInstancesFromLoadBalancer", ofClassic): classic,
		record("AttachLoadBalancerToSubnets", ofClassic):         classic,
		record("DetachLoadBalancerFromSubnets", ofClassic):       classic,
		record("DeleteTargetGroup", ofGroup):                     {ARN: groupARN, Group: true, Verb: model.Deleted},
		record("DeleteLoadBalancer", ofClassic):                  {ARN: classicARN, Verb: model.Deleted},
		record("CreateLoadBalancer", ofClassic):                  {ARN: classicARN, Verb: model.Created},
		record("CreateLoadBalancer", `{"name":"api"}`):           {Name: "api"},
		record("CreateTargetGroup", `{"name":"web"}`):            {Name: "web", Group: true},

		with(`"responseElements":{"targetGroups":[`+ofGroup+`]}`, record("CreateTargetGroup", `{"name":"web"}`)): {
			ARN: groupARN, Group: true, Verb: model.Created,
		},
		record("AddTags", `{"loadBalancerNames":["legacy"],"tags":[{"key":"a"}]}`): {
			ARN: classicARN, Verb: model.Tagged, Tags: &model.TagChange{Set: map[string]string{"a": ""}},
		},
		record("RemoveTags", `{"loadBalancerNames":["legacy"],"tags":[{"key":"a"}]}`): {
			ARN: classicARN, Verb: model.Tagged, Tags: removal("a"),
		},
	} {
		assert.Equal(t, []model.ResourceEvent{want}, replayOf(t, payload)[0].Resources, payload)
	}
}

func TestTagChangeGoesByARN(t *testing.T) {
	change := func(arn, detail string) model.Request {
		return replayOf(t, with(`"resources":[`+quoted(arn)+`]`, eventOf(eventnames.TagChange, detail)))[0]
	}
	const owner = `{"resource-type":"unheard-of","changed-tag-keys":["elbsync:owner"],"tags":{"elbsync:owner":"x"}}`
	tags := &model.TagChange{Set: map[string]string{"elbsync:owner": "x"}}
	assert.Equal(t, []model.ResourceEvent{{ARN: classicARN, Verb: model.Tagged, Tags: tags}}, change(classicARN, owner).Resources)
	assert.Equal(t, []model.ResourceEvent{{ARN: balancerARN, Verb: model.Tagged, Tags: tags}}, change(listenerARN, owner).Resources)
	assert.Equal(t, []model.ResourceEvent{{ARN: balancerARN, Verb: model.Edited}}, change(balancerARN, `{}`).Resources)
	assert.Equal(t, []model.InstanceEvent{{ID: id}}, change(instanceARN, `{}`).Instances)

	for _, other := range []string{elb + "truststore/a/1", "arn:aws:ec2:us-east-1:123456789012:volume/vol-1", "arn:aws:s3:::a\x1b[2J"} {
		got := change(other, owner)
		require.Len(t, got.Skipped, 1)
		assert.Equal(t, api.Ignored, got.Skipped[0].Reason)
		assert.NotContains(t, got.Skipped[0].Resource, "\x1b")
		assert.Empty(t, got.Resources)
	}
}

func TestEventInThePutEventsSpelling(t *testing.T) {
	payload := `{"Source":"aws.ec2","DetailType":"ec2 instance state-change notification","Detail":` + quoted(`{"instance-id":" `+id+`","state":"Running"}`) + `}`
	assert.Equal(t, []model.Request{{Event: eventnames.StateChange, Instances: []model.InstanceEvent{{ID: id, State: "running"}}}}, replayOf(t, payload))
}

func TestCallsThatAskNothing(t *testing.T) {
	for _, payload := range []string{
		with(`"errorCode":"AccessDenied"`, record("CreateLoadBalancer", "null")),
		with(`"eventSource":"ec2.amazonaws.com"`, record("StopInstances", `{"force":true}`)),
		with(`"eventSource":"es.amazonaws.com"`, record("AddTags", `{}`)),
		record("CreateLoadBalancerPolicy", `{"loadBalancerName":"legacy"}`),
	} {
		got := replayOf(t, payload)[0]
		assert.Empty(t, got.Resources)
		require.Len(t, got.Skipped, 1, payload)
		assert.Equal(t, api.Ignored, got.Skipped[0].Reason)
	}
}

func TestElsewhereIsSkippedWithAWayToReplayIt(t *testing.T) {
	for payload, here := range map[string]string{
		sample(t, "instance-running"):                    `{"instances": ["` + id + `"]}`,
		sample(t, "instance-tag-change"):                 `{"instances": ["` + id + `"]}`,
		sample(t, "balancer-created"):                    `{"loadBalancers": ["api"]}`,
		sample(t, "record-classic-create-load-balancer"): `{"loadBalancers": ["legacy"]}`,
		`{"targetGroups":"` + groupARN + `"}`:            `{"targetGroups": ["web"]}`,
		`{"instances":"` + instanceARN + `"}`:            `{"instances": ["` + id + `"]}`,
	} {
		for reason, move := range map[api.Reason][2]string{api.OtherAccount: {home.Account, "999999999999"}, api.OtherRegion: {home.Region, "eu-west-1"}} {
			got := replayOf(t, strings.ReplaceAll(payload, move[0], move[1]))[0]
			assert.Empty(t, got.Instances)
			assert.Empty(t, got.Resources)
			require.Len(t, got.Skipped, 1)
			assert.Equal(t, reason, got.Skipped[0].Reason)
			for _, text := range []string{move[0], move[1], here} {
				assert.Contains(t, got.Skipped[0].Message, text)
			}
		}
	}
}

func removal(keys ...string) *model.TagChange {
	return &model.TagChange{Set: map[string]string{}, Removed: keys}
}
