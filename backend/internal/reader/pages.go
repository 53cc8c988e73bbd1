package reader

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"osagent/backend/internal/picture"
	"osagent/backend/internal/reader/markup"
	"osagent/backend/internal/reader/pdf"
	"osagent/backend/model"
)

// Pages is an open PDF, for reading only some of it. Its pages count from 1.
type Pages struct {
	Count int

	ctx  context.Context
	from source
	file *pdf.File
}

// OpenPages opens a PDF, for use until ctx ends.
func OpenPages(ctx context.Context, file *os.File, name string, options Options) (*Pages, error) {
	from, err := open(file, name, options)
	if err != nil {
		return nil, err
	}
	return from.pages(ctx)
}

func (s source) pages(ctx context.Context) (*Pages, error) {
	file, err := pdf.Open(ctx, s.SectionReader, s.options.CacheDir)
	if err != nil {
		return nil, cmp.Or(ctx.Err(), s.explain(err))
	}
	return &Pages{Count: file.Pages, ctx: ctx, from: s, file: file}, nil
}

// Close frees the memory. The file stays open.
func (p *Pages) Close() { p.file.Close() }

// Page returns one as a single section. An ErrDamaged is that page's alone.
func (p *Pages) Page(number int) (section Section, err error) {
	section.Place = Place{Unit: "page", Number: number}
	section.Text, section.Scanned, err = p.file.Text(number)
	return section, cmp.Or(p.ctx.Err(), p.from.explain(err))
}

// Image draws a page for a model with vision.
func (p *Pages) Image(number int) (model.Image, error) {
	data, err := p.file.Draw(number)
	if err != nil {
		return model.Image{}, cmp.Or(p.ctx.Err(), p.from.explain(err))
	}
	return picture.Prepare(data)
}

func readPDF(ctx context.Context, from source) (Document, error) {
	pages, err := from.pages(ctx)
	if err != nil {
		return Document{}, err
	}
	defer pages.Close()
	var outline outline
	var scanned, damaged []int
	for number, length := 1, 0; number <= pages.Count; number++ {
		from.options.report(number, pages.Count)
		page, err := pages.Page(number)
		switch length += len(page.Text); {
		case errors.Is(err, ErrDamaged) && len(damaged) < min(pages.Count-1, 1000):
			damaged = append(damaged, number)
		case err != nil || length > markup.MaxBytes:
			return Document{}, cmp.Or(err, markup.ErrTooLong)
		case page.Scanned:
			page.Headings = outline.headings
			outline.sections, scanned = append(outline.sections, page), append(scanned, number)
		default:
			outline.add(page.Place, page.Text)
		}
	}
	document := Document{Sections: outline.sections, Pages: pages.Count}
	if len(scanned) > 0 {
		document.Notes = append(document.Notes, ScannedNote(scanned))
	}
	if len(damaged) > 0 {
		document.Notes = append(document.Notes, fmt.Sprintf("Damaged, and not read: %s.", Ranges("page", damaged)))
	}
	return document, nil
}

// ScannedNote is the one of a document's Notes that names these pages.
func ScannedNote(pages []int) string {
	return fmt.Sprintf("Scanned, and readable only by a model with vision: %s.", Ranges("page", pages))
}
