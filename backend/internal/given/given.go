// Package given tells what a chat's model was handed from what it wrote itself. Only in the
// latter can it hide something that it has read, so the former may go out unasked.
package given

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"osagent/backend/internal/netguard"
	"osagent/backend/internal/transcript"
	"osagent/backend/protocol"
)

// URL reports whether the user gave an address, a search found it, or the chat has opened it before.
func URL(log transcript.Log, address *url.URL) bool {
	known := addressesIn(strings.Join(usersWords(log), "\n"))
	results := transcript.Records[protocol.ToolResult](log)
	for _, step := range transcript.Records[protocol.SubagentStep](log) {
		if step.Result != nil {
			results = append(results, *step.Result)
		}
	}
	for _, result := range results {
		known = append(known, result.Links...)
		for _, source := range result.Sources {
			known = append(known, source.URL)
		}
	}
	return slices.ContainsFunc(known, func(text string) bool {
		other, err := netguard.Parse(text)
		return err == nil && essence(other) == essence(address)
	})
}

// essence leaves out what a model changes in copying an address. A page's scripts can read a fragment,
// so that stays, as does the choice of which letters are escaped.
func essence(address *url.URL) string {
	return strings.TrimPrefix(address.Host, "www.") + strings.TrimSuffix(address.EscapedPath(), "/") + "?" + address.RawQuery + "#" + address.EscapedFragment()
}

// addressesIn returns each way to read the words that may be addresses, since a bracket or a full stop may or may not belong to one.
func addressesIn(text string) (found []string) {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune("<>\"`“”，。、「」（）", r)
	}) {
		if !strings.Contains(word, ".") {
			continue
		}
		if scheme := max(strings.LastIndex(word, "(http"), strings.LastIndex(word, "[http")); scheme >= 0 {
			word = word[scheme:]
		} else if scheme := strings.Index(word, "http"); scheme > 0 && strings.Contains(word, "://") {
			word = word[scheme:]
		}
		word = strings.TrimLeft(word, "(['*")
		unanchored, _, _ := strings.Cut(word, "#")
		found = append(found, word, unanchored)
		for range 4 {
			if last := len(word) - 1; last > 0 && strings.ContainsAny(word[last:], ".,;:!?)]'*") {
				word = word[:last]
				found = append(found, word)
			}
		}
	}
	return found
}

// Text reports whether the user wrote this very text, as whole words. Spacing and capitals could spell
// out something else, so they are the user's or else plain: single spaces, and one case throughout.
func Text(log transcript.Log, text string) bool {
	anyCase := ""
	if slices.Contains([]string{strings.ToLower(text), strings.ToUpper(text), cases.Title(language.Und).String(text)}, text) {
		anyCase = "(?i)"
	}
	words, err := regexp.Compile(anyCase + `(^|[^\p{Latin}\d])` + regexp.QuoteMeta(text) + `($|[^\p{Latin}\d])`)
	return err == nil && slices.ContainsFunc(usersWords(log), func(said string) bool {
		return words.MatchString(said) || words.MatchString(strings.Join(strings.Fields(said), " "))
	})
}

func usersWords(log transcript.Log) (said []string) {
	for _, message := range transcript.Records[protocol.UserMessage](log) {
		said = append(said, message.Text)
	}
	for _, answer := range transcript.Records[protocol.Answer](log) {
		said = append(said, answer.Text, answer.Reason)
	}
	return said
}
