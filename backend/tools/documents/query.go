package documents

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"osagent/backend/agent"
	"osagent/backend/internal/reader/view"
	"osagent/backend/internal/report"
	"osagent/backend/internal/tables"
	"osagent/internal/prose"
)

type queryInput struct {
	Path    string `json:"path"`
	SQL     string `json:"sql,omitempty" jsonschema:"one SQLite SELECT; leave out to see the columns"`
	Decimal string `json:"decimal,omitempty" jsonschema:"point or comma, only if a result asks"`
	Dates   string `json:"dates,omitempty" jsonschema:"dmy or mdy, only if a result asks"`
	Header  int    `json:"header,omitempty" jsonschema:"the header's row, only if a result asks"`
}

// NewQuery returns query_table, which runs read-only SQL over a CSV file or a workbook.
func NewQuery(files FS, options Options) agent.Tool {
	const maxRows, sampleRows = 1000, 3
	budget := report.Budget(options.MaxOutput)
	return agent.NewTool(agent.Definition[queryInput]{
		Name:        "query_table",
		Description: `Compute totals, counts and filters over a CSV, TSV or XLSX file with SQL. A CSV's table is "data", and a sheet's is its name.`,
		Keywords:    "sum average add group sort rows columns spreadsheet excel workbook calculate analyse",
		About:       agent.About{Group: "Files", Risk: agent.ReadOnly, Summary: "Work out totals from a CSV file or a spreadsheet, with SQL."},
		Effects: func(in queryInput) agent.Effects {
			name, _ := view.Split(in.Path)
			return reads(files, name)
		},
		Run: func(ctx context.Context, in queryInput, _ io.Writer) agent.Result {
			name, _ := view.Split(in.Path)
			return withFile(files, name, func(file *os.File) agent.Result {
				book, err := tables.Open(ctx, file, name, tables.Options{Options: options.reading(), Decimal: in.Decimal, Dates: in.Dates, Header: in.Header})
				if err != nil {
					return agent.Fail(err.Error())
				}
				if strings.TrimSpace(in.SQL) == "" {
					return shown(report.Clip(book.Describe(sampleRows), budget), "columns")
				}
				result, err := book.Query(ctx, in.SQL, maxRows)
				if errors.Is(err, tables.ErrAmbiguous) {
					return agent.Fail(err.Error() + ". Do not guess: unless the user has said which, ask")
				} else if err != nil {
					return agent.Fail(report.Clip(err.Error(), budget))
				}
				return answer(result, budget)
			})
		},
	})
}

func answer(result tables.Result, budget int) agent.Result {
	var notes string
	for _, note := range result.Notes {
		notes += "\n[" + note + "]"
	}
	notes = report.Clip(notes, budget/3)
	text, count := result.Markdown(budget - len(notes))
	text, summary := report.Clip(text, budget-len(notes)), prose.Count(count, "row")
	if count == 0 {
		text += "\n[No rows.]"
	} else if result.More || count < len(result.Rows) {
		text, summary = text+fmt.Sprintf("\n[Only the first %s. Use GROUP BY, WHERE, or LIMIT with OFFSET.]", summary), "first "+summary
	}
	return shown(text+notes, summary)
}

func shown(text, summary string) agent.Result {
	return agent.Result{Content: text, Display: agent.Display{Summary: summary, Text: text}}
}
