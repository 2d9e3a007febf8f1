// Package requests is a client that sends a steady stream of requests, and counts what becomes of them.
package requests

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"strings"
	"sync"
	"time"
)

// PerSecond is the rate of a stream, unless answers take longer than that allows.
const PerSecond = 50

// client opens a connection for each request, because Go repeats a request that fails on a reused
// one. It uses no HTTP proxy, and accepts the listeners' self-signed certificate.
var client = &http.Client{
	Timeout:       15 * time.Second,
	Transport:     &http.Transport{DisableKeepAlives: true, TLSClientConfig: &tls.Config{InsecureSkipVerify: true}},
	CheckRedirect: stayOnLoopback,
}

const mostRedirects = 10

// stayOnLoopback follows no redirect to a name, which would be looked up and could lead anywhere.
func stayOnLoopback(next *http.Request, via []*http.Request) error {
	if !net.ParseIP(next.URL.Hostname()).IsLoopback() {
		return http.ErrUseLastResponse
	}
	if len(via) > mostRedirects {
		return fmt.Errorf("stopped after %d redirects", mostRedirects)
	}
	return nil
}

// Request is what to send. Only its URL is required.
type Request struct {
	URL string
	// Host replaces the URL's in the Host header.
	Host   string
	Method string
	Header http.Header
}

// Answer is a request that succeeded.
type Answer struct {
	// Target is the ID:PORT that answered, or the body of a fixed response.
	Target string
	// TLS tells whether the request, after any redirect, was encrypted.
	TLS bool
	// MovedTo is where a redirect to another host leads.
	MovedTo string
}

// Send sends one request. Anything but a whole answer with status 200, or a 301 to another host, is an error.
func Send(r Request) (Answer, error) {
	request, err := http.NewRequest(r.Method, r.URL, nil)
	if err != nil {
		return Answer{}, err
	}
	request.Host = r.Host
	maps.Copy(request.Header, r.Header)
	response, err := client.Do(request)
	if err != nil {
		return Answer{}, err
	}
	body, err := io.ReadAll(response.Body)
	if err := errors.Join(err, response.Body.Close()); err != nil {
		return Answer{}, err
	}
	if response.StatusCode == http.StatusMovedPermanently {
		return Answer{MovedTo: response.Header.Get("Location"), TLS: response.TLS != nil}, nil
	}
	if response.StatusCode != http.StatusOK {
		return Answer{}, fmt.Errorf("%s answered %s", r.URL, response.Status)
	}
	return Answer{Target: strings.TrimSpace(string(body)), TLS: response.TLS != nil}, nil
}

// Tally is what has become of a stream's requests.
type Tally struct {
	Sent, Failed int
	Answers      map[Answer]int
	// FirstFailure has the time and the error.
	FirstFailure string
}

// Stream is requests under way.
type Stream struct {
	cancel context.CancelFunc
	done   chan struct{}

	mu    sync.Mutex
	tally Tally
}

// Start repeats a request until Stop, or until ctx ends.
func Start(ctx context.Context, request Request) *Stream {
	s := &Stream{done: make(chan struct{}), tally: Tally{Answers: map[Answer]int{}}}
	ctx, s.cancel = context.WithCancel(ctx)
	go func() {
		defer close(s.done)
		for ticks := time.Tick(time.Second / PerSecond); ctx.Err() == nil; <-ticks {
			s.count(Send(request))
		}
	}()
	return s
}

func (s *Stream) count(answer Answer, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tally.Sent++
	if err == nil {
		s.tally.Answers[answer]++
		return
	}
	if s.tally.Failed++; s.tally.Failed == 1 {
		s.tally.FirstFailure = time.Now().Format("15:04:05.000 ") + err.Error()
	}
}

// Tally returns the counts so far.
func (s *Stream) Tally() Tally {
	s.mu.Lock()
	defer s.mu.Unlock()
	tally := s.tally
	tally.Answers = maps.Clone(tally.Answers)
	return tally
}

// Stop waits for the last request, and returns the final counts.
func (s *Stream) Stop() Tally {
	s.cancel()
	<-s.done
	return s.Tally()
}
