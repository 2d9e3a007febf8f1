package tags

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"

	"github.com/elbsync/elbsync/shared/internal/model"
)

// digest identifies a declaration. It is stored, so the text that is hashed must never change for
// tags that a release accepted. A new setting is appended to the text only where it is used.
func digest(members model.Members, ports []int32, listeners []listenerTag) string {
	var parts []string
	for _, l := range listeners {
		s, h := l.group.Shape, l.group.Health
		parts = append(parts, fmt.Sprintf("{%d %s %s %s %s %d %d {%s %s %s %s} {%s %s %s %s %d %d %d %d} %v}",
			l.Port, l.Protocol, l.TLS.Certificate, l.TLS.Policy, l.TLS.ALPN, l.Default.Redirect.Port, l.targetPort,
			s.Protocol, s.ProtocolVersion, s.TargetType, s.AddressType,
			h.Protocol, h.Port, h.Path, h.Matcher, h.Interval, h.Timeout, h.HealthyThreshold, h.UnhealthyThreshold,
			l.group.Attributes)) // fmt prints maps in key order
	}
	if members.Strict {
		parts = append(parts, "strict")
	}
	match, _ := members.Selector.Split()
	hash := sha256.Sum256(fmt.Appendf(nil, "{%v %d %d %v [%s]}",
		match, members.Interface, members.MinHealthy, ports, strings.Join(parts, " ")))
	return hex.EncodeToString(hash[:8])
}
