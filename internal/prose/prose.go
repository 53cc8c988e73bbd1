// Package prose fits text to a length, and numbers to nouns.
package prose

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Clip cuts text to so many bytes, between characters, and marks the cut.
func Clip(text string, bytes int) string {
	if len(text) <= bytes {
		return text
	}
	return strings.ToValidUTF8(text[:bytes], "") + "…"
}

// OneLine makes each run of white space one space, cuts the result to so many characters, and marks the cut.
func OneLine(text string, characters int) string {
	if text = strings.Join(strings.Fields(text), " "); utf8.RuneCountInString(text) > characters {
		return fmt.Sprintf("%.*s…", characters, text)
	}
	return text
}

// Count is n with its noun, as in "2 files".
func Count(n int, noun string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "s"), strings.HasSuffix(noun, "ch"):
		noun += "es"
	default:
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}
