package writer

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"osagent/backend/internal/writer/doc"
	"osagent/backend/internal/writer/sheet"
	"osagent/backend/internal/writer/slides"
	"osagent/backend/internal/writer/word"
	"osagent/internal/prose"
)

// Change is one revision. With no text to find and no place, its content goes at the end.
type Change struct {
	Text doc.Replacement
	// Everywhere allows Text to be found more than once.
	Everywhere bool
	// These are places, of which at most one is set.
	Replace, After, Delete string
	Content                doc.Request
}

func (c Change) check() error {
	asked := slices.DeleteFunc([]string{c.Text.Old, c.Replace, c.After, c.Delete}, func(text string) bool { return text == "" })
	hasContent := strings.TrimSpace(c.Content.Markdown) != "" || len(c.Content.Rows) > 0 || c.Content.Data != ""
	switch takesNone := c.Text.Old != "" || c.Delete != ""; {
	case len(asked) > 1 || takesNone && hasContent:
		return errors.New("make one change in a call: old_str with new_str, or delete, or content with replace or after")
	case !takesNone && !hasContent:
		return errors.New("say what to change: old_str with new_str, or delete, or content to add. To put content in a place, set replace or after too")
	case c.Text.Old != "" && c.Text.Old == c.Text.New:
		return errors.New("old_str and new_str are the same")
	}
	return nil
}

// editor is a document whose parts have numbers.
type editor interface {
	Parts() []doc.Part
	Replace(doc.Replacement) int
	Splice(from, to int, added doc.Document) error
}

// ErrNoSource is for a PDF or a picture that some other program made or changed.
var ErrNoSource = errors.New("only a PDF or a chart that was made here can be revised. Read it, and make a new one with artifact_create")

func open(ctx context.Context, file File) (editor, error) {
	switch {
	case file.Format == DOCX:
		return word.Open(ctx, file.Data)
	case file.Format == PPTX:
		return slides.Open(ctx, file.Data)
	case file.Source == nil:
		return nil, ErrNoSource
	}
	source := new(doc.Document)
	return source, json.Unmarshal(file.Source, source)
}

// Revise returns a file with one change made.
func (w Writer) Revise(ctx context.Context, file File, change Change) (made Made, err error) {
	if err := change.check(); err != nil {
		return made, err
	} else if made.Format = file.Format; file.Format == XLSX {
		return made, made.reviseBook(ctx, file.Data, change)
	}
	document, err := open(ctx, file)
	if err != nil {
		return made, err
	}
	switch {
	case strings.Contains(change.Text.New, "\n") && strings.Count(change.Text.New, "\n") > strings.Count(change.Text.Old, "\n"):
		err = errors.New("new_str stays within one paragraph. For more, give content, with replace or after set to a number from artifact_inspect")
	case change.Text.Old != "":
		made.Summary, err = change.replaced(document.Replace(change.Text))
	case file.Format == PNG || file.Format == SVG:
		err = errors.New("in a chart, only old_str and new_str can be used. For other rows, call artifact_create with the same path")
	default:
		err = made.splice(ctx, document, change)
	}
	if err != nil {
		return made, err
	}
	switch document := document.(type) {
	case *doc.Document:
		var extent string
		made.File, extent, err = w.draw(ctx, file.Format, *document)
		made.Summary += "; " + extent
	case interface{ Bytes() ([]byte, error) }:
		made.Data, err = document.Bytes()
	}
	return made, err
}

func (c Change) replaced(found int) (summary string, err error) {
	switch {
	case found == 0:
		return "", errors.New("old_str was not found. It must be within one paragraph or cell, without Markdown's marks. artifact_inspect shows the text, and places for replace")
	case found > 1 && !c.Everywhere:
		return "", fmt.Errorf("old_str is there %d times. Give more of the text around it, or set replace_all", found)
	}
	return fmt.Sprintf("changed “%s” to “%s” in %s", prose.OneLine(c.Text.Old, 30), prose.OneLine(c.Text.New, 30), prose.Count(found, "place")), nil
}

func (m *Made) splice(ctx context.Context, document editor, change Change) (err error) {
	parts, place := document.Parts(), cmp.Or(change.Replace, change.After, change.Delete, "end")
	from, to, byName, err := locate(parts, place)
	if err != nil {
		return err
	}
	if m.Built, err = change.Content.Build(ctx); err != nil {
		return err
	}
	unit := map[bool]string{true: "slide", false: "part"}[m.Format == PPTX]
	switch span := spanOf(unit, from, to); {
	case change.Delete == "" && len(m.Blocks) == 0:
		return errors.New("content has nothing to show")
	case change.Replace == "" && change.Delete == "":
		from, m.Summary = to, map[bool]string{true: "added at the end", false: fmt.Sprintf("added after %s %d", unit, to)}[to == len(parts)]
	case from == to:
		return fmt.Errorf("%q is only a place to add at. Give the numbers from artifact_inspect", place)
	case change.Delete != "":
		m.Summary = "deleted " + span
	default:
		// Content without a heading is meant to stand under the one that is there.
		if title, _, _ := strings.Cut(parts[from].Text, "\n"); m.Blocks[0].Kind != doc.Heading && m.Format == PPTX {
			m.Blocks = slices.Insert(m.Blocks, 0, doc.Block{Kind: doc.Heading, Level: min(from+1, 2), Text: doc.Plain(title)})
		} else if m.Blocks[0].Kind != doc.Heading && byName {
			from++
		}
		m.Summary = "replaced " + span
	}
	return document.Splice(from, to, m.Document)
}

func (m *Made) reviseBook(ctx context.Context, data []byte, change Change) error {
	book, err := sheet.Open(ctx, data)
	if err != nil {
		return err
	}
	request := change.Content
	request.Workbook = true
	switch {
	case change.Text.Old != "":
		m.Summary, err = change.replaced(book.Replace(change.Text))
	case change.Delete != "":
		m.Summary, err = "deleted "+change.Delete, book.Delete(change.Delete)
	case change.Replace == "" && change.After == "":
		if m.Built, err = request.Build(ctx); err == nil {
			err = book.Add(m.Document)
		}
		m.Summary = "added to it; " + book.Summary()
	default:
		entry, problem := entryOf(request, change.After != "")
		if err = problem; err == nil && change.After != "" {
			m.Summary, err = "added rows to "+change.After, book.Extend(change.After, entry)
		} else if err == nil {
			m.Summary, err = "wrote from "+change.Replace, book.Set(change.Replace, entry)
		}
	}
	if err == nil {
		m.Notes = append(m.Notes, book.Notes...)
		m.Data, err = book.Bytes()
	}
	return err
}

// entryOf takes content as one cell's value, unless it is a table or has several lines.
func entryOf(request doc.Request, isRow bool) (entry sheet.Entry, err error) {
	entry = sheet.Entry{Rows: request.Rows, Formulas: request.Formulas, Options: request.Options}
	switch text := strings.TrimSpace(request.Markdown); {
	case len(entry.Rows) > 0:
	case text == "" || request.Chart != "":
		err = errors.New("cells are written from rows or content. Without replace and after, data or a chart is added as a new sheet")
	case isRow || strings.HasPrefix(text, "|") || strings.Contains(text, "\n"):
		entry.Rows, err = doc.Split(text)
	default:
		entry.Rows = [][]string{{text}}
	}
	return entry, err
}
