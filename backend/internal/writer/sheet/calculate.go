package sheet

import (
	"fmt"
	"slices"
	"strings"

	"osagent/backend/internal/writer/formula"
	"osagent/backend/internal/writer/ooxml"
)

// maxSteps is a few seconds' work, and maxChain how many formulas may wait for each other. Past either, a result is left to the spreadsheet.
const maxSteps, maxChain = 20_000_000, 5000

// state is how far a formula is worked out.
type state int

const (
	unseen state = iota
	working
	unchanged
	renewed
	unknown
)

// calculate renews the results that the changes bear on, and those that were never saved. It returns how many it cannot work out.
func (b *Book) calculate(edited bool) (unknowns int) {
	for _, s := range b.sheets {
		for _, c := range s.cells {
			c.state = unseen
		}
	}
	for _, s := range b.sheets {
		if s.cells == nil && !strings.Contains(b.Root(s.part).String(), "f>") {
			continue
		}
		for _, at := range b.load(s).order {
			if b.renew(s, at, edited, 0) == unknown {
				unknowns++
			}
		}
	}
	return unknowns
}

func (b *Book) renew(s *worksheet, at formula.Cell, edited bool, depth int) state {
	c := s.cells[at]
	if c == nil || c.formula == "" {
		return map[bool]state{true: renewed, false: unchanged}[s.changed[at]]
	} else if c.state != unseen {
		return c.state
	}
	c.state = working
	ranges, complete := formula.References(c.formula)
	stale := s.changed[at] || c.Child("v").Text() == "" && c.Attr("t") != "str" || edited && !complete
	for _, r := range ranges {
		err := b.visit(s, r, depth, func(other *worksheet, at formula.Cell) {
			stale = b.renew(other, at, edited, depth+1) != unchanged || stale
		})
		stale = stale || edited && err != nil
	}
	if !stale {
		c.state = unchanged
		return c.state
	}
	value, err := formula.Evaluate(c.formula, func(r formula.Range) ([][]formula.Value, error) { return b.values(s, r, depth, isSubtotal(c)) })
	if c.state = renewed; err != nil || c.Child("f").Attr("t") == "array" {
		c.state = unknown
	}
	c.cache(value, c.state == renewed)
	return c.state
}

// visit goes through a range by rows, as far as its sheet has ever been filled.
func (b *Book) visit(own *worksheet, r formula.Range, depth int, each func(*worksheet, formula.Cell)) error {
	if r.Sheet != "" {
		own = b.named(r.Sheet)
	}
	if own == nil || depth > maxChain {
		return formula.ErrUnknown
	}
	end := formula.Cell{Row: min(r.To.Row, b.load(own).last.Row), Column: min(r.To.Column, own.last.Column)}
	if b.steps += max(end.Row-r.From.Row+1, 0) * max(end.Column-r.From.Column+1, 1); b.steps > maxSteps || b.ctx.Err() != nil {
		return formula.ErrUnknown
	}
	for row := r.From.Row; row <= end.Row; row++ {
		for column := r.From.Column; column <= end.Column; column++ {
			each(own, formula.Cell{Row: row, Column: column})
		}
	}
	return nil
}

func isSubtotal(c *cell) bool { return c != nil && strings.Contains(c.formula, "SUBTOTAL(") }

// values knows no range for a subtotal that has hidden rows or other subtotals in it.
func (b *Book) values(own *worksheet, r formula.Range, depth int, subtotal bool) (rows [][]formula.Value, err error) {
	allKnown := true
	err = b.visit(own, r, depth, func(s *worksheet, at formula.Cell) {
		if at.Column == r.From.Column {
			rows = append(rows, nil)
		}
		value, known := b.stored(s.cells[at])
		if subtotal && (isSubtotal(s.cells[at]) || slices.Contains([]string{"1", "true"}, s.rows[at.Row].Attr("hidden"))) {
			known = false
		}
		rows[len(rows)-1], allKnown = append(rows[len(rows)-1], value), allKnown && known && (s.cells[at] == nil || s.cells[at].state != working)
	})
	if !allKnown {
		return nil, formula.ErrUnknown
	}
	return rows, err
}

// finish brings all that depends on the changed cells up to date, and has the spreadsheet do the rest when it opens.
func (b *Book) finish(edited bool) {
	if unknowns := b.calculate(edited); unknowns > 0 {
		b.Notes = append(b.Notes, fmt.Sprintf("Some formulas (%d) have no result until the file is opened in a spreadsheet.", unknowns))
	}
	b.editable(b.main).Ensure("calcPr", afterNames()...).SetAttr("fullCalcOnLoad", "1")
	for _, chain := range b.Links(b.main, "calcChain") { // it lists the cells that have formulas, and is made anew
		chain.Remove()
	}
	if !edited {
		return
	}
	for _, s := range b.sheets {
		for _, drawing := range b.Links(s.part, "drawing") {
			for _, chart := range b.Links(drawing.Target, "chart") {
				for _, reference := range b.Root(chart.Target).All("numRef", "strRef") {
					b.refresh(s, reference)
				}
			}
		}
		b.renameColumns(s)
	}
}

// refresh renews a chart's copy of some cells, if any of them has changed.
func (b *Book) refresh(s *worksheet, reference *ooxml.Node) {
	r, valid := formula.ParseRange(reference.Child("f").Text())
	caches, stale := reference.Children("numCache", "strCache"), false
	if !valid || len(caches) == 0 {
		return
	}
	var texts []string
	err := b.visit(s, r, 0, func(s *worksheet, at formula.Cell) {
		value, known := b.stored(s.cells[at])
		text := value.String()
		if !known || reference.Name == "numRef" && value.Kind != formula.Number {
			text = ""
		} else if reference.Name == "strRef" && value.Kind == formula.Number {
			text = b.styles.format(s.cells[at].Int("s")).Cell(text).Shown()
		}
		texts, stale = append(texts, text), stale || b.renew(s, at, true, 0) != unchanged
	})
	if stale && err == nil {
		caches[0].SetInner(caches[0].Child("formatCode").String() + ooxml.Points(reference.Prefix(), texts))
	}
}

// renameColumns keeps a sheet's tables in step with their headers, or Excel would call the file damaged.
func (b *Book) renameColumns(s *worksheet) {
	for _, link := range b.Links(s.part, "table") {
		table := b.Root(link.Target)
		area, _ := formula.ParseRange(table.Attr("ref"))
		var names []string
		for i, column := range table.Child("tableColumns").Children("tableColumn") {
			at, name := formula.Cell{Row: area.From.Row, Column: area.From.Column + i}, column.Attr("name")
			if value, _ := b.stored(s.cells[at]); s.changed[at] && table.Attr("headerRowCount") != "0" && value.Text != name {
				if b.mentions("["+name+"]") || b.mentions("[@"+name+"]") {
					b.Fail(fmt.Errorf("formulas know the column %q by its header, so that can only be changed in a spreadsheet", name))
				}
				column.SetAttr("name", value.Text)
				name = value.Text
			}
			if name = strings.ToLower(name); name == "" || slices.Contains(names, name) {
				b.Fail(fmt.Errorf("%v is a header of the table %s, so it needs a text that no other header has", at, table.Attr("displayName")))
			}
			names = append(names, name)
		}
	}
}

func (b *Book) mentions(text string) bool {
	return slices.ContainsFunc(b.sheets, func(s *worksheet) bool {
		return slices.ContainsFunc(s.order, func(at formula.Cell) bool { return strings.Contains(s.cells[at].formula, text) })
	})
}
