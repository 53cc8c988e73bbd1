package console

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"osagent/app/styled"
)

// Frame is the live part of the screen. Each line is cut to one row.
type Frame struct {
	Lines []styled.Line
	// Cursor is nil to hide it.
	Cursor *Position
}

// Steady returns the frame with its cursor painted on, so that the real one can rest in the corner.
// From there a frame is erased rightly even while the terminal is being resized, and says so late.
// But an input method shows its text at the real cursor, so this is for frames that keep changing.
func (f Frame) Steady() Frame {
	if f.Cursor == nil {
		return f
	}
	lines := slices.Clone(f.Lines)
	lines[f.Cursor.Row] = lines[f.Cursor.Row].WithCursor(f.Cursor.Column)
	return Frame{Lines: lines}
}

// Position counts from a frame's top left corner.
type Position struct{ Row, Column int }

// Under returns the frame with lines above it.
func (f Frame) Under(lines ...styled.Line) Frame {
	if f.Cursor != nil {
		f.Cursor = &Position{f.Cursor.Row + len(lines), f.Cursor.Column}
	}
	return Frame{slices.Concat(lines, f.Lines), f.Cursor}
}

// Over returns the frame with lines below it.
func (f Frame) Over(lines ...styled.Line) Frame {
	return Frame{slices.Concat(f.Lines, lines), f.Cursor}
}

// screen moves only relative to the cursor, and so never has to know where on the terminal it is.
// Scrollback and frame go out in one write, which keeps them in step however many lines there are.
type screen struct {
	out             io.Writer
	size            func() (width, height int)
	colour, reflows bool
	pending         []styled.Line
	// The rest describes the frame on show.
	rows          []styled.Line
	cursor        Position
	cursorShows   bool
	width, height int
}

// reflows reports whether the terminal folds its rows anew when it narrows. Nearly all do.
func reflows(getenv func(string) string) bool {
	multiplexed := getenv("TMUX") != "" || getenv("STY") != ""
	return multiplexed || getenv("XTERM_VERSION") == "" && getenv("TERM") != "linux"
}

// write ignores a failure, which means that the terminal is gone. Its input then ends too.
func (s *screen) write(text string) { _, _ = io.WriteString(s.out, text) }

// fit drops rows from the top, and from the bottom if the cursor's would go.
func fit(frame Frame, width, height int) (rows []styled.Line, cursor Position) {
	first := max(len(frame.Lines)-height, 0)
	if frame.Cursor != nil {
		first = min(first, frame.Cursor.Row)
		cursor = Position{frame.Cursor.Row - first, min(frame.Cursor.Column, width)}
	}
	for _, line := range frame.Lines[first:min(first+height, len(frame.Lines))] {
		rows = append(rows, line.Cut(width))
	}
	return rows, cursor
}

// rowsAboveCursor allows for what a narrower terminal has made of the frame.
func (s *screen) rowsAboveCursor(width int) (rows int) {
	if width >= s.width || !s.reflows {
		return s.cursor.Row
	}
	for _, row := range s.rows[:s.cursor.Row] {
		rows += len(row.Break(width))
	}
	return rows + s.cursor.Column/width
}

func move(count int, direction byte) string {
	if count <= 0 {
		return ""
	}
	return fmt.Sprintf("\x1b[%d%c", count, direction)
}

func (s *screen) draw(frame Frame) {
	const (
		begin, end           = "\x1b[?2026h\x1b[?25l", "\x1b[?2026l" // a terminal that can shows the change all at once
		noWrapping, wrapping = "\x1b[?7l", "\x1b[?7h"                // in case it finds some emoji wider than we do
		// From the second column, since tmux saves a screen that is erased from its very corner.
		eraseBelow = "\x1b[K\x1b[C\x1b[J\r"
	)
	width, height := s.size()
	rows, cursor := fit(frame, max(width-1, 1), max(height-1, 1))
	anew := len(s.pending) > 0 || width != s.width || height != s.height || len(rows) < len(s.rows)
	if !anew && cursor == s.cursor && s.cursorShows == (frame.Cursor != nil) && slices.EqualFunc(rows, s.rows, slices.Equal) {
		return
	}
	var out strings.Builder
	if out.WriteString(begin + "\r" + move(s.rowsAboveCursor(width), 'A')); anew {
		out.WriteString(eraseBelow)
	}
	for _, line := range s.pending {
		out.WriteString(line.Render(s.colour) + "\r\n")
	}
	out.WriteString(noWrapping)
	for i, row := range rows {
		if i > 0 {
			out.WriteString("\r\n")
		}
		if anew || i >= len(s.rows) || !slices.Equal(row, s.rows[i]) {
			out.WriteString("\x1b[K" + row.Render(s.colour))
		}
	}
	if out.WriteString(wrapping + "\r" + move(len(rows)-1-cursor.Row, 'A') + move(cursor.Column, 'C')); frame.Cursor != nil {
		out.WriteString("\x1b[?25h")
	}
	s.write(out.String() + end)
	s.pending, s.rows, s.cursor, s.cursorShows, s.width, s.height = nil, rows, cursor, frame.Cursor != nil, width, height
}
