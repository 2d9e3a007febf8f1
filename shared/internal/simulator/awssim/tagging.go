package awssim

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	tagging "github.com/aws/aws-sdk-go-v2/service/resourcegroupstaggingapi"
	"github.com/aws/aws-sdk-go-v2/service/resourcegroupstaggingapi/types"
)

// deletion is a resource that the Tagging API may still list.
type deletion struct {
	arn  string
	tags map[string]string
	at   time.Time
}

func (c client) GetResources(ctx context.Context, in *tagging.GetResourcesInput, _ ...func(*tagging.Options)) (*tagging.GetResourcesOutput, error) {
	return do(ctx, c, read(Tagging, "GetResources"), func(v view) (*tagging.GetResourcesOutput, error) {
		size := int32(50)
		if assign(&size, in.ResourcesPerPage); size < 1 || size > 100 || len(in.TagFilters) > 50 {
			return nil, &types.InvalidParameterException{Message: new("ResourcesPerPage is 1 to 100, and TagFilters has at most 50 keys")}
		}
		var all []types.ResourceTagMapping
		offer := func(arn string, tags map[string]string) {
			if !listed(in, arn, tags) {
				return
			}
			mapping := types.ResourceTagMapping{ResourceARN: &arn}
			for _, t := range tagList(tags) {
				mapping.Tags = append(mapping.Tags, types.Tag{Key: &t.Key, Value: &t.Value})
			}
			all = append(all, mapping)
		}
		for b := range v.balancers.all(v.at) {
			offer(b.ARN, b.Tags)
			for l := range v.listeners[b.ARN].all(v.at) {
				offer(l.ARN, l.Tags)
				for _, rule := range l.Rules {
					offer(rule.ARN, rule.Tags)
				}
			}
		}
		for g := range v.groups.all(v.at) {
			offer(g.ARN, g.Tags)
		}
		for _, d := range v.deleted {
			if age := v.at.Sub(d.at); age >= 0 && age < v.TaggingLag && v.balancers.get(d.arn, v.at) == nil {
				offer(d.arn, d.tags)
			}
		}
		cut, next, err := page(v, all, in.PaginationToken, int(size))
		// The last page has an empty token, not none.
		return &tagging.GetResourcesOutput{ResourceTagMappingList: cut, PaginationToken: new(aws.ToString(next))}, err
	})
}

func listed(in *tagging.GetResourcesInput, arn string, tags map[string]string) bool {
	for _, f := range in.TagFilters {
		if value, ok := tags[aws.ToString(f.Key)]; !ok || len(f.Values) > 0 && !slices.Contains(f.Values, value) {
			return false
		}
	}
	kind := "elasticloadbalancing:" + strings.TrimPrefix(arn, elbPrefix)
	return len(tags) > 0 && (len(in.ResourceTypeFilters) == 0 || slices.ContainsFunc(in.ResourceTypeFilters, func(f string) bool {
		return f == "elasticloadbalancing" || strings.HasPrefix(kind, f+"/")
	}))
}
