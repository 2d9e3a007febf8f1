package awssim

import (
	"context"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/shield"
	shieldtypes "github.com/aws/aws-sdk-go-v2/service/shield/types"
	"github.com/aws/aws-sdk-go-v2/service/wafv2"
	waftypes "github.com/aws/aws-sdk-go-v2/service/wafv2/types"
	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
)

// protections is the state of WAF and Shield, by load balancer. Anybody may change it.
type protections struct {
	WebACLOf map[string]string
	// ProtectionOf keeps the protection of a deleted load balancer, because AWS does not say that it goes.
	ProtectionOf map[string]model.Protection
}

// wafCall has the web ACL as its resource where IAM does.
func wafCall(operation, webACL string, balancer *string, writes bool) *Call {
	resource := lo.CoalesceOrEmpty(webACL, "arn:aws:wafv2:"+home+":regional/webacl/*/*")
	return &Call{Service: WAF, Operation: operation, Resource: resource, Detail: aws.ToString(balancer), Write: writes}
}

func (v view) protectable(arn *string) error {
	switch b, err := v.balancer(aws.ToString(arn)); {
	case err != nil:
		return &waftypes.WAFNonexistentItemException{Message: new("AWS WAF couldn't perform the operation because your resource doesn't exist.")}
	case b.Kind != api.KindApplication:
		return &waftypes.WAFInvalidParameterException{Message: new("The ARN isn't valid.")}
	}
	return nil
}

func (c client) GetWebACLForResource(ctx context.Context, in *wafv2.GetWebACLForResourceInput, _ ...func(*wafv2.Options)) (*wafv2.GetWebACLForResourceOutput, error) {
	return do(ctx, c, wafCall("GetWebACLForResource", "", in.ResourceArn, false), func(v view) (*wafv2.GetWebACLForResourceOutput, error) {
		out := &wafv2.GetWebACLForResourceOutput{}
		if arn := v.WebACLOf[aws.ToString(in.ResourceArn)]; arn != "" {
			out.WebACL = &waftypes.WebACL{ARN: &arn}
		}
		return out, v.protectable(in.ResourceArn)
	})
}

func (c client) AssociateWebACL(ctx context.Context, in *wafv2.AssociateWebACLInput, _ ...func(*wafv2.Options)) (*wafv2.AssociateWebACLOutput, error) {
	webACL, arn := aws.ToString(in.WebACLArn), aws.ToString(in.ResourceArn)
	return do(ctx, c, wafCall("AssociateWebACL", webACL, in.ResourceArn, true), func(v view) (*wafv2.AssociateWebACLOutput, error) {
		switch b, _ := v.balancer(arn); {
		case v.protectable(in.ResourceArn) != nil:
			return nil, v.protectable(in.ResourceArn)
		case !slices.Contains(v.WebACLs, webACL):
			return nil, v.protectable(nil)
		case b.State(v.at) != "active":
			return nil, &waftypes.WAFUnavailableEntityException{Message: new("AWS WAF couldn't retrieve the resource that you requested. Retry your request.")}
		}
		v.WebACLOf[arn] = webACL
		return &wafv2.AssociateWebACLOutput{}, nil
	})
}

func (c client) DisassociateWebACL(ctx context.Context, in *wafv2.DisassociateWebACLInput, _ ...func(*wafv2.Options)) (*wafv2.DisassociateWebACLOutput, error) {
	return do(ctx, c, wafCall("DisassociateWebACL", "*", in.ResourceArn, true), func(v view) (*wafv2.DisassociateWebACLOutput, error) {
		delete(v.WebACLOf, aws.ToString(in.ResourceArn))
		return &wafv2.DisassociateWebACLOutput{}, v.protectable(in.ResourceArn)
	})
}

var errNoProtection = &shieldtypes.ResourceNotFoundException{Message: new("The referenced protection does not exist.")}

func protectionARN(id string) string { return "arn:aws:shield::" + Account + ":protection/" + id }

func (c client) DescribeProtection(ctx context.Context, in *shield.DescribeProtectionInput, _ ...func(*shield.Options)) (*shield.DescribeProtectionOutput, error) {
	return do(ctx, c, read(Shield, "DescribeProtection"), func(v view) (*shield.DescribeProtectionOutput, error) {
		p, protected := v.ProtectionOf[aws.ToString(in.ResourceArn)]
		if !protected {
			return nil, errNoProtection
		}
		return &shield.DescribeProtectionOutput{Protection: &shieldtypes.Protection{Id: &p.ID, Name: &p.Name, ResourceArn: in.ResourceArn}}, nil
	})
}

func (c client) CreateProtection(ctx context.Context, in *shield.CreateProtectionInput, _ ...func(*shield.Options)) (*shield.CreateProtectionOutput, error) {
	arn := aws.ToString(in.ResourceArn)
	call := write(Shield, "CreateProtection", "*", arn)
	call.RequestTags = lo.SliceToMap(in.Tags, func(tag shieldtypes.Tag) (string, string) { return aws.ToString(tag.Key), aws.ToString(tag.Value) })
	return do(ctx, c, call, func(v view) (*shield.CreateProtectionOutput, error) {
		switch b, err := v.balancer(arn); {
		case v.NoShieldSubscription:
			return nil, &shieldtypes.InvalidOperationException{Message: new("The subscription does not exist.")}
		case err != nil || b.Kind != api.KindApplication && b.Kind != api.KindClassic:
			return nil, &shieldtypes.InvalidResourceException{Message: new("Unrecognized resource")}
		case lo.HasKey(v.ProtectionOf, arn):
			return nil, &shieldtypes.ResourceAlreadyExistsException{Message: new("The referenced protection already exists.")}
		}
		v.ProtectionOf[arn] = model.Protection{ID: v.uuid(), Name: aws.ToString(in.Name)}
		return &shield.CreateProtectionOutput{ProtectionId: new(v.ProtectionOf[arn].ID)}, nil
	})
}

func (c client) DeleteProtection(ctx context.Context, in *shield.DeleteProtectionInput, _ ...func(*shield.Options)) (*shield.DeleteProtectionOutput, error) {
	id := aws.ToString(in.ProtectionId)
	return do(ctx, c, write(Shield, "DeleteProtection", protectionARN(id), ""), func(v view) (*shield.DeleteProtectionOutput, error) {
		arn, found := lo.FindKeyBy(v.ProtectionOf, func(_ string, p model.Protection) bool { return p.ID == id })
		if !found {
			return nil, errNoProtection
		}
		delete(v.ProtectionOf, arn)
		return &shield.DeleteProtectionOutput{}, nil
	})
}
