package tags

import (
	"slices"
	"strings"
	"unicode"

	"github.com/elbsync/elbsync/shared/api"
)

// The words that follow the prefix in a tag's key.
const (
	wordEnabled     = "enabled"
	wordMatch       = "match"
	wordListener    = "listener"
	wordPorts       = "ports"
	wordInterface   = "interface"
	wordMinHealthy  = "min-healthy"
	wordGuard       = "guard"
	wordDrain       = "drain"
	wordOwner       = "owner"
	wordMatchAny    = "match-any"
	wordPortsTag    = "ports-tag"
	wordGroup       = "group"
	wordRule        = "rule"
	wordDrainReason = "drain-reason"
	wordDNSName     = "dns-name"
	wordWebACL      = "web-acl"
	wordShield      = "shield"
)

// tagWords are the words whose near misses are mistakes. The guard is not among them, because the first
// release took a tag such as elbsync-guard for somebody else's.
// A word comes before any other that it starts with.
var tagWords = []string{
	wordEnabled, wordMatchAny, wordMatch, wordListener, wordPortsTag, wordPorts, wordInterface, wordMinHealthy, wordDrain, wordOwner,
}

// allTagWords adds the words whose near misses are mistakes only on a resource that uses a new tag.
// Elsewhere, elbsync-group is somebody else's tag, as it was in the first release.
var allTagWords = slices.Concat(tagWords, []string{wordGroup, wordRule, wordDNSName, wordWebACL, wordShield})

var tagArguments = map[string]string{
	wordMatch: ":KEY", wordMatchAny: ":KEY", wordListener: ":PORT", wordGroup: ":NAME", wordRule: ":PORT:PRIORITY",
}

// tagForm is how the docs write the key that has this word.
func tagForm(word string) string { return api.TagPrefix + word + tagArguments[word] }

const (
	product = "elbsync"
	// separators are what people put, or leave out, where the colon belongs.
	separators = ":-./= "
)

// keyName returns what follows our prefix in a key: WORD or WORD:ARGUMENT.
// The word is folded, and the argument is exactly as it was typed.
func keyName(key string) (name string, ours bool) {
	prefix, rest, found := strings.Cut(key, ":")
	if !found || fold(prefix) != product {
		return "", false
	}
	word, _, _ := strings.Cut(rest, ":")
	return fold(word) + strings.TrimPrefix(rest, word), true
}

// isNewTag tells a key of routing or of an add-on, which the first release refused.
func isNewTag(key string) bool {
	name, _ := keyName(key)
	word, argument, _ := strings.Cut(name, ":")
	return slices.Contains([]string{wordMatchAny, wordPortsTag, wordGroup, wordRule, wordDNSName, wordWebACL, wordShield}, word) ||
		word == wordListener && strings.Contains(argument, ":")
}

// IsOurs reports whether key is an elbsync tag, the owner tag included, or a mistyping of one.
func IsOurs(key string) bool {
	_, ours := keyName(key)
	return ours || mistypedPrefix(key, tagWords) != ""
}

// IsDrainKey reports whether key is elbsync:drain, in any letter case or spacing.
func IsDrainKey(key string) bool {
	name, _ := keyName(key)
	return name == wordDrain
}

// Drained reports whether an instance's tags keep it out of every group.
func Drained(instanceTags map[string]string) bool {
	for key, value := range instanceTags {
		if IsDrainKey(key) && fold(value) == "true" {
			return true
		}
	}
	return false
}

// Enabled reports whether a resource's tags let elbsync change it. IAM reads the tag in the same way.
func Enabled(tags map[string]string) bool {
	for key, value := range tags {
		if strings.EqualFold(key, api.TagEnabled) && strings.EqualFold(value, "true") {
			return true
		}
	}
	return false
}

// DrainReason returns the reason that was given for an instance's drain, or "".
func DrainReason(instanceTags map[string]string) string { return instanceTags[api.TagDrainReason] }

// Owner returns the ARN of the load balancer that elbsync made a resource for, or "".
// Only the key that elbsync writes counts: any other spelling is somebody else's work.
func Owner(tags map[string]string) string { return tags[api.TagOwner] }

// mistypedPrefix returns the one of the words that follows a near miss of the prefix, or "".
// Only one slip is allowed, so that the tags of a dbsync or a websync stay their own.
func mistypedPrefix(key string, words []string) string {
	key = fold(key)
	prefix := make([]rune, 0, len(product)+2)
	for i, r := range key {
		if strings.ContainsRune(separators, r) {
			continue
		}
		if oneSlip(prefix, []rune(product)) {
			for _, word := range words {
				if rest, found := strings.CutPrefix(key[i:], word); found && !startsWithLetter(rest) {
					return word
				}
			}
		}
		if len(prefix) > len(product) {
			break
		}
		prefix = append(prefix, r)
	}
	return ""
}

func startsWithLetter(s string) bool { return strings.IndexFunc(s, unicode.IsLetter) == 0 }

// oneSlip reports whether a is b but for one letter added, dropped, changed or swapped with the next.
func oneSlip(a, b []rune) bool {
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	if len(a) == 0 || len(b) == 0 {
		return len(a)+len(b) <= 1
	}
	swapped := len(a) > 1 && len(b) > 1 && a[0] == b[1] && a[1] == b[0] && slices.Equal(a[2:], b[2:])
	return swapped || slices.Equal(a[1:], b) || slices.Equal(a, b[1:]) || slices.Equal(a[1:], b[1:])
}
