package stack

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/elbsync/elbsync/shared/api"
)

// EC2's limits for one call.
const (
	maxFilterValues = 200
	maxTagged       = 1000
)

// Drain sets the drain tag on the instances. It uses as few calls as it can, because each tags all or none.
func (s *Stack) Drain(ctx context.Context, instances []string, reason string) error {
	tagged, tags := 0, []types.Tag{{Key: aws.String(api.TagDrain), Value: aws.String("true")}}
	if reason != "" {
		tags = append(tags, types.Tag{Key: aws.String(api.TagDrainReason), Value: &reason})
	}
	for chunk := range slices.Chunk(instances, maxTagged) {
		_, err := call(ctx, "ec2:CreateTags", s.ec2.CreateTags, &ec2.CreateTagsInput{Resources: chunk, Tags: tags})
		if err != nil && tagged > 0 {
			return fmt.Errorf("tagged %d of %d instances, and then %w", tagged, len(instances), err)
		}
		if err != nil {
			return err
		}
		tagged += len(chunk)
	}
	return nil
}

// Undrain removes the drain tag from the instances, however it is spelled. It removes the reason only if it
// knows of one, because an operator's policy may allow no other key than the drain tag's.
func (s *Stack) Undrain(ctx context.Context, instances []string, hasReason bool) error {
	for chunk := range slices.Chunk(instances, maxFilterValues) {
		// The usual spelling always goes: a read may not show a tag that was just set.
		tags := []types.Tag{{Key: aws.String(api.TagDrain)}}
		if hasReason {
			tags = append(tags, types.Tag{Key: aws.String(api.TagDrainReason)})
		}
		present, err := s.tagsOf(ctx, chunk)
		if err != nil {
			return err
		}
		for _, tag := range present {
			key := aws.ToString(tag.Key)
			if (isDrainKey(key) || key == api.TagDrainReason) && !slices.ContainsFunc(tags, func(t types.Tag) bool { return *t.Key == key }) {
				tags = append(tags, types.Tag{Key: &key})
			}
		}
		if _, err := call(ctx, "ec2:DeleteTags", s.ec2.DeleteTags, &ec2.DeleteTagsInput{Resources: chunk, Tags: tags}); err != nil {
			return err
		}
	}
	return nil
}

// DrainReasons returns the reason tag of each instance that has one.
func (s *Stack) DrainReasons(ctx context.Context, instances []string) (map[string]string, error) {
	reasons := map[string]string{}
	for chunk := range slices.Chunk(instances, maxFilterValues) {
		tags, err := s.tagsOf(ctx, chunk)
		if err != nil {
			return nil, err
		}
		for _, tag := range tags {
			if aws.ToString(tag.Key) == api.TagDrainReason {
				reasons[aws.ToString(tag.ResourceId)] = aws.ToString(tag.Value)
			}
		}
	}
	return reasons, nil
}

func (s *Stack) tagsOf(ctx context.Context, instances []string) (tags []types.TagDescription, err error) {
	in := &ec2.DescribeTagsInput{Filters: []types.Filter{{Name: aws.String("resource-id"), Values: instances}}}
	for pages := ec2.NewDescribeTagsPaginator(s.ec2, in); pages.HasMorePages(); {
		page, err := call(ctx, "ec2:DescribeTags",
			func(ctx context.Context, p *ec2.DescribeTagsPaginator, options ...func(*ec2.Options)) (*ec2.DescribeTagsOutput, error) {
				return p.NextPage(ctx, options...)
			}, pages)
		if err != nil {
			return nil, err
		}
		tags = append(tags, page.Tags...)
	}
	return tags, nil
}

func isDrainKey(key string) bool {
	return strings.EqualFold(strings.Join(strings.Fields(key), ""), api.TagDrain)
}
