// Package markdown sets Markdown for a terminal as it streams in. Scrollback cannot be
// changed, so each line of the source is set by itself, as soon as no later text can alter it.
// That rules out what reaches across lines: underlined headings, link definitions and raw HTML stay text.
package markdown

import (
	"bytes"
	"sync"

	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"osagent/app/styled"
)

var blockParser = sync.OnceValue(func() parser.Parser {
	return parser.NewParser(
		parser.WithBlockParsers(
			util.Prioritized(parser.NewThematicBreakParser(), 1), util.Prioritized(parser.NewListParser(), 2), util.Prioritized(parser.NewListItemParser(), 3),
			util.Prioritized(parser.NewCodeBlockParser(), 4), util.Prioritized(parser.NewATXHeadingParser(), 5), util.Prioritized(parser.NewFencedCodeBlockParser(), 6),
			util.Prioritized(parser.NewBlockquoteParser(), 7), util.Prioritized(parser.NewParagraphParser(), 8),
		),
		parser.WithParagraphTransformers(util.Prioritized(extension.NewTableParagraphTransformer(), 1)),
	)
})

// Stream is one reply. The zero value is ready to use.
type Stream struct {
	// Marks keeps the signs of code and headings, for a terminal without styles.
	Marks bool
	// source starts at a block that is not yet wholly settled, and settled is how much of it is.
	source  []byte
	settled int
	begun   bool
}

// Write adds text.
func (s *Stream) Write(text string) { s.source = append(s.source, text...) }

// Begun reports whether any line has been settled.
func (s *Stream) Begun() bool { return s.begun }

// Take returns the lines that have become final since the last call, and how the rest looks for now.
func (s *Stream) Take(width int) (final, rest []styled.Line) { return s.take(width, false) }

// End returns all the lines that Take has not given as final.
func (s *Stream) End(width int) []styled.Line {
	final, _ := s.take(width, true)
	return final
}

func (s *Stream) take(width int, ended bool) (final, rest []styled.Line) {
	document := blockParser().Parse(text.NewReader(s.source))
	page := page{source: s.source, width: width, marks: s.Marks, from: s.settled}
	page.children(document, &margin{})
	complete, after, waiting := bytes.LastIndexByte(s.source, '\n')+1, s.settled, false
	for _, row := range page.rows {
		lines := row.lines
		if (s.begun || waiting) && page.hasBlankLine(after, row.start) {
			lines = append([]styled.Line{nil}, lines...)
		}
		after = max(after, row.end)
		if waiting = waiting || !ended && (row.end > complete || row.needsNext && row.end == complete); waiting {
			rest = append(rest, lines...)
		} else {
			final, s.settled, s.begun = append(final, lines...), after, true
		}
	}
	for block := document.LastChild(); block != nil; block = block.PreviousSibling() {
		if start := page.lineStart(startOf(block)); start < s.settled {
			s.source, s.settled = s.source[start:], s.settled-start
			break
		}
	}
	return final, rest
}
