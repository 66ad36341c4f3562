// Package suggest finds the name that someone probably meant.
package suggest

import (
	"fmt"
	"iter"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Hint returns `; did you mean "X"?` for the [Nearest] name, or "".
func Hint(name string, known iter.Seq[string]) string {
	if best := Nearest(name, known); best != "" {
		return fmt.Sprintf("; did you mean %q?", best)
	}
	return ""
}

// Nearest returns the known name nearest to name, or "" if none is near. Ties go to the first in alphabetical order.
// A mod's name without its group finds its id.
func Nearest(name string, known iter.Seq[string]) string {
	lower := strings.ToLower(name)
	best, bestDistance := "", min(len(name)/3+1, 4)
	for candidate := range known {
		compared := candidate
		if _, short, isID := strings.Cut(candidate, ":"); isID && strings.EqualFold(short, name) {
			compared = short
		}
		if gap := len(compared) - len(name); gap > bestDistance || -gap > bestDistance {
			continue
		}
		distance := levenshtein.ComputeDistance(lower, strings.ToLower(compared))
		if distance < bestDistance || distance == bestDistance && (best == "" || candidate < best) {
			best, bestDistance = candidate, distance
		}
	}
	return best
}
