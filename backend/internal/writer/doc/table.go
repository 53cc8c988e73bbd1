package doc

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"

	"osagent/backend/internal/reader/grid"
	"osagent/backend/internal/tables"
)

// Table has as many cells in each row as it has columns.
type Table struct {
	// Name is for its sheet.
	Name    string   `json:"name,omitempty"`
	Columns []Column `json:"columns"`
	Rows    [][]Cell `json:"rows"`
	// Total means that the last row adds up the others.
	Total bool `json:"total,omitempty"`
}

// Column is a name, and how the cells under it are shown.
type Column struct {
	Name    string `json:"name"`
	Numeric bool   `json:"numeric,omitempty"`
	// Align is "left", "center" or "right".
	Align  string `json:"align"`
	Format Format `json:"format"`
}

// Cell is shown as Rich if it has that, and otherwise as its value.
type Cell struct {
	tables.Value
	Rich Text `json:"rich,omitempty"`
	// Formula has no leading "=".
	Formula string `json:"formula,omitempty"`
}

// Format is how numbers are written.
type Format struct {
	Decimals int    `json:"decimals,omitempty"`
	Grouped  bool   `json:"grouped,omitempty"`
	Comma    bool   `json:"comma,omitempty"`
	Unit     string `json:"unit,omitempty"`
}

func isCurrency(unit string) bool {
	return strings.ContainsFunc(unit, func(r rune) bool { return unicode.Is(unicode.Sc, r) })
}

// Affixes returns what stands before and after the digits.
func (f Format) Affixes() (before, after string) {
	switch {
	case f.Unit == "" || f.Unit == "%":
		return "", f.Unit
	case isCurrency(f.Unit) && !f.Comma:
		return f.Unit, ""
	}
	return "", "\u00a0" + f.Unit
}

// Show writes a number.
func (f Format) Show(number float64) string {
	if f.Unit == "%" {
		number *= 100
	}
	scale := math.Pow10(f.Decimals)
	scaled, _ := strconv.ParseFloat(grid.Plain(math.Abs(number)*scale), 64) // so that a half goes up, as in a spreadsheet
	whole, fraction, _ := strings.Cut(strconv.FormatFloat(math.Round(scaled)/scale, 'f', f.Decimals, 64), ".")
	point, mark := ".", ","
	if f.Comma {
		point, mark = mark, point
	}
	for at := len(whole) - 3; f.Grouped && at > 0; at -= 3 {
		whole = whole[:at] + mark + whole[at:]
	}
	if fraction != "" {
		whole += point + fraction
	}
	before, after := f.Affixes()
	if number < 0 && math.Round(scaled) != 0 {
		before = "-" + before
	}
	return before + whole + after
}

// Code is the format as a spreadsheet has it.
func (f Format) Code() string {
	code := "0"
	if f.Grouped {
		code = "#,##0"
	}
	if f.Decimals > 0 {
		code += "." + strings.Repeat("0", f.Decimals)
	}
	quoted := func(text string) string {
		if text == "" || text == "%" {
			return text
		}
		return `"` + strings.NewReplacer(`"`, "", "\u00a0", " ").Replace(text) + `"`
	}
	before, after := f.Affixes()
	return quoted(before) + code + quoted(after)
}

// NewTable chooses each column's format from its values.
func NewTable(typed tables.Typed) *Table {
	t := &Table{Name: typed.Name, Rows: make([][]Cell, len(typed.Rows))}
	for i, values := range typed.Rows {
		t.Rows[i] = make([]Cell, len(typed.Columns))
		for j, value := range values {
			t.Rows[i][j].Value = value
		}
	}
	for i, name := range typed.Columns {
		t.Columns = append(t.Columns, Column{Name: name, Format: Format{Comma: typed.Comma}})
		t.Settle(i)
	}
	return t
}

// Settle chooses a column's format again, after its cells have changed.
func (t *Table) Settle(at int) {
	const usualDecimals, mostDecimals = 2, 6
	c := &t.Columns[at]
	numbers, filled, decimals, largest := 0, 0, 0, 0.0
	for _, row := range t.Rows {
		cell := row[at]
		if cell.IsNumber || !grid.IsMissing(cell.Text) {
			filled++
		}
		if !cell.IsNumber {
			continue
		}
		if numbers++; c.Format.Unit == "" {
			c.Format.Unit = cell.Unit
		}
		number := math.Abs(cell.Number)
		if cell.Unit == "%" {
			number *= 100
		}
		_, fraction, _ := strings.Cut(grid.Plain(number), ".")
		decimals, largest = max(decimals, len(fraction), writtenDecimals(cell.Text)), max(largest, number)
	}
	if decimals > mostDecimals { // a quotient, or a sum with its rounding errors
		decimals = min(max(usualDecimals, usualDecimals-int(math.Floor(math.Log10(largest)))), 15)
	} else if decimals == 1 && (isCurrency(c.Format.Unit) || named(c.Name, moneyWords) && c.Format.Unit == "") {
		decimals = usualDecimals
	}
	c.Numeric, c.Format.Decimals, c.Format.Grouped = numbers*2 > filled, decimals, !t.isLabel(at)
	if c.Align = "left"; c.Numeric && c.Format.Grouped {
		c.Align = "right"
	}
}

// writtenDecimals counts up to two, since three digits after a mark may be thousands.
func writtenDecimals(text string) int {
	after := strings.TrimRightFunc(text[strings.LastIndexAny(text, ".,")+1:], func(r rune) bool { return !unicode.IsDigit(r) })
	if !strings.ContainsAny(text, ".,") || len(after) > 2 {
		return 0
	}
	return len(after)
}

// Shown returns the header and the rows, as a page has them.
func (t *Table) Shown() [][]Text {
	shown := make([][]Text, len(t.Rows)+1)
	for _, c := range t.Columns {
		shown[0] = append(shown[0], Plain(c.Name))
	}
	for i, row := range t.Rows {
		for j, cell := range row {
			shown[i+1] = append(shown[i+1], t.Columns[j].Show(cell))
		}
	}
	return shown
}

// Show returns one of the column's cells, as a page has it.
func (c Column) Show(cell Cell) Text {
	switch {
	case cell.Rich != nil:
		return cell.Rich
	case cell.IsNumber:
		return Plain(c.FormatOf(cell).Show(cell.Number))
	}
	return Plain(cell.Text)
}

// FormatOf keeps a cell's own unit where the column mixes them.
func (c Column) FormatOf(cell Cell) Format {
	if cell.Unit != "" || c.Format.Unit == "%" && cell.Formula == "" {
		c.Format.Unit = cell.Unit
	}
	return c.Format
}

// Body returns the rows without the total.
func (t *Table) Body() [][]Cell {
	if t.Total {
		return t.Rows[:len(t.Rows)-1]
	}
	return t.Rows
}

// RightToLeft reports whether the first column belongs on the right.
func (t *Table) RightToLeft() bool { return RightToLeft(t.Columns[0].Name) }

// Widths returns each column's longest word and longest line, in characters of a Latin font.
func (t *Table) Widths() (least, most []float64) {
	const longestWord = 24
	least, most = make([]float64, len(t.Columns)), make([]float64, len(t.Columns))
	take := func(at int, text string) {
		for line := range strings.Lines(text) {
			most[at] = max(most[at], float64(Width(line)))
		}
		for word := range strings.SplitSeq(text, " ") {
			if EastAsian(word) != "" {
				word = "wrap"
			}
			least[at] = max(least[at], float64(min(Width(word), longestWord)))
		}
	}
	for at, c := range t.Columns {
		take(at, c.Name)
		for _, row := range t.Rows {
			take(at, c.Show(row[at]).String())
		}
		most[at] = max(most[at], least[at])
	}
	return least, most
}

// Width counts a wide character as two.
func Width(text string) int {
	if utf8.RuneCountInString(text) == len(text) {
		return len(text)
	}
	return uniseg.StringWidth(text)
}

// cellPadding is in characters.
const cellPadding = 3

func (t *Table) leastWidth() float64 {
	least, _ := t.Widths()
	return sum(least) + cellPadding*float64(len(least))
}

// Fit shares a width in points among the columns, and lowers the size of type until no word is broken.
func (t *Table) Fit(width, size float64) (widths []float64, fitted float64) {
	const characterWidth, smallest = 0.52, 6.5
	least, most := t.Widths()
	fitted = max(min(size, math.Floor(2*width/t.leastWidth()/characterWidth)/2), smallest)
	spare, wanted := width/(fitted*characterWidth)-t.leastWidth(), sum(most)-sum(least)
	for i := range least {
		widths = append(widths, least[i]+cellPadding+(most[i]-least[i])*min(max(spare, 0)/max(wanted, 1), 1))
	}
	total := sum(widths)
	for i := range widths {
		widths[i] *= width / total
	}
	return widths, fitted
}

func sum(numbers []float64) (total float64) {
	for _, number := range numbers {
		total += number
	}
	return total
}

// named reports whether one of a name's words is in a list.
func named(name, list string) bool {
	var spaced []rune
	for _, r := range name {
		if len(spaced) > 0 && unicode.IsUpper(r) && unicode.IsLower(spaced[len(spaced)-1]) {
			spaced = append(spaced, ' ')
		}
		spaced = append(spaced, r)
	}
	words := strings.FieldsFunc(strings.ToLower(string(spaced)), func(r rune) bool { return !unicode.IsLetter(r) && r != '#' })
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(" "+list+" ", " "+word+" ") })
}
