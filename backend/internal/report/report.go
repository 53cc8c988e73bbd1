// Package report words the built-in tools' results and keeps them within their budget.
package report

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"osagent/backend/agent"
)

// Budget returns the bytes that a result may give the model, given the option for it.
func Budget(maxOutput int) int { return cmp.Or(max(maxOutput, 0), 16000) }

// List is a result made of lines.
type List struct {
	Summary string
	Lines   []string
	// Omitted counts lines that were already left out.
	Omitted int
	// More says how to get the lines that are left out. Next, if set, does so given how many are shown.
	More  string
	Next  func(shown int) string
	Notes []string
}

const maxDisplayed = 200_000

// Result gives the model as many of the lines as fit in budget.
func (l List) Result(budget int) agent.Result {
	const envelope = 130
	shown := l.fit(budget - envelope - cost(l.Summary) - cost(l.More) - cost(strings.Join(l.Notes, " ")))
	if l.Next != nil {
		l.More = l.Next(len(shown))
	}
	result := agent.OK(struct {
		Summary string   `json:"summary"`
		Results []string `json:"results,omitempty"`
		Note    string   `json:"note,omitempty"`
	}{l.Summary, shown, l.note(len(shown), l.More)})
	result.Display = l.Display()
	return result
}

// Display is the list for the screen.
func (l List) Display() agent.Display {
	shown := l.fit(maxDisplayed)
	text := strings.TrimSpace(strings.Join(shown, "\n") + "\n" + l.note(len(shown), ""))
	return agent.Display{Summary: l.Summary, Text: strings.ToValidUTF8(text, "\uFFFD")}
}

func (l List) fit(budget int) []string {
	for i, line := range l.Lines {
		if budget -= cost(line); budget < 0 {
			return l.Lines[:i]
		}
	}
	return l.Lines
}

func (l List) note(shown int, more string) string {
	note := strings.Join(l.Notes, " ")
	if left := len(l.Lines) - shown + l.Omitted; left > 0 {
		note = strings.TrimSpace(fmt.Sprintf("%d more not shown. %s", left, more)) + " " + note
	}
	return strings.TrimSpace(note)
}

// cost is the most that text takes as an item of a JSON array.
func cost(text string) int {
	size := len(text) + 3
	for _, r := range text {
		switch {
		case r == '"' || r == '\\' || r == '\t' || r == '\n':
			size++
		case r < ' ' || r == utf8.RuneError || r == '\u2028' || r == '\u2029':
			size += 5
		}
	}
	return size
}

// Clip cuts text to limit bytes, and marks the cut.
func Clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:max(limit, 0)], "") + "\n[… cut]\n"
}

// Few names the first few items, and counts the rest.
func Few(items []string) string {
	const named = 5
	if len(items) <= named {
		return strings.Join(items, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:named], ", "), len(items)-named)
}

// Name quotes a name that could otherwise pass for more lines, or hide a part of itself.
func Name(name string) string {
	if strings.ContainsFunc(name, func(r rune) bool { return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) }) {
		return strconv.Quote(name)
	}
	return name
}
