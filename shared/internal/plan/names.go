package plan

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/elbsync/elbsync/shared/internal/input/tags"
)

// readablePart is how much of a load balancer's name starts its groups' names.
const readablePart = 15

// GroupName derives the name of a listener's group: NAME-PORT-HASH, at most 32 characters.
// Groups are found again by it, so it must never change.
func GroupName(b Balancer, l tags.Listener) string {
	s := l.Shape
	hash := sha256.Sum256(fmt.Appendf(nil, "%s|%d|%s|%s|%s|%s", b.ARN, l.Port, s.Protocol, s.ProtocolVersion, s.TargetType, s.AddressType))
	return fmt.Sprintf("%s-%d-%x", shorten(b.Name, readablePart), l.Port, hash[:5])
}

// NamedAfter tells whether GroupName could have made the name for a load balancer of this name.
func NamedAfter(groupName, balancerName string) bool {
	suffix := derivedName.FindString(groupName)
	return suffix != "" && groupName == shorten(balancerName, readablePart)+suffix
}

// ExecutionName derives the name of a readiness run, at most 80 characters. The hash
// tells apart load balancers that had the same name.
func ExecutionName(b Balancer, attempt int) string {
	hash := sha256.Sum256([]byte(b.ARN))
	return fmt.Sprintf("%s-%x-%d", shorten(b.Name, 32), hash[:8], attempt)
}

func shorten(name string, most int) string {
	return strings.TrimRight(name[:min(len(name), most)], "-")
}

var derivedName = regexp.MustCompile(`-([0-9]{1,5})-[0-9a-f]{10}$`)

// ListenerPort returns the port in a name that GroupName could have made, or else 0.
// The name proves nothing: only the owner tag does.
func ListenerPort(groupName string) int32 {
	match := derivedName.FindStringSubmatch(groupName)
	if match == nil {
		return 0
	}
	port, _ := strconv.ParseInt(match[1], 10, 32) // five digits fit
	return int32(port)
}
