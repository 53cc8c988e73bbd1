// Package styled holds lines of text for a terminal. Text can enter a Line only by way
// of Printable, so that the only escape sequences a terminal gets are our own.
package styled

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// Style is any of the attributes and at most one of the colours, joined with |.
type Style uint16

// The attributes, and the colours of the terminal's own theme.
const (
	Bold Style = 1 << iota
	Faint
	Italic
	Underlined
	Struck
	Red
	Green
	Yellow
	Blue
	Magenta
	Cyan
	// cursor shows even without colour.
	cursor
	Plain Style = 0
)

// codes has the SGR parameter for each bit of a Style.
var codes = []string{"1", "2", "3", "4", "9", "31", "32", "33", "34", "35", "36", "7"}

type span struct {
	text  string
	style Style
}

// Line has no line break. Its methods leave it as it is.
type Line []span

// Printable shows, as escapes, the characters with which model or tool text could
// move the cursor, retitle the window or reorder what the user reads.
func Printable(text string) string {
	var safe strings.Builder
	for _, r := range strings.ReplaceAll(text, "\r\n", "\n") {
		if Unprintable(r) {
			safe.WriteString(strings.Trim(fmt.Sprintf("%+q", r), "'"))
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.String()
}

// Unprintable reports whether Printable escapes a character.
func Unprintable(r rune) bool {
	reorders := r >= '\u202a' && r <= '\u202e' || r >= '\u2066' && r <= '\u2069'
	return reorders || unicode.IsControl(r) && r != '\n' && r != '\t'
}

// Line returns text as one line, in which a line break shows as an escape.
func (s Style) Line(text string) Line {
	if text == "" {
		return nil
	}
	return Line{{strings.ReplaceAll(Printable(text), "\n", `\n`), s}}
}

// Lines returns each line of text.
func (s Style) Lines(text string) (lines []Line) {
	for line := range strings.Lines(strings.ReplaceAll(text, "\r\n", "\n")) {
		lines = append(lines, s.Line(strings.TrimSuffix(line, "\n")))
	}
	return lines
}

// Add returns the line with more text.
func (l Line) Add(style Style, text string) Line { return l.Join(style.Line(text)) }

// Join returns the line followed by another.
func (l Line) Join(other Line) Line { return append(slices.Clip(l), other...) }

// String returns the text alone.
func (l Line) String() string {
	var text strings.Builder
	for _, part := range l {
		text.WriteString(part.text)
	}
	return text.String()
}

// Render returns what to write to a terminal.
func (l Line) Render(colour bool) string {
	var text strings.Builder
	for _, part := range l {
		var set []string
		for bit, code := range codes {
			if one := Style(1 << bit); part.style&one != 0 && (colour || one == cursor) {
				set = append(set, code)
			}
		}
		if set == nil {
			text.WriteString(part.text)
		} else {
			text.WriteString("\x1b[" + strings.Join(set, ";") + "m" + part.text + "\x1b[m")
		}
	}
	return text.String()
}

// Indent returns lines, each after a prefix.
func Indent(prefix Line, lines []Line) []Line {
	indented := make([]Line, len(lines))
	for i, line := range lines {
		indented[i] = prefix.Join(line)
	}
	return indented
}

// Spaces returns a blank line of some width.
func Spaces(width int) Line { return Plain.Line(strings.Repeat(" ", max(width, 0))) }
