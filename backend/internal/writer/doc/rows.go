package doc

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"osagent/backend/internal/reader/grid"
	"osagent/backend/internal/reader/view"
	"osagent/backend/internal/tables"
)

func (b *builder) open() (err error) {
	if b.book != nil {
		return nil
	} else if b.Data == "" {
		return errors.New("a query needs data, the path of a CSV or XLSX file")
	}
	name, _ := view.Split(b.Data)
	file, err := b.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	b.book, err = tables.Open(b.ctx, file, name, b.Options)
	return err
}

func (b *builder) whole() (*Table, error) {
	if err := b.open(); err != nil {
		return nil, err
	}
	_, part := view.Split(b.Data)
	return b.computed(b.book.Whole(b.ctx, strings.TrimPrefix(part, "sheet="), maxSheetCells))
}

func (b *builder) query(sql string) (*Table, error) {
	if err := b.open(); err != nil {
		return nil, err
	}
	typed, err := b.book.Select(b.ctx, sql, b.cellsLeft)
	if err == nil && len(typed.Rows) == 0 {
		typed.Notes = append(typed.Notes, fmt.Sprintf("The query %.200q gave no rows.", sql))
	}
	for i, name := range typed.Columns {
		typed.Columns[i] = headingFor(name)
	}
	return b.computed(typed, err)
}

var aggregate = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(?:round\()?(sum|total|avg|min|max|count)\("?([^()"]+)"?\)(?:, *\d\))?$`)
})

// headingFor turns such as SUM("Revenue") or total_sales into a heading for people.
func headingFor(name string) string {
	if match := aggregate().FindStringSubmatch(name); match != nil {
		word := map[string]string{"avg": "Average ", "min": "Min ", "max": "Max ", "count": "Count of "}[strings.ToLower(match[1])]
		name = strings.TrimSuffix(word+match[2], " of *")
	}
	letters := []rune(strings.ReplaceAll(name, "_", " "))
	if len(letters) > 0 && name == strings.ToLower(name) {
		letters[0] = unicode.ToUpper(letters[0])
	}
	return string(letters)
}

func (b *builder) computed(typed tables.Typed, err error) (*Table, error) {
	if err != nil {
		return nil, err
	}
	table := NewTable(typed)
	b.Notes, b.Computed = append(b.Notes, typed.Notes...), append(b.Computed, table)
	return table, nil
}

var valueQuery = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?is)\{\{\s*((?:select|with)\s.*?)\}\}`) })

// fillValues puts its result in place of each {{SELECT …}}.
func (b *builder) fillValues(markdown string) (filled string, err error) {
	const mostQueries = 200
	filled = valueQuery().ReplaceAllStringFunc(markdown, func(whole string) string {
		if err = cmp.Or(err, b.open()); err == nil && len(b.Values) == mostQueries {
			err = fmt.Errorf("the text can hold %d queries", mostQueries)
		}
		if err != nil {
			return ""
		}
		sql := strings.TrimSpace(whole[2 : len(whole)-2])
		var typed tables.Typed
		if typed, err = b.book.Select(b.ctx, sql, maxPageCells); err == nil && (len(typed.Rows) != 1 || len(typed.Columns) != 1) {
			err = fmt.Errorf("{{%.200s}} must give one value, and gives %d rows of %d", sql, len(typed.Rows), len(typed.Columns))
		}
		if err != nil {
			return ""
		}
		shown := strings.Join(strings.Fields(NewTable(typed).Shown()[1][0].String()), " ")
		b.Notes, b.Values = append(b.Notes, typed.Notes...), append(b.Values, shown)
		return asEntities(shown)
	})
	return filled, err
}

// asEntities keeps data from being read as Markdown, or as a formula.
func asEntities(text string) string {
	var out strings.Builder
	for _, r := range text {
		if r < unicode.MaxASCII && !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != ' ' {
			fmt.Fprintf(&out, "&#%d;", r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// fenced reads a fence that holds a query, a Markdown table or CSV.
func (b *builder) fenced(text string) (*Table, error) {
	if first, _, _ := strings.Cut(strings.ToLower(strings.Join(strings.Fields(text), " ")), " "); first == "select" || first == "with" {
		return b.query(text)
	}
	if drafts := parse(text).drafts; len(drafts) == 1 && drafts[0].Kind == Rows {
		return b.written(drafts[0])
	}
	rows, err := Split(text)
	if err != nil || len(rows) == 0 {
		return nil, errors.New("a chart, sql or csv block holds a SELECT, a Markdown table, or lines of comma-separated values")
	}
	return b.written(plainDraft(rows))
}

// Split reads the rows of a Markdown table, or of comma-separated values.
func Split(text string) (rows [][]string, err error) {
	if strings.HasPrefix(strings.TrimSpace(text), "|") {
		for line := range strings.Lines(text) {
			if line = strings.TrimSpace(line); strings.Trim(line, "|-: ") != "" {
				cells := strings.Split(strings.TrimSuffix(strings.TrimPrefix(line, "|"), "|"), "|")
				for i := range cells {
					cells[i] = strings.TrimSpace(cells[i])
				}
				rows = append(rows, cells)
			}
		}
		return rows, nil
	}
	sheet, err := grid.CSV(text, ',')
	if err != nil {
		return nil, err
	}
	for row := range sheet.Rows {
		rows = append(rows, row.Shown(0))
	}
	return rows, nil
}

func plainDraft(rows [][]string) draft {
	d := draft{source: rows}
	for _, row := range rows {
		var cells []Text
		for _, cell := range row {
			cells = append(cells, Plain(cell))
		}
		d.cells = append(d.cells, cells)
	}
	return d
}

// written types the cells that the model wrote. On a page they are shown as it wrote them.
func (b *builder) written(d draft) (*Table, error) {
	const mostColumns = 1000
	width := len(slices.MaxFunc(d.cells, func(a, b []Text) int { return len(a) - len(b) }))
	if width == 0 || width > mostColumns {
		return nil, fmt.Errorf("a table has 1 to %d columns, and this has %d", mostColumns, width)
	}
	texts, unasked := make([][]string, len(d.cells)), false
	formula := func(row, column int) string {
		source := strings.Trim(d.source[row][column], "`")
		if inner, bold := strings.CutPrefix(source, "**"); bold {
			source = strings.TrimSuffix(inner, "**")
		}
		formula, is := strings.CutPrefix(source, "=")
		if unasked = unasked || is && b.Workbook && !b.Formulas; !is || !b.Formulas || !b.Workbook || row == 0 {
			return ""
		}
		return formula
	}
	for i, row := range d.cells {
		texts[i] = make([]string, width)
		for j, cell := range row {
			if formula(i, j) == "" {
				texts[i][j] = strings.TrimSpace(cell.String())
			}
		}
	}
	typed, err := tables.Type(texts[0], texts[1:], b.Options)
	if err != nil {
		return nil, err
	}
	table := NewTable(typed)
	for i, row := range d.cells[1:] {
		for j, text := range row {
			if cell := &table.Rows[i][j]; formula(i+1, j) != "" {
				cell.Formula, cell.IsNumber = formula(i+1, j), true // until it is worked out
				table.Columns[j].Numeric, table.Columns[j].Align = true, "right"
			} else if !b.Workbook {
				cell.Rich = text
			}
		}
	}
	for i, align := range d.aligns {
		table.Columns[i].Align = cmp.Or(align, table.Columns[i].Align)
	}
	if b.Workbook {
		b.Notes = append(b.Notes, typed.Notes...)
	}
	if unasked {
		b.Notes = append(b.Notes, `Cells that start with "=" are kept as text. Set formulas to make them formulas.`)
	}
	if wrong := table.findTotal(); !b.Totals {
		b.Notes = append(b.Notes, wrong...)
	}
	return table, nil
}
