package tags

import (
	"fmt"
	"net/netip"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/internal/model"
)

// ELB's limits on a rule's conditions.
const (
	maxRuleValues  = 5
	maxMatchLength = 128
	maxTokenLength = 40
)

var (
	hostName   = regexp.MustCompile(`^([a-z0-9]([a-z0-9-]*[a-z0-9])?\.)+[a-z]+$`)
	methodName = regexp.MustCompile(`^[A-Z_-]+$`)
	headerName = regexp.MustCompile(`^[a-z0-9_.+-]+$`)
)

func readConditions(s *settings) []model.Condition {
	paths := s.list(keyPath, readURLPath)
	for _, prefix := range s.list(keyPathPrefix, readPathPrefix) {
		paths = append(paths, prefixPatterns(prefix)...)
	}
	conditions := []model.Condition{
		{Field: model.HostHeader, Values: s.list(keyHost, readHostPattern)},
		{Field: model.PathPattern, Values: sortedSet(paths)},
		{Field: model.HTTPRequestMethod, Values: s.list(keyMethod, readMethod)},
		{Field: model.SourceIP, Values: s.list(keySourceIP, readSource)},
	}
	for _, key := range s.keysOf(headerPrefix) {
		conditions = append(conditions, readHeader(s, key))
	}
	conditions = lo.Filter(conditions, func(c model.Condition, _ int) bool { return len(c.Values) > 0 })
	model.SortConditions(conditions)
	if n := lo.SumBy(conditions, func(c model.Condition) int { return len(c.Values) }); n > maxRuleValues {
		s.failf("has %d values in its conditions (%s), and ELB allows %d; split it into two rules", n, model.DescribeConditions(conditions), maxRuleValues)
	}
	return conditions
}

func readHeader(s *settings, key string) model.Condition {
	name := strings.TrimPrefix(key, headerPrefix)
	if name == keyHost {
		s.failAt(key, "%s is not a header that ELB tests so; did you mean %s?", key, keyHost)
	} else if len(name) > maxTokenLength || !headerName.MatchString(name) {
		s.failAt(key, "%q is not a header's name; accepted: up to %d letters, digits and - _ . +", name, maxTokenLength)
	}
	return model.Condition{Field: model.HTTPHeader, Header: name, Values: s.list(key, readHeaderValue)}
}

func readHeaderValue(text string) (string, error) {
	if text == "" || len(text) > maxMatchLength || strings.ContainsAny(text, "*?") ||
		strings.ContainsFunc(text, func(r rune) bool { return r != ' ' && invisible(r) }) {
		return "", fmt.Errorf("%q is not valid; accepted: 1 to %d ASCII characters, without wildcards", text, maxMatchLength)
	}
	return text, nil
}

func readHost(text string) (string, error) {
	host := strings.ToLower(text)
	if len(host) > maxMatchLength || !hostName.MatchString(host) {
		return "", fmt.Errorf("%q is not valid; accepted: a host name of up to %d characters, with no scheme or port, "+
			"and only letters after its last dot, such as www.example.com", text, maxMatchLength)
	}
	return host, nil
}

// readHostPattern turns a leading dot into ELB's wildcard, which a tag cannot hold.
func readHostPattern(text string) (string, error) {
	if strings.HasPrefix(text, "*.") {
		return "", fmt.Errorf("%q is not valid, since a tag cannot hold *; did you mean %s?", text, text[1:])
	}
	if !strings.HasPrefix(text, ".") {
		return readHost(text)
	}
	host, err := readHost("x" + text)
	if err != nil {
		return readHost(text)
	}
	return "*" + host[1:], nil
}

func readURLPath(text string) (string, error) {
	if strings.Contains(text, "*") {
		return "", fmt.Errorf("%q is not valid, since a tag cannot hold *; a rule's %s=/api matches /api and all below it", text, keyPathPrefix)
	}
	if !strings.HasPrefix(text, "/") || len(text) > maxMatchLength || strings.ContainsFunc(text, invisible) || strings.ContainsAny(text, "?#") {
		return "", fmt.Errorf("%q is not valid; accepted: a path that starts with /, of up to %d ASCII characters, with no space or query", text, maxMatchLength)
	}
	return text, nil
}

func readPathPrefix(text string) (string, error) {
	if pattern := prefixPatterns(text)[0]; len(pattern) > maxMatchLength {
		return "", fmt.Errorf("%q is too long: with /* it has %d characters, and ELB allows %d", text, len(pattern), maxMatchLength)
	}
	return readURLPath(text)
}

// prefixPatterns returns ELB's patterns for a prefix, the longest first. One that ends in a slash leaves out the bare path.
func prefixPatterns(prefix string) []string {
	if strings.HasSuffix(prefix, "/") {
		return []string{prefix + "*"}
	}
	return []string{prefix + "/*", prefix}
}

func readMethod(text string) (string, error) {
	method := strings.ToUpper(text)
	if len(method) > maxTokenLength || !methodName.MatchString(method) {
		return "", fmt.Errorf("%q is not valid; accepted: a method of up to %d letters, - and _, such as GET", text, maxTokenLength)
	}
	return method, nil
}

func readSource(text string) (string, error) {
	block, err := netip.ParsePrefix(text)
	if address, notBare := netip.ParseAddr(text); notBare == nil && address.Zone() == "" {
		block, err = address.Prefix(address.BitLen())
	}
	switch cidr := block.Masked().String(); {
	case err != nil:
		return "", fmt.Errorf("%q is not valid; accepted: an IPv4 or IPv6 address or CIDR block, such as 10.0.0.0/8", text)
	case cidr == "255.255.255.255/32":
		return "", fmt.Errorf("%q is the broadcast address, which ELB refuses; remove it", text)
	case cidr == model.ParkedSource: // A declared rule with it would look parked for ever.
		return "", fmt.Errorf("%q is reserved for parked rules; use another address", text)
	default:
		return cidr, nil
	}
}

// accepts tells whether a condition takes a value, or all that a pattern stands for. Tags put a wildcard only at an end.
func accepts(c model.Condition, value string) bool {
	return slices.ContainsFunc(c.Values, func(pattern string) bool {
		if suffix, found := strings.CutPrefix(pattern, "*"); found {
			return strings.HasSuffix(value, suffix)
		}
		if prefix, found := strings.CutSuffix(pattern, "*"); found {
			return strings.HasPrefix(value, prefix)
		}
		return pattern == value
	})
}
