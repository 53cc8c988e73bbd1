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
)

// DefaultMaxBytes is the size limit of a zero Options.
const DefaultMaxBytes = 200 << 20

// Options bounds a reading. The zero value is usable.
type Options struct {
	// MaxBytes is the size of the largest file that is read.
	MaxBytes int64
	// CacheDir keeps the compiled PDF engine, which otherwise takes each process seconds to start.
	CacheDir string
}

func (o Options) maxBytes() int64 { return cmp.Or(max(o.MaxBytes, 0), DefaultMaxBytes) }

// source is a file that is being read.
type source struct {
	*io.SectionReader
	name    string
	options Options
}

type format struct {
	kind string
	read func(context.Context, source) (Document, error)
}

func formatOf(name string) (format, bool) {
	switch strings.ToLower(filepath.Ext(name)) {
	case ".md", ".markdown", ".mdx":
		return format{"markdown", readMarkdown}, true
	case ".txt", ".text", ".rst", ".org", ".adoc", ".tex":
		return format{"text", readText}, true
	}
	return format{"text", readText}, false
}

// Knows reports whether a file's name is that of a kind of document that Read is made for.
func Knows(name string) bool {
	_, known := formatOf(name)
	return known
}

// Read reads a whole file, whatever its offset. The name tells its kind, and a
// name that is not known is tried as plain text. A failure that lies in the file
// is an *Error.
func Read(ctx context.Context, file *os.File, name string, options Options) (Document, error) {
	from, err := open(file, name, options)
	if err != nil {
		return Document{}, err
	}
	format, _ := formatOf(name)
	document, err := format.read(ctx, from)
	if err != nil {
		return Document{}, cmp.Or(ctx.Err(), err)
	}
	document.Kind = format.kind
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
		return from, from.fail(ErrOversized, "is too large: it has %s, and the limit is %s. Split it, or raise documents.maxMegabytes", size(info.Size()), size(options.maxBytes()))
	}
	from.SectionReader = io.NewSectionReader(file, 0, info.Size())
	return from, nil
}
