// Package writer makes and changes DOCX, XLSX, PPTX and PDF files and charts, from Markdown and rows.
package writer

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"osagent/backend/internal/writer/chart"
	"osagent/backend/internal/writer/doc"
	"osagent/backend/internal/writer/fonts"
	"osagent/backend/internal/writer/ooxml"
	"osagent/backend/internal/writer/pdf"
	"osagent/backend/internal/writer/sheet"
	"osagent/backend/internal/writer/slides"
	"osagent/backend/internal/writer/word"
	"osagent/internal/prose"
)

// Format is a file's, as its usual ending names it.
type Format string

// The formats. PNG and SVG are for a chart alone.
const (
	DOCX Format = "docx"
	XLSX Format = "xlsx"
	PPTX Format = "pptx"
	PDF  Format = "pdf"
	PNG  Format = "png"
	SVG  Format = "svg"
)

// FormatOf is empty for a name of any other kind. A file with macros has the format of one without.
func FormatOf(name string) Format {
	ending := Format(strings.ToLower(strings.TrimPrefix(filepath.Ext(name), ".")))
	if slices.Contains([]Format{DOCX, XLSX, PPTX, PDF, PNG, SVG}, ending) {
		return ending
	}
	return map[Format]Format{"docm": DOCX, "xlsm": XLSX, "pptm": PPTX}[ending]
}

// root is the name of the outermost element of an Office format, and empty for the others.
func (f Format) root() string {
	return map[Format]string{DOCX: "document", XLSX: "workbook", PPTX: "presentation"}[f]
}

// File is a document's bytes.
type File struct {
	Format Format
	Data   []byte
	// Source is what a PDF or a chart of ours was made from, without which it cannot be revised.
	Source []byte
}

// Made is a file that has just been written.
type Made struct {
	File
	doc.Built
	// Summary is a few words on what it holds, or on what was changed.
	Summary string
}

// Writer has what PDFs and pictures need of this computer.
type Writer struct {
	Fonts func() *fonts.System
	Print pdf.Printer
}

// Create makes a new file.
func (w Writer) Create(ctx context.Context, format Format, request doc.Request, letter bool) (made Made, err error) {
	if request.Workbook = format == XLSX; format == PNG || format == SVG {
		request.Chart, request.Totals = cmp.Or(request.Chart, doc.Bar), false
	}
	if made.Built, err = request.Build(ctx); err != nil {
		return made, err
	} else if len(made.Blocks) == 0 {
		return made, errors.New("there is nothing to put in it. Set content to its text in Markdown, or data to a CSV or XLSX file")
	}
	switch made.Format, made.Letter = format, letter; format {
	case XLSX:
		book := sheet.New(ctx, made.Title())
		if err := book.Add(made.Document); err != nil {
			return made, err
		}
		made.Notes, made.Summary = append(made.Notes, book.Notes...), book.Summary()
		made.Data, err = book.Bytes()
	case DOCX:
		file := word.New(ctx, made.Document)
		if err := file.Splice(0, 0, made.Document); err != nil {
			return made, err
		}
		made.Summary = prose.Count(len(strings.Fields(made.Words())), "word")
		made.Data, err = file.Bytes()
	case PPTX:
		deck := slides.New(ctx, made.Title())
		if err := deck.Splice(0, 0, made.Document); err != nil {
			return made, err
		}
		made.Summary = prose.Count(len(deck.Parts()), "slide")
		made.Data, err = deck.Bytes()
	default:
		made.File, made.Summary, err = w.draw(ctx, format, made.Document)
	}
	return made, err
}

// In points. As a PNG, that is just within what a document takes in without shrinking it.
const chartWidth, chartHeight = 500, 300

// draw makes the formats that are revised by being made anew.
func (w Writer) draw(ctx context.Context, format Format, d doc.Document) (file File, summary string, err error) {
	if file.Format = format; format == PDF {
		file.Data, err = pdf.Write(ctx, d, w.Fonts(), w.Print)
		summary = prose.Count(pdf.Pages(file.Data), "page")
	} else {
		at := slices.IndexFunc(d.Blocks, func(b doc.Block) bool { return b.Chart != nil })
		if at < 0 {
			return file, "", errors.New("a PNG or an SVG is a chart, so chart must be bar, line, pie or scatter")
		}
		if d.Blocks[0].Kind == doc.Heading {
			d.Blocks[at].Chart.Title = d.Blocks[0].Text.String()
		}
		d.Blocks, summary = d.Blocks[at:at+1], d.Blocks[at].Chart.Kind+" chart"
		if drawing := chart.Of(d.Blocks[0]).Draw(chartWidth, chartHeight); format == SVG {
			file.Data = []byte(drawing.SVG())
		} else {
			file.Data, err = drawing.PNG(w.Fonts())
		}
	}
	if err == nil {
		file.Source, err = json.Marshal(d)
	}
	return file, summary, err
}

// Charts returns an Office file's first charts as SVG, drawn in our own way from the figures that each holds.
func Charts(file File, most int) (drawings []string) {
	if p, err := ooxml.Open(file.Data, file.Format.root()); err == nil {
		for _, data := range p.Charts(most) {
			drawings = append(drawings, data.Draw(400, 200).SVG())
		}
	}
	return drawings
}
