// Package markup writes the Markdown that every kind of document is turned into.
package markup

import (
	"errors"
	"strings"
)

// MaxBytes is the most text that is taken from one document: about 20,000 pages.
const MaxBytes = 64 << 20

// ErrTooLong means that there is more than MaxBytes.
var ErrTooLong = errors.New("it has more than 64 MB of text")

// Text is Markdown that is being written. It stops growing at MaxBytes.
type Text struct {
	text strings.Builder
	// inList is set after an item, so that the next one follows without a blank line.
	inList, full bool
}

func (t *Text) write(parts ...string) {
	for _, part := range parts {
		if t.full = t.full || t.text.Len()+len(part) > MaxBytes; !t.full {
			t.text.WriteString(part)
		}
	}
}

func (t *Text) start(item bool) {
	if t.text.Len() > 0 {
		if t.write("\n"); !item || !t.inList {
			t.write("\n")
		}
	}
	t.inList = item
}

// Heading adds one of a level from 1.
func (t *Text) Heading(level int, title string) {
	if title = strings.Join(strings.Fields(title), " "); title != "" {
		t.start(false)
		t.write(strings.Repeat("#", min(max(level, 1), 6)), " ", title)
	}
}

// Paragraph adds text, in which no line will pass for a heading or for the start of code.
func (t *Text) Paragraph(text string) {
	if text = strings.TrimSpace(text); text == "" {
		return
	}
	t.start(false)
	for line := range strings.Lines(text) {
		if start := strings.TrimSpace(line); strings.HasPrefix(start, "#") && strings.HasPrefix(strings.TrimLeft(start, "#"), " ") ||
			strings.HasPrefix(start, "```") || strings.HasPrefix(start, "~~~") {
			t.write(`\`)
		}
		t.write(line)
	}
}

// Item adds one to a list, at a depth from 0. Its mark is "-" or its number.
func (t *Text) Item(depth int, mark, text string) {
	if text = strings.Join(strings.Fields(text), " "); text != "" {
		t.start(true)
		t.write(strings.Repeat("  ", min(max(depth, 0), 8)), mark, " ", text)
	}
}

// Table adds rows, of which the first is the header.
func (t *Text) Table(rows [][]string) {
	width := 0
	for _, row := range rows {
		width = max(width, len(row))
	}
	for i, row := range rows {
		if i == 0 && width > 0 {
			t.Header(append(row, make([]string, width-len(row))...))
		} else if width > 0 {
			t.Row(row, width)
		}
	}
}

// Header starts a table.
func (t *Text) Header(names []string) {
	t.start(false)
	t.cells(names, len(names))
	t.write("\n|", strings.Repeat("---|", len(names)))
}

// Row adds one to the table that Header started.
func (t *Text) Row(cells []string, width int) {
	t.write("\n")
	t.cells(cells, width)
}

func (t *Text) cells(cells []string, width int) {
	t.write("|")
	for _, cell := range cells {
		if strings.ContainsAny(cell, "|\n\r\t") && !t.full {
			cell = strings.ReplaceAll(strings.Join(strings.Fields(cell), " "), "|", `\|`)
		}
		t.write(" ", strings.TrimSpace(cell), " |")
	}
	if !t.full {
		t.write(strings.Repeat("  |", max(width-len(cells), 0)))
	}
}

// Err is ErrTooLong once something did not fit.
func (t *Text) Err() error {
	if t.full {
		return ErrTooLong
	}
	return nil
}

func (t *Text) String() string { return t.text.String() }
