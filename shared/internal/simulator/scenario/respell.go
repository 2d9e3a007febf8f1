package scenario

import (
	"encoding/hex"
	"encoding/json"
	"regexp"
	"strconv"
	"strings"
)

// The library refuses a few forms that released scenario files may hold. A file that it cannot
// parse is respelled once, with stand-ins that nobody types, and parsed again.

var (
	leadingTabs  = regexp.MustCompile(`(?m)^[ -]*\t[ \t]*`)
	tightColon   = regexp.MustCompile(`:([\[{])`)
	leadingColon = regexp.MustCompile(`([\[{,] *|: +):([^\s,\]}])`)
	doubleQuoted = regexp.MustCompile(`"(?:[^"\\\n]|\\.)*"`)
	jsonEscape   = regexp.MustCompile(`\\/|\\u[dD][89abAB]`)
	// oddAnchor matches an anchor or an alias whose name has more than ASCII letters, digits, - and _.
	oddAnchor     = regexp.MustCompile(`(?m)(?:^|[\s\[{,])[&*][\w-]*[^\w\s,\[\]{}"'-][^\s,\[\]{}"']*`)
	anchorStandIn = regexp.MustCompile(`_respelled_[0-9a-f]+_`)
	standIns      = strings.NewReplacer("\ufdd0", "?", "\ufdd1", ":", ":\t \t", ":")
)

// respell rewrites a tab on a blank line or after a dash, {a:[b]}, {path: /up?full}, [::1], &web.tags,
// and the escapes that JSON writers use for a slash and for an emoji.
func respell(source string) string {
	source = doubleQuoted.ReplaceAllStringFunc(source, func(quoted string) string {
		var text string
		if !jsonEscape.MatchString(quoted) || json.Unmarshal([]byte(quoted), &text) != nil {
			return quoted
		}
		return strconv.Quote(text)
	})
	source = oddAnchor.ReplaceAllStringFunc(source, func(anchor string) string {
		name := strings.IndexAny(anchor, "&*") + 1
		return anchor[:name] + "_respelled_" + hex.EncodeToString([]byte(anchor[name:])) + "_"
	})
	source = leadingTabs.ReplaceAllStringFunc(source, strings.NewReplacer("\t", " ").Replace)
	source = leadingColon.ReplaceAllString(source, "${1}\ufdd1$2")
	source = tightColon.ReplaceAllString(source, ":\t \t$1")
	return strings.ReplaceAll(source, "?", "\ufdd0")
}

// undoRespell gives a value back its own text.
func undoRespell(value string) string {
	return anchorStandIn.ReplaceAllStringFunc(standIns.Replace(value), func(standIn string) string {
		name, _ := hex.DecodeString(strings.Trim(strings.TrimPrefix(standIn, "_respelled"), "_"))
		return string(name)
	})
}
