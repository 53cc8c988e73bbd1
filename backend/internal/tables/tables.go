// Package tables runs read-only SQL over a CSV file or a workbook. It reads numbers and dates as
// people write them, says what it left out, and refuses to guess where a value has two meanings.
package tables

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"osagent/backend/internal/reader"
	"osagent/backend/internal/reader/grid"
	"osagent/backend/internal/reader/markup"
)

// The values of the options, in the order of the two ways.
var (
	decimals   = []string{"point", "comma"}
	dateOrders = []string{"dmy", "mdy"}
)

// csvTable is the name in SQL of a CSV file's table. A workbook's have the names of their sheets.
const csvTable = "data"

// Options settles what a file leaves open. The zero value is usable.
type Options struct {
	reader.Options
	// Decimal is "point" or "comma", and Dates is "dmy" or "mdy".
	Decimal, Dates string
	// Header is the number of the row that names the columns, or -1 for none.
	Header int
}

func (o *Options) check() error {
	if mark := slices.Index([]string{".", ","}, o.Decimal); mark >= 0 {
		o.Decimal = decimals[mark]
	}
	switch o.Decimal, o.Dates = strings.ToLower(o.Decimal), strings.ToLower(o.Dates); {
	case o.Decimal != "" && !slices.Contains(decimals, o.Decimal):
		return fmt.Errorf(`the option decimal is "point" or "comma", not %q`, o.Decimal)
	case o.Dates != "" && !slices.Contains(dateOrders, o.Dates):
		return fmt.Errorf(`the option dates is "dmy" or "mdy", not %q`, o.Dates)
	case o.Header < grid.NoHeader:
		return fmt.Errorf("the option header is a row's number or -1 for none, not %d", o.Header)
	}
	return nil
}

// Book is the tables of one file.
type Book struct {
	tables []*table
	// limits are fields so that a test can reach them quickly.
	limits limits
}

// Open finds a file's tables and the types of their columns.
func Open(ctx context.Context, file *os.File, name string, options Options) (*Book, error) {
	if err := options.check(); err != nil {
		return nil, err
	}
	sheets, err := reader.Sheets(ctx, file, name, options.Options)
	if err != nil {
		return nil, err
	}
	book, taken := &Book{limits: usualLimits}, map[string]bool{}
	for _, sheet := range sheets {
		found := sheet.Tables(options.Header)
		for _, source := range found {
			t := &table{name: csvTable, unit: "line", source: source, notes: slices.Clone(sheet.Notes)}
			if sheet.Name != "" {
				t.name, t.unit = strings.TrimPrefix(tidyName(sheet.Name), "sqlite_"), "row"
			}
			if t.name = unique(t.name, taken); len(found) > 1 {
				t.notes = append(t.notes, fmt.Sprintf("It is one of %d tables there, and has its header in %s %d.", len(found), t.unit, source.Header.Number))
			}
			if err := t.study(ctx, sheet.Name == "", options); err != nil {
				return nil, err
			}
			book.tables = append(book.tables, t)
		}
	}
	if len(book.tables) == 0 {
		return nil, fmt.Errorf("%s has no rows%s", name, map[bool]string{true: " from that header on"}[options.Header > 0])
	}
	return book, nil
}

// FirstTable returns the name that SQL knows it by.
func (b *Book) FirstTable() string { return b.tables[0].name }

// Describe words each table's columns, its first so many rows as a query gets them, and its notes.
func (b *Book) Describe(rows int) string {
	var out markup.Text
	for _, t := range b.tables {
		lines := []string{t.signature()}
		if t.doubt != "" {
			lines = append(lines, "It cannot be queried: "+t.doubt+".")
		}
		lines = append(lines, t.notes...)
		sample := [][]string{nil}
		for _, c := range t.columns {
			if sample[0], lines = append(sample[0], c.name), append(lines, c.notes...); c.doubt != "" {
				lines = append(lines, quoteName(c.name)+" is ambiguous: "+c.doubt+".")
			}
		}
		for row := range t.source.Rows() {
			if len(sample) > rows {
				break
			} else if !t.totals[row.Number] {
				sample = append(sample, t.preview(row))
			}
		}
		if out.Paragraph(strings.Join(lines, "\n")); len(sample) > 1 {
			out.Table(sample)
		}
	}
	return out.String()
}

func (t *table) preview(row grid.Row) (cells []string) {
	for _, c := range t.columns {
		v := c.value(row.At(c.at))
		if v.kind == numberType {
			v.text = grid.Plain(v.number)
		}
		if short := fmt.Sprintf("%.80s", v.text); short != v.text {
			v.text = short + "…"
		}
		cells = append(cells, v.text)
	}
	return cells
}

func (t *table) signature() string {
	var columns []string
	for _, c := range t.columns {
		columns = append(columns, quoteName(c.name)+" "+c.kind)
	}
	return fmt.Sprintf("Table %s, rows: %d, columns: %s", quoteName(t.name), t.rows, strings.Join(columns, ", "))
}

// Hint leads a model from a file's rows to the tool that computes over them. Table is a sheet's name, or empty for CSV.
func Hint(path, table string) string {
	name := csvTable
	if table != "" && table != csvTable {
		name = quoteName(tidyName(table))
	}
	return fmt.Sprintf(`[Never add up or count rows yourself. For that, reply with this tool call alone, with your SQL in it: `+
		`{"name":"use_tool","arguments":{"name":"query_table","arguments":{"path":%q,"sql":%q}}}]`, path, "SELECT ... FROM "+name)
}

// Cells counts those of all the tables.
func (b *Book) Cells() (count int) {
	for _, t := range b.tables {
		count += t.rows * len(t.columns)
	}
	return count
}
