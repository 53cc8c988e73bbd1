package artifact

import (
	"regexp"
	"sync"
)

// CreateHint shows a small model the call, which it seldom finds by itself.
const CreateHint = `[To make a DOCX, XLSX, PPTX or PDF file or a chart, call use_tool like this, once for each file: ` +
	`{"name":"artifact_create","arguments":{"path":"NAME.docx","content":"MARKDOWN"}}. ` +
	`For rows from a CSV file, add "data":"ITS PATH", and "totals":true or "chart":"bar".]`

var asksForDocument = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?is)\b(make|create|write|build|draft|prepare|produce|generate|give|get|turn|convert|export|save|put|draw|want|need)\b.{0,80}` +
		`\b(docx|xlsx|pptx|pdf|word (doc|document|file)|excel|spreadsheet|workbook|powerpoint|slides|slide deck|presentation|chart|one-page)\b`)
})

// AsksForDocument guesses from a message's English words, so that no other message pays for CreateHint.
func AsksForDocument(message string) bool {
	return asksForDocument().MatchString(message[:min(len(message), 2000)])
}
