package cloud

import (
	"context"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/schemas"
	"github.com/aws/smithy-go"
	"github.com/aws/smithy-go/traits"
	smithyhttp "github.com/aws/smithy-go/transport/http"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/shared/internal/aws/call"
	"github.com/elbsync/elbsync/shared/internal/clock"
	"github.com/elbsync/elbsync/shared/internal/model"
)

// answering returns the SDK's client, with a function in place of the network.
func answering(answer func(*http.Request) (status int, body io.Reader)) *ec2.Client {
	return ec2.New(ec2.Options{
		Region: "us-east-1", BaseEndpoint: aws.String("http://127.0.0.1"), Credentials: aws.AnonymousCredentials{}, Retryer: aws.NopRetryer{},
		HTTPClient: smithyhttp.ClientDoFunc(func(r *http.Request) (*http.Response, error) {
			status, body := answer(r)
			return &http.Response{StatusCode: status, Header: http.Header{}, Body: io.NopCloser(body)}, nil
		}),
	})
}

func always(status int, body string) *ec2.Client {
	return answering(func(*http.Request) (int, io.Reader) { return status, strings.NewReader(body) })
}

// inventor writes replies from the SDK's own schema, so that they have every field that the SDK knows, under EC2's name for it.
type inventor struct {
	*rand.Rand
	// absent is the chance that a field is left out.
	absent float64
}

func (v inventor) reply() string {
	return `<?xml version="1.0" encoding="UTF-8"?>` + "\n" + `<DescribeInstancesResponse xmlns="http://ec2.amazonaws.com/doc/2016-11-15/">` +
		v.content(schemas.DescribeInstancesResult) + "</DescribeInstancesResponse>"
}

func (v inventor) element(s *smithy.Schema) string {
	name := s.MemberName()
	if trait, ok := smithy.SchemaDirectTrait[*traits.XMLName](s); ok {
		name = trait.Name
	}
	return fmt.Sprintf("<%[1]s>%[2]s</%[1]s>\n", name, v.content(s))
}

func (v inventor) content(s *smithy.Schema) string {
	switch s.Type() {
	case smithy.ShapeTypeStructure:
		var fields strings.Builder
		for _, name := range slices.Sorted(maps.Keys(s.Members())) {
			if v.Float64() >= v.absent {
				fields.WriteString(v.element(s.Member(name)))
			}
		}
		return fields.String()
	case smithy.ShapeTypeList:
		return v.element(s.ListMember()) + v.element(s.ListMember())
	case smithy.ShapeTypeString, smithy.ShapeTypeEnum:
		return fmt.Sprintf(" é &amp; &lt;%d&gt; ", v.Uint64())
	case smithy.ShapeTypeBoolean:
		return fmt.Sprint(v.IntN(2) == 0)
	case smithy.ShapeTypeTimestamp:
		return fmt.Sprintf("2026-01-01T00:00:%02d%s", v.IntN(60), []string{".250Z", "Z", "+02:00", ""}[v.IntN(4)])
	default:
		return fmt.Sprint(v.IntN(2))
	}
}

// decode returns what elbsync makes of a reply.
func decode(t *testing.T, reply string, options ...func(*ec2.Options)) (found map[string]model.Instance, next *string) {
	out, err := always(http.StatusOK, reply).DescribeInstances(t.Context(), &ec2.DescribeInstancesInput{}, options...)
	require.NoError(t, err)
	found = map[string]model.Instance{}
	collect(out, found)
	return found, out.NextToken
}

func TestALeanReplyGivesWhatTheSDKWould(t *testing.T) {
	var all []model.Instance
	for seed := range uint64(30) {
		reply := inventor{rand.New(rand.NewPCG(seed, 0)), []float64{0, 0.1, 0.3}[seed%3]}.reply()
		want, wantNext := decode(t, reply)
		got, gotNext := decode(t, reply, leanReplies)
		require.Equal(t, want, got, "seed %d: replyInstance must name every field that toInstance reads", seed)
		require.Equal(t, wantNext, gotNext, "seed %d", seed)
		all = slices.AppendSeq(all, maps.Values(want))
	}

	// The two would also agree on a field that no reply had filled.
	var interfaces []model.Interface
	for _, instance := range all {
		interfaces = append(interfaces, instance.Interfaces...)
	}
	assert.Empty(t, neverSet(all))
	assert.Empty(t, neverSet(interfaces))
}

func neverSet[T any](values []T) (names []string) {
	for field := range reflect.TypeFor[T]().Fields() {
		if !slices.ContainsFunc(values, func(v T) bool { return !reflect.ValueOf(v).FieldByIndex(field.Index).IsZero() }) {
			names = append(names, field.Name)
		}
	}
	return names
}

func pageOf(id, next string) string {
	return `<DescribeInstancesResponse><reservationSet><item><instancesSet><item><instanceId>` + id + `</instanceId>` +
		`<instanceState><name>running</name></instanceState><imageId>ami-1</imageId></item></instancesSet></item></reservationSet>` +
		`<nextToken>` + next + `</nextToken></DescribeInstancesResponse>`
}

func TestAReplyThatIsCutOffIsNeverAShortList(t *testing.T) {
	whole := pageOf("i-1", "more")
	for n := range len(whole) {
		_, err := always(http.StatusOK, whole[:n]).DescribeInstances(t.Context(), &ec2.DescribeInstancesInput{}, leanReplies)
		require.Error(t, err, whole[:n])
	}
}

// hasty is the machine's clock without the pauses between tries.
type hasty struct{ clock.Real }

func (hasty) Sleep(context.Context, time.Duration) error { return nil }

func readInstances(t *testing.T, client *ec2.Client) (map[string]model.Instance, error) {
	return New(Clients{EC2: client}, model.Home{}, hasty{}, UsualShare, nil).Instances(t.Context(), []string{"i-1", "i-2"})
}

func TestAFailedReadOfInstancesKeepsItsClass(t *testing.T) {
	refusal := func(code string) string {
		return "<Response><Errors><Error><Code>" + code + "</Code><Message>No.</Message></Error></Errors></Response>"
	}
	stalling := answering(func(*http.Request) (int, io.Reader) {
		return http.StatusOK, io.MultiReader(strings.NewReader(pageOf("i-1", "")[:80]), iotest.ErrReader(context.DeadlineExceeded))
	})
	for name, c := range map[string]struct {
		client *ec2.Client
		want   call.Class
	}{
		"denied":         {always(http.StatusForbidden, refusal("UnauthorizedOperation")), call.Denied},
		"throttled":      {always(http.StatusServiceUnavailable, refusal("RequestLimitExceeded")), call.Throttled},
		"a proxy's page": {always(http.StatusOK, "<html><body>Sign in</body></html>"), call.Flaky},
		"no body":        {always(http.StatusOK, ""), call.Flaky},
		"a bad time":     {always(http.StatusOK, strings.ReplaceAll(pageOf("i-1", ""), "imageId", "launchTime")), call.Flaky},
		"stalled midway": {stalling, call.Silent},
	} {
		found, err := readInstances(t, c.client)
		assert.Equal(t, c.want, call.As(err).Class, "%s: %v", name, err)
		assert.Empty(t, found, name)
	}
}

func TestInstancesAreReadToTheLastPage(t *testing.T) {
	found, err := readInstances(t, answering(func(r *http.Request) (int, io.Reader) {
		if r.FormValue("NextToken") == "more" {
			return http.StatusOK, strings.NewReader(pageOf("i-2", ""))
		}
		return http.StatusOK, strings.NewReader(pageOf("i-1", "more"))
	}))
	require.NoError(t, err)
	assert.ElementsMatch(t, []string{"i-1", "i-2"}, slices.Collect(maps.Keys(found)))
}

func TestAnEmptyListIsNoError(t *testing.T) {
	found, err := readInstances(t, always(http.StatusOK, "<DescribeInstancesResponse><reservationSet/></DescribeInstancesResponse>"))
	require.NoError(t, err)
	assert.Empty(t, found)
}
