package localaws

import (
	"context"
	"encoding/xml"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	classic "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"

	"github.com/elbsync/elbsync/internal/eventnames"
)

const classicVersion = "2012-06-01"

func (a *Account) elbEvents(ctx context.Context, call Call, recorded record, response []byte) ([]event, error) {
	if call.Operation == "CreateLoadBalancer" && a.options.NameDelay > 0 {
		var document node
		if err := xml.Unmarshal(response, &document); err != nil {
			return nil, err
		}
		name := document.find("DNSName")
		time.AfterFunc(a.options.NameDelay, func() {
			a.Zone.Publish(name)
			a.say(FromAWS, "%s now resolves", name)
		})
	}
	trail := event{source: "aws.elasticloadbalancing", detailType: eventnames.APICall, detail: recorded}
	if call.Function == "" {
		trail.summary = "CloudTrail records " + call.Operation
	}
	if call.Operation != "AddTags" && call.Operation != "RemoveTags" {
		return []event{trail}, nil
	}
	tagged, err := a.elbTags(ctx, call)
	events := []event{trail}
	for arn, tags := range tagged {
		events = append(events, tagChange(arn, call.values(`^(Tags\.member\.\d+\.Key|TagKeys\.member\.\d+)$`), tags))
	}
	return events, err
}

// elbTags returns the tags of each resource that a call names, by ARN.
func (a *Account) elbTags(ctx context.Context, call Call) (map[string]map[string]string, error) {
	tagged := map[string]map[string]string{}
	if call.Form.Get("Version") == classicVersion {
		output, err := a.direct.Classic.DescribeTags(ctx, &classic.DescribeTagsInput{LoadBalancerNames: call.values(`^LoadBalancerNames\.`)})
		if err != nil {
			return nil, err
		}
		for _, resource := range output.TagDescriptions {
			arn := "arn:aws:elasticloadbalancing:" + Region + ":" + AccountID + ":loadbalancer/" + *resource.LoadBalancerName
			tagged[arn] = map[string]string{}
			for _, tag := range resource.Tags {
				tagged[arn][*tag.Key] = aws.ToString(tag.Value)
			}
		}
		return tagged, nil
	}
	output, err := a.direct.ELB.DescribeTags(ctx, &elb.DescribeTagsInput{ResourceArns: call.values(`^ResourceArns\.`)})
	if err != nil {
		return nil, err
	}
	for _, resource := range output.TagDescriptions {
		tagged[*resource.ResourceArn] = map[string]string{}
		for _, tag := range resource.Tags {
			tagged[*resource.ResourceArn][*tag.Key] = aws.ToString(tag.Value)
		}
	}
	return tagged, nil
}
