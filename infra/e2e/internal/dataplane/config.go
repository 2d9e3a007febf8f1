package dataplane

import (
	"fmt"
	"strings"
)

// A request is never tried twice, so that each failure shows. Checks run every second whatever the
// group says, and the first comes at once, so that frequent reloads cannot starve them.
const preamble = `global
  nbthread 1
  maxconn 1000
  max-spread-checks 50ms
  stats socket "unix@$SOCKET" level admin expose-fd listeners
defaults
  retries 0
  timeout connect 10s
  timeout check 10s
  timeout client 350s
  timeout server 350s
  default-server inter 1s rise 2 fall 2
`

// configuration translates ELB's state for HAProxy.
func configuration(state State, health Health, listeners, targets locator) string {
	lines := []string{preamble}
	for _, listener := range state.Listeners {
		if listener.carried() {
			lines = append(lines, section(frontend(listener, listeners)))
		}
	}
	for _, group := range state.Groups {
		lines = append(lines, section(backend(group, health, targets)))
	}
	return strings.Join(lines, "")
}

func section(lines []string) string { return strings.Join(lines, "\n  ") + "\n" }

func frontend(listener Listener, locate locator) []string {
	address := locate(listener.Endpoint).String()
	bind := "bind " + address
	if speaksTLS(listener.Protocol) {
		bind += " ssl crt " + certificateFile
	}
	lines := []string{"frontend " + address, bind}
	if !speaksHTTP(listener.Protocol) {
		if len(listener.Default.Forward) == 0 {
			return append(lines, "tcp-request connection reject")
		}
		return append(lines, forward(listener.Default.Forward, always)...)
	}
	// Without the option, a reload would close the clients' idle connections.
	lines = append(lines, "mode http", "option idle-close-on-response")
	return append(lines, routing(listener, locate)...)
}

// backend has two servers for a target. The first is checked, and has a weight once it is healthy.
// The second is an unchecked backup, which is how the group fails open when no first one is usable.
func backend(group Group, health Health, locate locator) []string {
	lines := []string{"backend " + group.Name, "balance roundrobin", "option allbackups"}
	if speaksHTTP(group.Protocol) {
		lines = append(lines, "mode http")
	}
	for _, target := range group.Targets {
		healthy, checked := health[target.ID]
		weight := 0
		if healthy {
			weight = 1
		}
		address, check := locate(target.Endpoint), locate(target.healthEndpoint())
		lines = append(lines, fmt.Sprintf("server %s %s weight %d check addr %s port %d", target.ID, address, weight, check.Addr(), check.Port()))
		if checked {
			lines = append(lines, fmt.Sprintf("server %s-open %s backup", target.ID, address))
		}
	}
	return lines
}
