package stack

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	smithyhttp "github.com/aws/smithy-go/transport/http"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// tagging returns a stack whose EC2 takes so many calls and denies the rest, and the number of ids in each call.
func tagging(t *testing.T, allowed int) (*Stack, *[]int) {
	var sizes []int
	answer := func(r *http.Request) (*http.Response, error) {
		form, err := io.ReadAll(r.Body)
		require.NoError(t, err)
		sizes = append(sizes, strings.Count(string(form), "ResourceId."))
		status, body := http.StatusOK, "<CreateTagsResponse><return>true</return></CreateTagsResponse>"
		if len(sizes) > allowed {
			status, body = http.StatusForbidden, "<Response><Errors><Error><Code>UnauthorizedOperation</Code></Error></Errors></Response>"
		}
		return &http.Response{StatusCode: status, Header: http.Header{}, Body: io.NopCloser(strings.NewReader(body))}, nil
	}
	return &Stack{ec2: ec2.New(ec2.Options{
		Region: "us-east-1", Credentials: aws.AnonymousCredentials{}, HTTPClient: smithyhttp.ClientDoFunc(answer),
	})}, &sizes
}

func TestALargeDrainKeepsToEC2sLimit(t *testing.T) {
	instances := make([]string, 1001)
	for i := range instances {
		instances[i] = fmt.Sprintf("i-%017x", i)
	}

	s, sizes := tagging(t, 2)
	require.NoError(t, s.Drain(t.Context(), instances, ""))
	assert.Equal(t, []int{1000, 1}, *sizes)

	s, _ = tagging(t, 1)
	assert.ErrorContains(t, s.Drain(t.Context(), instances, ""), "tagged 1000 of 1001 instances, and then ec2:CreateTags is denied")
}
