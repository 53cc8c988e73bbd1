// Package prose fits text to a length, and numbers to nouns and units.
package prose

import (
	"fmt"
	"math"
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

// Size words a number of bytes as the window does: in powers of 1,024, like the limits and settings.
func Size[Bytes int | int64 | uint64](bytes Bytes) string {
	value, units := float64(bytes), []string{"B", "KB", "MB", "GB", "TB"}
	for ; value >= 1024 && len(units) > 1; units = units[1:] {
		value /= 1024
	}
	if value < 100 {
		return fmt.Sprintf("%g %s", math.Round(value*10)/10, units[0])
	}
	return fmt.Sprintf("%.0f %s", math.Round(value), units[0])
}
