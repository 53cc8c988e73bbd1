// Package linematch finds the lines that match a regular expression, quickly.
package linematch

import (
	"bytes"
	"encoding/binary"
	"iter"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Pattern is a compiled expression in Go's syntax. It ignores case unless it says (?-i).
type Pattern struct {
	program *syntax.Prog
	// needles are blurred ASCII texts, one of which is in every match. There may be none.
	needles [][]byte
}

// Compile returns a pattern that matches what any of the expressions does.
func Compile(expressions ...string) (*Pattern, error) {
	either := &syntax.Regexp{Op: syntax.OpAlternate}
	for _, expression := range expressions {
		parsed, err := syntax.Parse(expression, syntax.Perl|syntax.FoldCase)
		if err != nil {
			return nil, err
		}
		either.Sub = append(either.Sub, parsed.Simplify())
	}
	program, err := syntax.Compile(either)
	pattern := &Pattern{program: program}
	for _, needle := range needlesOf(either) {
		pattern.needles = append(pattern.needles, blur(nil, []byte(needle)))
	}
	return pattern, err
}

const (
	mostNeedles    = 6
	shortestNeedle = 3
)

func needlesOf(node *syntax.Regexp) (needles []string) {
	switch node.Op {
	case syntax.OpLiteral:
		for run := range strings.FieldsFuncSeq(string(node.Rune), func(r rune) bool { return r > unicode.MaxASCII }) {
			if len(run) >= shortestNeedle && len(run) > shortest(needles) {
				needles = []string{strings.ToLower(run)}
			}
		}
	case syntax.OpCapture, syntax.OpPlus:
		return needlesOf(node.Sub[0])
	case syntax.OpConcat:
		for _, part := range node.Sub {
			if own := needlesOf(part); shortest(own) > shortest(needles) {
				needles = own
			}
		}
	case syntax.OpAlternate:
		for _, branch := range node.Sub {
			own := needlesOf(branch)
			for _, needle := range own {
				if !slices.ContainsFunc(needles, func(known string) bool { return strings.Contains(needle, known) }) {
					needles = append(needles, needle)
				}
			}
			if own == nil || len(needles) > mostNeedles {
				return nil
			}
		}
	}
	return needles
}

func shortest(texts []string) int {
	if len(texts) == 0 {
		return 0
	}
	return len(slices.MinFunc(texts, func(a, b string) int { return len(a) - len(b) }))
}

// blur sets the bit that tells ASCII's cases apart. It confuses some other bytes
// too, which only lets more text through to the real match.
func blur(buffer, text []byte) []byte {
	const bits = 0x2020202020202020
	buffer = slices.Grow(buffer[:0], len(text))[:len(text)]
	out, order := buffer, binary.LittleEndian
	for ; len(text) >= 32 && len(out) >= 32; text, out = text[32:], out[32:] {
		order.PutUint64(out, order.Uint64(text)|bits)
		order.PutUint64(out[8:], order.Uint64(text[8:])|bits)
		order.PutUint64(out[16:], order.Uint64(text[16:])|bits)
		order.PutUint64(out[24:], order.Uint64(text[24:])|bits)
	}
	for i, b := range text {
		out[i] = b | 0x20
	}
	return buffer
}

// Matcher applies a pattern. It is for one goroutine at a time.
type Matcher struct {
	needles   [][]byte
	automaton *automaton
	blurred   []byte
}

// Matcher returns a new matcher.
func (p *Pattern) Matcher() *Matcher {
	return &Matcher{needles: p.needles, automaton: newAutomaton(p.program)}
}

// Possible is a quick test that is false for most text without a match. The text
// may be in any encoding that extends ASCII.
func (m *Matcher) Possible(text []byte) bool {
	if m.needles == nil {
		return true
	}
	m.blurred = blur(m.blurred, text)
	return slices.ContainsFunc(m.needles, func(needle []byte) bool { return bytes.Contains(m.blurred, needle) })
}

// Line is a matching line.
type Line struct {
	// Number counts from 1.
	Number int
	Text   []byte
	// End is where in Text the earliest match ends.
	End int
}

// Lines yields the matching lines of UTF-8 text whose lines end in "\n".
func (m *Matcher) Lines(text []byte) iter.Seq[Line] {
	return func(yield func(Line) bool) {
		for number := 1; ; number++ {
			at := m.automaton.find(text)
			if at < 0 {
				return
			}
			start := bytes.LastIndexByte(text[:at], '\n') + 1
			number += bytes.Count(text[:start], []byte{'\n'})
			var line []byte
			line, text, _ = bytes.Cut(text[start:], []byte{'\n'})
			if !yield(Line{Number: number, Text: line, End: at - start}) {
				return
			}
		}
	}
}

// Excerpt returns at most about width bytes of the line, around the match.
func (l Line) Excerpt(width int) string {
	indent := len(l.Text) - len(bytes.TrimLeft(l.Text, " \t"))
	start := max(indent, min(l.End-width/2, len(l.Text)-width))
	end := min(start+width, len(l.Text))
	for start < end && !utf8.RuneStart(l.Text[start]) {
		start++
	}
	for end > start && end < len(l.Text) && !utf8.RuneStart(l.Text[end]) {
		end--
	}
	excerpt := strings.ToValidUTF8(string(l.Text[start:end]), "\uFFFD")
	if start > indent {
		excerpt = "…" + excerpt
	}
	if end < len(l.Text) {
		excerpt += "…"
	}
	return excerpt
}
