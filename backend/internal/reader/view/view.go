// Package view shows a document a part at a time, and says in each how to get the next.
package view

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"osagent/backend/agent"
	"osagent/backend/internal/picture"
	"osagent/backend/internal/reader"
	"osagent/backend/internal/tables"
	"osagent/backend/model"
)

// mostImages is how many scanned pages go into one view.
const mostImages = 2

// Request asks for a part of a document.
type Request struct {
	// Name is the file's, and Part is empty or such as "page=3", "slide=3" or "sheet=Sales".
	Name, Part string
	// Offset, from 1, and Limit count the pages of a PDF or the slides of a presentation. In
	// one Part, or in any other kind of file, they count lines. Each may be 0.
	Offset, Limit int
	// MaxBytes bounds the text, apart from a few lines of advice.
	MaxBytes int
}

// View is a part of a document.
type View struct {
	Text string
	// Summary is a few words, such as "pages 1–3 of 12".
	Summary string
	// Images are the scanned pages.
	Images []model.Image
}

// Result returns the outcome of Show as a tool's.
func Result(view View, err error) agent.Result {
	if err != nil {
		return agent.Fail(err.Error())
	}
	result := agent.Result{Content: view.Text, Images: view.Images, Display: agent.Display{Summary: view.Summary, Text: view.Text}}
	if view.Summary == imageSummary {
		result.Display.Text = ""
	}
	return result
}

const (
	// Source is the Part that is a web page as it is written.
	Source = "source"
	// Text is the Part that is a web page as it reads.
	Text = "text"
	// Empty is the Summary of a document that has no text.
	Empty        = "empty"
	imageSummary = "image"
)

// Split separates a path such as "report.pdf#page=3" into a name and a Part.
func Split(path string) (name, part string) {
	for at := range len(path) {
		if path[at] != '#' || !reader.Knows(path[:at]) {
			continue
		}
		unit, _, _ := strings.Cut(path[at+1:], "=")
		if slices.Contains([]string{"page", "slide", "sheet", Source, Text}, unit) {
			return path[:at], path[at+1:]
		}
	}
	return path, ""
}

// Show reads as much of a file as the request needs.
func Show(ctx context.Context, file *os.File, request Request, options reader.Options) (View, error) {
	if request.Offset < 0 || request.Limit < 0 {
		return View{}, errors.New("offset and limit cannot be negative")
	}
	switch reader.KindOf(file, request.Name) {
	case reader.Image:
		image, err := picture.Prepare(file)
		if err != nil {
			return View{}, fmt.Errorf("%s %w", request.Name, err)
		}
		return View{Text: "[Image: " + request.Name + "]", Summary: imageSummary, Images: []model.Image{image}}, nil
	case reader.PDF:
		pages, err := reader.OpenPages(ctx, file, request.Name, options)
		if err != nil {
			return View{}, err
		}
		defer pages.Close()
		return request.pages(book{unit: "page", count: pages.Count, page: pages.Page, draw: pages.Image})
	}
	document, err := reader.Read(ctx, file, request.Name, options)
	if err != nil {
		return View{}, err
	}
	var view View
	if document.Kind == reader.PPTX {
		view, err = request.pages(slides(document))
	} else if document.Sections, err = request.sheet(document.Sections); err == nil {
		view, err = request.lines(reader.Join(document.Sections), request.path(request.Part))
	}
	for _, note := range document.Notes {
		view.Text += "\n[" + note + "]"
	}
	if len(document.Sections) > 0 && (document.Kind == reader.XLSX || document.Kind == reader.CSV) {
		view.Text += "\n" + tables.Hint(request.Name, document.Sections[0].Place.Name)
	}
	return view, err
}

func (r Request) path(part string) string { return strings.TrimSuffix(r.Name+"#"+part, "#") }

func (r Request) sheet(sections []reader.Section) ([]reader.Section, error) {
	if r.Part == "" || r.Part == Text {
		return sections, nil
	}
	var names []string
	for _, section := range sections {
		if place := section.Place; strings.EqualFold(r.Part, "sheet="+place.Name) {
			return []reader.Section{section}, nil
		} else if place.Name != "" {
			names = append(names, place.Name)
		}
	}
	if names == nil {
		return nil, fmt.Errorf("%s has no %s; read it without #%[2]s", r.Name, r.Part)
	}
	return nil, fmt.Errorf("%s has no %s; its sheets are %q", r.Name, r.Part, names)
}

// book is a document that has pages or slides.
type book struct {
	unit  string
	count int
	page  func(number int) (reader.Section, error)
	draw  func(number int) (model.Image, error)
}

func slides(document reader.Document) book {
	return book{unit: "slide", count: document.Pages, page: func(number int) (reader.Section, error) {
		slide := reader.Section{Place: reader.Place{Unit: "slide", Number: number}}
		for _, section := range document.Sections {
			if section.Place == slide.Place {
				slide.Text = strings.TrimSpace(slide.Text + "\n\n" + section.Text)
			}
		}
		return slide, nil
	}}
}

func (r Request) pages(b book) (view View, err error) {
	first, within := max(r.Offset, 1), Request{Name: r.Name, MaxBytes: r.MaxBytes}
	if r.Part != "" {
		_, number, _ := strings.Cut(r.Part, "=")
		if first, err = strconv.Atoi(number); err != nil || first < 1 {
			return View{}, fmt.Errorf("name one %s, as in %s", b.unit, r.path(b.unit+"=3"))
		}
		within, r.Limit = r, 1
	}
	if first > b.count {
		return View{}, fmt.Errorf("there is no %s %d; %s has %d. Here, offset counts %[1]ss", b.unit, first, r.Name, b.count)
	}
	last := first - 1
	for last < b.count && (r.Limit == 0 || last+1-first < r.Limit) && len(view.Images) < mostImages {
		page, err := b.page(last + 1)
		if errors.Is(err, reader.ErrDamaged) {
			page.Text = "[It is damaged, and cannot be read.]"
		} else if err != nil {
			return View{}, err
		}
		text := reader.Join([]reader.Section{page}) + "\n\n"
		if last >= first && len(view.Text)+len(text) > r.MaxBytes {
			break
		}
		if page.Scanned {
			image, err := b.draw(last + 1)
			if err != nil {
				return View{}, err
			}
			view.Images = append(view.Images, image)
		}
		if last++; len(text) > r.MaxBytes || within.Offset > 1 || within.Limit > 0 {
			part, err := within.lines(strings.TrimSpace(text), r.path(fmt.Sprintf("%s=%d", b.unit, last)))
			if err != nil || strings.HasSuffix(part.Text, continues) {
				part.Summary, part.Images = fmt.Sprintf("%s %d, %s", b.unit, last, part.Summary), view.Images
				return part, err
			}
			text = part.Text + "\n\n"
		}
		view.Text += text
	}
	view.Summary = fmt.Sprintf("%ss %d–%d of %d", b.unit, first, last, b.count)
	if first == last {
		view.Summary = fmt.Sprintf("%s %d of %d", b.unit, first, b.count)
	}
	if view.Text = strings.TrimSpace(view.Text); last < b.count {
		view.Text += fmt.Sprintf("\n[Read %s. Use path=%q offset=%d for the next %s.]", strings.ReplaceAll(view.Summary, "–", "-"), r.Name, last+1, b.unit)
	}
	return view, nil
}

// continues ends a view that stops before the last line.
const continues = " to continue.]"

// lines shows some of a text, with its long paragraphs wrapped so that each line fits.
func (r Request) lines(text, path string) (View, error) {
	var lines []string
	for line := range strings.SplitSeq(text, "\n") {
		if len(line) <= r.MaxBytes/2 {
			lines = append(lines, line)
			continue
		}
		for _, part := range (reader.Document{Sections: []reader.Section{{Text: line}}}).Chunks(r.MaxBytes / 2) {
			lines = append(lines, part.Text)
		}
	}
	first := max(r.Offset, 1)
	if text == "" {
		return View{Text: "[It has no text.]", Summary: Empty}, nil
	} else if first > len(lines) {
		return View{}, fmt.Errorf("offset %d is past the end; %s has %d lines", first, path, len(lines))
	}
	shown, last := headerAbove(lines, first-1, r.MaxBytes/3), first-1
	for length := len(shown); last < len(lines) && last+1-first < cmp.Or(r.Limit, len(lines)); last++ {
		if length += len(lines[last]) + 1; length > r.MaxBytes && last >= first {
			break
		}
	}
	view := View{Text: shown + strings.Join(lines[first-1:last], "\n"), Summary: fmt.Sprintf("lines %d–%d of %d", first, last, len(lines))}
	if last < len(lines) {
		view.Text += fmt.Sprintf("\n[Lines %d-%d of %d.%s Use path=%q offset=%d%s", first, last, len(lines), sheetsAmong(lines[last:]), path, last+1, continues)
	}
	return view, nil
}

// headerAbove returns the header of the table that a line is in the middle of.
func headerAbove(lines []string, at, maxBytes int) string {
	top := at
	for top > 0 && strings.HasPrefix(lines[top], "|") && strings.HasPrefix(lines[top-1], "|") {
		top--
	}
	if header := strings.Join(lines[top:min(top+2, at)], "\n"); header != "" && len(header) < maxBytes {
		return header + "\n"
	}
	return ""
}

func sheetsAmong(lines []string) string {
	var names []string
	for _, line := range lines {
		if name, found := strings.CutPrefix(line, `[sheet "`); found && len(names) < 30 {
			names = append(names, "#sheet="+strings.TrimSuffix(name, `"]`))
		}
	}
	if names == nil {
		return ""
	}
	return " For a later sheet, end the path with one of: " + strings.Join(names, ", ") + "."
}
