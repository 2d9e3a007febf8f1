package tags

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/shared/api"
)

func TestCautions(t *testing.T) {
	type listeners map[int]string
	for _, c := range []struct {
		kind      api.Kind
		listeners listeners
		want      []string
	}{
		{nlb, listeners{80: ""}, []string{"its own targets cannot call it"}},
		{nlb, listeners{80: "target-type=ip attribute.preserve_client_ip.enabled=True"}, []string{"its own targets cannot call it"}},
		{nlb, listeners{53: "protocol=UDP"}, []string{"elbsync:listener:53: the health check uses TCP on the UDP port"}},
		{nlb, listeners{53: "protocol=UDP health-port=8080", 54: "protocol=TCP_UDP", 443: "target-type=ip"}, nil},
		{nlb, listeners{443: "target-type=ip health-path=/"}, []string{"add health-protocol=HTTPS"}},
		{nlb, listeners{443: "target-type=ip " + cert}, []string{"add target-protocol=TLS"}},
		{nlb, listeners{53: "protocol=TCP_UDP attribute." + unhealthyTermination + "=true"}, []string{"is not for UDP"}},
		{nlb, listeners{80: "target-type=ip attribute." + unhealthyDraining + "=60"}, []string{"connection_termination.enabled=false"}},
		{alb, listeners{80: "attribute." + anomalyMitigation + "=on"}, []string{"needs attribute.load_balancing.algorithm.type=weighted_random"}},
		{alb, listeners{80: "attribute." + anomalyMitigation + "=on attribute." + algorithmType + "=weighted_random"}, nil},
		{alb, listeners{443: cert}, []string{"add target-protocol=HTTPS"}},
		{alb, listeners{443: "target-port=80"}, []string{"takes plain HTTP on port 443"}},
		{alb, listeners{80: "health-port=443"}, []string{"add health-protocol=HTTPS"}},
		{alb, listeners{80: "redirect-to=443", 443: cert + " target-protocol=HTTPS"}, nil},
		{alb, listeners{80: "redirect-to=443"}, []string{"the tags declare no listener"}},
		{alb, listeners{80: "redirect-to=8443", 8443: ""}, []string{"add certificate=ARN to elbsync:listener:8443"}},
	} {
		tags := enabled()
		for port, settings := range c.listeners {
			tags[fmt.Sprint(api.TagListener, port)] = settings
		}
		d := Parse(c.kind, tags)
		require.Empty(t, d.Errors)
		assertEach(t, c.want, Cautions(d.Desired), fmt.Sprint(c.listeners))
	}
}
