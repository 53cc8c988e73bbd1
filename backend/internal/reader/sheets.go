package reader

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"osagent/backend/internal/reader/grid"
	"osagent/backend/internal/reader/markup"
	"osagent/backend/internal/reader/office"
)

// Sheets reads the cells of a workbook. Any file of text is taken as CSV.
func Sheets(ctx context.Context, file *os.File, name string, options Options) (sheets []grid.Sheet, err error) {
	from, err := open(file, name, options)
	if err != nil {
		return nil, err
	}
	notTable := from.fail(ErrUnsupported, "is not a CSV, TSV or XLSX file. Save its table as one")
	switch from.kind {
	case CSV, Text, "":
		from.kind = CSV
		sheet, err := from.csv()
		return []grid.Sheet{sheet}, from.explain(err)
	case XLSX:
		archive, kind, err := from.archive(ctx)
		if err == nil && kind != XLSX {
			return nil, notTable
		} else if err == nil {
			sheets, err = archive.Workbook()
		}
		return sheets, cmp.Or(ctx.Err(), from.explain(err))
	}
	return nil, notTable
}

func (s source) csv() (grid.Sheet, error) {
	text, notes, err := s.text()
	if err != nil {
		return grid.Sheet{}, err
	}
	likely := byte(',')
	if extension := strings.ToLower(filepath.Ext(s.name)); extension == ".tsv" || extension == ".tab" {
		likely = '\t'
	}
	sheet, err := grid.CSV(text, likely)
	sheet.Notes = notes
	return sheet, err
}

func readCSV(from source) (Document, error) {
	sheet, err := from.csv()
	if errors.As(err, new(*Error)) {
		return Document{}, err
	} else if err != nil { // it can still be read as the text that it is
		document, textErr := readText(from)
		document.Notes = append(document.Notes, "Read as plain text, since "+err.Error()+".")
		return document, textErr
	}
	return sheetDocument([]grid.Sheet{sheet})
}

func readWorkbook(archive *office.Archive) (Document, error) {
	sheets, err := archive.Workbook()
	if err != nil {
		return Document{}, err
	}
	return sheetDocument(sheets)
}

func sheetDocument(sheets []grid.Sheet) (document Document, err error) {
	length := 0
	for i, sheet := range sheets {
		var out markup.Text
		for _, table := range sheet.Tables(0) {
			writeTable(&out, table)
		}
		if length += len(out.String()); out.Err() != nil || length > markup.MaxBytes {
			return Document{}, markup.ErrTooLong
		}
		section, prefix := Section{Text: out.String()}, ""
		if sheet.Name != "" {
			section.Place = Place{Unit: "sheet", Number: i + 1, Name: sheet.Name}
			prefix = sheet.Name + ": "
		}
		if section.Text != "" {
			document.Sections = append(document.Sections, section)
		}
		for _, note := range sheet.Notes {
			document.Notes = append(document.Notes, prefix+note)
		}
	}
	return document, nil
}

func writeTable(out *markup.Text, table grid.Table) {
	remarks := func(rows []grid.Row) {
		for _, row := range rows {
			out.Paragraph(strings.Join(slices.DeleteFunc(row.Shown(0), func(text string) bool { return text == "" }), "\t"))
		}
	}
	remarks(table.Above)
	width, names := table.Right-table.Left, table.Header.Shown(table.Left)
	out.Header(append(names, make([]string, width-len(names))...))
	for row := range table.Rows() {
		if out.Row(row.Shown(table.Left), width); out.Err() != nil {
			return
		}
	}
	remarks(table.Below)
}
