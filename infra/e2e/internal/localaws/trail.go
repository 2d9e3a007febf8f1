package localaws

import (
	"context"
	"encoding/json"
	"encoding/xml"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudtrail"
	trailtypes "github.com/aws/aws-sdk-go-v2/service/cloudtrail/types"
	classic "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"

	"github.com/elbsync/elbsync/internal/eventnames"
)

const classicVersion = "2012-06-01"

// createTrail gives the account the trail that the proxy's events imply. moto writes nothing
// to its bucket, so the one that cdk bootstrap made will do.
func (a *Account) createTrail(ctx context.Context) error {
	name, bucket := aws.String("local"), aws.String("cdk-hnb659fds-assets-"+AccountID+"-"+Region)
	selectors := []trailtypes.EventSelector{{IncludeManagementEvents: aws.Bool(true), ReadWriteType: trailtypes.ReadWriteTypeAll}}
	trails := a.direct.CloudTrail
	return errors.Join(
		failure(trails.CreateTrail(ctx, &cloudtrail.CreateTrailInput{Name: name, S3BucketName: bucket})),
		failure(trails.PutEventSelectors(ctx, &cloudtrail.PutEventSelectorsInput{TrailName: name, EventSelectors: selectors})),
		failure(trails.StartLogging(ctx, &cloudtrail.StartLoggingInput{Name: name})),
	)
}

// record is CloudTrail's account of a call.
type record struct {
	EventVersion string   `json:"eventVersion"`
	UserIdentity identity `json:"userIdentity"`
	EventTime    string   `json:"eventTime"`
	EventSource  string   `json:"eventSource"`
	EventName    string   `json:"eventName"`
	EventType    string   `json:"eventType"`
	APIVersion   string   `json:"apiVersion"`
	Region       string   `json:"awsRegion"`
	Account      string   `json:"recipientAccountId"`
	Request      any      `json:"requestParameters"`
	Response     any      `json:"responseElements"`
}

type identity struct {
	Type    string   `json:"type"`
	ARN     string   `json:"arn"`
	Account string   `json:"accountId"`
	Session *session `json:"sessionContext,omitempty"`
}

type session struct {
	Issuer identity `json:"sessionIssuer"`
}

// identityOf makes the operator an IAM user, and a function a session of its deployed role.
func (a *Account) identityOf(call Call) identity {
	f := a.function(call.Function)
	if f == nil {
		return identity{Type: "IAMUser", ARN: "arn:aws:iam::" + AccountID + ":user/" + operator, Account: AccountID}
	}
	role := f.role[strings.LastIndex(f.role, "/")+1:]
	return identity{
		Type: "AssumedRole", ARN: "arn:aws:sts::" + AccountID + ":assumed-role/" + role + "/" + f.name, Account: AccountID,
		Session: &session{Issuer: identity{Type: "Role", ARN: f.role, Account: AccountID}},
	}
}

// recordOf leaves the response out.
func (a *Account) recordOf(call Call) record {
	return record{
		EventVersion: "1.08", UserIdentity: a.identityOf(call), EventTime: time.Now().UTC().Format(time.RFC3339),
		EventSource: call.Service + ".amazonaws.com", EventName: call.Operation, EventType: "AwsApiCall",
		APIVersion: call.Form.Get("Version"), Region: Region, Account: AccountID, Request: parameters(call).value(),
	}
}

func (a *Account) elbEvents(ctx context.Context, call Call, response []byte) ([]event, error) {
	var document node
	if err := xml.Unmarshal(response, &document); err != nil {
		return nil, err
	}
	if name := document.find("DNSName"); call.Operation == "CreateLoadBalancer" && a.options.NameDelay > 0 {
		time.AfterFunc(a.options.NameDelay, func() {
			a.Zone.Publish(name)
			a.say(FromAWS, "%s now resolves", name)
		})
	}
	recorded := a.recordOf(call)
	recorded.Response = document.child(call.Operation + "Result").value()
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

// node is an element of a reply, or a parameter of a request. Both spell a list's items "member".
type node struct {
	XMLName  xml.Name
	Text     string  `xml:",chardata"`
	Children []*node `xml:",any"`
}

// parameters turns names such as Tags.member.1.Key into a tree.
func parameters(call Call) *node {
	root := &node{}
	for _, name := range slices.Sorted(maps.Keys(call.Form)) {
		if name == "Action" || name == "Version" {
			continue
		}
		at := root
		for step := range strings.SplitSeq(strings.ReplaceAll(name, ".member.", ".member"), ".") {
			at = at.child(step)
		}
		at.Text = call.Form.Get(name)
	}
	return root
}

// child returns the child of a name, which it adds if there is none.
func (n *node) child(name string) *node {
	for _, child := range n.Children {
		if child.XMLName.Local == name {
			return child
		}
	}
	child := &node{XMLName: xml.Name{Local: name}}
	n.Children = append(n.Children, child)
	return child
}

// find returns the text of the first element of a name.
func (n *node) find(name string) string {
	if n.XMLName.Local == name {
		return n.Text
	}
	for _, child := range n.Children {
		if text := child.find(name); text != "" {
			return text
		}
	}
	return ""
}

// value is the node as CloudTrail writes it, with each name's first letter in lower case.
func (n *node) value() any {
	if len(n.Children) == 0 {
		switch {
		case strings.TrimSpace(n.Text) == "":
			return nil
		// A redirect's port can be a placeholder, and the default rule's priority is a word.
		case slices.Contains([]string{"Port", "Priority", "Weight"}, n.XMLName.Local) && strings.Trim(n.Text, "0123456789") == "":
			return json.Number(n.Text)
		}
		return n.Text
	}
	if strings.HasPrefix(n.Children[0].XMLName.Local, "member") {
		var list []any
		for _, child := range n.Children {
			list = append(list, child.value())
		}
		return list
	}
	object := map[string]any{}
	for _, child := range n.Children {
		name := child.XMLName.Local
		object[strings.ToLower(name[:1])+name[1:]] = child.value()
	}
	return object
}
