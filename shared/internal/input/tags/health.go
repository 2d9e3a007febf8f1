package tags

import (
	"fmt"
	"slices"
	"strings"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
)

const (
	trafficPort        = "traffic-port"
	defaultInterval    = 10
	defaultTimeout     = 5
	defaultThreshold   = 2
	defaultPath        = "/"
	defaultMatcher     = "200-399"
	defaultGRPCPath    = "/AWS.ALB/healthcheck"
	defaultGRPCMatcher = "12"
)

var grpcCodes = span{least: 0, most: 99}

func readHealth(s *settings, kind api.Kind, shape model.Shape) model.HealthCheck {
	f := families[kind]
	protocol := protoHTTP
	switch {
	case kind == api.KindNetwork && !s.has(keyHealthPath):
		protocol = protoTCP
	case shape.Protocol == f.secure:
		protocol = protoHTTPS
	}
	h := model.HealthCheck{
		Protocol:           s.word(keyHealthProtocol, protocol, oneOf(f.healthProtocols...)),
		Port:               s.word(keyHealthPort, trafficPort, portSpan.or(trafficPort)),
		Interval:           s.number(keyHealthInterval, defaultInterval, intervalSpan),
		HealthyThreshold:   s.number(keyHealthyThreshold, defaultThreshold, thresholdSpan),
		UnhealthyThreshold: s.number(keyUnhealthyThreshold, defaultThreshold, thresholdSpan),
	}

	// Only an NLB lets the timeout equal the interval, and the default never leans on that.
	h.Timeout = s.number(keyHealthTimeout, min(defaultTimeout, h.Interval-1), timeoutSpan)
	longest := h.Interval
	if kind == api.KindApplication {
		longest--
	}
	if h.Timeout > longest {
		s.failf("%s=%d is too long for %s=%d; accepted: %d to %d seconds, or a longer interval",
			keyHealthTimeout, h.Timeout, keyHealthInterval, h.Interval, timeoutSpan.least, longest)
	}

	switch {
	case h.Protocol == protoTCP:
		s.refuse("needs health-protocol=HTTP or HTTPS, but the check is TCP", keyHealthPath, keyHealthMatcher, keyHealthQuery)
	case shape.ProtocolVersion == versionGRPC:
		h.Path = s.word(keyHealthPath, defaultGRPCPath, readPath)
		h.Matcher = s.word(keyHealthMatcher, defaultGRPCMatcher, grpcCodes.codes)
		s.refuse("needs an HTTP check, but the check is gRPC; remove it", keyHealthQuery)
	default:
		h.Path = s.word(keyHealthPath, defaultPath, readPath) + s.word(keyHealthQuery, "", readQuery)
		h.Matcher = s.word(keyHealthMatcher, defaultMatcher, f.httpCodes.codes)
	}
	return h
}

func readPath(text string) (string, error) {
	if !strings.HasPrefix(text, "/") {
		return "", fmt.Errorf("%q is not valid; accepted: a path that starts with /", text)
	}
	return text, nil
}

// readQuery spells a query as a URL does, since a tag can hold neither ? nor &.
func readQuery(text string) (string, error) {
	items := strings.Split(text, "+")
	nameless := func(item string) bool { return item == "" || item[0] == '=' }
	if slices.ContainsFunc(items, nameless) || strings.ContainsFunc(text, invisible) || strings.ContainsAny(text, "?&#") {
		return "", fmt.Errorf("%q is not valid; accepted: parameters in ASCII with + between and no spaces, such as a=1+b=2", text)
	}
	return "?" + strings.Join(items, "&"), nil
}
