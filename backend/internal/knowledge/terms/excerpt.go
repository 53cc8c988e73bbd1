package terms

import (
	"strings"
	"unicode"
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
	if _, rest, _ := strings.Cut(text, "\n"); strings.HasPrefix(text, "#") && strings.TrimSpace(rest) != "" {
		text = rest // a heading is shown apart
	}
	best, most := 0, 0
	for from := 0; from < len(text) && most < len(starts); {
		to := len(text)
		if end := strings.IndexFunc(text[from:], endsSentence); end >= 0 {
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
	return lineOf(text[best:])
}

func endsSentence(r rune) bool {
	return r == '\n' || r == '.' || r == '!' || r == '?' || r == '。' || r == '！' || r == '？'
}

func lineOf(text string) string {
	var line strings.Builder
	line.Grow(excerptRunes)
	length, spaced := 0, false
	for _, r := range strings.TrimSpace(text) {
		if unicode.IsSpace(r) {
			if spaced {
				continue
			}
			r = ' '
		}
		if length++; length > excerptRunes {
			return line.String() + "…"
		}
		spaced = r == ' '
		line.WriteRune(r)
	}
	return line.String()
}
