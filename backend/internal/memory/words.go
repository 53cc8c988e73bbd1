package memory

import (
	"slices"
	"strings"
	"unicode"

	"osagent/backend/internal/fulltext"
)

// framing is the words in which a model reports what someone said, and denials those that turn it round. Both are English only.
var (
	framing = strings.Fields("user users prefers prefer preference likes wants uses name named called always never lives works favourite favorite don doesn")
	denials = strings.Fields("no not never t cannot without avoid avoids stop dislike dislikes hate hates")
)

// telling has a text's short numbers too.
func telling(text string) []string {
	words := fulltext.Telling(text)
	for _, word := range fulltext.Words(text) {
		if len(word) < 3 && unicode.IsDigit(rune(word[0])) && !slices.Contains(words, word) {
			words = append(words, word)
		}
	}
	return words
}

func content(text string) []string {
	return slices.DeleteFunc(telling(text), func(word string) bool { return slices.Contains(framing, word) })
}

func clauses(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(".,;!?\n", r) })
}

func negated(text string) bool {
	return slices.ContainsFunc(fulltext.Words(text), func(word string) bool { return slices.Contains(denials, word) })
}

func digits(text string) string {
	return string(slices.DeleteFunc([]rune(text), func(r rune) bool { return r < '0' || r > '9' }))
}

// shared counts the words that have their like among others.
func shared(words, others []string) (count int) {
	for _, word := range words {
		if slices.ContainsFunc(others, func(other string) bool { return fulltext.Alike(word, other) }) {
			count++
		}
	}
	return count
}

// lastingCues start the words by which people mark a wish as more than this task's.
const lastingCues = "always|never|now on|in future|in the future|every|each|prefer|i like|i hate|don't|do not|stop|remember|by default|call me|" +
	"immer|nie|künftig|ab jetzt|bevorzug|toujours|jamais|désormais|préf|siempre|nunca|prefier|de ahora|sempre|altijd|nooit|всегда|никогда|предпочит"

// meantToLast reports whether a text has one.
func meantToLast(text string) bool {
	words := " " + strings.Join(fulltext.Words(text), " ")
	starts := func(cue string) bool { return strings.Contains(words, " "+strings.Join(fulltext.Words(cue), " ")) }
	holds := func(cue string) bool { return strings.Contains(text, cue) }
	return slices.ContainsFunc(strings.Split(lastingCues, "|"), starts) || slices.ContainsFunc(strings.Fields("总是 以后 记住 いつも 今後 覚えて 항상 앞으로"), holds)
}
