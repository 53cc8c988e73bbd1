package office

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"osagent/backend/internal/reader/grid"
)

const (
	// maxCells and maxText keep a workbook within about 400 MB of memory.
	maxCells   = 10_000_000
	maxText    = 128 << 20
	maxColumns = 16384 // as in Excel
)

// ErrTooManyCells means that a workbook is too large to hold.
var ErrTooManyCells = errors.New("it has more than 10 million cells or 128 MB of text")

type workbook struct {
	*Archive
	shared  []string
	formats []*grid.Format
	// general is the format of a cell that has none.
	general     *grid.Format
	cells, text int
}

// Workbook reads the sheets of an XLSX file, with each formula's last result.
func (a *Archive) Workbook() ([]grid.Sheet, error) {
	links, err := a.links(a.Main)
	if err != nil {
		return nil, err
	}
	root, rootErr := a.tree(a.Main)
	styles, stylesErr := a.tree(links.first("styles"))
	if err := cmp.Or(rootErr, stylesErr); err != nil {
		return nil, err
	}
	w := &workbook{Archive: a, general: grid.ParseFormat("General", false), formats: cellFormats(styles, root.child("workbookPr").flag("date1904"))}
	err = a.each(links.first("sharedStrings"), []string{"si"}, func(item *node) error {
		w.shared = append(w.shared, richText(item))
		return w.hold(1, len(w.shared[len(w.shared)-1]))
	})
	if err != nil {
		return nil, err
	}
	var sheets []grid.Sheet
	for i, entry := range root.child("sheets").all("sheet") {
		sheet, err := w.sheet(links.byID[entry.linkID()])
		if err != nil {
			return nil, err
		}
		if sheet.Name = cmp.Or(entry.attr("name"), fmt.Sprint("Sheet", i+1)); strings.HasSuffix(entry.attr("state"), "idden") {
			sheet.Notes = append(sheet.Notes, "This sheet is hidden.")
		}
		sheets = append(sheets, sheet)
	}
	return sheets, nil
}

func (w *workbook) hold(cells, text int) error {
	if w.cells, w.text = w.cells+cells, w.text+text; w.cells > maxCells || w.text > maxText {
		return ErrTooManyCells
	}
	return nil
}

func cellFormats(styles *node, from1904 bool) (formats []*grid.Format) {
	codes := map[int]string{}
	for _, format := range styles.child("numFmts").all("numFmt") {
		codes[format.number("numFmtId", 0)] = format.attr("formatCode")
	}
	parsed := map[int]*grid.Format{}
	for _, style := range styles.child("cellXfs").all("xf") {
		id := style.number("numFmtId", 0)
		if parsed[id] == nil {
			parsed[id] = grid.ParseFormat(cmp.Or(codes[id], builtInFormat(id)), from1904)
		}
		formats = append(formats, parsed[id])
	}
	return formats
}

// builtInFormat returns a code of the same meaning as one that files give only by number.
func builtInFormat(id int) string {
	switch {
	case id == 1 || id == 3 || id == 37 || id == 38:
		return "0"
	case id == 2 || id == 4 || id == 39 || id == 40:
		return "0.00"
	case id == 9:
		return "0%"
	case id == 10:
		return "0.00%"
	case id >= 18 && id <= 21 || id == 32 || id == 33 || id == 45 || id == 47:
		return "h:mm"
	case id == 46:
		return "[h]:mm"
	case id == 22:
		return "yyyy-mm-dd h:mm"
	case id >= 14 && id <= 17 || id >= 27 && id <= 36 || id >= 50 && id <= 58:
		return "yyyy-mm-dd"
	}
	return "General"
}

// richText leaves out the readings that Japanese text carries, and undoes escapes such as _x000D_.
func richText(item *node) string {
	text := item.child("t").content()
	var runs line
	for _, run := range item.all("r") {
		align := run.child("rPr", "vertAlign").attr("val")
		runs.add(run.joined("t", ""), look{raised: align == "superscript", lowered: align == "subscript"})
	}
	text += runs.String()
	var plain strings.Builder
	for {
		before, after, found := strings.Cut(text, "_x")
		if !found {
			return plain.String() + text
		}
		plain.WriteString(before)
		if code, err := strconv.ParseUint(after[:min(len(after), 4)], 16, 16); err == nil && len(after) > 4 && after[4] == '_' {
			plain.WriteRune(rune(code))
			text = after[5:]
		} else {
			plain.WriteString("_x")
			text = after
		}
	}
}

func (w *workbook) sheet(part string) (grid.Sheet, error) {
	var rows []grid.Row
	number, hidden, uncalculated := 0, 0, 0
	err := w.each(part, []string{"row", "mergeCell"}, func(n *node) error {
		if n.name == "mergeCell" {
			return w.fillDown(rows, n.attr("ref"))
		}
		number = n.number("r", number+1)
		row, column, text := grid.Row{Number: number}, -1, 0
		for _, c := range n.children {
			column++
			if at, _, valid := address(c.attr("r")); valid {
				column = at
			}
			cell, err := w.cell(c)
			if err != nil {
				return err
			}
			if formula := c.child("f"); formula != nil && cell.Text == "" && c.attr("t") != "str" {
				uncalculated++
				cell = grid.Cell{Text: "=" + formula.content()}
			} else if formula != nil {
				row.Sums = row.Sums || sumsAbove(formula.content(), column, number)
			}
			if cell.Text == "" || column >= maxColumns {
				continue
			}
			row.Cells = append(row.Cells, make([]grid.Cell, max(column+1-len(row.Cells), 0))...)
			if row.Cells[column] = cell; c.attr("t") != "s" {
				text += len(cell.Text)
			}
		}
		if len(row.Cells) == 0 {
			return nil
		}
		if rows = append(rows, row); n.flag("hidden") {
			hidden++
		}
		return w.hold(cap(row.Cells)+2, text)
	})
	sheet := grid.Sheet{Rows: slices.Values(rows)}
	if hidden > 0 {
		sheet.Notes = append(sheet.Notes, fmt.Sprintf("Rows that are hidden or filtered out (%d) are included.", hidden))
	}
	if uncalculated > 0 {
		sheet.Notes = append(sheet.Notes, fmt.Sprintf("Formulas that were saved without a result (%d) are shown as written. Open the file in a spreadsheet and save it to get them.", uncalculated))
	}
	return sheet, err
}

func (w *workbook) cell(c *node) (grid.Cell, error) {
	value := c.child("v").content()
	switch kind := c.attr("t"); {
	case kind == "inlineStr":
		value = richText(c.child("is"))
	case value == "":
	case kind == "s":
		at, err := strconv.Atoi(value)
		if err != nil || at < 0 || at >= len(w.shared) {
			return grid.Cell{}, fmt.Errorf("the text of cell %s is missing", c.attr("r"))
		}
		value = w.shared[at]
	case kind == "b" && value == "0":
		value = "FALSE"
	case kind == "b":
		value = "TRUE"
	case kind == "" || kind == "n":
		if style := c.number("s", 0); style >= 0 && style < len(w.formats) {
			return w.formats[style].Cell(value), nil
		}
		return w.general.Cell(value), nil
	}
	return grid.Cell{Text: strings.TrimSpace(value)}, nil
}

// address reads one such as "$B3" as column 1 and row 3.
func address(reference string) (column, row int, valid bool) {
	reference = strings.ReplaceAll(reference, "$", "")
	digits := strings.TrimLeft(reference, "ABCDEFGHIJKLMNOPQRSTUVWXYZ")
	letters := reference[:len(reference)-len(digits)]
	for _, letter := range letters {
		column = column*26 + int(letter-'A') + 1
	}
	row, err := strconv.Atoi(digits)
	return column - 1, row, err == nil && letters != "" && len(letters) <= 3
}

// sumsAbove reports whether a formula only adds up cells that are above it in its own column.
func sumsAbove(formula string, column, row int) bool {
	if strings.HasPrefix(formula, "SUBTOTAL(") && strings.HasSuffix(formula, "])") { // the last row of one of Excel's tables
		return true
	}
	cells := strings.FieldsFunc(additions.Replace(formula), func(r rune) bool { return strings.ContainsRune("+:,() ", r) })
	return len(cells) > 1 && !slices.ContainsFunc(cells, func(reference string) bool {
		at, above, valid := address(reference)
		return !valid || at != column || above >= row
	})
}

var additions = strings.NewReplacer("SUM(", "(", "SUBTOTAL(9,", "(", "SUBTOTAL(109,", "(")

// fillDown gives a merged label to each of its rows. A number stays in one, or it would be counted again.
func (w *workbook) fillDown(rows []grid.Row, span string) error {
	first, last, _ := strings.Cut(span, ":")
	column, top, valid := address(first)
	_, bottom, _ := address(last)
	at, found := slices.BinarySearchFunc(rows, top, func(row grid.Row, number int) int { return row.Number - number })
	if !valid || !found || column >= len(rows[at].Cells) || rows[at].Cells[column].IsNumber() {
		return nil
	}
	for i := at + 1; i < len(rows) && rows[i].Number <= bottom; i++ {
		missing := max(column+1-len(rows[i].Cells), 0)
		if err := w.hold(missing+1, 0); err != nil {
			return err
		}
		rows[i].Cells = append(rows[i].Cells, make([]grid.Cell, missing)...)
		rows[i].Cells[column] = rows[at].Cells[column]
	}
	return nil
}
