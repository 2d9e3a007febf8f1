package cloud

import (
	"context"
	"maps"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/shield"
	"github.com/aws/aws-sdk-go-v2/service/shield/types"

	"github.com/elbsync/elbsync/shared/internal/aws/call"
	"github.com/elbsync/elbsync/shared/internal/model"
)

// ShieldRegion has Shield's only endpoint.
const ShieldRegion = "us-east-1"

// Shield is the part of Shield Advanced that elbsync uses.
type Shield interface {
	DescribeProtection(context.Context, *shield.DescribeProtectionInput, ...func(*shield.Options)) (*shield.DescribeProtectionOutput, error)
	CreateProtection(context.Context, *shield.CreateProtectionInput, ...func(*shield.Options)) (*shield.CreateProtectionOutput, error)
	DeleteProtection(context.Context, *shield.DeleteProtectionInput, ...func(*shield.Options)) (*shield.DeleteProtectionOutput, error)
}

// Protection reads the load balancer's protection.
func (c *Cloud) Protection(ctx context.Context, balancerARN string) (model.Protection, error) {
	out, err := call.SDK(ctx, c.shield, "DescribeProtection", balancerARN, c.clients.Shield.DescribeProtection,
		&shield.DescribeProtectionInput{ResourceArn: &balancerARN})
	if err != nil || out.Protection == nil {
		return model.Protection{}, unlessCode(err, noProtection)
	}
	return model.Protection{ID: aws.ToString(out.Protection.Id), Name: aws.ToString(out.Protection.Name)}, nil
}

// Protect protects the load balancer, unless it is protected already.
func (c *Cloud) Protect(ctx context.Context, balancerARN string, copied map[string]string) error {
	in := &shield.CreateProtectionInput{ResourceArn: &balancerARN, Name: aws.String(model.ProtectionName)}
	for _, key := range slices.Sorted(maps.Keys(copied)) {
		in.Tags = append(in.Tags, types.Tag{Key: &key, Value: aws.String(copied[key])})
	}
	_, err := call.SDK(ctx, c.shield, "CreateProtection", balancerARN, c.clients.Shield.CreateProtection, in)
	return unlessCode(err, "ResourceAlreadyExistsException")
}

// Unprotect deletes a protection, unless it has gone already.
func (c *Cloud) Unprotect(ctx context.Context, balancerARN, id string) error {
	_, err := call.SDK(ctx, c.shield, "DeleteProtection", balancerARN, c.clients.Shield.DeleteProtection, &shield.DeleteProtectionInput{ProtectionId: &id})
	return unlessCode(err, noProtection)
}

const noProtection = "ResourceNotFoundException"
