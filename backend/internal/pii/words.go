package pii

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Words finds given words and phrases, in any case, where they are not part of a longer word.
type Words struct {
	category string
	folded   []string
}

// NewWords takes each word with its accents both composed and apart, as macOS may write them.
func NewWords(category string, words []string) Words {
	var folded []string
	for _, word := range words {
		if word = strings.TrimSpace(word); word != "" {
			folded = append(folded, fold(norm.NFC.String(word)), fold(norm.NFD.String(word)))
		}
	}
	return Words{category, slices.Compact(folded)}
}

// fold leaves every character at its offset.
func fold(text string) string {
	folded := []byte(text)
	for i, r := range text {
		if lower := unicode.ToLower(r); lower != r && utf8.RuneLen(lower) == utf8.RuneLen(r) {
			utf8.EncodeRune(folded[i:], lower)
		}
	}
	return string(folded)
}

// Find returns findings that have yet to be joined.
func (w Words) Find(text string) (found []Finding) {
	if len(w.folded) == 0 {
		return nil
	}
	lower, plain := fold(text), withoutEscapes(text)
	for _, word := range w.folded {
		for start := 0; ; start++ {
			offset := strings.Index(lower[start:], word)
			if offset < 0 {
				break
			}
			start += offset
			if end := start + len(word); IsWordEdge(plain, start) && IsWordEdge(text, end) || IsWordEdge(text, start) && IsWordEdge(text, end) {
				found = append(found, Finding{start, end, w.category})
			}
		}
	}
	return found
}

// IsWordEdge reports whether a word may begin or end at an offset. It may between the parts of
// camelCase, and anywhere in a script that has no case, since many of those have no spaces.
func IsWordEdge(text string, offset int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:offset])
	after, _ := utf8.DecodeRuneInString(text[offset:])
	return !unicode.IsLower(before) && !unicode.IsUpper(before) || !unicode.IsLower(after) && !unicode.IsUpper(after) || unicode.IsLower(before) && unicode.IsUpper(after)
}
