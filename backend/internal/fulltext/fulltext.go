// Package fulltext finds words in any language, in an FTS5 table of trigrams.
package fulltext

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
	"gorm.io/gorm"
)

// unspaced reports whether a character is of a script that does not set its words apart, or has very short ones.
func unspaced(r rune) bool {
	return r >= 0x0E00 && (unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar) || r == 'ー')
}

// Words splits text, in lower case. Of unspaced scripts, each pair of neighbours is a word.
func Words(text string) (words []string) {
	var run []rune
	end := func() {
		if len(run) > 2 && unspaced(run[0]) {
			for i := range len(run) - 1 {
				words = append(words, string(run[i:i+2]))
			}
		} else if len(run) > 0 {
			words = append(words, string(run))
		}
		run = run[:0]
	}
	for _, r := range strings.ToLower(norm.NFC.String(text)) {
		inWord := unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r)
		if !inWord || len(run) > 0 && unspaced(r) != unspaced(run[0]) {
			end()
		}
		if inWord {
			run = append(run, r)
		}
	}
	end()
	return words
}

// filler is English only. In other languages such words merely count for little, since they are everywhere.
const filler = " about all and any are but can could did does for from had has have her him his how its may not now our please she should some than that the their them then there these they this was were what when where which who why will with would you your "

// Telling returns the words that say what a text is about, each once.
func Telling(text string) (telling []string) {
	seen := map[string]bool{}
	for _, word := range Words(text) {
		first, _ := utf8.DecodeRuneInString(word)
		spaced := " " + word + " "
		if !seen[word] && (utf8.RuneCountInString(word) >= 3 || unspaced(first)) && !strings.Contains(filler, spaced) {
			telling, seen[word] = append(telling, word), true
		}
	}
	return telling
}

// Alike lets "photo" stand for "photos", and the reverse, in any language that inflects at the end.
func Alike(a, b string) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	return a == b || len(a) >= 4 && len(b)-len(a) <= 4 && strings.HasPrefix(b, a)
}

// Query returns what to MATCH for any of a text's words, or "" if it has none. A word too short
// for a trigram stands for those that it starts, which the table's fts5vocab, TABLE_terms, lists.
func Query(db *gorm.DB, table, text string) (string, error) {
	const longestText, mostWords, mostTrigrams = 4000, 24, 64
	text = text[:min(len(text), longestText)]
	words := Telling(text)
	if len(words) == 0 {
		words = Words(text)
	}
	var terms []string
	for _, word := range words[:min(len(words), mostWords)] {
		switch first, _ := utf8.DecodeRuneInString(word); {
		case utf8.RuneCountInString(word) >= 3:
			if len(word) > 4 {
				word = strings.TrimSuffix(word, "s")
			}
			terms = append(terms, word)
		case !unspaced(first):
			terms = append(terms, " "+word+" ", " "+word+".", " "+word+",")
		default:
			var started []string
			if err := db.Raw("SELECT term FROM "+table+"_terms WHERE term >= ? AND term < ? ORDER BY doc DESC LIMIT ?", word, word+"\U0010FFFF", mostTrigrams).Scan(&started).Error; err != nil {
				return "", err
			}
			terms = append(terms, started...)
		}
	}
	slices.Sort(terms)
	terms = slices.Compact(terms)
	for i, term := range terms {
		terms[i] = `"` + strings.ReplaceAll(term, `"`, `""`) + `"`
	}
	return strings.Join(terms, " OR "), nil
}
