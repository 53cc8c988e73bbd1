package digest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"osagent/backend/internal/reader"
)

// markTokens is about what a chunk's mark, such as "[page 12]", adds.
const markTokens = 10

// guessTokens errs on the high side. Figures and most other scripts cost far more than English prose.
func guessTokens(text string) int {
	quarters := 0
	for _, r := range text {
		switch {
		case r >= 'a' && r <= 'z' || r == ' ':
			quarters++
		case r >= '0' && r <= '9' || r == '\n' || r >= 0x800:
			quarters += 4
		default:
			quarters += 2
		}
	}
	return quarters / 4
}

// chunksWithin cuts a document into chunks of at most so many tokens.
func chunksWithin(document reader.Document, tokens int) (chunks []reader.Section) {
	for _, chunk := range document.Chunks(tokens * 3) {
		if guessTokens(chunk.Text) > tokens {
			chunks = append(chunks, reader.Document{Sections: []reader.Section{chunk}}.Chunks(tokens)...)
		} else if chunk.Text != "" {
			chunks = append(chunks, chunk)
		}
	}
	return chunks
}

// places words where chunks, which are in order, come from: "pages 3-4, 9 of 120".
func (a *attachment) places(chunks []reader.Section) string {
	if a.document.Pages > 0 {
		return fmt.Sprintf("%s of %d", span(chunks), a.document.Pages)
	}
	return span(chunks)
}

func span(chunks []reader.Section) string {
	var numbers []int
	var titles []string
	for _, chunk := range chunks {
		switch place := chunk.Place; {
		case place.Unit == "line":
			for line := range strings.Count(chunk.Text, "\n") + 2 { // with the blank one that follows
				numbers = append(numbers, place.Number+line)
			}
		case place.Unit != "":
			numbers = append(numbers, place.Number)
		case len(chunk.Headings) > 0:
			titles = append(titles, fmt.Sprintf("“%.60s”", chunk.Headings[len(chunk.Headings)-1]))
		}
	}
	switch titles = slices.Compact(titles); {
	case len(numbers) > 0:
		slices.Sort(numbers)
		return reader.Ranges(chunks[0].Place.Unit, numbers)
	case len(titles) > 4:
		return fmt.Sprintf("%d sections, from %s to %s", len(titles), titles[0], titles[len(titles)-1])
	case len(titles) > 0:
		return "under " + strings.Join(titles, ", ")
	}
	words := 0
	for _, chunk := range chunks {
		words += len(strings.Fields(chunk.Text))
	}
	return fmt.Sprintf("%d words", words)
}

// joinApart writes chunks that are not neighbours, each with its place and its heading.
func joinApart(chunks []reader.Section) string {
	var parts []string
	for _, chunk := range chunks {
		mark := chunk.Place.String()
		if len(chunk.Headings) > 0 && !strings.HasPrefix(chunk.Text, "#") {
			mark = strings.TrimPrefix(fmt.Sprintf("%s, under %.60q", mark, chunk.Headings[len(chunk.Headings)-1]), ", ")
		}
		parts = append(parts, "["+cmp.Or(mark, "…")+"]\n"+chunk.Text)
	}
	return strings.Join(parts, "\n\n")
}
