package tags

import (
	"fmt"
	"maps"
	"slices"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/input/suggest"
)

// InstanceMistakes describes each tag of an instance that looks like elbsync's and does nothing, sorted by key.
func InstanceMistakes(instanceTags map[string]string) (mistakes []string) {
	for _, key := range slices.Sorted(maps.Keys(instanceTags)) {
		if cure := instanceTagCure(key, instanceTags[key]); cure != "" {
			mistakes = append(mistakes, fmt.Sprintf("its tag %q = %q does nothing; %s", key, instanceTags[key], cure))
		}
	}
	return mistakes
}

// instanceTagCure returns "" for a tag that is right, or is not elbsync's.
func instanceTagCure(key, value string) string {
	name, _ := keyName(key)
	switch {
	case !IsOurs(key), key == api.TagDrainReason, IsDrainKey(key) && (fold(value) == "true" || fold(value) == "false"):
		return ""
	case mistypedPrefix(key, tagWords) == wordDrain, suggest.Nearest(name, []string{wordDrain}) != "":
		return "to drain the instance, write " + api.TagDrain + "=true"
	}
	return "an instance takes only " + api.TagDrain + " and " + api.TagDrainReason + ", so move or remove this tag"
}
