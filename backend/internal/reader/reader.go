// Package reader turns documents into Markdown that keeps their headings, their
// tables and the place where each part stands.
package reader

import (
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"

	"osagent/backend/internal/picture"
	"osagent/internal/prose"
)

// defaultMaxBytes is the size limit of a zero Options.
const defaultMaxBytes = 200 << 20

// Options bounds a reading. The zero value is usable.
type Options struct {
	// MaxBytes is the size of the largest file that is read.
	MaxBytes int64
	// CacheDir keeps the compiled PDF engine, which otherwise takes each process seconds to start.
	CacheDir string
	// OnPage, if set, is told as each page of a PDF is begun.
	OnPage func(number, count int)
}

func (o Options) report(page, count int) {
	if o.OnPage != nil {
		o.OnPage(page, count)
	}
}

func (o Options) maxBytes() int64 { return cmp.Or(max(o.MaxBytes, 0), defaultMaxBytes) }

// The kinds of document.
const (
	PDF      = "pdf"
	DOCX     = "docx"
	XLSX     = "xlsx"
	PPTX     = "pptx"
	CSV      = "csv"
	HTML     = "html"
	Image    = "image"
	Markdown = "markdown"
	Text     = "text"
	// foreign is a kind of document that is only recognised, so that the way out can be named.
	foreign = "foreign"
)

func kindByName(name string) string {
	switch strings.ToLower(filepath.Ext(name)) {
	case ".pdf":
		return PDF
	case ".docx", ".docm", ".dotx":
		return DOCX
	case ".xlsx", ".xlsm", ".xltx":
		return XLSX
	case ".pptx", ".pptm", ".ppsx", ".potx":
		return PPTX
	case ".csv", ".tsv", ".tab":
		return CSV
	case ".html", ".htm", ".xhtml":
		return HTML
	case ".md", ".markdown", ".mdx":
		return Markdown
	case ".txt", ".text", ".rst", ".org", ".adoc", ".tex":
		return Text
	}
	return ""
}

// Knows reports whether a file's name is that of a kind of document that has text for Read to take.
func Knows(name string) bool { return kindByName(name) != "" }

// KindOf tells a file's kind from its start and its name. It is empty for any other file.
// An Office file has the kind of its name, which Read corrects.
func KindOf(file io.ReaderAt, name string) string {
	buffer := make([]byte, 1024)
	length, _ := file.ReadAt(buffer, 0)
	start, named := string(buffer[:length]), kindByName(name)
	packed := strings.HasPrefix(start, zipMark) || strings.HasPrefix(start, compoundMark)
	switch {
	case strings.HasPrefix(start, "%PDF-"):
		return PDF
	case picture.Is(file):
		return Image
	case packed && named == CSV:
		return XLSX
	case named == "" && foreignAdvice(name) != "" && (packed || strings.HasPrefix(start, `{\rtf`)):
		return foreign
	}
	return named
}

// source is a file that is being read.
type source struct {
	*io.SectionReader
	name, kind string
	options    Options
}

// Read reads a whole file, whatever its offset. One of no known kind is tried as plain
// text, and an image is one scanned section. A failure that lies in the file is an *Error.
func Read(ctx context.Context, file *os.File, name string, options Options) (document Document, err error) {
	from, err := open(file, name, options)
	if err != nil {
		return Document{}, err
	}
	switch from.kind {
	case PDF:
		document, err = readPDF(ctx, from)
	case DOCX, XLSX, PPTX:
		document, err = readOffice(ctx, from)
	case CSV:
		document, err = readCSV(from)
	case HTML:
		document, err = readHTML(ctx, from)
	case Image:
		document.Sections = []Section{{Scanned: true}}
	case Markdown:
		document, err = readMarkdown(from)
	default:
		document, err = readText(from)
	}
	if err != nil {
		return Document{}, cmp.Or(ctx.Err(), from.explain(err))
	}
	document.Kind = cmp.Or(document.Kind, from.kind, Text)
	return document, nil
}

func open(file *os.File, name string, options Options) (source, error) {
	from := source{name: name, options: options}
	info, err := file.Stat()
	switch {
	case err != nil:
		return from, err
	case !info.Mode().IsRegular():
		return from, from.fail(ErrUnsupported, "is not a file")
	case info.Size() > options.maxBytes():
		return from, from.fail(ErrOversized, "is too large: it has %s, and the limit is %s. Split it, or raise documents.maxFileMB", prose.Size(info.Size()), prose.Size(options.maxBytes()))
	}
	from.SectionReader, from.kind = io.NewSectionReader(file, 0, info.Size()), KindOf(file, name)
	if from.kind == foreign {
		return from, from.fail(ErrUnsupported, "is in a format that is not read. Save it as %s", foreignAdvice(name))
	}
	return from, nil
}
