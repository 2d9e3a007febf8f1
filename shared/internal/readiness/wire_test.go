package readiness

import (
	"context"
	"net"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/miekg/dns"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// listen opens one loopback port for both UDP and TCP.
func listen(t *testing.T) (net.PacketConn, net.Listener) {
	t.Helper()
	for try := 0; ; try++ {
		tcp, err := net.Listen("tcp", "127.0.0.1:0")
		require.NoError(t, err)
		udp, err := net.ListenPacket("udp", tcp.Addr().String())
		if err == nil {
			return udp, tcp
		}
		require.NoError(t, tcp.Close())
		require.Less(t, try, 10, err)
	}
}

// serveDNS answers on loopback until the test ends, and truncates as a real server does.
func serveDNS(t *testing.T, answer fault) string {
	t.Helper()
	handler := dns.HandlerFunc(func(w dns.ResponseWriter, query *dns.Msg) {
		reply := answer(query)
		if reply == nil {
			return
		}
		if w.LocalAddr().Network() == "udp" {
			size := dns.MinMsgSize
			if opt := query.IsEdns0(); opt != nil {
				size = int(opt.UDPSize())
			}
			reply.Truncate(size)
		}
		_ = w.WriteMsg(reply)
	})
	udp, tcp := listen(t)
	for _, server := range []*dns.Server{{PacketConn: udp}, {Listener: tcp}} {
		started := make(chan struct{})
		server.Handler, server.NotifyStartedFunc = handler, func() { close(started) }
		go func() { _ = server.ActivateAndServe() }()
		<-started
		t.Cleanup(func() { _ = server.Shutdown() })
	}
	return tcp.Addr().String()
}

func question() *dns.Msg { return new(dns.Msg).SetQuestion(nlbName, dns.TypeA) }

func manyAddresses(n int) fault {
	records := make([]dns.RR, n)
	for i := range records {
		records[i] = rr("%s A 10.0.0.%d", nlbName, i)
	}
	return answers(records...)
}

func TestWireGetsTheWholeAnswer(t *testing.T) {
	for _, n := range []int{1, 50, 200} {
		query := question()
		reply, err := Wire{}.Exchange(t.Context(), query, serveDNS(t, manyAddresses(n)))
		require.NoError(t, err)
		assert.Len(t, reply.Answer, n)
		assert.Nil(t, query.IsEdns0(), "the caller's query is left alone")
	}
}

func TestWireOffersEDNS0AndDoesWithout(t *testing.T) {
	sizes := make(chan uint16, 2)
	server := serveDNS(t, func(query *dns.Msg) *dns.Msg {
		if opt := query.IsEdns0(); opt != nil {
			sizes <- opt.UDPSize()
			return rcode(dns.RcodeFormatError)(query)
		}
		return manyAddresses(1)(query)
	})
	reply, err := Wire{}.Exchange(t.Context(), question(), server)
	require.NoError(t, err)
	assert.Len(t, reply.Answer, 1)
	require.Len(t, sizes, 1)
	assert.EqualValues(t, 1232, <-sizes)
}

func TestWireErrorsNameTheServer(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	server := serveDNS(t, silent)
	_, err := Wire{}.Exchange(ctx, question(), server)
	var failure net.Error
	require.ErrorAs(t, err, &failure)
	assert.True(t, failure.Timeout())
	assert.ErrorContains(t, err, server)

	_, err = Wire{}.Exchange(t.Context(), question(), serveDNS(t, func(query *dns.Msg) *dns.Msg {
		query.Question[0].Name = "other.example."
		return answers()(query)
	}))
	assert.ErrorContains(t, err, "another question")
}

func TestEachSystemResolverGetsATurn(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), queryTimeout)
	defer cancel()
	reply, err := exchangeAny(ctx, question(), []string{
		serveDNS(t, silent), serveDNS(t, rcode(dns.RcodeServerFailure)), serveDNS(t, manyAddresses(1)), serveDNS(t, manyAddresses(2)),
	})
	require.NoError(t, err)
	assert.Len(t, reply.Answer, 1)
}

func TestResolvConf(t *testing.T) {
	path := filepath.Join(t.TempDir(), "resolv.conf")
	_, err := resolversIn(path)
	require.ErrorContains(t, err, "set dns-resolver")

	require.NoError(t, os.WriteFile(path, []byte("search example\n"), 0o600))
	_, err = resolversIn(path)
	require.ErrorContains(t, err, "lists no nameserver")

	require.NoError(t, os.WriteFile(path, []byte("nameserver 127.0.0.2\nnameserver ::1\n"), 0o600))
	servers, err := resolversIn(path)
	require.NoError(t, err)
	assert.Equal(t, []string{"127.0.0.2:53", "[::1]:53"}, servers)
}
