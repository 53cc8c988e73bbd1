package sheet

import (
	"strconv"
	"strings"

	"osagent/backend/internal/tables"
	"osagent/backend/internal/writer/formula"
	"osagent/backend/internal/writer/ooxml"
)

// sampledRows is how many rows at either end of a sheet tell where its table starts.
const sampledRows = 10

// Extend adds rows at the end of a sheet's table, above its total. Sums, charts and filters come to
// include them, and they get the styles of the last row, and its formulas where they leave a gap.
func (b *Book) Extend(place string, entry Entry) error {
	s, _, err := b.locate(place)
	if err != nil {
		return err
	}
	last, left := s.last.Row, max(s.last.Column, 1)
	if b.isTotal(s, last) {
		last--
	}
	for _, at := range s.order {
		if at.Row >= last-sampledRows && len(s.cells[at].Children()) > 0 {
			left = min(left, at.Column)
		}
	}
	if len(entry.Rows) > 1 && b.repeatsHeader(s, left, entry.Rows[0]) {
		entry.Rows = entry.Rows[1:]
	}
	growth := formula.Growth{Sheet: s.name, After: last, Count: len(entry.Rows)}
	b.makeRoom(s, growth)
	if err := b.write(s, formula.Cell{Row: last + 1, Column: left}, entry, last); err != nil {
		return err
	}
	for row := last + 1; row <= last+growth.Count; row++ {
		if err := b.fillDown(s, last, row); err != nil {
			return err
		}
	}
	b.finish(true)
	return nil
}

func (b *Book) isTotal(s *worksheet, row int) bool {
	for column := 1; column <= s.last.Column && row > 2; column++ {
		c := s.cells[formula.Cell{Row: row, Column: column}]
		if value, _ := b.stored(c); c == nil {
			continue
		} else if ranges, _ := formula.References(c.formula); strings.HasPrefix(c.formula, "SUBTOTAL(") || column == 1 && tables.SaysTotal(value.Text) ||
			len(ranges) == 1 && ranges[0].Sheet == "" && ranges[0].To == (formula.Cell{Row: row - 1, Column: column}) && ranges[0].From.Row < row-1 {
			return true
		}
	}
	return false
}

func (b *Book) repeatsHeader(s *worksheet, left int, texts []string) bool {
	for row := 1; row <= sampledRows; row++ {
		same := 0
		for i, text := range texts {
			if value, _ := b.stored(s.cells[formula.Cell{Row: row, Column: left + i}]); value.Text != "" && strings.EqualFold(value.Text, text) {
				same++
			}
		}
		if same == len(texts) {
			return true
		}
	}
	return false
}

// makeRoom moves the rows below down, and all references with them.
func (b *Book) makeRoom(s *worksheet, growth formula.Growth) {
	for _, other := range b.sheets {
		if strings.Contains(b.Root(other.part).String(), "shared") {
			b.load(other).unshare()
		}
	}
	b.eachFormula(func(own *worksheet, text *ooxml.Node) {
		name := ""
		if own != nil {
			name = own.name
		}
		// In the last row itself, a range that ends there is that row's own, or a running total.
		stretch := own != s || text.Above("row").Int("r") != growth.After
		if moved := growth.Move(text.Text(), name, stretch); moved != text.Text() {
			text.SetText(moved)
		}
	})
	ranged := s.root.All("autoFilter", "mergeCell", "conditionalFormatting", "dataValidation", "hyperlink", "f")
	for _, table := range b.Links(s.part, "table") {
		ranged = append(append(ranged, b.Root(table.Target)), b.Root(table.Target).Child("autoFilter"))
	}
	for _, node := range ranged {
		for _, name := range []string{"ref", "sqref"} {
			if cells := node.Attr(name); cells != "" {
				node.SetAttr(name, growth.Move(cells, s.name, node.Name != "mergeCell" && node.Name != "f"))
			}
		}
	}
	for number, row := range s.rows {
		if number > growth.After {
			row.SetAttr("r", strconv.Itoa(number+growth.Count))
			for _, c := range row.Children("c") {
				c.SetAttr("r", growth.Move(c.Attr("r"), s.name, false))
			}
		}
	}
	for _, other := range b.sheets {
		other.cells, other.order = nil, nil
	}
	b.load(s)
}

// fillDown gives a new row's empty cells the styles and formulas of the row model.
func (b *Book) fillDown(s *worksheet, model, row int) error {
	if model < 2 {
		return nil
	}
	for _, name := range []string{"ht", "customHeight"} {
		s.row(row).SetAttr(name, s.rows[model].Attr(name))
	}
	for column := 1; column <= s.last.Column; column++ {
		at, above := formula.Cell{Row: row, Column: column}, s.cells[formula.Cell{Row: model, Column: column}]
		if above == nil || s.cells[at] != nil && len(s.cells[at].Children()) > 0 {
			continue
		}
		c, err := b.open(s, at, model)
		if err != nil {
			return err
		}
		if above.formula != "" && above.Child("f").Attr("t") == "" {
			c.formula = formula.Copy(above.formula, row-model, 0)
			c.SetInner("<f>" + ooxml.Escape(c.formula) + "</f>")
		}
		s.take(at, c)
	}
	return nil
}
