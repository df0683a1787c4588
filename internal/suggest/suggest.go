// Package suggest finds what a misspelt name was meant to be.
package suggest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// compared bounds the work on very long texts.
const compared = 80

// Nearest returns up to limit distinct candidates, the most like word first.
func Nearest(word string, candidates []string, limit int) []string {
	word = fold(word)
	distance := make(map[string]float64, len(candidates))
	var ranked []string
	for _, candidate := range candidates {
		if _, seen := distance[candidate]; seen || candidate == "" {
			continue
		}
		other := fold(candidate)
		a, b := utf8.RuneCountInString(word), utf8.RuneCountInString(other)
		d := float64(levenshtein.ComputeDistance(word, other)) / float64(max(a, b))
		if isSwap(word, other) {
			d /= 3
		}
		if min(a, b) > 2 && (strings.Contains(other, word) || strings.Contains(word, other)) {
			d /= 2
		}
		distance[candidate] = d
		ranked = append(ranked, candidate)
	}
	slices.SortStableFunc(ranked, func(a, b string) int { return cmp.Compare(distance[a], distance[b]) })
	return ranked[:min(limit, len(ranked))]
}

// isSwap reports whether two words have the same letters, as after the
// commonest slip, which the edit distance counts twice.
func isSwap(a, b string) bool {
	return len(a) == len(b) && slices.Equal(slices.Sorted(slices.Values([]rune(a))), slices.Sorted(slices.Values([]rune(b))))
}

// Unknown words the complaint about a name: `no option "timout"; closest is "timeout"`.
func Unknown(kind, word string, known []string) string {
	message := fmt.Sprintf("no %s %.80q", kind, word)
	if nearest := Nearest(word, known, 1); len(nearest) > 0 {
		message += fmt.Sprintf("; closest is %q", nearest[0])
	}
	return message
}

func fold(text string) string { return strings.ToLower(fmt.Sprintf("%.*s", compared, text)) }
