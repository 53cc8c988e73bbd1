// Package terms splits text in any language into the words that are indexed, and turns what
// someone typed into an FTS5 query in which no character has a special meaning.
package terms

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// unspaced scripts put no space between words, or, as Korean, none before an ending.
// Each of their characters is a term, and a word is found as a phrase.
var unspaced = []*unicode.RangeTable{unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar}

func isUnspaced(r rune) bool { return r >= 0x0e00 && (r == 'ー' || unicode.In(r, unspaced...)) }

// plainLetters has those that Unicode does not take apart, but that people type without their stroke.
var plainLetters = strings.NewReplacer("ø", "o", "ł", "l", "đ", "d", "ı", "i", "æ", "ae", "œ", "oe")

// fold drops case, accents and vowel points, and keeps the marks that are letters in their script.
func fold(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return strings.ToLower(text)
	}
	const firstIndic, softHyphen, tatweel = 0x0900, 0xad, 0x0640
	text = strings.Map(func(r rune) rune {
		if r < firstIndic && unicode.Is(unicode.Mn, r) || r == softHyphen || r == tatweel || unicode.Is(unicode.Variation_Selector, r) {
			return -1
		}
		return r
	}, norm.NFKD.String(cases.Fold().String(norm.NFKD.String(text))))
	return plainLetters.Replace(norm.NFC.String(text))
}

// Of returns a text's terms, in order.
func Of(text string) (terms []string) {
	for word := range strings.FieldsFuncSeq(fold(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) && !unicode.IsMark(r) }) {
		start := 0
		for at, r := range word {
			if isUnspaced(r) {
				if start < at {
					terms = append(terms, word[start:at])
				}
				start = at + utf8.RuneLen(r)
				terms = append(terms, word[at:start])
			}
		}
		if start < len(word) {
			terms = append(terms, word[start:])
		}
	}
	return terms
}

// Indexed returns a text as the index takes it.
func Indexed(text string) string { return strings.Join(Of(text), " ") }

// Query is phrases, of which a passage needs one. A phrase is terms with spaces between.
type Query []string

const mostPhrases = 64

// fillers make a question of the words that matter.
var fillers = strings.Fields("a about an and are as at be by can did do does for from has have how i in is it many me much my of on or our s say says " +
	"that the this to was we were what when where which who why will with you your")

// Parse reads a search. Words that are written together, as in INV-2024-17, also count as one.
func Parse(text string) (query Query) {
	for field := range strings.FieldsSeq(text) {
		terms := Of(field)
		single := func(i int) bool {
			if i < 0 || i >= len(terms) {
				return false
			}
			r, _ := utf8.DecodeRuneInString(terms[i])
			return isUnspaced(r)
		}
		for i, term := range terms {
			if single(i) && single(i+1) {
				query = query.with(term + " " + terms[i+1])
			} else if !single(i) || !single(i-1) {
				query = query.with(term)
			}
		}
		query = query.with(strings.Join(terms, " "))
	}
	if telling := slices.DeleteFunc(slices.Clone(query), func(phrase string) bool { return slices.Contains(fillers, phrase) }); len(telling) > 0 {
		query = telling
	}
	return query[:min(len(query), mostPhrases)]
}

func (q Query) with(phrase string) Query {
	if phrase == "" || slices.Contains(q, phrase) {
		return q
	}
	return append(q, phrase)
}

// Match returns the operand of MATCH. A term holds no quote, so none needs an escape.
func (q Query) Match() string { return `"` + strings.Join(q, `" OR "`) + `"` }

// Loosely is Match for words that start alike, which stands in for the endings of languages
// other than English. It is "" if no word is long enough.
func (q Query) Loosely() string {
	var starts []string
	for _, phrase := range q {
		if start, cut := startOf(phrase); cut {
			starts = append(starts, `"`+start+`"*`)
		}
	}
	return strings.Join(starts, " OR ")
}

func startOf(phrase string) (start string, cut bool) {
	const shortest, ending = 5, 2
	letters := []rune(phrase)
	if len(letters) < shortest || strings.ContainsFunc(phrase, func(r rune) bool { return r == ' ' || unicode.IsDigit(r) }) {
		return phrase, false
	}
	return string(letters[:max(shortest, len(letters)-ending)]), true
}
