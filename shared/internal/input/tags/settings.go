package tags

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/internal/input/suggest"
)

// The keys of a listener's settings.
const (
	keyProtocol           = "protocol"
	keyCertificate        = "certificate"
	keyTLSPolicy          = "tls-policy"
	keyALPN               = "alpn"
	keyRedirectTo         = "redirect-to"
	keyTargetPort         = "target-port"
	keyTargetProtocol     = "target-protocol"
	keyProtocolVersion    = "protocol-version"
	keyTargetType         = "target-type"
	keyAddressType        = "ip-address-type"
	keyHealthProtocol     = "health-protocol"
	keyHealthPort         = "health-port"
	keyHealthPath         = "health-path"
	keyHealthMatcher      = "health-matcher"
	keyHealthInterval     = "health-interval"
	keyHealthTimeout      = "health-timeout"
	keyHealthyThreshold   = "healthy-threshold"
	keyUnhealthyThreshold = "unhealthy-threshold"
	attributePrefix       = "attribute."
)

var (
	listenerKeys = []string{keyProtocol, keyCertificate, keyTLSPolicy, keyALPN, keyRedirectTo}
	groupKeys    = []string{
		keyTargetPort, keyTargetProtocol, keyProtocolVersion, keyTargetType, keyAddressType,
		keyHealthProtocol, keyHealthPort, keyHealthPath, keyHealthMatcher,
		keyHealthInterval, keyHealthTimeout, keyHealthyThreshold, keyUnhealthyThreshold,
	}
	settingKeys = slices.Concat(listenerKeys, groupKeys, []string{attributePrefix + "NAME"})
)

// settings holds the key=value words of one listener tag, and gathers what is wrong with them.
type settings struct {
	// typed has every value given for a key, in order.
	typed map[string][]string
	errs  []error
}

func splitSettings(text string) *settings {
	s := &settings{typed: map[string][]string{}}
	for words := strings.Fields(text); len(words) > 0; {
		word := words[0]
		words = words[1:]
		if !strings.Contains(word, "=") && len(words) > 0 && strings.HasPrefix(words[0], "=") {
			word, words = word+words[0], words[1:]
		}
		key, value, _ := strings.Cut(word, "=")
		if word == key+"=" && startsWithValue(words) {
			value, words = words[0], words[1:]
		}
		s.add(key, value)
	}
	return s
}

// startsWithValue tells the value in "a= b" from the next setting in "a= b=c" and "a= b = c".
func startsWithValue(words []string) bool {
	if len(words) == 0 || len(words) > 1 && strings.HasPrefix(words[1], "=") {
		return false
	}
	return !strings.Contains(words[0], "=") || strings.HasPrefix(words[0], "/")
}

func (s *settings) add(typedKey, value string) {
	key := fold(typedKey)
	isAttribute := strings.HasPrefix(key, attributePrefix) && key != attributePrefix
	if isAttribute {
		key = strings.ToLower(typedKey)
	}
	switch {
	case !isAttribute && !slices.Contains(settingKeys, key):
		s.failf("%q is not a known key of a key=value setting; %s", typedKey, suggest.Hint(meantKey(key), settingKeys))
	case value == "":
		s.failf("%s has no value; write %[1]s=VALUE, or leave it out for the default", key)
	default:
		s.typed[key] = append(s.typed[key], value)
	}
}

// meantKey turns the names that Terraform and the AWS CLI use into ours, for a suggestion.
func meantKey(key string) string {
	switch {
	case key == "port":
		return keyTargetPort
	case key == "ssl-policy":
		return keyTLSPolicy
	case strings.Contains(key, "."):
		return attributePrefix + "NAME"
	case slices.Contains(groupKeys, "health-"+key):
		return "health-" + key
	}
	return strings.NewReplacer("health-check-", "health-", "healthcheck-", "health-", "-seconds", "", "-count", "", "-arn", "").Replace(key)
}

func (s *settings) failf(format string, args ...any) {
	s.errs = append(s.errs, fmt.Errorf(format, args...))
}

func (s *settings) has(key string) bool { return len(s.typed[key]) > 0 }

// word returns a setting's value, or the fallback if it is absent or wrong.
func (s *settings) word(key, fallback string, read reader) string {
	result := ""
	for _, text := range s.typed[key] {
		value, err := read(text)
		switch {
		case err != nil:
			s.failf("%s: %w", key, err)
		case result == "":
			result = value
		case value != result:
			s.failf("%s is given as both %q and %q; remove one", key, result, value)
		}
	}
	return cmp.Or(result, fallback)
}

func (s *settings) number(key string, fallback int32, within span) int32 {
	n, err := strconv.ParseInt(s.word(key, "", within.read), 10, 32)
	if err != nil {
		return fallback
	}
	return int32(n)
}

// refuse reports each of the keys that is given although it cannot apply.
func (s *settings) refuse(why string, keys ...string) {
	for _, key := range keys {
		if s.has(key) {
			s.failf("%s %s", key, why)
		}
	}
}

// attributeKeys returns the attribute.NAME keys, sorted.
func (s *settings) attributeKeys() []string {
	keys := slices.Sorted(maps.Keys(s.typed))
	return lo.Filter(keys, func(key string, _ int) bool { return strings.HasPrefix(key, attributePrefix) })
}
