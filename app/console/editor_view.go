package console

import (
	"github.com/rivo/uniseg"

	"osagent/app/styled"
)

// glyph is a character as it is shown. Each line ends in an empty one, for the cursor to stand on.
type glyph struct {
	offset, width int
	shown         string
}

func widthOf(row []glyph) (width int) {
	for _, next := range row {
		width += next.width
	}
	return width
}

func (e *Editor) glyphAt(offset int, character string) glyph {
	switch {
	case e.Masked:
		character = "•"
	case e.Labels[character] != "":
		character = e.Labels[character]
	case character == "\t":
		character = "    "
	}
	return glyph{offset, styled.Plain.Line(character).Width(), character}
}

// layOut folds the text into rows, after a space where it can.
func (e *Editor) layOut() (rows [][]glyph) {
	var row []glyph
	offset, used, afterSpace := 0, 0, 0
	for rest, state := e.text, -1; rest != ""; {
		var character string
		character, rest, _, state = uniseg.FirstGraphemeClusterInString(rest, state)
		next := e.glyphAt(offset, character)
		if offset += len(character); character[len(character)-1] == '\n' {
			rows, row, used, afterSpace = append(rows, append(row, glyph{offset: next.offset})), nil, 0, 0
			continue
		}
		for used+next.width > e.width && len(row) > 0 {
			if afterSpace == 0 || next.width == 2 {
				afterSpace = len(row)
			}
			rows, row, afterSpace = append(rows, row[:afterSpace]), row[afterSpace:], 0
			used = widthOf(row)
		}
		if row, used = append(row, next), used+next.width; character == " " {
			afterSpace = len(row)
		}
	}
	return append(rows, append(row, glyph{offset: offset}))
}

func (e *Editor) position(rows [][]glyph) (at Position) {
	for i, row := range rows {
		for j, next := range row {
			if next.offset >= e.cursor {
				return Position{i, widthOf(row[:j])}
			}
		}
	}
	return at
}

func (e *Editor) moveRows(count int) bool {
	if e.width == 0 { // nothing has been drawn yet
		e.width = 80
	}
	rows := e.layOut()
	at := e.position(rows)
	if at.Row+count < 0 || at.Row+count >= len(rows) {
		return false
	}
	for _, next := range rows[at.Row+count] {
		if e.cursor, at.Column = next.offset, at.Column-next.width; at.Column < 0 {
			break
		}
	}
	return true
}

// View shows the text after a prompt, or a hint if there is none. Of more than height rows, those at the cursor show.
func (e *Editor) View(prompt styled.Line, hint string, width, height int) Frame {
	margin := prompt.Width()
	e.width, height = max(width-margin-1, 2), max(height, 1)
	rows := e.layOut()
	at := e.position(rows)
	first := max(at.Row+1-height, 0)
	frame := Frame{Cursor: &Position{at.Row - first, margin + at.Column}}
	for i, row := range rows[first:min(first+height, len(rows))] {
		text := ""
		for _, next := range row {
			text += next.shown
		}
		if first+i > 0 {
			prompt = styled.Spaces(margin)
		}
		frame.Lines = append(frame.Lines, prompt.Add(styled.Plain, text))
	}
	if e.text == "" {
		frame.Lines[0] = prompt.Add(styled.Faint, hint)
	}
	return frame
}
