package console

import (
	"strings"
	"unicode"

	"github.com/rivo/uniseg"
)

// Editor holds text of any number of lines, and edits it by the keys of a shell.
type Editor struct {
	// Masked shows a dot for each character.
	Masked bool
	// Labels has what to show for the characters that stand for something longer.
	Labels map[string]string
	text   string
	cursor int
	// cut is what was last removed by a word or a line, for Ctrl-Y.
	cut string
	// width is that of the last view, by whose rows the cursor goes up and down.
	width int
}

// Text returns all of it.
func (e *Editor) Text() string { return e.text }

// Before returns the text up to the cursor.
func (e *Editor) Before() string { return e.text[:e.cursor] }

// Set replaces the text, and puts the cursor at its end.
func (e *Editor) Set(text string) { e.text, e.cursor = text, len(text) }

// Replace puts text in the place of so many bytes before the cursor.
func (e *Editor) Replace(bytes int, text string) {
	e.text = e.text[:e.cursor-bytes] + text + e.text[e.cursor:]
	e.cursor += len(text) - bytes
}

// Handle reports whether the event was one for the editor. Up on the first row, and Down on the last, are not.
func (e *Editor) Handle(event Event) bool {
	switch event.Key {
	case Typed, Pasted:
		e.Replace(0, event.Text)
	case "ctrl+y":
		e.Replace(0, e.cut)
	case "up":
		return e.moveRows(-1)
	case "down":
		return e.moveRows(1)
	case "backspace":
		e.remove(e.previous())
	case "delete", "ctrl+d":
		e.remove(e.next())
	default:
		if to := motions[event.Key]; to != nil {
			e.cursor = to(e)
		} else if to := cuts[event.Key]; to == nil {
			return false
		} else if removed := e.remove(to(e)); removed != "" {
			e.cut = removed
		}
	}
	return true
}

var (
	motions = map[string]func(*Editor) int{
		"left": (*Editor).previous, "right": (*Editor).next, "home": (*Editor).lineStart, "end": (*Editor).lineEnd,
		"alt+b": (*Editor).wordStart, "alt+f": (*Editor).wordEnd,
	}
	cuts = map[string]func(*Editor) int{
		"ctrl+u": (*Editor).lineStart, "ctrl+k": (*Editor).lineEnd, "alt+backspace": (*Editor).wordStart, "alt+d": (*Editor).wordEnd,
		"ctrl+w": func(e *Editor) int { return e.skipBack(unicode.IsSpace) },
	}
)

func (e *Editor) remove(to int) (removed string) {
	from, to := min(e.cursor, to), max(e.cursor, to)
	removed, e.text, e.cursor = e.text[from:to], e.text[:from]+e.text[to:], from
	return removed
}

func (e *Editor) next() int {
	character, _, _, _ := uniseg.FirstGraphemeClusterInString(e.text[e.cursor:], -1)
	return e.cursor + len(character)
}

func (e *Editor) previous() int {
	last := "\n"
	for rest, state := e.text[e.lineStart():e.cursor], -1; rest != ""; {
		last, rest, _, state = uniseg.FirstGraphemeClusterInString(rest, state)
	}
	return max(e.cursor-len(last), 0)
}

func (e *Editor) lineStart() int { return strings.LastIndexByte(e.Before(), '\n') + 1 }

func (e *Editor) lineEnd() int {
	rest, _, _ := strings.Cut(e.text[e.cursor:], "\n")
	return e.cursor + len(rest)
}

func partsWords(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) }

func not(is func(rune) bool) func(rune) bool { return func(r rune) bool { return !is(r) } }

func (e *Editor) skipBack(parts func(rune) bool) int {
	return len(strings.TrimRightFunc(strings.TrimRightFunc(e.Before(), parts), not(parts)))
}

func (e *Editor) wordStart() int { return e.skipBack(partsWords) }

func (e *Editor) wordEnd() int {
	return len(e.text) - len(strings.TrimLeftFunc(strings.TrimLeftFunc(e.text[e.cursor:], partsWords), not(partsWords)))
}
