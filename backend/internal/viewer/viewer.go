// Package viewer shows the user a document, or the answer to a query on a table, as a model would get it.
package viewer

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"osagent/backend/internal/config"
	"osagent/backend/internal/reader"
	"osagent/backend/internal/sandbox"
	"osagent/backend/internal/tables"
	"osagent/backend/protocol"
	"osagent/internal/datadir"
	"osagent/internal/tilde"
)

// Viewer reads files by their full paths.
type Viewer struct {
	Home     string
	Dir      datadir.Dir
	Settings func() (config.Config, error)
}

// Options returns how every document is read. The cache is where the model cannot reach, since it holds a program.
func Options(dir datadir.Dir, settings config.Documents) reader.Options {
	return reader.Options{MaxBytes: int64(settings.MaxFileMB) << 20, CacheDir: dir.Cache()}
}

// open opens a file for the user, unless it is one that no model is ever shown.
func (v Viewer) open(path string) (*os.File, reader.Options, error) {
	settings, err := v.Settings()
	if err != nil {
		return nil, reader.Options{}, err
	}
	path = tilde.Expand(path, v.Home)
	if info, err := os.Stat(path); err != nil || !filepath.IsAbs(path) || !info.Mode().IsRegular() {
		return nil, reader.Options{}, fmt.Errorf("there is no file at the full path %s", path)
	}
	path = sandbox.RealPath(path)
	view, err := sandbox.Policy{Workspace: filepath.Dir(path), Home: v.Home, Data: v.Dir, Off: true, Readable: []string{path}}.View()
	if err != nil {
		return nil, reader.Options{}, err
	}
	file, err := view.Open(path)
	return file, Options(v.Dir, settings.Documents), err
}

// Read returns a file's text as a model gets it. OnPage, which may be nil, is told of a PDF's progress.
func (v Viewer) Read(ctx context.Context, request protocol.DocumentRequest, onPage func(number, count int)) (protocol.Document, error) {
	file, options, err := v.open(request.Path)
	if err != nil {
		return protocol.Document{}, err
	}
	defer file.Close()
	options.OnPage = onPage
	document, err := reader.Read(ctx, file, filepath.Base(request.Path), options)
	return document.Shown(request.MaxBytes), err
}

// Query runs read-only SQL over a CSV file or a workbook.
func (v Viewer) Query(ctx context.Context, query protocol.TableQuery) (protocol.TableResult, error) {
	const sampleRows, usualLimit = 5, 1000
	file, options, err := v.open(query.Path)
	if err != nil {
		return protocol.TableResult{}, err
	}
	defer file.Close()
	book, err := tables.Open(ctx, file, filepath.Base(query.Path), tables.Options{Options: options, Decimal: query.Decimal, Dates: query.Dates, Header: query.Header})
	if err != nil {
		return protocol.TableResult{}, err
	}
	if strings.TrimSpace(query.SQL) == "" {
		return protocol.TableResult{Description: book.Describe(sampleRows)}, nil
	}
	result, err := book.Query(ctx, query.SQL, cmp.Or(max(query.Limit, 0), usualLimit))
	return protocol.TableResult{Columns: result.Columns, Rows: result.Rows, More: result.More, Notes: result.Notes}, err
}
