package tags

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/internal/model"
)

// ELB's own limits.
const (
	maxTags         = 50
	maxKeyLength    = 128
	maxValueLength  = 256
	maxHealthyCount = 1000
	reservedCookie  = "AWSALB"
)

var certificateStart = regexp.MustCompile(`arn:[a-z-]+:(acm|iam):`)

// SizeRefusals says why ELB could not store the tags, whoever they belong to.
// Ask it before Parse, which is only quick for tags that ELB can store.
func SizeRefusals(tags map[string]string) []string {
	// AWS's own tags, such as those of CloudFormation, do not count against the limit.
	keys := lo.Reject(lo.Keys(tags), func(key string, _ int) bool { return strings.HasPrefix(key, "aws:") })
	if len(keys) > maxTags {
		return []string{fmt.Sprintf("ELB would refuse %d tags on one resource; keep at most %d", len(keys), maxTags)}
	}
	slices.Sort(keys)
	var found []string
	for _, key := range keys {
		if n := utf8.RuneCountInString(key); n > maxKeyLength {
			found = append(found, fmt.Sprintf("%.40s...: ELB would refuse a key of %d characters; shorten it to %d", key, n, maxKeyLength))
		} else if n := utf8.RuneCountInString(tags[key]); n > maxValueLength {
			found = append(found, fmt.Sprintf("%s: ELB would refuse a value of %d characters; shorten it to %d", key, n, maxValueLength))
		}
	}
	return found
}

// Refusals lists the settings that Parse accepts and ELB always refuses. They are not errors of
// Parse, because a resource that already has one would then freeze as an invalid declaration.
func Refusals(d model.Desired) []string {
	var found []string
	for _, l := range d.Listeners {
		group, _ := d.OwnGroup(l)
		for _, what := range slices.Concat(refusedSettings(l, group), refusedCombinations(group.Attributes), refusedValues(group.Attributes)) {
			found = append(found, model.ListenerTag(l.Port)+": ELB would refuse "+what)
		}
	}
	return found
}

func refusedSettings(l model.Listener, g model.Group) (found []string) {
	if n := len(certificateStart.FindAllString(l.TLS.Certificate, -1)); n > 1 {
		found = append(found, fmt.Sprintf("%d certificates in %s; keep the default one, and add the others to the listener yourself", n, keyCertificate))
	}
	if strings.ContainsFunc(g.Health.Path, func(r rune) bool { return r > unicode.MaxASCII }) {
		found = append(found, fmt.Sprintf("%s=%s; use a path of ASCII characters", keyHealthPath, g.Health.Path))
	}
	return found
}

func refusedCombinations(values map[string]string) []string {
	clash := func(name string) []string {
		return []string{attributeWord(values, name) + " with " + attributeWord(values, algorithmType) + "; remove one"}
	}
	switch {
	case slices.Contains([]string{leastOutstanding, weightedRandom}, values[algorithmType]) && values[slowStart] != "" && values[slowStart] != "0":
		return clash(slowStart)
	case values[algorithmType] == weightedRandom && values[stickinessEnabled] == "true":
		return clash(stickinessEnabled)
	}
	return nil
}

func refusedValues(values map[string]string) (found []string) {
	if strings.HasPrefix(values[cookieName], reservedCookie) {
		found = append(found, attributeWord(values, cookieName)+"; choose a name that does not start with "+reservedCookie)
	}
	for _, name := range []string{failoverCount, routingCount} {
		if n, err := strconv.Atoi(values[name]); err == nil && n > maxHealthyCount {
			found = append(found, fmt.Sprintf("%s; lower it to at most %d", attributeWord(values, name), maxHealthyCount))
		}
	}
	return found
}

func attributeWord(values map[string]string, name string) string {
	return attributePrefix + name + "=" + values[name]
}
