package awssim

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/samber/lo"
)

func (c client) DescribeInstances(ctx context.Context, in *ec2.DescribeInstancesInput, _ ...func(*ec2.Options)) (*ec2.DescribeInstancesOutput, error) {
	return do(ctx, c, read(EC2, "DescribeInstances"), func(v view) (*ec2.DescribeInstancesOutput, error) {
		v.at = v.at.Add(-v.EC2Lag)
		v.call.AsOf = v.at
		matching, err := v.findInstances(in)
		if err != nil {
			return nil, err
		}
		size := len(matching)
		if in.MaxResults != nil {
			if size = int(*in.MaxResults); size < 5 || size > 1000 {
				return nil, refusal("InvalidParameterValue", "Value ( %d ) for parameter maxResults is invalid. Expecting a value from 5 to 1000.", size)
			}
		}
		out := &ec2.DescribeInstancesOutput{}
		if matching, out.NextToken, err = page(v, matching, in.NextToken, size); err != nil {
			return nil, err
		}
		for _, instance := range matching {
			out.Reservations = append(out.Reservations, types.Reservation{OwnerId: new(Account), Instances: []types.Instance{instance.sdk()}})
		}
		if v.OnInstancesRead != nil && v.call.Fault.lostReply() == nil {
			v.OnInstancesRead(v.call, matching)
		}
		return out, nil
	})
}

func (v view) findInstances(in *ec2.DescribeInstancesInput) ([]Instance, error) {
	if len(in.InstanceIds) > 0 && in.MaxResults != nil {
		return nil, refusal("InvalidParameterCombination", "The parameter instancesSet cannot be used with the parameter maxResults")
	}
	for _, id := range in.InstanceIds {
		if v.instances.get(id, v.at) == nil {
			return nil, refusal("InvalidInstanceID.NotFound", "The instance ID '%s' does not exist", id)
		}
	}
	ids, values := v.instances.keys, 0
	filters := make([]filter, len(in.Filters))
	for i, given := range in.Filters {
		var err error
		if filters[i], err = newFilter(given); err != nil {
			return nil, err
		}
		if values += len(given.Values); values > 200 || i >= 50 {
			return nil, refusal("FilterLimitExceeded", "The maximum number of filter values specified on a single call is 200")
		}
		if *given.Name == "instance-id" && filters[i].patterns == nil {
			ids = slices.Compact(slices.Sorted(slices.Values(filters[i].literals)))
		}
	}
	var matching []Instance
	for _, id := range ids {
		instance := v.instances.get(id, v.at)
		if instance != nil && (len(in.InstanceIds) == 0 || slices.Contains(in.InstanceIds, id)) &&
			!slices.ContainsFunc(filters, func(f filter) bool { return !f.matches(instance) }) {
			matching = append(matching, *instance)
		}
	}
	return matching, nil
}

type filter struct {
	// values returns what the filter looks at. One of them has to match.
	values   func(*Instance) []string
	literals []string
	patterns []*regexp.Regexp
}

func newFilter(given types.Filter) (filter, error) {
	var f filter
	name := aws.ToString(given.Name)
	switch key, isTag := strings.CutPrefix(name, "tag:"); {
	case isTag:
		f.values = func(in *Instance) []string {
			if value, ok := in.Tags[key]; ok {
				return []string{value}
			}
			return nil
		}
	case name == "tag-key":
		f.values = func(in *Instance) []string { return slices.Collect(maps.Keys(in.Tags)) }
	case name == "instance-id":
		f.values = func(in *Instance) []string { return []string{in.ID} }
	case name == "vpc-id":
		f.values = func(in *Instance) []string { return lo.Compact([]string{in.VPC}) }
	case name == "instance-state-name":
		f.values = func(in *Instance) []string { return []string{in.State} }
	case name == "network-interface.addresses.private-ip-address":
		f.values = func(in *Instance) []string {
			return lo.Map(in.Interfaces, func(n Interface, _ int) string { return n.IPv4 })
		}
	case name == "network-interface.ipv6-addresses.ipv6-address":
		f.values = func(in *Instance) []string {
			return lo.Map(in.Interfaces, func(n Interface, _ int) string { return n.IPv6 })
		}
	default:
		return f, refusal("InvalidParameterValue", "The filter '%s' is invalid", name)
	}
	if len(given.Values) == 0 {
		return f, refusal("InvalidParameterValue", "The filter '%s' has no value", name)
	}
	for _, value := range given.Values {
		switch {
		case len([]rune(value)) > 255:
			return f, refusal("FilterLimitExceeded", "The maximum length for a filter value is 255 characters")
		case strings.ContainsAny(value, `*?\`):
			f.patterns = append(f.patterns, wildcards(value))
		default:
			f.literals = append(f.literals, value)
		}
	}
	return f, nil
}

// wildcards compiles a filter's value: * is any text, ? one character or none, and \ escapes.
func wildcards(value string) *regexp.Regexp {
	var pattern strings.Builder
	escaped := false
	for _, r := range value {
		switch {
		case escaped || !strings.ContainsRune(`*?\`, r):
			pattern.WriteString(regexp.QuoteMeta(string(r)))
			escaped = false
		case r == '\\':
			escaped = true
		default:
			pattern.WriteString("." + string(r))
		}
	}
	return regexp.MustCompile("(?s)^" + pattern.String() + "$")
}

func (f filter) matches(in *Instance) bool { return slices.ContainsFunc(f.values(in), f.accepts) }

func (f filter) accepts(value string) bool {
	return slices.Contains(f.literals, value) || slices.ContainsFunc(f.patterns, func(p *regexp.Regexp) bool { return p.MatchString(value) })
}

func (in Instance) sdk() types.Instance {
	out := types.Instance{
		InstanceId: &in.ID, InstanceType: types.InstanceType(in.Type), VpcId: optional(in.VPC),
		State:     &types.InstanceState{Name: types.InstanceStateName(in.State)},
		Placement: &types.Placement{AvailabilityZone: &in.Zone}, LaunchTime: new(in.LaunchTime.Truncate(time.Second)),
	}
	for _, t := range tagList(in.Tags) {
		out.Tags = append(out.Tags, types.Tag{Key: &t.Key, Value: &t.Value})
	}
	// EC2 lists interfaces in no order, so the first here is the last attached.
	for index, nic := range slices.Backward(in.Interfaces) {
		described := types.InstanceNetworkInterface{
			Attachment: &types.InstanceNetworkInterfaceAttachment{
				DeviceIndex: new(int32(index)), NetworkCardIndex: new(int32(0)), Status: types.AttachmentStatusAttached,
			},
			VpcId: out.VpcId, PrivateIpAddress: &nic.IPv4, Status: types.NetworkInterfaceStatusInUse,
			PrivateIpAddresses: []types.InstancePrivateIpAddress{{Primary: new(true), PrivateIpAddress: &nic.IPv4}},
		}
		if nic.IPv6 != "" {
			described.Ipv6Addresses = []types.InstanceIpv6Address{{Ipv6Address: &nic.IPv6, IsPrimaryIpv6: new(!nic.SecondaryIPv6)}}
		}
		if index == 0 {
			out.PrivateIpAddress, out.Ipv6Address = &nic.IPv4, optional(nic.IPv6)
		}
		out.NetworkInterfaces = append(out.NetworkInterfaces, described)
	}
	return out
}
