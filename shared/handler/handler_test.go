package handler

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/shared/internal/aws/call"
	"github.com/elbsync/elbsync/shared/internal/aws/cloud"
	"github.com/elbsync/elbsync/shared/settings"
)

const firstStep = `{"format":1,"loadBalancerArn":"arn:aws:elasticloadbalancing:us-east-1:123456789012:loadbalancer/net/api/50dc6c495c0c9188"}`

// deploy sets the environment of a function whose every call goes to the handler.
func deploy(t *testing.T, handler http.HandlerFunc) (host string) {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	s := settings.Default()
	s.Partition, s.Region, s.Account, s.Table = "aws", "us-east-1", "123456789012", "state"
	encoded, err := json.Marshal(s)
	require.NoError(t, err)
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "AWS_") {
			t.Setenv(name, "")
		}
	}
	absent := filepath.Join(t.TempDir(), "absent")
	for name, value := range map[string]string{
		settings.Variable: string(encoded), "AWS_ENDPOINT_URL": server.URL, "AWS_EC2_METADATA_DISABLED": "true",
		"AWS_ACCESS_KEY_ID": "test", "AWS_SECRET_ACCESS_KEY": "test", "AWS_CONFIG_FILE": absent, "AWS_SHARED_CREDENTIALS_FILE": absent,
	} {
		t.Setenv(name, value)
	}
	return server.Listener.Addr().String()
}

func TestAnErrorNamesTheEndpointReallyUsed(t *testing.T) {
	for _, c := range []struct {
		build           func(context.Context) (Handler, error)
		payload, action string
	}{
		{Register, `{"instances":["i-0123456789abcdef0"]}`, "dynamodb:BatchGetItem"},
		{Reconcile, `{"loadBalancers":["api"]}`, "dynamodb:BatchGetItem"},
		{Sweep, `{}`, "dynamodb:BatchGetItem"},
		{DNSCheck, firstStep, "elasticloadbalancing:DescribeLoadBalancers"},
	} {
		host := deploy(t, func(w http.ResponseWriter, r *http.Request) {
			w.WriteHeader(http.StatusForbidden)
			if r.Header.Get("X-Amz-Target") != "" {
				_, _ = fmt.Fprint(w, `{"__type":"AccessDeniedException","message":"no"}`)
			} else {
				_, _ = fmt.Fprint(w, `<ErrorResponse><Error><Code>AccessDenied</Code><Message>no</Message></Error></ErrorResponse>`)
			}
		})
		handler, err := c.build(t.Context())
		require.NoError(t, err)
		_, err = handler.Invoke(t.Context(), []byte(c.payload))
		require.ErrorContains(t, err, c.action)
		require.ErrorContains(t, err, " at "+host+": AccessDenied")
	}
}

func TestAFailedOrEmptyReplyIsRetriedByUsAlone(t *testing.T) {
	for _, c := range []struct {
		status  int
		chunked bool
	}{{http.StatusServiceUnavailable, false}, {http.StatusOK, false}, {http.StatusOK, true}, {http.StatusNoContent, false}} {
		var requests atomic.Int32
		deploy(t, func(w http.ResponseWriter, _ *http.Request) {
			requests.Add(1)
			if w.WriteHeader(c.status); c.chunked {
				assert.NoError(t, http.NewResponseController(w).Flush())
			}
		})
		handler, err := DNSCheck(t.Context())
		require.NoError(t, err)
		_, err = handler.Invoke(t.Context(), []byte(firstStep))
		require.ErrorContains(t, err, "DescribeLoadBalancers")
		assert.EqualValues(t, call.Tries, requests.Load())
	}
}

func TestAFunctionDoesNotStartWithoutSettings(t *testing.T) {
	t.Setenv(settings.Variable, "")
	_, err := Reconcile(t.Context())
	require.ErrorContains(t, err, settings.Variable)
}

func TestTheManualListsExactlyTheEndpointsNeeded(t *testing.T) {
	endpoints := map[string]string{
		"EC2": "ec2", "ELB": "elasticloadbalancing", "Classic": "elasticloadbalancing",
		"Tagging": "tagging", "SQS": "sqs", "States": "states", "Events": "events",
		"AutoScaling": "autoscaling", "Route53": "route53", "WAF": "wafv2", "Shield": "shield",
	}
	functions := map[string]func(aws.Config) cloud.Clients{
		"register": registerClients, "reconcile": reconcileClients, "dnscheck": dnsCheckClients, "sweep": sweepClients,
	}
	built := map[string][]string{}
	for _, function := range slices.Sorted(maps.Keys(functions)) {
		built["dynamodb"] = append(built["dynamodb"], function) // wire builds it for all
		for field, client := range reflect.ValueOf(functions[function](aws.Config{})).Fields() {
			require.Contains(t, endpoints, field.Name)
			if endpoint := endpoints[field.Name]; !client.IsNil() {
				built[endpoint] = slices.Compact(append(built[endpoint], function))
			}
		}
	}

	page, err := os.ReadFile("../../docs/private-networks.md")
	require.NoError(t, err)
	listed := map[string][]string{}
	for _, row := range regexp.MustCompile("(?m)^\\| `(\\w+)` \\| \\w+ \\| ([^|]+) \\|").FindAllStringSubmatch(string(page), -1) {
		listed[row[1]] = strings.Split(row[2], ", ")
	}
	assert.Equal(t, built, listed)
}
