package reader

import (
	"strings"
	"unicode/utf8"
)

const minChunkBytes = 16

// Chunks cuts the sections to at most maxBytes of text each. A chunk never
// crosses a heading, a page, a slide or a sheet. Within a section it ends at a
// paragraph if it can, else at a line, a sentence or a word. Each part of a
// table repeats the header, unless that would take over half of the chunk.
func (d Document) Chunks(maxBytes int) []Section {
	var chunks []Section
	for _, section := range d.Sections {
		if len(section.Text) <= maxBytes {
			chunks = append(chunks, section)
			continue
		}
		cutter := cutter{section: section, limit: max(maxBytes, minChunkBytes), chunks: chunks}
		for block := range blocks(section.Text) {
			cutter.add(block)
		}
		cutter.flush()
		chunks = cutter.chunks
	}
	return chunks
}

type cutter struct {
	// section has the place of the chunk that is being filled.
	section Section
	limit   int
	chunks  []Section
	// The chunk is a repeated table header, then the section's text from start to end.
	header     string
	start, end int
}

func (c *cutter) room() int { return c.limit - len(c.header) - (c.end - c.start) }

func (c *cutter) add(block string) {
	length := len(strings.TrimRight(block, "\n"))
	// What must be cut anyway may as well start here, which keeps a heading with its text.
	if length > c.room() && (length <= c.limit || c.room() < c.limit*3/4) {
		c.flush()
	}
	header := tableHeader(block)
	if len(header) > c.limit/2 {
		header = ""
	}
	for length > c.room() {
		taken := breakBefore(block, c.room())
		c.end, block, length = c.end+taken, block[taken:], length-taken
		c.flush()
		c.header = header
	}
	c.end += len(block)
}

func (c *cutter) flush() {
	text := c.section.Text[c.start:c.end]
	if trimmed := strings.TrimLeft(text, "\n"); strings.TrimSpace(trimmed) != "" {
		chunk := c.section
		chunk.Place, chunk.Text = chunk.Place.after(text[:len(text)-len(trimmed)]), c.header+strings.TrimRight(trimmed, "\n")
		c.chunks = append(c.chunks, chunk)
	}
	c.section.Place, c.header, c.start = c.section.Place.after(text), "", c.end
}

// breakBefore returns the length of the best first part of a text that is longer than room.
func breakBefore(text string, room int) int {
	if at := strings.LastIndexByte(text[:room+1], '\n'); at > 0 {
		return at + 1
	}
	for _, mark := range []string{". ", "。", "? ", "! ", " "} {
		if at := strings.LastIndex(text[:room], mark); at > room/2 {
			return at + len(mark)
		}
	}
	for back := range utf8.UTFMax {
		if utf8.RuneStart(text[room-back]) {
			return room - back
		}
	}
	return room
}
