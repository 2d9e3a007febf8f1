package readiness

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strings"
	"time"

	"github.com/miekg/dns"
)

const (
	resolvConf = "/etc/resolv.conf"
	// udpSize is the largest reply that crosses common networks without fragments.
	udpSize = 1232
)

// Wire is the real Network: UDP with EDNS0, and TCP when the reply is truncated.
type Wire struct{}

// Exchange implements Network.
func (Wire) Exchange(ctx context.Context, query *dns.Msg, server string) (*dns.Msg, error) {
	if server != "" {
		return exchange(ctx, query, server)
	}
	servers, err := resolversIn(resolvConf)
	if err != nil {
		return nil, err
	}
	return exchangeAny(ctx, query, servers)
}

func resolversIn(path string) ([]string, error) {
	config, err := dns.ClientConfigFromFile(path)
	if err != nil {
		return nil, fmt.Errorf("finding the system's resolver: %w; set dns-resolver", err)
	}
	if len(config.Servers) == 0 {
		return nil, fmt.Errorf("%s lists no nameserver; set dns-resolver", path)
	}
	servers := make([]string, len(config.Servers))
	for i, host := range config.Servers {
		servers[i] = net.JoinHostPort(host, config.Port)
	}
	return servers, nil
}

// exchangeAny tries the servers in turn until one answers the question. Each gets an equal
// share of the time left, so that a silent one cannot hide the rest.
func exchangeAny(ctx context.Context, query *dns.Msg, servers []string) (reply *dns.Msg, err error) {
	for i, server := range servers {
		share := queryTimeout
		if deadline, ok := ctx.Deadline(); ok {
			share = time.Until(deadline) / time.Duration(len(servers)-i)
		}
		turn, cancel := context.WithTimeout(ctx, share)
		reply, err = exchange(turn, query, server)
		cancel()
		if err == nil && (reply.Rcode == dns.RcodeSuccess || reply.Rcode == dns.RcodeNameError) {
			break
		}
	}
	return reply, err
}

func exchange(ctx context.Context, query *dns.Msg, server string) (*dns.Msg, error) {
	reply, err := send(ctx, query.Copy().SetEdns0(udpSize, false), server)
	if err == nil && reply.Rcode == dns.RcodeFormatError {
		// That is how a server without EDNS0 answers.
		reply, err = send(ctx, query, server)
	}
	if err != nil {
		return nil, fmt.Errorf("DNS query to %s: %w", server, err)
	}
	return reply, nil
}

func send(ctx context.Context, query *dns.Msg, server string) (*dns.Msg, error) {
	reply, _, err := (&dns.Client{Net: "udp"}).ExchangeContext(ctx, query, server)
	// A reply cut in the middle of a record comes with an error.
	if reply != nil && reply.Truncated {
		reply, _, err = (&dns.Client{Net: "tcp"}).ExchangeContext(ctx, query, server)
	}
	if err != nil {
		return nil, err
	}
	asked := query.Question[0]
	for _, echoed := range reply.Question {
		if echoed.Qtype != asked.Qtype || !strings.EqualFold(echoed.Name, asked.Name) {
			return nil, errors.New("the reply is to another question")
		}
	}
	return reply, nil
}
