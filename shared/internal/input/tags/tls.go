package tags

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/internal/model"
)

const (
	tlsPolicyPrefix  = "ELBSecurityPolicy-"
	defaultTLSPolicy = tlsPolicyPrefix + "TLS13-1-2-2021-06"
	noALPN           = "None"
)

var (
	alpnPolicies   = []string{"HTTP1Only", "HTTP2Only", "HTTP2Optional", "HTTP2Preferred", noALPN}
	certificateARN = regexp.MustCompile(`^arn:[a-z-]+:(acm:[a-z0-9-]+:\d{12}:certificate|iam::\d{12}:server-certificate)/.+$`)
)

func (l *listenerTag) readProtocol(s *settings, f family) {
	l.Protocol = f.plain
	if s.has(keyCertificate) {
		l.Protocol = f.secure
	}
	l.Protocol = s.word(keyProtocol, l.Protocol, oneOf(f.protocols...))

	if l.Protocol == f.secure {
		// Without this, the main tag alone would open a plain listener, and tags often arrive one at a time.
		if s.has(keyCertificate) && !s.inMainTag(keyCertificate) && !s.inMainTag(keyProtocol) {
			s.failAt(keyCertificate, "a certificate in a tag of its own needs %s=%s in %s, so that the listener is never plain; add it there",
				keyProtocol, f.secure, model.ListenerTag(l.Port))
		}
		if !s.has(keyCertificate) {
			s.failf("%s=%s needs a certificate; add certificate=ARN", keyProtocol, l.Protocol)
		}
		l.TLS.Certificate = s.word(keyCertificate, "", readCertificate)
		l.TLS.Policy = s.word(keyTLSPolicy, defaultTLSPolicy, readTLSPolicy)
		l.ExtraCertificates = readExtraCertificates(s)
	} else {
		s.refuse(fmt.Sprintf("needs protocol=%s with a certificate, but the listener is %s", f.secure, l.Protocol), keyCertificate, keyTLSPolicy, extraCertificatePrefix)
	}

	if l.Protocol != protoTLS {
		s.refuse("needs a TLS listener on a Network Load Balancer, but the listener is "+l.Protocol, keyALPN)
	} else if policy := s.word(keyALPN, noALPN, oneOf(alpnPolicies...)); policy != noALPN {
		l.TLS.ALPN = policy
	}
}

func readExtraCertificates(s *settings) []string {
	one := func(text string) (string, error) {
		if len(certificateStart.FindAllString(text, 2)) > 1 || strings.ContainsFunc(text, invisible) {
			return "", fmt.Errorf("%q is not one ARN; give each certificate a label of its own", text)
		}
		return readCertificate(text)
	}
	return sortedSet(lo.Compact(lo.Map(s.keysOf(extraCertificatePrefix), func(key string, _ int) string { return s.word(key, "", one) })))
}

func readCertificate(text string) (string, error) {
	if !certificateARN.MatchString(text) {
		return "", fmt.Errorf("%q is not valid; accepted: the ARN of an ACM or IAM certificate, such as arn:aws:acm:REGION:ACCOUNT:certificate/ID", text)
	}
	return text, nil
}

// readTLSPolicy checks only the prefix, since AWS keeps adding policies.
func readTLSPolicy(text string) (string, error) {
	if fold(text) == fold(defaultTLSPolicy) {
		return defaultTLSPolicy, nil
	}
	if !strings.HasPrefix(text, tlsPolicyPrefix) || text == tlsPolicyPrefix {
		return "", fmt.Errorf("%q is not valid; accepted: a security policy exactly as AWS spells it, such as %s", text, defaultTLSPolicy)
	}
	return text, nil
}
