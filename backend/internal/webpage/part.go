package webpage

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"osagent/backend/agent"
	"osagent/backend/internal/untrusted"
)

// Page is what was read at an address.
type Page struct {
	URL, Title, Text string
}

// Part returns as much of the page, from a byte offset, as fits in budget. It names the page as a source.
func (p Page) Part(offset, budget int) agent.Result {
	if offset < 0 || offset > 0 && offset >= len(p.Text) {
		return agent.Fail(fmt.Sprintf("the page has %d characters; give an offset below that", len(p.Text)))
	}
	for offset > 0 && !utf8.RuneStart(p.Text[offset]) {
		offset--
	}
	title := fmt.Sprintf("%.150s", untrusted.Visible(p.Title))
	head := untrusted.Opening(fmt.Sprintf("%.300s", p.URL))
	if title != "" && offset == 0 {
		head += "Title: " + title + "\n"
	}
	part, more := cut(p.Text[offset:], max(budget-len(head)-100, 200)), ""
	summary := title
	if end := offset + len(part); end < len(p.Text) {
		more = fmt.Sprintf(" That was %d to %d of %d; for more, give offset %d.", offset, end, len(p.Text), end)
	}
	if len(part) < len(p.Text) {
		summary = fmt.Sprintf("%d%% to %d%%", 100*offset/len(p.Text), 100*(offset+len(part))/len(p.Text))
	}
	part = untrusted.Visible(part)
	return agent.Result{
		Content: head + strings.TrimSuffix(part, "\n") + "\n" + untrusted.Closing(more),
		Display: agent.Display{Summary: fmt.Sprintf("%.60s", summary), Text: part, Sources: []agent.Source{{URL: p.URL, Heading: title}}},
	}
}

// cut ends at a line's end, if one is near.
func cut(text string, room int) string {
	if len(text) <= room {
		return text
	}
	if line := strings.LastIndexByte(text[:room], '\n'); line > room/2 {
		return text[:line+1]
	}
	for room > 0 && !utf8.RuneStart(text[room]) {
		room--
	}
	return text[:room]
}
