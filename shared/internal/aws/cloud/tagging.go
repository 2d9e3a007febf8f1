package cloud

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/aws"
	tagging "github.com/aws/aws-sdk-go-v2/service/resourcegroupstaggingapi"
	"github.com/aws/aws-sdk-go-v2/service/resourcegroupstaggingapi/types"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/aws/call"
	"github.com/elbsync/elbsync/shared/internal/input/tags"
)

const (
	taggedBalancers = "elasticloadbalancing:loadbalancer"
	taggedGroups    = "elasticloadbalancing:targetgroup"
)

// Tagged is a resource as the Tagging API lists it. It may be long gone.
type Tagged struct {
	ARN string
	// Tags holds only elbsync's.
	Tags map[string]string
}

// Discover lists the load balancers and groups that have a tag of elbsync's. It filters
// here, because the API's own filter knows neither prefixes nor letter case.
func (c *Cloud) Discover(ctx context.Context) ([]Tagged, error) {
	return c.getResources(ctx, "load balancers and target groups",
		tagging.GetResourcesInput{ResourceTypeFilters: []string{taggedBalancers, taggedGroups}})
}

// DiscoverBalancers is Discover without the groups.
func (c *Cloud) DiscoverBalancers(ctx context.Context) ([]Tagged, error) {
	return c.getResources(ctx, "load balancers", tagging.GetResourcesInput{ResourceTypeFilters: []string{taggedBalancers}})
}

// OwnedBy lists the groups whose owner tag names the load balancer.
func (c *Cloud) OwnedBy(ctx context.Context, balancerARN string) ([]Tagged, error) {
	return c.getResources(ctx, "the groups of "+balancerARN, tagging.GetResourcesInput{
		ResourceTypeFilters: []string{taggedGroups},
		TagFilters:          []types.TagFilter{{Key: aws.String(api.TagOwner), Values: []string{balancerARN}}},
	})
}

func (c *Cloud) getResources(ctx context.Context, what string, in tagging.GetResourcesInput) ([]Tagged, error) {
	var found []Tagged
	in.ResourcesPerPage = aws.Int32(100)
	err := pages(func(token *string) (*string, error) {
		in.PaginationToken = token
		out, err := call.SDK(ctx, c.tagging, "GetResources", what, c.clients.Tagging.GetResources, &in)
		if err != nil {
			return nil, err
		}
		for _, resource := range out.ResourceTagMappingList {
			resourceTags := map[string]string{}
			for _, tag := range resource.Tags {
				if key := aws.ToString(tag.Key); tags.IsOurs(key) {
					resourceTags[key] = aws.ToString(tag.Value)
				}
			}
			if len(resourceTags) > 0 {
				found = append(found, Tagged{ARN: aws.ToString(resource.ResourceARN), Tags: resourceTags})
			}
		}
		return out.PaginationToken, nil
	})
	return found, err
}
