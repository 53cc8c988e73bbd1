package sheet

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"osagent/backend/internal/tables"
	"osagent/backend/internal/writer/doc"
	"osagent/backend/internal/writer/formula"
	"osagent/backend/internal/writer/ooxml"
)

// locate reads such as "B2", "Sales!B2:C9", "Sales!4" or "Sales".
func (b *Book) locate(place string) (*worksheet, formula.Range, error) {
	place = strings.TrimSpace(place)
	name, address := "", place
	if at := strings.LastIndex(place, "!"); b.named(strings.Trim(place, `'"`)) != nil {
		name, address = place, fmt.Sprint("1:", formula.MaxRows)
	} else if at >= 0 {
		name, address = place[:at], place[at+1:]
	}
	if from, to, isSpan := strings.Cut(address, "-"); strings.Trim(address, "0123456789-") == "" {
		address = from + ":" + map[bool]string{true: to, false: from}[isSpan]
	}
	area, valid := formula.ParseRange(address)
	s := cmp.Or(b.named(strings.Trim(name, `'"`)), b.named(strings.ReplaceAll(strings.Trim(name, "'"), "''", "'")))
	if name == "" && len(b.sheets) == 1 {
		s = b.sheets[0]
	}
	if !valid || s == nil {
		return nil, area, fmt.Errorf("%.60q is no place here. Give a sheet and its cells, as in Sheet!B2 or Sheet!A2:C9. %s", place, b.sheetNames())
	} else if b.load(s).root.Child("sheetData") == nil {
		return nil, area, cmp.Or(b.Err(), fmt.Errorf("the sheet %q has no cells", s.name))
	}
	b.editable(s.part)
	return s, area, nil
}

// Entry is rows as the model typed them, for cells that are already there.
type Entry struct {
	Rows     [][]string
	Formulas bool
	Options  tables.Options
}

// Set writes cells from the first of a place on. Each keeps its style.
func (b *Book) Set(place string, entry Entry) error {
	s, area, err := b.locate(place)
	if err != nil {
		return err
	} else if area.From.Row == 1 && area.To.Row == formula.MaxRows {
		return fmt.Errorf("name the first cell to write, as in %s!A2", s.name)
	}
	if err := b.write(s, area.From, entry, 0); err != nil {
		return err
	}
	b.finish(true)
	return nil
}

// write gives a new cell the style of the same column in the row model, or else of the cell above it.
func (b *Book) write(s *worksheet, from formula.Cell, entry Entry, model int) error {
	const mostCells = 20_000
	for i, row := range entry.Rows {
		for j, text := range row {
			at := formula.Cell{Row: from.Row + i, Column: from.Column + j}
			if at.Row > formula.MaxRows || at.Column > formula.MaxColumns || len(s.changed) >= mostCells {
				return fmt.Errorf("one call writes up to %d cells, within a sheet's edge. For more, add a sheet with data", mostCells)
			}
			c, err := b.open(s, at, cmp.Or(model, at.Row-1))
			if err == nil {
				err = b.put(s, at, c, strings.TrimSpace(text), entry)
			}
			if err != nil {
				return err
			}
			s.take(at, c)
		}
	}
	if used := s.root.Child("dimension"); used != nil {
		area, _ := formula.ParseRange(used.Attr("ref"))
		used.SetAttr("ref", "A1:"+formula.Cell{Row: max(area.To.Row, s.last.Row, 1), Column: max(area.To.Column, s.last.Column, 1)}.String())
	}
	return nil
}

// open returns a cell for writing, which it makes if need be.
func (b *Book) open(s *worksheet, at formula.Cell, model int) (*cell, error) {
	for _, merged := range s.root.Child("mergeCells").Children() {
		if area, _ := formula.ParseRange(merged.Attr("ref")); area.Has(at) && at != area.From {
			return nil, fmt.Errorf("%v is hidden in the merged cells %s. Write to %v", at, merged.Attr("ref"), area.From)
		}
	}
	if len(s.changed) == 0 {
		s.findArrays()
	}
	if slices.ContainsFunc(s.arrays, func(area formula.Range) bool { return area.Has(at) }) {
		return nil, fmt.Errorf("%v is filled by an array formula, which can only be changed in a spreadsheet", at)
	}
	if s.changed[at] = true; s.cells[at] != nil {
		if s.cells[at].Child("f").Attr("t") == "shared" {
			s.unshare()
		}
		return s.cells[at], nil
	}
	row := s.row(at.Row)
	row.SetAttr("spans", "")
	var next *ooxml.Node
	for _, other := range slices.Backward(row.Children("c")) {
		if address, _ := formula.ParseCell(other.Attr("r")); address.Column > at.Column {
			next = other
		}
	}
	c := &cell{Node: row.Insert(`<c r="`+at.String()+`"/>`, cmp.Or(next, row.Child("extLst")))}
	if above := s.cells[formula.Cell{Row: model, Column: at.Column}]; above != nil && model > 1 { // the first row is a header
		c.SetAttr("s", above.Attr("s"))
	} else if left := s.cells[formula.Cell{Row: 1, Column: at.Column - 1}]; left != nil && at.Row == 1 && b.text(left) != nil {
		c.SetAttr("s", left.Attr("s"))
	}
	return c, nil
}

func (s *worksheet) findArrays() {
	for _, c := range s.cells {
		if area, _ := formula.ParseRange(c.Child("f").Attr("ref")); c.Child("f").Attr("t") != "shared" && area.From != area.To {
			s.arrays = append(s.arrays, area)
		}
	}
}

// unshare spells out each formula, since the cell that holds a shared one's text may change.
func (s *worksheet) unshare() {
	for _, c := range s.cells {
		if f := c.Child("f"); f.Attr("t") == "shared" {
			for _, name := range []string{"t", "ref", "si"} {
				f.SetAttr(name, "")
			}
			f.SetText(c.formula)
		}
	}
}

func (s *worksheet) row(number int) *ooxml.Node {
	if s.rows[number] == nil {
		next := 0
		for other := range s.rows {
			if other > number && (next == 0 || other < next) {
				next = other
			}
		}
		s.rows[number] = s.root.Child("sheetData").Insert(`<row r="`+strconv.Itoa(number)+`"/>`, s.rows[next])
	}
	return s.rows[number]
}

func (b *Book) put(s *worksheet, at formula.Cell, c *cell, text string, entry Entry) error {
	typed, err := tables.Type([]string{"The value"}, [][]string{{text}}, entry.Options)
	if err != nil {
		return err
	}
	table, has := doc.NewTable(typed), b.styles.code(c.Int("s"))
	value := table.Rows[0][0]
	switch written, isFormula := strings.CutPrefix(text, "="); {
	case isFormula && entry.Formulas:
		if value.Formula, err = b.check(written); err != nil {
			return err
		}
	case isFormula:
		b.note(`A cell that starts with "=" is kept as text. Set formulas to make it a formula.`)
	case has == "@":
		value = doc.Cell{Value: tables.Value{Text: text}}
	case len(typed.Notes) > 0:
		b.note(strings.Replace(typed.Notes[0], " in row 2", "", 1))
	}
	saved, err := b.contentOf(value, table.Columns[0])
	// A unit or a date means something that the cell's own format may not show.
	shown := b.styles.format(c.Int("s")).Cell("1")
	if saved.code != "" && (value.Date != "" && shown.IsNumber() || value.Unit != "" && !strings.Contains(has, value.Unit)) {
		c.SetAttr("s", strconv.Itoa(b.styles.withFormat(c.Int("s"), saved.code)))
	}
	if code := b.styles.code(c.Int("s")); value.Formula == "" && saved.code != "" && code != "" {
		s.widen(at.Column, float64(len(b.styles.format(c.Int("s")).Cell(strings.Trim(saved.inner, "</v>")).Shown()))*1.15)
	}
	c.fill(saved)
	c.formula = value.Formula
	return err
}

// widen makes room for so many characters, since a number that does not fit is shown as ###.
func (s *worksheet) widen(column int, width float64) {
	const usual = 8.43
	var own, next *ooxml.Node
	for _, span := range slices.Backward(s.root.Child("cols").Children("col")) {
		if span.Int("min") > column {
			next = span
		} else if span.Int("max") >= column {
			own = span
		}
	}
	has, _ := strconv.ParseFloat(cmp.Or(own.Attr("width"), s.root.Child("sheetFormatPr").Attr("defaultColWidth")), 64)
	if cmp.Or(has, usual) >= width || slices.ContainsFunc(s.root.Child("mergeCells").Children(), func(merged *ooxml.Node) bool {
		area, _ := formula.ParseRange(merged.Attr("ref"))
		return area.From.Column == column && s.changed[area.From]
	}) {
		return
	}
	list := s.root.Ensure("cols", "sheetData")
	if own == nil {
		own = list.Insert(fmt.Sprintf(`<col min="%d" max="%[1]d"/>`, column), next)
	}
	if own.Int("min") < column {
		list.Insert(own.String(), own).SetAttr("max", strconv.Itoa(column-1))
	}
	if own.Int("max") > column {
		list.Insert(own.String(), next).SetAttr("min", strconv.Itoa(column+1))
	}
	for _, attribute := range [][2]string{{"min", strconv.Itoa(column)}, {"max", strconv.Itoa(column)}, {"width", fmt.Sprintf("%.1f", width+1)}, {"customWidth", "1"}} {
		own.SetAttr(attribute[0], attribute[1])
	}
}

func (b *Book) note(text string) {
	if !slices.Contains(b.Notes, text) {
		b.Notes = append(b.Notes, text)
	}
}

func (c *cell) fill(saved content) {
	c.SetAttr("t", saved.kind)
	c.SetAttr("cm", "") // these two tell of the old value
	c.SetAttr("vm", "")
	c.SetInner(saved.inner)
	c.formula = ""
}

// Replace changes text in cells, and returns how often it was found.
func (b *Book) Replace(change doc.Replacement) (count int) {
	for _, s := range b.sheets {
		for _, at := range b.load(s).order {
			c := s.cells[at]
			item := b.text(c)
			if item == nil || change.Apply([]string{ooxml.TextOf(item)}) == 0 {
				continue
			}
			// Other cells may share the string, so this one gets its own.
			b.editable(s.part)
			c.fill(content{kind: "inlineStr", inner: "<is>" + strings.ReplaceAll(strings.ReplaceAll(inner(item), "</"+item.Prefix(), "</"), "<"+item.Prefix(), "<") + "</is>"})
			count += ooxml.Replace(c.Child("is"), change)
			s.changed[at] = true
		}
	}
	b.finish(true)
	return count
}

func inner(n *ooxml.Node) (markup string) {
	for _, child := range n.Children("t", "r") {
		markup += child.String()
	}
	return markup
}
