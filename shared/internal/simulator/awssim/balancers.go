package awssim

import (
	"cmp"
	"regexp"
	"strings"
	"time"

	classictypes "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing/types"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
)

// Balancer is a load balancer. CreateBalancer needs only Name; the default is an NLB in zones a and b.
type Balancer struct {
	Name, VPC string
	Kind      api.Kind
	Internal  bool
	DualStack bool
	// Fails makes provisioning end in the state failed.
	Fails bool
	Zones []string
	Tags  map[string]string

	// The rest is filled in.
	ARN, DNSName                    string
	CreatedAt, ActiveAt, ResolvesAt time.Time
}

// State is ELB's word for it at a time.
func (b Balancer) State(at time.Time) string {
	switch {
	case at.Before(b.ActiveAt):
		return "provisioning"
	case b.Fails:
		return "failed"
	}
	return "active"
}

func (b Balancer) scheme() string {
	if b.Internal {
		return "internal"
	}
	return "internet-facing"
}

var resourceName = regexp.MustCompile(`^[A-Za-z0-9]([A-Za-z0-9-]{0,30}[A-Za-z0-9])?$`)

func checkName(name string) error {
	if !resourceName.MatchString(name) {
		return invalid("The name '%s' must have 1 to 32 letters, digits and hyphens, and no hyphen at either end", name)
	}
	return nil
}

func checkBalancerName(name string) error {
	if strings.HasPrefix(name, "internal-") {
		return invalid("The load balancer name '%s' cannot begin with 'internal-'", name)
	}
	return checkName(name)
}

// balancerARN takes KIND/NAME/ID, or a Classic load balancer's name.
func balancerARN(path string) string { return elbPrefix + "loadbalancer/" + path }

// Balancer returns a load balancer of any kind.
func (a *AWS) Balancer(arn string) (Balancer, bool) {
	return found(a.balancers.get(arn, a.Clock.Now()))
}

// Balancers returns them all, oldest first.
func (a *AWS) Balancers() []Balancer { return a.balancers.values(a.Clock.Now()) }

func (v view) balancer(arn string) (Balancer, error) {
	if b := v.balancers.get(arn, v.at); b != nil && v.visible(b.CreatedAt) {
		return *b, nil
	}
	switch parsed := model.ParseARN(arn); parsed.Type {
	case model.ClassicARN:
		return Balancer{}, &classictypes.AccessPointNotFoundException{Message: message("There is no ACTIVE Load Balancer named '%s'", parsed.Name)}
	case model.BalancerARN:
		return Balancer{}, errNoBalancer
	default:
		return Balancer{}, invalid("'%s' is not a valid load balancer ARN", arn)
	}
}

var errNoBalancer = &types.LoadBalancerNotFoundException{Message: new("One or more load balancers not found")}

// balancerV2 is balancer for the API that knows no Classic ones.
func (v view) balancerV2(arn string) (Balancer, error) {
	if isClassic(arn) {
		return Balancer{}, invalid("'%s' is not a valid load balancer ARN", arn)
	}
	return v.balancer(arn)
}

// CreateBalancer creates a load balancer.
func (a *AWS) CreateBalancer(b Balancer) (Balancer, error) {
	v := a.outside()
	b.Kind, b.VPC, b.Tags = cmp.Or(b.Kind, api.KindNetwork), cmp.Or(b.VPC, DefaultVPC), merged(b.Tags, nil, nil)
	if err := cmp.Or(checkBalancerName(b.Name), CheckTags(b.Tags)); err != nil {
		return Balancer{}, err
	}
	for other := range a.balancers.all(v.at) {
		if other.Name == b.Name && (other.Kind == api.KindClassic) == (b.Kind == api.KindClassic) {
			return Balancer{}, &types.DuplicateLoadBalancerNameException{Message: message("A load balancer with the same name '%s' exists, but with different settings", b.Name)}
		}
	}
	if len(b.Zones) == 0 {
		b.Zones = []string{Region + "a", Region + "b"}
	}
	b.CreatedAt, b.ActiveAt = v.at, v.at.Add(a.ProvisioningTime)
	id := a.hexID()
	b.DNSName = b.Name + "-" + id[:10] + "." + applicationZone
	if b.Internal {
		b.DNSName = "internal-" + b.DNSName
	}
	switch b.Kind {
	case api.KindClassic:
		b.ARN, b.ActiveAt = balancerARN(b.Name), v.at
		a.targets[b.ARN] = &registry[target]{}
	case api.KindApplication:
		b.ARN = balancerARN("app/" + b.Name + "/" + id)
	case api.KindGateway:
		b.ARN, b.DNSName = balancerARN("gwy/"+b.Name+"/"+id), ""
	default:
		b.ARN, b.DNSName = balancerARN("net/"+b.Name+"/"+id), b.Name+"-"+id+"."+networkZone
	}
	b.ResolvesAt = b.ActiveAt.Add(a.DNSDelay)
	a.balancers.set(b.ARN, v.at, &b)
	a.listeners[b.ARN] = &registry[Listener]{}

	request := fields{Name: b.Name, Type: string(b.Kind), Scheme: b.scheme(), Tags: tagList(b.Tags)}
	response := fields{LoadBalancers: []fields{{
		LoadBalancerARN: b.ARN, LoadBalancerName: b.Name, DNSName: b.DNSName, Type: string(b.Kind), Scheme: b.scheme(),
		VPC: b.VPC, CreatedTime: v.at.Format("Jan 2, 2006 3:04:05 PM"),
	}}}
	if b.Kind == api.KindClassic {
		request, response = fields{LoadBalancerName: b.Name, Tags: request.Tags}, fields{DNSName: b.DNSName}
	}
	v.trail("CreateLoadBalancer", b.ARN, request, &response)
	v.emitCreationTags(b.ARN, b.Tags)
	return b, nil
}

func (b Balancer) fields() fields {
	if b.Kind == api.KindClassic {
		return fields{LoadBalancerName: b.Name}
	}
	return fields{LoadBalancerARN: b.ARN}
}

// DeleteBalancer deletes a load balancer and its listeners. Its groups keep their targets.
func (a *AWS) DeleteBalancer(arn string) error {
	v := a.outside()
	b, err := v.balancer(arn)
	if err != nil {
		return err
	}
	for l := range a.listeners[arn].all(v.at) {
		v.dropListener(*l)
	}
	a.balancers.set(arn, v.at, nil)
	a.deleted = append(a.deleted, deletion{arn, b.Tags, v.at})
	v.trail("DeleteLoadBalancer", arn, b.fields(), nil)
	return nil
}

// SetZones sets the zones that a load balancer serves.
func (a *AWS) SetZones(arn string, zones ...string) error {
	v := a.outside()
	b, err := v.balancer(arn)
	if err != nil {
		return err
	}
	a.balancers.edit(arn, v.at, func(b *Balancer) { b.Zones = zones })
	switch {
	case b.Kind != api.KindClassic:
		v.trail("SetSubnets", arn, b.fields(), nil)
	case len(zones) < len(b.Zones):
		v.trail("DetachLoadBalancerFromSubnets", arn, b.fields(), nil)
	default:
		v.trail("AttachLoadBalancerToSubnets", arn, b.fields(), nil)
	}
	return nil
}

func (b Balancer) sdk(at time.Time) types.LoadBalancer {
	out := types.LoadBalancer{
		LoadBalancerArn: &b.ARN, LoadBalancerName: &b.Name, DNSName: optional(b.DNSName), VpcId: &b.VPC, CreatedTime: &b.CreatedAt,
		CanonicalHostedZoneId: new(BalancerZoneID),
		Type:                  types.LoadBalancerTypeEnum(b.Kind), Scheme: types.LoadBalancerSchemeEnum(b.scheme()), IpAddressType: types.IpAddressTypeIpv4,
		State: &types.LoadBalancerState{Code: types.LoadBalancerStateEnum(b.State(at))},
	}
	if out.State.Code == types.LoadBalancerStateEnumFailed {
		out.State.Reason = new("The load balancer could not be set up")
	}
	if b.DualStack {
		out.IpAddressType = types.IpAddressTypeDualstack
	}
	for _, zone := range b.Zones {
		out.AvailabilityZones = append(out.AvailabilityZones, types.AvailabilityZone{ZoneName: &zone, SubnetId: new("subnet-" + zone)})
	}
	return out
}
