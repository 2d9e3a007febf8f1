// Package suggest finds the word that someone meant to type.
package suggest

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the choice that word most resembles in any letter case, or "" if none is close.
func Nearest(word string, choices []string) string {
	nearest, least := "", 0
	for _, choice := range choices {
		tolerance := min((len(choice)+2)/3, 3)
		if len(word) > len(choice)+tolerance {
			continue
		}
		distance := slips(strings.ToLower(word), strings.ToLower(choice))
		if distance <= tolerance && (nearest == "" || distance < least) {
			nearest, least = choice, distance
		}
	}
	return nearest
}

// slips is the edit distance, except that two swapped letters count once.
func slips(a, b string) int {
	distance := levenshtein.ComputeDistance(a, b)
	if distance == 2 && slices.Equal(slices.Sorted(slices.Values([]rune(a))), slices.Sorted(slices.Values([]rune(b)))) {
		return 1
	}
	return distance
}

// Hint lists the choices for an error message, leading with the nearest one.
func Hint(word string, choices []string) string {
	accepted := "accepted: " + strings.Join(choices, ", ")
	if nearest := Nearest(word, choices); nearest != "" {
		return "did you mean " + nearest + "? " + accepted
	}
	return accepted
}
