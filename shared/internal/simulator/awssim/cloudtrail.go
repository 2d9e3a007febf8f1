package awssim

import (
	"maps"
	"slices"
	"time"

	"github.com/elbsync/elbsync/internal/eventnames"
	"github.com/elbsync/elbsync/shared/settings"
)

// fields holds those request parameters and response elements of CloudTrail that name things.
type fields struct {
	Name              string     `json:"name,omitempty"`
	Type              string     `json:"type,omitempty"`
	Scheme            string     `json:"scheme,omitempty"`
	Port              int32      `json:"port,omitempty"`
	Protocol          string     `json:"protocol,omitempty"`
	VPC               string     `json:"vpcId,omitempty"`
	DNSName           string     `json:"dNSName,omitempty"`
	CreatedTime       string     `json:"createdTime,omitempty"`
	LoadBalancerARN   string     `json:"loadBalancerArn,omitempty"`
	LoadBalancerName  string     `json:"loadBalancerName,omitempty"`
	LoadBalancerNames []string   `json:"loadBalancerNames,omitempty"`
	ListenerARN       string     `json:"listenerArn,omitempty"`
	RuleARN           string     `json:"ruleArn,omitempty"`
	Priority          int32      `json:"priority,omitempty"`
	CertificateARN    string     `json:"certificateArn,omitempty"`
	TargetGroupARN    string     `json:"targetGroupArn,omitempty"`
	ResourceARNs      []string   `json:"resourceArns,omitempty"`
	Tags              []tag      `json:"tags,omitempty"`
	TagKeys           []string   `json:"tagKeys,omitempty"`
	Targets           []TargetID `json:"targets,omitempty"`
	InstanceID        string     `json:"instanceId,omitempty"`
	Instances         []fields   `json:"instances,omitempty"`
	LoadBalancers     []fields   `json:"loadBalancers,omitempty"`
	TargetGroups      []fields   `json:"targetGroups,omitempty"`
	Listeners         []fields   `json:"listeners,omitempty"`
	Rules             []fields   `json:"rules,omitempty"`
	RulePriorities    []fields   `json:"rulePriorities,omitempty"`
	Attributes        []tag      `json:"attributes,omitempty"`
	Certificates      []fields   `json:"certificates,omitempty"`
}

type tag struct {
	Key   string `json:"key"`
	Value string `json:"value,omitempty"`
}

func tagList(tags map[string]string) []tag {
	list := make([]tag, 0, len(tags))
	for _, key := range slices.Sorted(maps.Keys(tags)) {
		list = append(list, tag{key, tags[key]})
	}
	return list
}

func roleName(f settings.Function) string { return "elbsync-" + string(f) }

const rolePrefix = "arn:aws:iam::" + Account + ":role/"

func session(role string) string {
	return "arn:aws:sts::" + Account + ":assumed-role/" + role + "/" + role
}

type identity struct {
	Type    string `json:"type"`
	ARN     string `json:"arn"`
	Account string `json:"accountId"`
	Context struct {
		Issuer *identity `json:"sessionIssuer"`
	} `json:"sessionContext,omitzero"`
}

// trail tells the traffic record and CloudTrail of a successful ELB write.
func (v view) trail(name, resource string, request fields, response *fields) {
	v.traffic.afterWrite(name, resource, v.call)
	if v.Quiet || v.OnEvent == nil {
		return
	}
	role, version := "operator", "2015-12-01"
	if v.call != nil {
		role = roleName(v.call.Function)
	}
	if isClassic(resource) {
		version = "2012-06-01"
	}
	who := identity{Type: "AssumedRole", ARN: session(role), Account: Account}
	who.Context.Issuer = &identity{Type: "Role", ARN: rolePrefix + role, Account: Account}
	v.emit(Event{Source: "aws.elasticloadbalancing", Type: CloudTrail, Name: name, Resource: resource, Detail: encode(struct {
		Version    string   `json:"eventVersion"`
		Identity   identity `json:"userIdentity"`
		Time       string   `json:"eventTime"`
		Source     string   `json:"eventSource"`
		Name       string   `json:"eventName"`
		Region     string   `json:"awsRegion"`
		Request    fields   `json:"requestParameters"`
		Response   *fields  `json:"responseElements"`
		ReadOnly   bool     `json:"readOnly"`
		Type       string   `json:"eventType"`
		APIVersion string   `json:"apiVersion"`
		Account    string   `json:"recipientAccountId"`
	}{"1.08", who, v.at.Format(time.RFC3339), eventnames.ELBSource, name, Region, request, response, false, "AwsApiCall", version, Account})})
}
