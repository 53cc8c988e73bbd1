package bot

import (
	"strings"
	"unicode/utf16"

	"github.com/rivo/uniseg"
)

// Units returns the length of text in UTF-16, in which the services count.
func Units(text string) (count int) {
	for _, r := range text {
		count += utf16.RuneLen(r)
	}
	return count
}

// longestFence bounds the line that opens a code block, since each part repeats it.
const longestFence = 40

// Fence follows the code blocks of Markdown, line by line. It is the line that opened the present one, or "".
type Fence string

// After returns the state that a line leads to.
func (f Fence) After(line string) Fence {
	line = strings.TrimSpace(line)
	if f != "" {
		if marks := f.Marks(); strings.HasPrefix(line, marks) && strings.Trim(line, marks[:1]) == "" {
			return ""
		}
		return f
	}
	if marks := Fence(line).Marks(); len(marks) >= 3 && len(line) <= longestFence && !strings.Contains(line[len(marks):], "`") {
		return Fence(line)
	}
	return ""
}

// Marks returns the line that would close it.
func (f Fence) Marks() string {
	if f == "" || f[0] != '`' && f[0] != '~' {
		return ""
	}
	return string(f[:len(f)-len(strings.TrimLeft(string(f), string(f[:1])))])
}

// Split cuts text into parts of at most limit units, which must be 200 or more. It cuts between paragraphs,
// lines or words where it can. A code block of Markdown that is cut is closed, and opened again in the next part.
func Split(text string, limit int, markdown bool) (parts []string) {
	var open Fence
	for text = strings.ToValidUTF8(text, "\uFFFD"); strings.TrimSpace(text) != ""; {
		lead := ""
		if open != "" {
			lead = string(open) + "\n"
		}
		room, end := limit-Units(lead), len(text)
		if fitting(text, room) < end {
			if markdown {
				room -= longestFence + 1
			}
			end = cut(text, fitting(text, room))
		}
		part := text[:end]
		if text = text[end:]; markdown {
			for line := range strings.Lines(part) {
				open = open.After(line)
			}
		}
		if part = strings.Trim(lead+part, "\n"); open != "" && text != "" {
			part += "\n" + open.Marks()
		}
		if strings.TrimSpace(part) != "" {
			parts = append(parts, part)
		}
	}
	return parts
}

// fitting returns how many bytes of text have at most room units.
func fitting(text string, room int) int {
	for at, r := range text {
		if room -= utf16.RuneLen(r); room < 0 {
			return at
		}
	}
	return len(text)
}

// cut returns the best place at or before most.
func cut(text string, most int) int {
	for _, gap := range []string{"\n\n", "\n", "。", " "} {
		if at := strings.LastIndex(text[:most], gap); at > most/2 {
			return at + len(gap)
		}
	}
	end := 0
	for characters := uniseg.NewGraphemes(text[:min(len(text), most+4)]); characters.Next(); {
		if _, next := characters.Positions(); next <= most {
			end = next
		}
	}
	if end == 0 {
		return most
	}
	return end
}
