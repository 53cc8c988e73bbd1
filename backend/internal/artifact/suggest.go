package artifact

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
)

// CreateHint shows a small model the call, which it seldom finds by itself.
const CreateHint = `[Make each DOCX, XLSX, PPTX or PDF file with a tool call like this: ` +
	`{"name":"use_tool","arguments":{"name":"artifact_create","arguments":{"path":"report.docx","content":"# Title\n\nYour Markdown"}}}]`

// TableHint leads from an attached table to a document of it. Without it, a small model only says that it has made one.
func TableHint(path string) string {
	name := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) + "-summary.xlsx"
	return fmt.Sprintf(`[Never retype or add up rows. A report or slides can take them the same way, with "content" too, and "sql" chooses some. `+
		`For a spreadsheet, reply with this tool call alone: `+
		`{"name":"use_tool","arguments":{"name":"artifact_create","arguments":{"path":%q,"data":%q,"totals":true,"chart":"bar"}}}]`, name, path)
}

// AsksForDocument guesses from a message's English words, so that no other message pays for the hints.
// It looks for a verb of making and then a kind of file, but not one that is there already, as in "this spreadsheet".
func AsksForDocument(message string) bool {
	const (
		verbs    = "make create write build draft prepare produce generate give turn convert export save put draw want need"
		kinds    = "docx xlsx pptx pdf excel spreadsheet workbook powerpoint slides deck presentation chart one-page"
		existing = "this these that the my our your attached from in"
	)
	among := func(list string) func(string) bool {
		return func(word string) bool { return slices.Contains(strings.Fields(list), word) }
	}
	words := strings.FieldsFunc(strings.ToLower(message[:min(len(message), 2000)]), func(r rune) bool { return !unicode.IsLetter(r) && r != '-' })
	for i, word := range words {
		isKind := among(kinds)(word) || word == "word" && i+1 < len(words) && among("doc document file")(words[i+1])
		if isKind && slices.ContainsFunc(words[max(i-15, 0):i], among(verbs)) &&
			(among("a an as into to")(words[i-1]) || !slices.ContainsFunc(words[max(i-2, 0):i], among(existing))) {
			return true
		}
	}
	return false
}
