package styled

import (
	"strings"

	"github.com/rivo/uniseg"
)

const tabWidth = 4

// cell is one character as a reader counts them, which may be two columns wide.
type cell struct {
	span
	width int
}

// cells turns tabs into spaces.
func (l Line) cells() (cells []cell) {
	column := 0
	for _, part := range l {
		for rest, state := part.text, -1; rest != ""; {
			next := cell{span: part}
			if next.text, rest, next.width, state = uniseg.FirstGraphemeClusterInString(rest, state); next.text != "\t" {
				cells, column = append(cells, next), column+next.width
				continue
			}
			for range tabWidth - column%tabWidth {
				cells, column = append(cells, cell{span{" ", part.style}, 1}), column+1
			}
		}
	}
	return cells
}

func lineOf(cells []cell) (line Line) {
	for start := 0; start < len(cells); {
		var text strings.Builder
		style := cells[start].style
		for ; start < len(cells) && cells[start].style == style; start++ {
			text.WriteString(cells[start].text)
		}
		line = append(line, span{text.String(), style})
	}
	return line
}

// fitting counts the cells that fit in so many columns, and at least one.
func fitting(cells []cell, width int) int {
	for i, next := range cells {
		if width -= next.width; width < 0 {
			return max(i, 1)
		}
	}
	return len(cells)
}

// Width is in columns.
func (l Line) Width() (width int) {
	for _, next := range l.cells() {
		width += next.width
	}
	return width
}

// Cut ends a line that is too wide with an ellipsis.
func (l Line) Cut(width int) Line {
	cells := l.cells()
	if fitting(cells, width) == len(cells) {
		return lineOf(cells)
	}
	return lineOf(cells[:fitting(cells, width-1)]).Add(Faint, "…")
}

// WithCursor paints a block cursor in one column, or at the end.
func (l Line) WithCursor(column int) Line {
	cells := l.cells()
	for i := range cells {
		if column -= cells[i].width; column < 0 {
			cells[i].style |= cursor
			return lineOf(cells)
		}
	}
	return l.Add(cursor, " ")
}

// Break splits a line wherever a row is full, as a terminal would.
func (l Line) Break(width int) (rows []Line) {
	for cells := l.cells(); len(cells) > 0 || rows == nil; {
		end := fitting(cells, width)
		rows, cells = append(rows, lineOf(cells[:end])), cells[end:]
	}
	return rows
}

// Wrap splits a line at spaces and beside wide characters. A word that fits in no row, such as
// a long path, stays whole on its own: the terminal folds it, and it can still be copied.
func (l Line) Wrap(width int) (rows []Line) {
	cells := l.cells()
	breaksBefore := func(i int) bool {
		return cells[i].text == " " || (cells[i].width > 1 || cells[i-1].width > 1) && !strings.ContainsAny(cells[i].text, "、。，．！？：；）」』,.!?:;)")
	}
	for len(cells) > 0 || rows == nil {
		indent, end := 0, fitting(cells, width)
		for indent < len(cells) && cells[indent].text == " " {
			indent++
		}
		at := end
		for at > indent && at < len(cells) && !breaksBefore(at) {
			at--
		}
		if at <= indent {
			for at = min(max(end, indent+1), len(cells)); at < len(cells) && !breaksBefore(at); {
				at++
			}
		}
		rows, cells = append(rows, lineOf(cells[:at])), cells[at:]
		for len(cells) > 0 && cells[0].text == " " {
			cells = cells[1:]
		}
	}
	return rows
}

// Hang wraps a line after one prefix, with another before each further row.
func (l Line) Hang(first, rest Line, width int) []Line {
	const narrowest = 10
	rows := l.Wrap(max(width-first.Width(), narrowest))
	return append([]Line{first.Join(rows[0])}, Indent(rest, rows[1:])...)
}

// Bullet is Hang with blanks under the prefix.
func (l Line) Bullet(prefix Line, width int) []Line {
	return l.Hang(prefix, Spaces(prefix.Width()), width)
}
