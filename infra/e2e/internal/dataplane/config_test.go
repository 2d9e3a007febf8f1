package dataplane

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestConfiguration(t *testing.T) {
	state := State{
		Listeners: []Listener{
			{Endpoint: Endpoint{"shop", 443}, Protocol: "TLS", Default: Action{Forward: []Share{{"web", 90}, {"idle", 0}, {"canary", 10}}}},
			{Endpoint: Endpoint{"dns", 53}, Protocol: "UDP", Default: Action{Forward: []Share{{"dns", 1}}}},
		},
		Groups: []Group{{Name: "web", Protocol: "TCP", Targets: []Target{
			{ID: "healthy", Endpoint: Endpoint{"i-1", 80}, HealthPort: 80},
			{ID: "unhealthy", Endpoint: Endpoint{"i-2", 80}, HealthPort: 81},
			{ID: "initial", Endpoint: Endpoint{"192.0.2.1", 80}, HealthPort: 80},
		}}},
	}
	health := Health{"healthy": true, "unhealthy": false}
	config := configuration(state, health, newAddresses(listenerNetwork, 4000).of, newAddresses(targetNetwork, 4000).of)
	assert.Equal(t, `frontend 127.10.0.1:4000
  bind 127.10.0.1:4000 ssl crt listener.pem
  use_backend web if TRUE { rand(100) lt 90 }
  use_backend canary if TRUE { rand(10) lt 10 }
backend web
  balance roundrobin
  option allbackups
  server healthy 127.20.0.1:4000 weight 1 check addr 127.20.0.1 port 4000
  server healthy-open 127.20.0.1:4000 backup
  server unhealthy 127.20.0.2:4000 weight 0 check addr 127.20.0.3 port 4000
  server unhealthy-open 127.20.0.2:4000 backup
  server initial 127.20.0.4:4000 weight 0 check addr 127.20.0.4 port 4000
`, strings.TrimPrefix(config, preamble))
}

func TestOnlyFinishedChecksCount(t *testing.T) {
	health, err := parseChecks(`# pxname,svname,status,check_status,
web,new,UP 1/2,INI,
web,first,UP 1/2,* INI,
web,up,UP,* L4OK,
web,falling,UP 1/2,L4CON,
web,rising,DOWN 1/2,L4OK,
web,up-open,no check,,
web,BACKEND,UP,,
`)
	require.NoError(t, err)
	assert.Equal(t, Health{"up": true, "falling": true, "rising": false}, health)

	_, err = parseChecks("Unknown command.\n")
	assert.ErrorContains(t, err, "Unknown command")
}
