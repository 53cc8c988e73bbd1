package doc

import (
	"fmt"
	"slices"
	"strings"

	"osagent/backend/internal/tables"
)

// Part is a block or a slide, as the model is told of it.
type Part struct {
	// Kind is such as "picture", and empty for a paragraph or a heading.
	Kind, Text string
	// Level is a heading's.
	Level int
}

// Parts describes each block.
func (d *Document) Parts() (parts []Part) {
	for _, b := range d.Blocks {
		part := Part{Text: b.Text.String()}
		switch b.Kind {
		case Heading:
			part.Level = b.Level
		case Rows:
			if part.Kind = fmt.Sprintf("table of %d rows", len(b.Table.Rows)+1); b.Chart != nil {
				part.Kind = b.Chart.Kind + " chart of a " + part.Kind
			}
			part.Text = b.Table.Lines()
		case Paragraph:
		default:
			part.Kind = string(b.Kind)
		}
		parts = append(parts, part)
	}
	return parts
}

// Lines writes a table for the model to read.
func (t *Table) Lines() string {
	var out strings.Builder
	for _, row := range t.Shown() {
		for _, cell := range row {
			out.WriteString("| " + cell.String() + " ")
		}
		out.WriteString("|\n")
	}
	return out.String()
}

// Splice puts blocks in place of those from one index up to another. A numbered list goes on counting through them.
func (d *Document) Splice(from, to int, added Document) error {
	d.Blocks = slices.Replace(d.Blocks, from, to, added.Blocks...)
	var next [10]int
	for i, b := range d.Blocks {
		if b.Kind != Item {
			clear(next[min(b.Level+1, len(next)):])
			continue
		}
		if clear(next[b.Level+1:]); b.Numbered && next[b.Level] > 0 {
			d.Blocks[i].Number = next[b.Level]
		}
		next[b.Level] = map[bool]int{true: d.Blocks[i].Number + 1}[b.Numbered]
	}
	return nil
}

// Replace changes text wherever it stands, and returns how often it was found. A chart and a total follow their table.
func (d *Document) Replace(change Replacement) (count int) {
	plain := func(text *string) {
		runs := []string{*text}
		count += change.Apply(runs)
		*text = runs[0]
	}
	rich := func(text Text) bool {
		runs := make([]string, len(text))
		for i, span := range text {
			runs[i] = span.Text
		}
		found := change.Apply(runs)
		for i := range text {
			text[i].Text = runs[i]
		}
		count += found
		return found > 0
	}
	for _, b := range d.Blocks {
		if rich(b.Text); b.Chart != nil {
			plain(&b.Chart.Title)
		}
		if b.Table == nil {
			continue
		}
		for at, column := range b.Table.Columns {
			plain(&b.Table.Columns[at].Name)
			for _, row := range b.Table.Rows {
				if shown := column.Show(row[at]); rich(shown) {
					typed, _ := tables.Type([]string{""}, [][]string{{strings.TrimSpace(shown.String())}}, tables.Options{Decimal: map[bool]string{true: "comma", false: "point"}[column.Format.Comma]})
					row[at] = Cell{Value: typed.Rows[0][0], Rich: shown}
				}
			}
			if rows := b.Table.Rows; b.Table.Total && rows[len(rows)-1][at].Formula == SumAbove && rows[len(rows)-1][at].Number != b.Table.sumOf(at) {
				rows[len(rows)-1][at].Number, rows[len(rows)-1][at].Rich = b.Table.sumOf(at), nil
			}
		}
	}
	return count
}
