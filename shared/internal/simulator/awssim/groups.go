package awssim

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
)

// Group is a target group. CreateGroup needs Name, Protocol and Port, and fills in AWS's defaults.
type Group struct {
	Name string
	Shape
	Health HealthCheck
	Tags   map[string]string

	// The rest is filled in.
	ARN        string
	Attributes map[string]string
	// Balancer is the one whose listeners or rules forward to it, if any.
	Balancer                          string
	CreatedAt, AttachedAt, DetachedAt time.Time
	// Weightless is true while every action that names it gives it weight 0. WeightedAt is when it last got weight after that.
	Weightless bool
	WeightedAt time.Time
}

// Shape holds the fields of a group that cannot change.
type Shape struct {
	Protocol, ProtocolVersion, TargetType, AddressType, VPC string
	Port                                                    int32
}

// kindFor gives the kind of load balancer that speaks a protocol.
var kindFor = map[string]api.Kind{
	"HTTP": api.KindApplication, "HTTPS": api.KindApplication, "GENEVE": api.KindGateway,
	"TCP": api.KindNetwork, "TLS": api.KindNetwork, "UDP": api.KindNetwork, "TCP_UDP": api.KindNetwork,
}

var errNoGroup = &types.TargetGroupNotFoundException{Message: new("One or more target groups not found")}

// Group returns a target group.
func (a *AWS) Group(arn string) (Group, bool) { return found(a.groups.get(arn, a.Clock.Now())) }

// Groups returns them all, oldest first.
func (a *AWS) Groups() []Group { return a.groups.values(a.Clock.Now()) }

// CreateGroup creates a target group, in DefaultVPC unless it names another.
func (a *AWS) CreateGroup(g Group) (Group, error) {
	g.VPC = cmp.Or(g.VPC, DefaultVPC)
	return a.outside().createGroup(g)
}

// DeleteGroup deletes a target group that no listener uses.
func (a *AWS) DeleteGroup(arn string) error { return a.outside().deleteGroup(arn) }

// SetHealthCheck changes the fields that are not zero. Unlike the API, it fills in the path and the matcher of a new HTTP check.
func (a *AWS) SetHealthCheck(arn string, change HealthCheck) error {
	return a.outside().setHealthCheck(arn, change)
}

// SetAttributes changes some of a group's attributes.
func (a *AWS) SetAttributes(arn string, attributes map[string]string) error {
	return a.outside().setAttributes(arn, attributes)
}

func (v view) group(arn string) (Group, error) {
	if g := v.groups.get(arn, v.at); g != nil && v.visible(g.CreatedAt) {
		return *g, nil
	}
	if model.ParseARN(arn).Type != model.GroupARN {
		return Group{}, invalid("'%s' is not a valid target group ARN", arn)
	}
	return Group{}, &types.TargetGroupNotFoundException{Message: message("Target groups '%s' not found", arn)}
}

func (v view) groupNamed(name string) *Group {
	for _, arn := range v.named[name] {
		if g := v.groups.get(arn, v.at); g != nil {
			return g
		}
	}
	return nil
}

func (s Shape) check() error {
	switch kind := kindFor[s.Protocol]; {
	case kind == "":
		return invalid("Protocol '%s' is not valid for a target group", s.Protocol)
	case s.Port < 1 || s.Port > 65535, kind == api.KindGateway && s.Port != 6081:
		return invalid("Port '%d' is not valid for a %s target group", s.Port, s.Protocol)
	case s.VPC == "":
		return invalid("A VPC ID must be specified")
	case s.TargetType != "instance" && s.TargetType != "ip", s.AddressType != "ipv4" && s.AddressType != "ipv6":
		return invalid("Target type '%s' with IP address type '%s' is not valid", s.TargetType, s.AddressType)
	case kind != api.KindApplication && s.ProtocolVersion != "":
		return misconfigured("A protocol version cannot be specified for a %s target group", s.Protocol)
	case kind == api.KindApplication && !slices.Contains([]string{"HTTP1", "HTTP2", "GRPC"}, s.ProtocolVersion):
		return invalid("Protocol version '%s' is not valid for a %s target group", s.ProtocolVersion, s.Protocol)
	}
	return nil
}

func (v view) createGroup(g Group) (Group, error) {
	g.TargetType, g.AddressType = cmp.Or(g.TargetType, "instance"), cmp.Or(g.AddressType, "ipv4")
	if kindFor[g.Protocol] == api.KindApplication {
		g.ProtocolVersion = cmp.Or(g.ProtocolVersion, "HTTP1")
	}
	var err error
	g.Health, err = g.Health.over(HealthCheck{}, g.Shape)
	if err := cmp.Or(checkName(g.Name), g.check(), CheckTags(g.Tags), err); err != nil {
		return Group{}, err
	}
	request := fields{Name: g.Name, Port: g.Port, Protocol: g.Protocol, VPC: g.VPC, Tags: tagList(g.Tags)}
	switch old := v.groupNamed(g.Name); {
	case old != nil && (old.Shape != g.Shape || old.Health != g.Health || !v.RepeatIgnoresTags && !maps.Equal(old.Tags, g.Tags)):
		return Group{}, &types.DuplicateTargetGroupNameException{Message: message("A target group with the same name '%s' exists, but with different settings", g.Name)}
	case old != nil:
		g = *old // whoever made it, and with its own tags
	case len(v.groups.keys) >= v.Quotas.Groups && len(slices.Collect(v.groups.all(v.at))) >= v.Quotas.Groups:
		return Group{}, &types.TooManyTargetGroupsException{Message: new("The maximum number of target groups has been reached")}
	default:
		g.ARN, g.CreatedAt = elbPrefix+"targetgroup/"+g.Name+"/"+v.hexID(), v.at
		g.Tags, g.Attributes = merged(g.Tags, nil, nil), defaultAttributes(g.Shape)
		v.groups.set(g.ARN, v.at, new(g))
		v.named[g.Name] = append(v.named[g.Name], g.ARN)
		v.targets[g.ARN] = &registry[target]{}
		v.emitCreationTags(g.ARN, g.Tags)
	}
	v.trail("CreateTargetGroup", g.ARN, request, &fields{TargetGroups: []fields{{TargetGroupARN: g.ARN}}})
	return g, nil
}

func (v view) deleteGroup(arn string) error {
	if model.ParseARN(arn).Type != model.GroupARN {
		return invalid("'%s' is not a valid target group ARN", arn)
	}
	if g := v.groups.get(arn, v.at); g != nil {
		if g.Balancer != "" || v.call != nil && v.at.Before(g.DetachedAt.Add(v.InUseLag)) {
			return &types.ResourceInUseException{Message: message("Target group '%s' is currently in use by a listener or a rule", arn)}
		}
		v.groups.set(arn, v.at, nil)
		v.deleted = append(v.deleted, deletion{arn, g.Tags, v.at})
	}
	v.trail("DeleteTargetGroup", arn, fields{TargetGroupARN: arn}, nil)
	return nil
}

func (v view) setHealthCheck(arn string, change HealthCheck) error {
	g, err := v.group(arn)
	if err != nil {
		return err
	}
	if g.Health, err = change.over(g.Health, g.Shape); err != nil {
		return err
	}
	v.groups.set(arn, v.at, &g)
	v.trail("ModifyTargetGroup", arn, fields{TargetGroupARN: arn}, &fields{TargetGroups: []fields{{TargetGroupARN: arn}}})
	return nil
}

func (v view) setAttributes(arn string, attributes map[string]string) error {
	g, err := v.group(arn)
	if err != nil {
		return err
	}
	if err := v.checkAttributes(g, attributes); err != nil {
		return err
	}
	g.Attributes = merged(g.Attributes, attributes, nil)
	if err := v.checkStickyGroup(g); err != nil {
		return err
	}
	v.groups.set(arn, v.at, &g)
	v.trail("ModifyTargetGroupAttributes", arn, fields{TargetGroupARN: arn}, nil)
	return nil
}

func (g Group) sdk() types.TargetGroup {
	h := g.Health
	out := types.TargetGroup{
		TargetGroupArn: &g.ARN, TargetGroupName: &g.Name, Port: &g.Port, VpcId: &g.VPC,
		Protocol: types.ProtocolEnum(g.Protocol), ProtocolVersion: optional(g.ProtocolVersion),
		TargetType: types.TargetTypeEnum(g.TargetType), IpAddressType: types.TargetGroupIpAddressTypeEnum(g.AddressType),
		HealthCheckEnabled: new(true), HealthCheckProtocol: types.ProtocolEnum(h.Protocol), HealthCheckPort: &h.Port,
		HealthCheckPath: optional(h.Path), HealthCheckIntervalSeconds: &h.Interval, HealthCheckTimeoutSeconds: &h.Timeout,
		HealthyThresholdCount: &h.HealthyThreshold, UnhealthyThresholdCount: &h.UnhealthyThreshold,
		LoadBalancerArns: strings.Fields(g.Balancer),
	}
	switch {
	case h.Matcher != "" && g.ProtocolVersion == "GRPC":
		out.Matcher = &types.Matcher{GrpcCode: &h.Matcher}
	case h.Matcher != "":
		out.Matcher = &types.Matcher{HttpCode: &h.Matcher}
	}
	return out
}
