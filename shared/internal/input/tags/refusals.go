package tags

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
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
			found = append(found, fmt.Sprintf("%s: ELB would refuse a value of %d characters; shorten it to %d%s", key, n, maxValueLength, roomAdvice(key)))
		}
	}
	return found
}

// roomAdvice tells the way round the length of a value, for a tag that has one.
func roomAdvice(key string) string {
	name, _ := keyName(key)
	word, _, _ := strings.Cut(name, ":")
	if !lo.HasKey(keysFor, word) || strings.Count(name, ":") != strings.Count(tagArguments[word], ":") {
		return ""
	}
	return ", or move a setting to a tag of its own, " + key + ":KEY"
}

// Refusals lists the settings that Parse accepts and ELB always refuses. They are not errors of
// Parse, because a resource that already has one would then freeze as an invalid declaration.
func Refusals(d model.Desired) []string {
	var found []string
	refuse := func(tag string, whats ...[]string) {
		for _, what := range slices.Concat(whats...) {
			found = append(found, tag+": ELB would refuse "+what)
		}
	}
	for _, l := range d.Listeners {
		g, _ := d.OwnGroup(l)
		refuse(model.ListenerTag(l.Port), refusedCertificate(l.TLS.Certificate), refusedGroup(g))
	}
	for _, g := range namedGroups(d) {
		refuse(g.ID.Tag(), refusedGroup(g))
	}
	return found
}

func refusedCertificate(text string) []string {
	if n := len(certificateStart.FindAllString(text, -1)); n > 1 {
		return []string{fmt.Sprintf("%d certificates in %s; keep the default one, and give each of the others as %s=ARN",
			n, keyCertificate, keyForm(extraCertificatePrefix))}
	}
	return nil
}

func refusedGroup(g model.Group) (found []string) {
	if strings.ContainsFunc(g.Health.Path, invisible) {
		found = append(found, fmt.Sprintf("%s=%s; use a path of ASCII characters, without spaces", keyHealthPath, g.Health.Path))
	}
	return slices.Concat(found, refusedCombinations(g.Attributes), refusedValues(g.Attributes))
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
