package artifact

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"osagent/backend/internal/reader"
	"osagent/backend/internal/writer"
	"osagent/backend/protocol"
)

const (
	mostCharts = 4
	// documentBytes is the size of the largest document that is read for a preview.
	documentBytes = 50 << 20
)

// document previews an Office file by its content, and a PDF by its first page.
func document(ctx context.Context, file *os.File, format writer.Format, cacheDir string) (preview protocol.Preview, err error) {
	name, options := filepath.Base(file.Name()), reader.Options{MaxBytes: documentBytes, CacheDir: cacheDir}
	if info, err := file.Stat(); err == nil && info.Size() > documentBytes {
		return none(fmt.Sprintf("This file is larger than %d MB, so it has no preview.", documentBytes>>20)), nil
	}
	switch format {
	case writer.PDF:
		preview, err = firstPage(ctx, file, name, options)
	case writer.XLSX:
		preview, err = firstSheet(ctx, file, name, options)
	default:
		var read reader.Document
		read, err = reader.Read(ctx, file, name, options)
		var texts []string
		for i, section := range read.Sections {
			if i > 0 && section.Place != read.Sections[i-1].Place {
				texts = append(texts, "---")
			}
			texts = append(texts, section.Text)
		}
		preview = start("markdown", strings.Join(texts, "\n\n"), textBytes, true)
	}
	if err != nil {
		return none("There is no preview: " + err.Error() + "."), ctx.Err()
	}
	if data, err := os.ReadFile(file.Name()); err == nil && format != writer.PDF {
		for _, drawing := range writer.Charts(writer.File{Format: format, Data: data}, mostCharts) {
			preview.Charts = append(preview.Charts, image("image/svg+xml", []byte(drawing)).Image)
		}
	}
	return preview, nil
}

func firstPage(ctx context.Context, file *os.File, name string, options reader.Options) (protocol.Preview, error) {
	pages, err := reader.OpenPages(ctx, file, name, options)
	if err != nil {
		return protocol.Preview{}, err
	}
	defer pages.Close()
	drawn, err := pages.Image(1)
	preview := image(drawn.MediaType, drawn.Data)
	if preview.Kind = "page"; pages.Count > 1 {
		preview.Note = fmt.Sprintf("The first of %d pages.", pages.Count)
	}
	return preview, err
}

func firstSheet(ctx context.Context, file *os.File, name string, options reader.Options) (protocol.Preview, error) {
	sheets, err := reader.Sheets(ctx, file, name, options)
	var names []string
	for _, sheet := range sheets {
		names = append(names, sheet.Name)
	}
	for i, sheet := range sheets {
		var rows [][]string
		for row := range sheet.Rows {
			if rows = append(rows, row.Shown(0)); len(rows) > mostRows {
				break
			}
		}
		if len(rows) > 0 {
			preview := shape(rows, true)
			if len(sheets) > 1 {
				preview.Note = strings.TrimSpace(fmt.Sprintf("This is the sheet %s. It also has %.200s. %s", sheet.Name, strings.Join(slices.Delete(names, i, i+1), ", "), preview.Note))
			}
			return preview, nil
		}
	}
	return none("The workbook is empty."), err
}
