package tags

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/samber/lo"
)

// InstancePorts reads the ports that an instance lists in a tag of its own. EC2 allows commas, so they separate too.
func InstancePorts(value string) ([]int32, error) {
	words := strings.FieldsFunc(value, func(r rune) bool { return unicode.IsSpace(r) || r == ',' || r == '+' })
	if len(words) == 0 {
		return nil, fmt.Errorf("it lists no port; accepted: ports from %s, with spaces between", portSpan)
	}
	ports, err := lo.MapErr(words, func(word string, _ int) (int32, error) { return portSpan.parse(word) })
	if err != nil {
		return nil, fmt.Errorf("%w, with spaces between ports", err)
	}
	slices.Sort(ports)
	return slices.Compact(ports), nil
}
