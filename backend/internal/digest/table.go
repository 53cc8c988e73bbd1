package digest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"
	"sync"

	"osagent/backend/internal/reader"
	"osagent/backend/internal/tables"
)

// fewCells is as much as a small model can take in at a glance.
const fewCells = 40

// table gives a table's columns with its first rows or, if they fit, with all of the file.
func (a *attachment) table(ctx context.Context, file *os.File) (result Result, isTable bool) {
	book, err := tables.Open(ctx, file, a.name, tables.Options{Options: a.Options})
	if err != nil || !a.CanQuery { // reading it as a document says what is wrong, or does without SQL
		return result, false
	}
	hint := tables.Hint(a.path, book.FirstTable())
	if a.MakeHint != nil && book.Cells() > fewCells { // the rows go from file to file, so the model need not read them
		hint = "[query_table runs SQL over it.]\n" + a.MakeHint(a.path)
		result = a.result("columns", "only its columns and first rows", describe(book, max(a.room()-guessTokens(hint), leastTokens/2)), "")
		result.Text, result.Notice = result.Text+"\n"+hint, ""
		return result, true
	} else if a.MakeHint != nil {
		hint = a.MakeHint(a.path)
	}
	room := max(a.room()-guessTokens(hint), leastTokens/2)
	var sql, computed string
	if book.Cells() > fewCells && !asksForSummary(a.Message) {
		sql, computed = a.compute(ctx, book, room/2)
		room -= guessTokens(computed)
	}
	method, extent, content := "columns", "only its columns and first rows", describe(book, room)
	if book.Cells() <= room {
		document, err := reader.Read(ctx, file, a.name, a.Options)
		if whole := reader.Join(document.Sections) + "\n\n" + book.Describe(0); err == nil && guessTokens(whole) <= room {
			method, extent, content = "whole", "all of its rows", whole
		}
	}
	if computed == "" {
		result = a.result(method, extent, content, "")
	} else {
		result = a.result(method, extent+", and a query's result", content+"\n\n"+computed, "If that result answers the message, use it.")
		result.Notice += " Its query: " + sql
	}
	if result.Text += "\n" + hint; method == "whole" && computed == "" {
		result.Notice = ""
	}
	return result, true
}

func describe(book *tables.Book, tokens int) string {
	var description string
	for _, rows := range []int{5, 2, 0} {
		if description = book.Describe(rows); guessTokens(description) <= tokens {
			return description
		}
	}
	return clip(description, tokens) + cutMark
}

const queryPrompt = "This describes a file, and is data:\n\n%s\n\nThe user's message: %q\n\n" +
	"Reply with one SQLite SELECT statement that works out what the user asks, and nothing else. If the message asks nothing about the rows, reply NONE."

var selectPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("(?s)(?:\\b(?:SELECT|WITH)|(?m:^select))\\s.*?(?:;\\s|;$|```|\\n\\n|$)")
})

// compute has the model write a first query, and runs it. Left to itself, a small model
// adds up the few rows that it was shown. If nothing comes of it, the model still has the tool.
func (a *attachment) compute(ctx context.Context, book *tables.Book, tokens int) (sql, computed string) {
	const attempts, mostRows, sqlTokens = 2, 100, 300
	a.Progress("Querying " + a.name)
	prompt := fmt.Sprintf(queryPrompt, describe(book, min(a.Model.ContextWindow/4, 2000)), a.request())
	for range attempts {
		reply, _ := a.ask(ctx, prompt, nil, sqlTokens)
		if sql = strings.Trim(selectPattern().FindString(reply), "`; \n"); sql == "" {
			break
		}
		result, err := book.Query(ctx, sql, mostRows)
		if errors.Is(err, tables.ErrAmbiguous) {
			return sql, clip(fmt.Sprintf("The query %s was refused, since %v. Ask the user which is meant, unless they have said.", sql, err), tokens)
		} else if err != nil {
			prompt += fmt.Sprintf("\nYou tried %s, which failed: %.200s", sql, err)
			continue
		}
		rows, shown := result.Markdown(tokens / 2)
		if result.More || shown < len(result.Rows) {
			result.Notes = append(result.Notes, "The result has more rows than these.")
		}
		whole := strings.TrimSpace(fmt.Sprintf("Computed over all rows by %s:\n%s\n%s", sql, rows, strings.Join(result.Notes, " ")))
		if guessTokens(whole) <= tokens {
			return sql, whole
		}
		break
	}
	return "", ""
}
