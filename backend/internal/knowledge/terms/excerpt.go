package terms

import (
	"strings"
	"unicode/utf8"
)

const excerptRunes = 200

// Excerpt returns a line's worth of text, from the sentence that has most of the query.
func (q Query) Excerpt(text string) string {
	starts := make([]string, len(q))
	for i, phrase := range q {
		start, _ := startOf(phrase)
		starts[i] = strings.ReplaceAll(start, " ", "")
	}
	best, most := 0, 0
	for from := 0; from < len(text) && most < len(starts); {
		to := len(text)
		if end := strings.IndexAny(text[from:], "\n.!?。！？"); end >= 0 {
			_, size := utf8.DecodeRuneInString(text[from+end:])
			to = from + end + size
		}
		sentence, found := fold(text[from:to]), 0
		for _, start := range starts {
			if strings.Contains(sentence, start) {
				found++
			}
		}
		if found > most {
			best, most = from, found
		}
		from = to
	}
	for best > 0 && text[best-1] == '.' && text[best] > ' ' { // the dot was inside a number or a name
		best = strings.LastIndexAny(text[:best], " \n") + 1
	}
	line := []rune(strings.Join(strings.Fields(text[best:]), " "))
	if len(line) > excerptRunes {
		line = append(line[:excerptRunes], '…')
	}
	return string(line)
}
