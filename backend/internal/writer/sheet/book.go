// Package sheet makes and changes XLSX workbooks.
package sheet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"osagent/backend/internal/writer/formula"
	"osagent/backend/internal/writer/ooxml"
)

const space = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"

// Book is a workbook that is being changed.
type Book struct {
	*ooxml.Package
	ctx    context.Context
	main   string
	root   *ooxml.Node
	sheets []*worksheet
	styles styles
	// shared has the workbook's strings once they are read, and added those that we have appended to their list.
	strings *ooxml.Node
	shared  []*ooxml.Node
	added   map[string]int
	// steps counts the cells that working out formulas has looked at.
	steps int
	// Notes tell what the model should know of the changes.
	Notes []string
}

type worksheet struct {
	name, part string
	entry      *ooxml.Node
	// The rest is filled by load.
	root    *ooxml.Node
	rows    map[int]*ooxml.Node
	cells   map[formula.Cell]*cell
	order   []formula.Cell
	last    formula.Cell
	changed map[formula.Cell]bool
	// arrays are the ranges that one formula fills.
	arrays []formula.Range
}

type cell struct {
	*ooxml.Node
	// formula is spelt out even if the file shares it with another cell.
	formula string
	state
}

// New returns a workbook that has no sheets yet.
func New(ctx context.Context, title string) *Book {
	const main = "xl/workbook.xml"
	p := ooxml.New(title)
	p.Attach("", "officeDocument", main, "spreadsheetml.sheet.main", ooxml.Header+`<workbook xmlns="`+space+`"><bookViews><workbookView/></bookViews><sheets/></workbook>`)
	p.AddTheme(main)
	return newBook(ctx, p)
}

// Open reads one.
func Open(ctx context.Context, data []byte) (*Book, error) {
	p, err := ooxml.Open(data, "workbook")
	if err != nil {
		return nil, err
	}
	return newBook(ctx, p), p.Err()
}

func newBook(ctx context.Context, p *ooxml.Package) *Book {
	b := &Book{Package: p, ctx: ctx, main: p.Main(), root: p.Root(p.Main()), added: map[string]int{}}
	b.styles.book = b
	for _, entry := range b.root.Child("sheets").Children("sheet") {
		b.sheets = append(b.sheets, &worksheet{name: entry.Attr("name"), part: p.Target(b.main, entry.LinkID()), entry: entry})
	}
	return b
}

// editable returns a part's root, into which markup without a prefix can be put.
func (b *Book) editable(part string) *ooxml.Node { return b.Declared(part, "", space) }

func (b *Book) named(name string) *worksheet {
	if at := slices.IndexFunc(b.sheets, func(s *worksheet) bool { return strings.EqualFold(s.name, name) }); at >= 0 {
		return b.sheets[at]
	}
	return nil
}

// load indexes a sheet's cells, and gives an address to any that go without.
func (b *Book) load(s *worksheet) *worksheet {
	if s.cells != nil {
		return s
	}
	s.root, s.rows, s.cells, s.order, s.last = b.Root(s.part), map[int]*ooxml.Node{}, map[formula.Cell]*cell{}, nil, formula.Cell{}
	if s.changed == nil {
		s.changed = map[formula.Cell]bool{}
	}
	var at formula.Cell
	masters := map[string]formula.Cell{}
	for _, row := range s.root.Child("sheetData").Children("row") {
		at = formula.Cell{Row: cmp.Or(row.Int("r"), at.Row+1)}
		if s.rows[at.Row] = row; row.Attr("r") == "" {
			row.SetAttr("r", strconv.Itoa(at.Row))
		}
		for _, node := range row.Children("c") {
			at.Column++
			if address, valid := formula.ParseCell(node.Attr("r")); valid {
				at.Column = address.Column
			} else {
				node.SetAttr("r", at.String())
			}
			f := node.Child("f")
			c := &cell{Node: node, formula: f.Text()}
			if master, shared := masters[f.Attr("si")]; f.Attr("t") == "shared" && c.formula != "" {
				masters[f.Attr("si")] = at
			} else if shared && f.Attr("t") == "shared" {
				c.formula = formula.Copy(s.cells[master].formula, at.Row-master.Row, at.Column-master.Column)
			}
			s.take(at, c)
		}
	}
	return s
}

func (s *worksheet) take(at formula.Cell, c *cell) {
	if s.cells[at] == nil {
		s.order = append(s.order, at)
	}
	if s.cells[at] = c; c.formula != "" || c.Child("v").Text() != "" || c.Child("is") != nil {
		s.last = formula.Cell{Row: max(s.last.Row, at.Row), Column: max(s.last.Column, at.Column)}
	}
}

// text returns the element that holds a cell's string, if it has one.
func (b *Book) text(c *cell) *ooxml.Node {
	if c.Attr("t") != "s" {
		return c.Child("is")
	}
	at, err := strconv.Atoi(c.Child("v").Text())
	if b.shared == nil {
		b.shared = b.Root(b.Related(b.main, "sharedStrings")).Children("si")
	}
	if err != nil || at < 0 || at >= len(b.shared) {
		return nil
	}
	return b.shared[at]
}

// stored returns a cell's value. It is not known for an error, or for a formula that was saved without one.
func (b *Book) stored(c *cell) (value formula.Value, known bool) {
	if c == nil {
		return value, true
	}
	written := c.Child("v").Text()
	number, err := strconv.ParseFloat(written, 64)
	switch kind := c.Attr("t"); {
	case kind == "s" || kind == "inlineStr":
		return formula.Value{Kind: formula.Text, Text: ooxml.TextOf(b.text(c))}, true
	case kind == "str" && c.Child("v") != nil:
		return formula.Value{Kind: formula.Text, Text: written}, true
	case written == "":
		return value, c.Child("f") == nil
	case kind == "b":
		return formula.Value{Kind: formula.Truth, Number: number}, true
	}
	return formula.Value{Kind: formula.Number, Number: number}, err == nil
}

// share appends a string to the workbook's, and returns its place.
func (b *Book) share(text string) int {
	if at, known := b.added[text]; known {
		return at
	}
	if b.strings == nil {
		if b.Related(b.main, "sharedStrings") == "" {
			b.Attach(b.main, "sharedStrings", "xl/sharedStrings.xml", "spreadsheetml.sharedStrings", ooxml.Header+`<sst xmlns="`+space+`"/>`)
		}
		if b.strings = b.editable(b.Related(b.main, "sharedStrings")); b.strings == nil {
			b.Fail(errors.New("its list of texts is missing. Open it and save it again"))
		}
		b.shared = b.strings.Children("si")
		b.strings.SetAttr("count", "")
		b.strings.SetAttr("uniqueCount", "")
		b.strings.Child("extLst").Remove()
	}
	b.shared = append(b.shared, b.strings.Append(`<si><t xml:space="preserve">`+ooxml.Escape(escapeEscapes(text))+`</t></si>`))
	b.added[text] = len(b.shared) - 1
	return b.added[text]
}

// escapeEscapes keeps a spreadsheet from reading _x0041_ as "A".
func escapeEscapes(text string) string {
	pieces := strings.Split(text, "_x")
	for i := 1; i < len(pieces); i++ {
		rest := pieces[i] + "_"
		if _, err := strconv.ParseUint(rest[:min(len(rest), 4)], 16, 16); err == nil && len(rest) > 4 && rest[4] == '_' {
			pieces[i] = "005F_x" + pieces[i]
		}
	}
	return strings.Join(pieces, "_x")
}

// Outline words each sheet with its first and last rows, or else the cells of one place.
func (b *Book) Outline(place string) (lines []string, err error) {
	const head, tail, mostRows = 4, 2, 200
	if place != "" {
		s, area, err := b.locate(place)
		if err != nil {
			return nil, err
		}
		for row := area.From.Row; row <= min(area.To.Row, s.last.Row) && len(lines) < mostRows; row++ {
			lines = append(lines, b.describe(s, row, area.From.Column, area.To.Column)...)
		}
		return lines, b.Err()
	}
	for _, s := range b.sheets {
		line := fmt.Sprintf("Sheet %q is empty", s.name)
		if b.load(s).last.Row > 0 {
			line = fmt.Sprintf("Sheet %q, A1:%v", s.name, s.last)
		}
		if charts := len(b.Links(b.Related(s.part, "drawing"), "chart")); charts > 0 {
			line += fmt.Sprintf(", charts: %d", charts)
		}
		lines = append(lines, line)
		for row := 1; row <= s.last.Row; row++ {
			if row == head+1 && s.last.Row > 2*(head+tail) {
				lines, row = append(lines, "…"), s.last.Row-tail+1
			}
			lines = append(lines, b.describe(s, row, 1, s.last.Column)...)
		}
	}
	return lines, b.Err()
}

// describe returns no line for an empty row.
func (b *Book) describe(s *worksheet, row, left, right int) []string {
	var parts []string
	for at := (formula.Cell{Row: row, Column: left}); at.Column <= min(right, s.last.Column); at.Column++ {
		c := s.cells[at]
		value, known := b.stored(c)
		text := fmt.Sprintf("%.60s", strings.Join(strings.Fields(value.String()), " "))
		if !known {
			text = cmp.Or(c.Child("v").Text(), "?")
		} else if value.Kind == formula.Number {
			text = b.styles.format(c.Int("s")).Cell(text).Shown()
		}
		if c != nil && c.formula != "" {
			text = fmt.Sprintf("=%.100s → %s", c.formula, text)
		}
		if text != "" {
			parts = append(parts, at.String()+": "+text)
		}
	}
	if len(parts) == 0 {
		return nil
	}
	return []string{strings.Join(parts, " | ")}
}

// Summary names the sheets.
func (b *Book) Summary() string {
	var names []string
	for _, s := range b.sheets {
		names = append(names, s.name)
	}
	return fmt.Sprintf("%s %.100s", map[bool]string{true: "sheet", false: "sheets"}[len(names) == 1], strings.Join(names, ", "))
}
