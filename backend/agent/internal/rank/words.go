package rank

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// filler is English only. In other languages such words merely count for little, since they are everywhere.
const filler = " a about am an and any are as at be been by can could did do does for from had has have how i if in into is it its just me much my need of or our please s should so some still that the their them there these they this those to tool tools us want was we were what when where which who will with would you your "

// words splits text in lower case, also where camelCase has a capital. A Chinese character is a word.
func words(text string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range text {
		if unicode.IsUpper(r) && unicode.IsLower(previous) || unicode.Is(unicode.Han, r) || unicode.Is(unicode.Han, previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) })
}

func isFiller(word string) bool { return strings.Contains(filler, " "+word+" ") }

// stem takes off a word's English ending.
func stem(word string) string {
	if word == "news" {
		return word
	}
	for _, ending := range []string{"s", "ing", "ed", "e", "s"} {
		if rest := strings.TrimSuffix(word, ending); len(rest) >= 3 {
			word = rest
		}
	}
	if last := len(word) - 1; last >= 3 && word[last] == word[last-1] && unicode.IsLetter(rune(word[last])) && word[last] < unicode.MaxASCII {
		return word[:last]
	} else if last >= 3 && word[last] == 'y' {
		return word[:last] + "i"
	}
	return word
}

func stems(text string) []string {
	all := slices.DeleteFunc(words(text), isFiller)
	for i, word := range all {
		all[i] = stem(word)
	}
	return all
}

//go:embed synonyms.txt
var synonymLines string

// synonyms is by stem. The words of a phrase are joined.
var synonyms = sync.OnceValue(func() map[string][]string {
	known := map[string][]string{}
	for line := range strings.Lines(synonymLines) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		asked, meant, oneWay := strings.Cut(line, ">")
		if !oneWay {
			meant = asked
		}
		for _, phrase := range strings.Fields(asked) {
			key := stem(strings.ReplaceAll(phrase, "-", ""))
			known[key] = append(known[key], stems(meant)...)
		}
	}
	return known
})

// term is a word of a query.
type term struct {
	stem     string
	synonyms []string
}

// termsOf also joins neighbours, for "back up" to find "backup", and "get rid" its synonyms.
func termsOf(query string) (terms []term) {
	add := func(word string) {
		if next := stem(word); !slices.ContainsFunc(terms, func(t term) bool { return t.stem == next }) {
			terms = append(terms, term{next, synonyms()[next]})
		}
	}
	const mostWords = 50
	all := words(query)
	all = all[:min(len(all), mostWords)]
	for i, word := range all {
		if !isFiller(word) {
			add(word)
		}
		if i > 0 {
			add(all[i-1] + word)
		}
	}
	return terms
}

func (t term) likeness(stem string) float64 {
	const shortest = 4
	switch {
	case stem == t.stem:
		return 1
	case slices.Contains(t.synonyms, stem), len(t.stem) >= shortest && strings.HasPrefix(stem, t.stem):
		return alike
	}
	return 0
}
