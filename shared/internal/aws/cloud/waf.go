package cloud

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/wafv2"

	"github.com/elbsync/elbsync/shared/internal/aws/call"
)

// WAF is the part of WAF, version 2, that elbsync uses.
type WAF interface {
	GetWebACLForResource(context.Context, *wafv2.GetWebACLForResourceInput, ...func(*wafv2.Options)) (*wafv2.GetWebACLForResourceOutput, error)
	AssociateWebACL(context.Context, *wafv2.AssociateWebACLInput, ...func(*wafv2.Options)) (*wafv2.AssociateWebACLOutput, error)
	DisassociateWebACL(context.Context, *wafv2.DisassociateWebACLInput, ...func(*wafv2.Options)) (*wafv2.DisassociateWebACLOutput, error)
}

// WebACL returns the ARN of the load balancer's web ACL, or "".
func (c *Cloud) WebACL(ctx context.Context, balancerARN string) (string, error) {
	out, err := call.SDK(ctx, c.wafReads, "GetWebACLForResource", balancerARN, c.clients.WAF.GetWebACLForResource,
		&wafv2.GetWebACLForResourceInput{ResourceArn: &balancerARN})
	if err != nil || out.WebACL == nil {
		return "", err
	}
	return aws.ToString(out.WebACL.ARN), nil
}

// AssociateWebACL gives the load balancer the web ACL, in place of any other.
func (c *Cloud) AssociateWebACL(ctx context.Context, balancerARN, webACL string) error {
	_, err := call.SDK(ctx, c.wafWrites, "AssociateWebACL", balancerARN, c.clients.WAF.AssociateWebACL,
		&wafv2.AssociateWebACLInput{ResourceArn: &balancerARN, WebACLArn: &webACL})
	return err
}

// DisassociateWebACL takes the load balancer's web ACL away, whichever it is.
func (c *Cloud) DisassociateWebACL(ctx context.Context, balancerARN string) error {
	_, err := call.SDK(ctx, c.wafWrites, "DisassociateWebACL", balancerARN, c.clients.WAF.DisassociateWebACL,
		&wafv2.DisassociateWebACLInput{ResourceArn: &balancerARN})
	return err
}
