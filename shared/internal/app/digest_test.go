package app_test

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/aws/store"
	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
)

// Deployed tables hold these digests, as commit 3cfc9c3 computed them. If one changed, register would take that
// resource's catalog item for outdated and hold its removals back. So add cases, but never edit a digest.
func TestADeclarationKeepsItsDigest(t *testing.T) {
	const (
		nlb, alb, classic, group = api.KindNetwork, api.KindApplication, api.KindClassic, api.KindTargetGroup

		secure = "certificate=" + certificate
		policy = " tls-policy=ELBSecurityPolicy-TLS13-1-3-2021-06"
	)
	// The keys lack the prefix elbsync:, and are added to enabled=true and match:role=web.
	type tags map[string]string
	for _, c := range []struct {
		name, digest string
		kind         api.Kind
		tags         tags
	}{
		{"NLB with no listener", "886b543ba30c5faa", nlb, nil},
		{"NLB", "41946c3c4fe5e25d", nlb, tags{"listener:80": ""}},
		{"defaults spelled out", "41946c3c4fe5e25d", nlb, tags{
			"listener:80": "protocol=tcp target_port=80 health-interval=10s", "min-healthy": "1", "interface": "0",
		}},
		{"observed", "41946c3c4fe5e25d", nlb, tags{"listener:80": "", "enabled": "observe"}},
		{"several listeners", "f728bef02375deb4", nlb, tags{
			"listener:80": "", "listener:443": "target-port=8443", "listener:22623": "", "listener:9": "",
		}},
		{"UDP", "afb0ff279be71c7a", nlb, tags{"listener:53": "protocol=UDP health-port=8080"}},
		{"TCP_UDP", "04212cff0a67ac28", nlb, tags{"listener:53": "protocol=TCP_UDP"}},
		{"TLS", "814ef60eced57ca6", nlb, tags{"listener:443": secure}},
		{"TLS with a policy and ALPN", "c9e2cb7551a24862", nlb, tags{
			"listener:443": secure + policy + " alpn=HTTP2Preferred target-protocol=TLS",
		}},
		{"TLS with no ALPN", "814ef60eced57ca6", nlb, tags{"listener:443": secure + " alpn=None"}},
		{"IP targets", "ed1a51aec562c066", nlb, tags{"listener:80": "target-type=ip"}},
		{"IPv6 instances", "648d6a663902be53", nlb, tags{"listener:80": "ip-address-type=ipv6"}},
		{"IPv6 addresses", "7816a76f0f778f81", nlb, tags{"listener:80": "target-type=ip ip-address-type=ipv6"}},
		{"interface", "aeca0e92fe78c230", nlb, tags{"listener:80": "target-type=ip", "interface": "1"}},
		{"min-healthy", "3e2117b38af5da47", nlb, tags{"listener:80": "", "min-healthy": "3"}},
		{"min-healthy of zero", "6d0ccad4b64c3e9c", nlb, tags{"listener:80": "", "min-healthy": "0"}},
		{"several selector keys", "8a13e9198ac7fcf2", nlb, tags{
			"listener:80": "", "match:Name": "Zürich web", "match:aws:autoscaling:groupName": "blue", "match:env": "a",
		}},
		{"health path", "14eb89baf48a8876", nlb, tags{"listener:80": "health-path=/healthz"}},
		{"short health interval", "d2d46d7f602d027e", nlb, tags{"listener:80": "health-interval=5"}},
		{"every health setting", "599c9b67475622b5", nlb, tags{
			"listener:6443": "health-protocol=HTTPS health-port=6444 health-path=/readyz health-matcher=200+204 " +
				"health-interval=30 health-timeout=10 healthy-threshold=3 unhealthy-threshold=4",
		}},
		{"attributes", "046adb1c22bcd6f7", nlb, tags{
			"listener:80": "attribute.preserve_client_ip.enabled=False " +
				"attribute.deregistration_delay.timeout_seconds=30 attribute.not_known_here=Value",
		}},
		{"ALB with no listener", "886b543ba30c5faa", alb, nil},
		{"ALB", "9d2bc8f8d6e65819", alb, tags{"listener:80": ""}},
		{"redirect", "87777dc7e0bfde50", alb, tags{
			"listener:80": "redirect-to=443", "listener:443": secure + " target-port=8080",
		}},
		{"HTTPS redirect", "cea2001455f12c69", alb, tags{"listener:8443": secure + " redirect-to=443"}},
		{"HTTPS targets", "7d7a0c24f9c9dfe9", alb, tags{
			"listener:443": secure + policy + " target-protocol=HTTPS",
		}},
		{"HTTP2", "a99859425eb3af75", alb, tags{"listener:443": secure + " protocol-version=HTTP2"}},
		{"gRPC", "4006f4c4ea8b92a7", alb, tags{"listener:443": secure + " protocol-version=GRPC"}},
		{"gRPC codes", "82c896a59bf2d406", alb, tags{
			"listener:443": secure + " protocol-version=GRPC target-type=ip health-matcher=0-5",
		}},
		{"cookie", "ea332ba06ad96248", alb, tags{
			"listener:80": "attribute.stickiness.enabled=true attribute.stickiness.type=app_cookie " +
				"attribute.stickiness.app_cookie.cookie_name=SessionID",
		}},
		{"Classic", "886b543ba30c5faa", classic, nil},
		{"Classic with settings", "9881bd99654cf60b", classic, tags{"match:env": "prod", "min-healthy": "2"}},
		{"user's group", "886b543ba30c5faa", group, nil},
		{"user's group with a port", "b48347df6fc806f9", group, tags{"ports": "80"}},
		{"user's group with ports", "25326556a9e3d06f", group, tags{"ports": "9090 80 8080"}},
		{"user's group with settings", "bd519d9ad6e4e696", group, tags{
			"ports": "80 443", "interface": "2", "min-healthy": "5",
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			w := newWorld(t)
			w.AWS.Certificates = []string{certificate}
			all := map[string]string{api.TagEnabled: "true", api.TagMatch + "role": "web"}
			for key, value := range c.tags {
				all[api.TagPrefix+key] = value
			}
			arn := w.tagged(c.kind, all)
			w.Run(10 * time.Second)
			assert.Equal(t, c.digest, w.digest(arn))
		})
	}
}

// tagged creates a load balancer or a user's IP group, and returns its ARN.
func (w *world) tagged(kind api.Kind, tags map[string]string) string {
	if kind == api.KindTargetGroup {
		shape := awssim.Shape{Protocol: "TCP", Port: 80, TargetType: "ip"}
		group, err := w.AWS.CreateGroup(awssim.Group{Name: "api", Shape: shape, Tags: tags})
		require.NoError(w.t, err)
		return group.ARN
	}
	b, err := w.AWS.CreateBalancer(awssim.Balancer{Name: "api", Kind: kind, DualStack: true, Tags: tags})
	require.NoError(w.t, err)
	return b.ARN
}

// digest reads the digest from a resource's catalog item.
func (w *world) digest(arn string) string {
	items, _, err := w.AWS.Table.Get(w.t.Context(), []store.Key{{Partition: "catalog", Sort: arn}})
	require.NoError(w.t, err)
	require.Len(w.t, items, 1)
	var entry struct {
		Digest string `json:"digest"`
	}
	require.NoError(w.t, json.Unmarshal([]byte(items[0].Data), &entry))
	return entry.Digest
}
