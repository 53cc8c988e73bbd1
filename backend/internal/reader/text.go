package reader

import (
	"io"
	"slices"
	"strings"

	"osagent/backend/internal/textfile"
)

func (s source) bytes() ([]byte, error) {
	data := make([]byte, s.Size())
	_, err := io.ReadFull(io.NewSectionReader(s, 0, s.Size()), data)
	return data, err
}

// text returns a file's text as UTF-8 with Unix line ends, and a note if its encoding is a guess.
func (s source) text() (string, []string, error) {
	data, err := s.bytes()
	if err != nil {
		return "", nil, err
	}
	text, format, err := textfile.Decode(data)
	if err != nil {
		return "", nil, s.fail(ErrUnsupported, "is neither text nor a kind of document that can be read. Save it as PDF, DOCX, XLSX, PPTX, CSV or HTML")
	}
	var notes []string
	if format.Encoding == textfile.Windows1252 {
		notes = append(notes, "Not UTF-8; read as Windows-1252.")
	}
	return strings.ToValidUTF8(format.Unix(text), "\uFFFD"), notes, nil
}

func readText(from source) (Document, error) {
	text, notes, err := from.text()
	document := Document{Notes: notes}
	if strings.TrimSpace(text) != "" {
		document.Sections = []Section{{Place: Place{Unit: "line", Number: 1}, Text: strings.TrimRight(text, "\n")}}
	}
	return document, err
}

func readMarkdown(from source) (Document, error) {
	text, notes, err := from.text()
	var outline outline
	outline.add(Place{Unit: "line", Number: 1}, text)
	return Document{Sections: outline.sections, Notes: notes}, err
}

// outline cuts Markdown into sections at its headings, which carry over from one place to the next.
type outline struct {
	sections []Section
	levels   []int
	headings []string
}

func (o *outline) add(place Place, markdown string) {
	start, end := 0, 0
	flush := func() {
		text := markdown[start:end]
		if trimmed := strings.TrimLeft(text, "\n"); strings.TrimSpace(trimmed) != "" {
			o.sections = append(o.sections, Section{Place: place.after(text[:len(text)-len(trimmed)]), Headings: o.headings, Text: strings.TrimRight(trimmed, "\n")})
		}
		place, start = place.after(text), end
	}
	for block := range blocks(markdown) {
		if level, title := heading(block); level > 0 {
			flush()
			outer, _ := slices.BinarySearch(o.levels, level)
			o.levels, o.headings = append(o.levels[:outer], level), append(o.headings[:outer:outer], title)
		}
		end += len(block)
	}
	flush()
}

// after returns the place of what follows a text that starts here.
func (p Place) after(text string) Place {
	if p.Unit == "line" {
		p.Number += strings.Count(text, "\n")
	}
	return p
}
