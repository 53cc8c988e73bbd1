package styled

import (
	"slices"
	"strings"
)

const (
	columnGap       = 2
	narrowestColumn = 8
)

// Table is rows of cells, set in columns.
type Table struct {
	Rows [][]Line
	// Ruled draws a line under the first row.
	Ruled bool
	// Right says which columns are set against their right edge.
	Right []bool
}

// Add appends a row of one style.
func (t *Table) Add(style Style, cells ...string) {
	row := make([]Line, len(cells))
	for i, text := range cells {
		row[i] = style.Line(text)
	}
	t.Rows = append(t.Rows, row)
}

// Field appends a name and its value.
func (t *Table) Field(name string, value Line) {
	t.Rows = append(t.Rows, []Line{Faint.Line(name), value})
}

// widths narrows the widest columns until all fit, and reports whether they do.
func (t Table) widths(width int) (widths []int, fit bool) {
	for _, row := range t.Rows {
		for i, content := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], min(content.Width(), width))
		}
	}
	excess := columnGap*(len(widths)-1) - width
	for _, columns := range widths {
		excess += columns
	}
	for ; excess > 0 && slices.Max(widths) > narrowestColumn; excess-- {
		widths[slices.Index(widths, slices.Max(widths))]--
	}
	return widths, excess <= 0
}

// Lines wraps the cells to fit a width. A ruled table with too many columns is listed record by record.
func (t Table) Lines(width int) (lines []Line) {
	widths, fit := t.widths(width)
	if !fit && t.Ruled && len(t.Rows) > 1 {
		return t.records(width)
	}
	for i, row := range t.Rows {
		if lines = append(lines, t.setRow(row, widths)...); i == 0 && t.Ruled {
			var rule []Line
			for _, columns := range widths {
				rule = append(rule, Faint.Line(strings.Repeat("─", columns)))
			}
			lines = append(lines, t.setRow(rule, widths)...)
		}
	}
	return lines
}

func (t Table) setRow(row []Line, widths []int) (lines []Line) {
	start := 0
	for i, content := range row {
		var parts []Line
		for _, wrapped := range content.Wrap(widths[i]) {
			if i == len(widths)-1 && !t.Ruled {
				parts = append(parts, wrapped)
			} else {
				parts = append(parts, wrapped.Break(widths[i])...)
			}
		}
		for j, part := range parts {
			if j == len(lines) {
				lines = append(lines, nil)
			}
			gap := start - lines[j].Width()
			if i < len(t.Right) && t.Right[i] {
				gap += widths[i] - part.Width()
			}
			if part != nil {
				lines[j] = lines[j].Join(Spaces(gap)).Join(part)
			}
		}
		start += widths[i] + columnGap
	}
	return lines
}

func (t Table) records(width int) (lines []Line) {
	for i, row := range t.Rows[1:] {
		if i > 0 {
			lines = append(lines, nil)
		}
		for j, content := range row[:min(len(row), len(t.Rows[0]))] {
			lines = append(lines, t.Rows[0][j].Add(Plain, ": ").Join(content).Hang(nil, Spaces(2), width-2)...)
		}
	}
	return lines
}
