package main

import (
	"context"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"

	tagging "github.com/aws/aws-sdk-go-v2/service/resourcegroupstaggingapi"
	"github.com/aws/smithy-go/encoding/cbor"
	"github.com/miekg/dns"

	"github.com/elbsync/elbsync/shared/internal/aws/cloud"
	"github.com/elbsync/elbsync/shared/internal/readiness"
	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
	"github.com/elbsync/elbsync/shared/settings"
)

// stub puts a world behind AWS's wire protocols, over TLS on loopback, for a real binary to call.
// It knows only the calls that the jobs make. The world's clock stands still, and no call takes time.
type stub struct {
	// env points a function at the stub, and at nothing else.
	env []string

	server   *httptest.Server
	resolver net.PacketConn

	mu      sync.Mutex
	world   *world
	clients cloud.Clients
	network readiness.Network
	errs    []error
}

func startStub(w *world, f settings.Function, dir string) (*stub, error) {
	resolver, err := net.ListenPacket("udp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	w.AWS.Latency, w.AWS.RateLimits = 0, false
	s := &stub{world: w, clients: w.AWS.Clients(f), network: w.AWS.Network(f), resolver: resolver}
	go func() { _ = dns.ActivateAndServe(nil, resolver, s) }() // it ends with close
	s.server = httptest.NewUnstartedServer(s)
	s.server.Config.ErrorLog = log.New(io.Discard, "", 0) // a killed function leaves handshakes unfinished
	s.server.StartTLS()

	told, roots := w.Settings, filepath.Join(dir, "stub.pem")
	// The zone's own servers would be on port 53 of other addresses.
	told.DNS.Mode, told.DNS.Resolver = settings.DNSResolver, resolver.LocalAddr().String()
	s.env = []string{
		settings.Variable + "=" + string(encode(told)), "AWS_ENDPOINT_URL=" + s.server.URL, "SSL_CERT_FILE=" + roots,
		"AWS_REGION=" + awssim.Region, "AWS_ACCESS_KEY_ID=bench", "AWS_SECRET_ACCESS_KEY=bench", "AWS_EC2_METADATA_DISABLED=true",
		"AWS_CONFIG_FILE=" + os.DevNull, "AWS_SHARED_CREDENTIALS_FILE=" + os.DevNull,
		"GOMAXPROCS=2", // the same on any machine
	}
	if err := os.WriteFile(roots, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: s.server.Certificate().Raw}), 0o600); err != nil {
		return nil, errors.Join(err, s.close())
	}
	return s, nil
}

// close returns the errors of the calls that could not be served.
func (s *stub) close() error {
	s.server.Close()
	s.mu.Lock()
	defer s.mu.Unlock()
	return errors.Join(append(s.errs, s.resolver.Close())...)
}

func (s *stub) ServeDNS(w dns.ResponseWriter, query *dns.Msg) {
	s.mu.Lock()
	defer s.mu.Unlock()
	reply, err := s.network.Exchange(context.Background(), query, "")
	if err == nil {
		err = w.WriteMsg(reply)
	}
	s.errs = append(s.errs, err)
}

func (s *stub) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	reply, err := s.serve(w.Header(), r)
	s.errs = append(s.errs, err)
	s.mu.Unlock()
	if err != nil {
		w.WriteHeader(http.StatusBadRequest)
	}
	_, _ = w.Write(reply) // the function reports a reply that it did not get
}

func (s *stub) serve(header http.Header, r *http.Request) ([]byte, error) {
	ctx := r.Context()
	service, operation, _ := strings.Cut(r.Header.Get("X-Amz-Target"), ".")
	switch {
	case strings.HasPrefix(service, "DynamoDB"):
		return serveTable(ctx, &s.world.AWS.Table, operation, r.Body)
	case operation == "SendMessageBatch":
		return serveJSON(ctx, r.Body, s.clients.SQS.SendMessageBatch)
	case operation == "PutEvents":
		return serveJSON(ctx, r.Body, s.clients.Events.PutEvents)
	case strings.HasSuffix(r.URL.Path, "/GetResources"):
		header.Set("Smithy-Protocol", "rpc-v2-cbor")
		return s.serveTagging(ctx)
	case operation != "":
		return nil, unknownCall(operation)
	}
	if err := r.ParseForm(); err != nil {
		return nil, err
	}
	return s.serveQuery(ctx, form{r.Form})
}

func unknownCall(operation string) error {
	return fmt.Errorf("the stub cannot serve %q: add it to shared/internal/simulator/bench", operation)
}

// serveJSON is for calls whose JSON has the names of the SDK's fields.
func serveJSON[In, Out, Options any](
	ctx context.Context, body io.Reader, method func(context.Context, *In, ...func(*Options)) (*Out, error),
) ([]byte, error) {
	in := new(In)
	if err := json.NewDecoder(body).Decode(in); err != nil {
		return nil, err
	}
	out, err := method(ctx, in)
	return encode(out), err
}

// serveTagging lists all load balancers and groups, as the sweep asks.
func (s *stub) serveTagging(ctx context.Context) ([]byte, error) {
	out, err := s.clients.Tagging.GetResources(ctx, &tagging.GetResourcesInput{
		ResourceTypeFilters: []string{"elasticloadbalancing:loadbalancer", "elasticloadbalancing:targetgroup"},
	})
	if err != nil {
		return nil, err
	}
	var resources cbor.List
	for _, resource := range out.ResourceTagMappingList {
		var tags cbor.List
		for _, tag := range resource.Tags {
			tags = append(tags, cbor.Map{"Key": cbor.String(*tag.Key), "Value": cbor.String(*tag.Value)})
		}
		resources = append(resources, cbor.Map{"ResourceARN": cbor.String(*resource.ResourceARN), "Tags": tags})
	}
	return cbor.Encode(cbor.Map{"ResourceTagMappingList": resources}), nil
}
