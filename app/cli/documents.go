package cli

import (
	"fmt"
	"os"
	"strings"

	"github.com/rivo/uniseg"

	"osagent/app/stdio"
	"osagent/backend/engine"
	"osagent/backend/protocol"
)

func init() {
	register[documentsCommand](learntGroup, "documents", "Read a document as the model does, or run SQL over a table.")
}

type documentsCommand struct {
	Read  readDocumentCommand `cmd:"" help:"Print a PDF, DOCX, XLSX, PPTX, CSV or HTML file as Markdown."`
	Query queryTableCommand   `cmd:"" help:"Run a SELECT over a CSV, TSV or XLSX file."`
}

type readDocumentCommand struct {
	File string `arg:"" type:"path" help:"The document."`
	listing
}

func (c readDocumentCommand) Run(in invocation) error {
	return in.withEngine(true, func(e *engine.Engine) error {
		progress := func(string) {}
		if stdio.Capable(os.Stderr) {
			progress = stdio.Progress
		}
		progress("Reading")
		document, err := e.Documents().Read(in.ctx, protocol.DocumentRequest{Path: c.File}, func(number, count int) {
			progress(fmt.Sprintf("Reading page %d of %d", number, count))
		})
		if progress(""); err != nil {
			return interruptedOr(in, err)
		} else if c.JSON {
			return stdio.JSON(document)
		}
		var parts []string
		for i, section := range document.Sections {
			if section.Place != "" && (i == 0 || section.Place != document.Sections[i-1].Place) {
				parts = append(parts, "["+section.Place+"]")
			}
			if section.Text != "" {
				parts = append(parts, section.Text)
			}
		}
		if len(parts) > 0 {
			stdio.Say(strings.Join(parts, "\n\n"))
		} else if len(document.Notes) == 0 {
			stdio.Note("It has no text.")
		}
		sayNotes(document.Notes)
		return nil
	})
}

type queryTableCommand struct {
	File    string `arg:"" type:"path" help:"The file. A CSV's table is called data, and a sheet's has its name."`
	SQL     string `arg:"" optional:"" name:"sql" help:"One SELECT, in SQLite's dialect. Without it, the tables are described."`
	Decimal string `placeholder:"point|comma" help:"What 1.234 and 1,234 mean, where the file does not show it."`
	Dates   string `placeholder:"dmy|mdy" help:"What 01/02/2024 means, where the file does not show it."`
	Header  int    `placeholder:"N" help:"The line or row that names the columns, or --header=-1 for none."`
	Limit   int    `placeholder:"N" default:"1000" help:"The most rows to print."`
	listing
}

func (c queryTableCommand) Run(in invocation) error {
	return in.withEngine(true, func(e *engine.Engine) error {
		result, err := e.Documents().Query(in.ctx, protocol.TableQuery{Path: c.File, SQL: c.SQL, Decimal: c.Decimal, Dates: c.Dates, Header: c.Header, Limit: c.Limit})
		switch {
		case err != nil:
			return interruptedOr(in, err)
		case c.JSON:
			return stdio.JSON(result)
		case result.Description != "":
			stdio.Say(result.Description)
			return nil
		}
		stdio.Say(tabulate(result)...)
		if sayNotes(result.Notes); result.More {
			stdio.Note("There are more rows; --limit N prints them.")
		}
		return nil
	})
}

// tabulate puts tabs between the cells, and lines them up for a terminal. No cell is cut, since it may be a figure.
func tabulate(result protocol.TableResult) []string {
	rows, widths := [][]string{result.Columns}, make([]int, len(result.Columns))
	for _, values := range result.Rows {
		row := make([]string, len(values))
		for i, value := range values {
			if value != nil {
				row[i] = *value
			}
		}
		rows = append(rows, row)
	}
	for _, row := range rows {
		for i := range row {
			row[i] = strings.Join(strings.Fields(row[i]), " ")
			widths[i] = max(widths[i], uniseg.StringWidth(row[i]))
		}
	}
	lines, aligned := make([]string, len(rows)), stdio.IsTerminal(os.Stdout)
	for at, row := range rows {
		if lines[at] = strings.Join(row, "\t"); aligned {
			for i := range row {
				row[i] += strings.Repeat(" ", widths[i]-uniseg.StringWidth(row[i]))
			}
			lines[at] = strings.TrimRight(strings.Join(row, "  "), " ")
		}
	}
	return lines
}

func sayNotes(notes []string) {
	for _, note := range notes {
		stdio.Note(note)
	}
}

func interruptedOr(in invocation, err error) error {
	if in.ctx.Err() != nil {
		return errInterrupted
	}
	return err
}
