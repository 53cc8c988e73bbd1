// Package spelling finds the name that a user may have meant.
package spelling

import "strings"

// Hint returns `; did you mean NAME?` for the nearest of names, or "" if none is near.
func Hint(typed string, names []string) string {
	const longest = 100
	typed = strings.ToLower(typed)
	best, least := "", min(len(typed)/3+1, 3)
	for _, name := range names {
		if len(typed) > longest {
			break
		}
		if edits := distance([]rune(typed), []rune(strings.ToLower(name))); edits < least {
			best, least = name, edits
		} else if best == "" && len(typed) >= 3 && strings.Contains(strings.ToLower(name), typed) {
			best = name
		}
	}
	if best == "" {
		return ""
	}
	return "; did you mean " + best + "?"
}

// distance counts the letters added, dropped, changed, or swapped with the next.
func distance(a, b []rune) int {
	edits := make([][]int, len(a)+1)
	for i := range edits {
		edits[i] = make([]int, len(b)+1)
		for j := range edits[i] {
			switch {
			case i == 0 || j == 0:
				edits[i][j] = i + j
			case a[i-1] == b[j-1]:
				edits[i][j] = edits[i-1][j-1]
			default:
				edits[i][j] = 1 + min(edits[i-1][j], edits[i][j-1], edits[i-1][j-1])
				if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
					edits[i][j] = min(edits[i][j], 1+edits[i-2][j-2])
				}
			}
		}
	}
	return edits[len(a)][len(b)]
}
