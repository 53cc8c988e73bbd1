// Package pdf sets a document on pages: by itself where letters simply follow each other, and otherwise with a browser.
package pdf

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"osagent/backend/internal/chrome"
	"osagent/backend/internal/writer/doc"
	"osagent/backend/internal/writer/fonts"
)

// Printer turns a web page into a PDF, as chrome.Place.Print does.
type Printer func(ctx context.Context, html []byte) ([]byte, error)

// The measures of a page, in points.
const (
	margin      = 56
	bodySize    = 10.5
	tableSize   = 9.5
	leading     = 1.4
	indent      = 18
	chartHeight = 215
)

// headingSize has the title's at level 0.
func headingSize(level int) float64 { return [...]float64{24, 15, 12.5, 11}[min(level, 3)] }

// levelOf is 0 for a document's title, below which the other headings move up.
func levelOf(heading doc.Block, titled bool) int {
	if titled {
		return heading.Level - 1
	}
	return heading.Level
}

// Write returns a PDF. It fails rather than draw a box for a letter.
func Write(ctx context.Context, d doc.Document, installed *fonts.System, browser Printer) ([]byte, error) {
	words := d.Words() + "0123456789/.,%()…•–"
	set, problem := installed.Setting(words)
	if problem == "" {
		return typeset(ctx, d, set)
	}
	if missing := installed.Missing(words); len(missing) > 0 {
		return nil, fmt.Errorf("no font on this computer has %s. Leave that out, make a DOCX instead, or ask the user to install a font such as Noto", fonts.Quote(missing))
	}
	data, err := browser(ctx, html(d))
	if errors.Is(err, chrome.ErrNotInstalled) {
		return nil, fmt.Errorf("the PDF cannot be made: %s, and Chrome, Chromium or Edge is not installed. Make a DOCX instead, or ask the user to install one", problem)
	}
	return data, err
}

// Pages counts those of a PDF that Write made.
func Pages(data []byte) int {
	return bytes.Count(data, []byte("/Type /Page")) - bytes.Count(data, []byte("/Type /Pages"))
}
