package tags

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/internal/input/suggest"
)

// The keys of settings. Those that end in a dot are prefixes.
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
	keyHealthQuery        = "health-query"
	keyTargetPortTag      = "target-port-tag"
	keyMinHealthy         = "min-healthy"
	keyInterface          = "interface"
	keyReplace            = "replace"
	keyForward            = "forward"
	keyRespond            = "respond"
	keyRespondBody        = "respond-body"
	keyRespondType        = "respond-type"
	keyRedirectHost       = "redirect-host"
	keyRedirectPath       = "redirect-path"
	keyHost               = "host"
	keyPath               = "path"
	keyPathPrefix         = "path-prefix"
	keyMethod             = "method"
	keySourceIP           = "source-ip"

	headerPrefix            = "header."
	matchPrefix             = "match."
	matchAnyPrefix          = "match-any."
	extraCertificatePrefix  = "extra-certificate."
	listenerAttributePrefix = "listener-attribute."
	attributePrefix         = "attribute."
)

// placeholders has what the docs write after each prefix.
var placeholders = map[string]string{
	headerPrefix: "NAME", matchPrefix: "KEY", matchAnyPrefix: "KEY",
	extraCertificatePrefix: "LABEL", listenerAttributePrefix: "NAME", attributePrefix: "NAME",
}

var (
	tlsKeys    = []string{keyProtocol, keyCertificate, keyTLSPolicy, keyALPN}
	targetKeys = []string{
		keyTargetPort, keyTargetProtocol, keyProtocolVersion, keyTargetType, keyAddressType,
		keyHealthProtocol, keyHealthPort, keyHealthPath, keyHealthMatcher,
		keyHealthInterval, keyHealthTimeout, keyHealthyThreshold, keyUnhealthyThreshold, attributePrefix,
	}
	releasedKeys = slices.Concat(tlsKeys, targetKeys, []string{keyRedirectTo})

	listenerKeys  = slices.Concat(tlsKeys, []string{extraCertificatePrefix, listenerAttributePrefix})
	groupKeys     = slices.Concat(targetKeys, []string{keyHealthQuery, keyTargetPortTag, matchPrefix, matchAnyPrefix, keyMinHealthy, keyInterface, keyReplace})
	redirectKeys  = []string{keyRedirectTo, keyRedirectHost, keyRedirectPath}
	respondKeys   = []string{keyRespond, keyRespondBody, keyRespondType}
	actionKeys    = slices.Concat([]string{keyForward}, redirectKeys, respondKeys)
	conditionKeys = []string{keyHost, keyPath, keyPathPrefix, keyMethod, keySourceIP, headerPrefix}

	// keysFor has the keys and prefixes that each kind of block takes.
	keysFor = map[string][]string{
		wordListener: slices.Concat(listenerKeys, actionKeys, groupKeys),
		wordGroup:    groupKeys,
		wordRule:     slices.Concat(conditionKeys, actionKeys),
	}
)

// settingKey returns the one spelling of a setting's key.
func settingKey(typed string) string {
	head, name, dotted := strings.Cut(typed, ".")
	switch prefix := fold(head) + "."; {
	case !dotted || !lo.HasKey(placeholders, prefix):
		return fold(typed)
	case prefix == matchPrefix || prefix == matchAnyPrefix:
		return prefix + name
	default:
		return prefix + strings.ToLower(strings.TrimSpace(name))
	}
}

// stem returns the prefix of a key that has one, and otherwise the key.
func stem(key string) string {
	if head, _, dotted := strings.Cut(key, "."); dotted {
		return head + "."
	}
	return key
}

func takes(word, key string) bool {
	return slices.Contains(keysFor[word], stem(key)) && !lo.HasKey(placeholders, key)
}

func isNewSetting(key string) bool { return !slices.Contains(releasedKeys, stem(key)) }

// keyForm is how the docs write a key or a prefix.
func keyForm(key string) string { return key + placeholders[key] }

func keyForms(keys []string) []string {
	return lo.Map(keys, func(key string, _ int) string { return keyForm(key) })
}

// unknownSetting says where a key belongs, or else what was probably meant.
func unknownSetting(word, typed string) error {
	key := settingKey(typed)
	if takes(word, keyForward) && weightedName.MatchString(typed) {
		return fmt.Errorf("%q is not a key=value setting; join the groups of %s with +, as in web:90+canary:10", typed, keyForward)
	}
	meant := meantKey(word, key)
	for _, other := range []string{wordGroup, wordListener, wordRule} {
		if takes(other, key) && !slices.Contains(keysFor[word], meant) {
			return fmt.Errorf("%q is a setting of a %s, not of a %s; move it to %s", typed, other, word, tagForm(other))
		}
	}
	return fmt.Errorf("%q is not a known key of a key=value setting; %s", typed, suggest.Hint(keyForm(meant), keyForms(keysFor[word])))
}

var weightedName = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9-]*:[0-9]+$`)

// otherNames has the names that Terraform and the AWS CLI use for our keys.
var otherNames = map[string]string{
	"port": keyTargetPort, "ssl-policy": keyTLSPolicy, "ports-tag": keyTargetPortTag,
	"host-header": keyHost, "path-pattern": keyPath, "http-request-method": keyMethod, "http-header": headerPrefix,
	"target-group": keyForward, "group": keyForward, "weight": keyForward, "redirect": keyRedirectTo, "redirect-port": keyRedirectTo,
	"fixed-response": keyRespond, "status-code": keyRespond, "message-body": keyRespondBody, "content-type": keyRespondType,
}

// meantKey guesses the key or prefix behind an unknown key, for a suggestion.
func meantKey(word, key string) string {
	head, _, _ := strings.Cut(strings.Replace(key, ":", ".", 1), ".")
	prefixes := lo.Filter(keysFor[word], func(key string, _ int) bool { return lo.HasKey(placeholders, key) })
	prefix := suggest.Nearest(head+".", prefixes)
	switch {
	case otherNames[head] != "":
		return otherNames[head]
	case word == wordGroup && key == keyProtocol:
		return keyTargetProtocol
	case slices.Contains(keysFor[word], "health-"+key):
		return "health-" + key
	case prefix != "" && (head != key || prefix == head+"."):
		return prefix
	case lo.HasKey(placeholders, stem(key)):
		return key
	case lo.HasKey(listenerAttributes, strings.ReplaceAll(key, "-", "_")):
		return listenerAttributePrefix
	case strings.Contains(key, "."):
		return attributePrefix
	}
	return strings.NewReplacer("health-check-", "health-", "healthcheck-", "health-", "-seconds", "", "-count", "", "-arn", "").Replace(key)
}
