package digest

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"osagent/backend/internal/reader"
)

// summaryStems spare a request in the usual cases. Any other wording, in any language, is left to the model.
var summaryStems = []string{
	"summar", "tldr", "tl;dr", "zusammenfass", "résum", "resumen", "resumir", "resumo", "riassu", "samenvat", "sammanfatt", "sammenfat", "oppsummer",
	"streszcz", "streść", "podsumu", "shrň", "shrnut", "özetle", "tiivist", "összefoglal", "rezum", "ringkas", "rangkum", "tóm tắt", "περίληψ", "σύνοψ",
	"резюмир", "краткое содержание", "перескаж", "підсуму", "לסכם", "סיכום", "لخص", "تلخيص", "خلاصه", "सारांश", "สรุป", "总结", "總結", "摘要", "概括", "要約", "요약",
}

// asksForSummary is also true of a message that has no words.
func asksForSummary(message string) bool {
	message = strings.ToLower(message)
	return !strings.ContainsFunc(message, unicode.IsLetter) && !strings.ContainsFunc(message, unicode.IsDigit) ||
		slices.ContainsFunc(summaryStems, func(stem string) bool { return strings.Contains(message, stem) })
}

const consultPrompt = `A user attached a long document, which starts: %q
The user's message: %q

If the user wants a summary, an overview or the main points of the whole document, reply with the one word OVERVIEW.
Otherwise reply with up to 10 words to search the document for, in the document's language, and nothing else.`

// consult asks the model what a message needs. If that fails, the message's own words must do.
func (a *attachment) consult(ctx context.Context) (words string, wantsAll bool) {
	opening := reader.Join(a.document.Sections[:min(len(a.document.Sections), 5)])
	reply, _ := a.ask(ctx, fmt.Sprintf(consultPrompt, fmt.Sprintf("%.200s", opening), a.request()), nil, 60)
	return reply, strings.Contains(reply, "OVERVIEW") || strings.EqualFold(strings.Trim(reply, ".*` "), "overview")
}

// request is the message, cut to leave room in the smallest window.
func (a *attachment) request() string {
	return fmt.Sprintf("%.*s", min(a.Model.ContextWindow/10, 1000), a.Message)
}
