package awssim

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/elbsync/elbsync/internal/eventnames"
	"github.com/elbsync/elbsync/shared/settings"
)

// Detail types of AWS's events.
const (
	StateChange = eventnames.StateChange
	SpotWarning = eventnames.SpotWarning
	TagChange   = eventnames.TagChange
	CloudTrail  = eventnames.APICall
)

// Event is an event on the default bus. The fields besides JSON repeat what is in it.
type Event struct {
	Time         time.Time
	Source, Type string
	// Name is the instance's state, the API call, or the service of a tagged resource.
	Name string
	// Resource is an instance id or an ARN. A listener is given as its load balancer.
	Resource string
	// Own is true when one of the functions caused it.
	Own    bool
	Detail json.RawMessage
	JSON   json.RawMessage
}

func encode[T any](value T) json.RawMessage {
	text, _ := json.Marshal(value) // plain data always encodes
	return text
}

// emit tells of an event once the current call or step is over.
func (v view) emit(e Event, resources ...string) {
	if v.Quiet || v.OnEvent == nil {
		return
	}
	e.Time, e.Own = v.at, v.call != nil
	e.JSON = encode(struct {
		Version   string          `json:"version"`
		ID        string          `json:"id"`
		Type      string          `json:"detail-type"`
		Source    string          `json:"source"`
		Account   string          `json:"account"`
		Time      string          `json:"time"`
		Region    string          `json:"region"`
		Resources []string        `json:"resources"`
		Detail    json.RawMessage `json:"detail"`
	}{"0", v.uuid(), e.Type, e.Source, Account, v.at.Format(time.RFC3339), Region, append([]string{}, resources...), e.Detail})
	v.Clock.After(0, func() { v.OnEvent(e) })
}

func instanceARN(id string) string { return "arn:aws:ec2:" + home + ":instance/" + id }

// emitTags tells of a change from one set of tags to another, if they differ.
func (v view) emitTags(resource string, before, after map[string]string) {
	either := map[string]string{}
	maps.Copy(either, before)
	maps.Copy(either, after)
	changed := slices.DeleteFunc(slices.Sorted(maps.Keys(either)), func(key string) bool {
		old, had := before[key]
		value, has := after[key]
		return had == has && old == value
	})
	if len(changed) == 0 {
		return
	}
	service, kind, arn := "ec2", "instance", instanceARN(resource)
	if path, ok := strings.CutPrefix(resource, elbPrefix); ok {
		service, arn = "elasticloadbalancing", resource
		kind, _, _ = strings.Cut(path, "/")
	}
	v.tagVersion[resource]++
	v.emit(Event{Source: "aws.tag", Type: TagChange, Name: service, Resource: resource, Detail: encode(struct {
		Changed []string          `json:"changed-tag-keys"`
		Service string            `json:"service"`
		Kind    string            `json:"resource-type"`
		Version int               `json:"version"`
		Tags    map[string]string `json:"tags"`
	}{changed, service, kind, v.tagVersion[resource], after})}, arn)
}

func (v view) emitCreationTags(resource string, tags map[string]string) {
	if v.TagEventsOnCreate {
		v.emitTags(resource, nil, tags)
	}
}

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
