package digest

import (
	"context"
	"os"

	"osagent/backend/internal/reader"
	"osagent/backend/internal/tables"
)

// table gives a table's columns with its first rows or, if they fit, with all of the file.
func (a *attachment) table(ctx context.Context, file *os.File) (result Result, isTable bool) {
	book, err := tables.Open(ctx, file, a.name, tables.Options{Options: a.Options})
	if err != nil || !a.CanQuery { // reading it as a document says what is wrong, or does without SQL
		return result, false
	}
	hint := tables.Hint(a.path, book.FirstTable())
	room := max(a.room()-guessTokens(hint), leastTokens/2)
	if book.Cells() <= room {
		document, err := reader.Read(ctx, file, a.name, a.Options)
		if whole := reader.Join(document.Sections) + "\n\n" + book.Describe(0); err == nil && guessTokens(whole) <= room {
			result = a.result("whole", "all of its rows", whole, "")
			result.Text, result.Notice = result.Text+"\n"+hint, ""
			return result, true
		}
	}
	description := book.Describe(0)
	for _, rows := range []int{5, 2} {
		if longer := book.Describe(rows); guessTokens(longer) <= room {
			description = longer
			break
		}
	}
	if short := clip(description, room); short != description {
		description = short + cutMark
	}
	result = a.result("columns", "only its columns and first rows", description, "")
	result.Text, result.Notice = result.Text+"\n"+hint, result.Notice+" It can compute over all rows with SQL."
	return result, true
}
