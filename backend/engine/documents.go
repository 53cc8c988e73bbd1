package engine

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"osagent/backend/agent"
	"osagent/backend/internal/artifact"
	"osagent/backend/internal/config"
	"osagent/backend/internal/digest"
	"osagent/backend/internal/ledger"
	"osagent/backend/internal/reader"
	"osagent/backend/internal/sandbox"
	"osagent/backend/internal/tables"
	"osagent/backend/internal/transcript"
	"osagent/backend/protocol"
)

// reading puts the cache where the model cannot reach, since it holds a program.
func (e *Engine) reading(settings config.Config) reader.Options {
	return reader.Options{MaxBytes: int64(settings.Documents.MaxFileMB) << 20, CacheDir: e.dir.Cache()}
}

// readAttachments reads those of a log's unsent messages, and returns the log with the
// readings added. Each is saved as soon as it is made, even after a stop.
func (r *run) readAttachments(setup agent.Config, log transcript.Log) (transcript.Log, error) {
	for _, entry := range log.Unread() {
		message, limits := entry.Body.Value.(protocol.UserMessage), r.settings.Documents
		policy := r.chat.fence
		policy.Off, policy.ConfineReads, policy.Readable = true, true, message.Attachments
		view, err := policy.View()
		if err != nil {
			return nil, err
		}
		job := digest.Job{
			Message: message.Text, Open: view.Open, Options: r.engine.reading(r.settings), Progress: r.announce,
			Model:     agent.Config{Client: setup.Client, ContextWindow: setup.ContextWindow, NoVision: setup.NoVision},
			MaxTokens: limits.PromptTokens, MaxParts: limits.SummaryParts, MaxScanned: limits.ScannedPages,
			CanRead: hasTool(setup.Tools, "read_file"), CanQuery: hasTool(setup.Findable, "query_table"),
		}
		if hasTool(setup.Findable, artifact.CreateTool) && artifact.AsksForDocument(message.Text) {
			job.MakeHint = artifact.TableHint
		}
		for read := range job.Read(ledger.For(r.ctx, protocol.ForAttachment), message.Attachments) {
			var records []protocol.Record
			if read.Text != "" {
				reading := protocol.Reading{Message: entry.Seq, Path: read.Path, Method: read.Method, Text: read.Text}
				records, log = append(records, reading), append(slices.Clip(log), protocol.Entry{Run: entry.Run, Body: protocol.Tagged[protocol.Record]{Value: reading}})
			}
			if read.Notice != "" {
				records = append(records, protocol.Notice{Text: read.Notice})
			}
			if err := r.append(records...); err != nil {
				return nil, err
			}
		}
	}
	return log, r.ctx.Err()
}

func hasTool(tools []agent.Tool, name string) bool {
	return slices.ContainsFunc(tools, func(tool agent.Tool) bool { return tool.Name() == name })
}

// openDocument opens a file for the user, unless it is one that no model is ever shown.
func (e *Engine) openDocument(path string) (*os.File, reader.Options, error) {
	settings, err := e.settings()
	if err != nil {
		return nil, reader.Options{}, err
	}
	if rest, inHome := strings.CutPrefix(filepath.ToSlash(path), "~/"); inHome {
		path = filepath.Join(e.home, rest)
	}
	if info, err := os.Stat(path); err != nil || !filepath.IsAbs(path) || !info.Mode().IsRegular() {
		return nil, reader.Options{}, fmt.Errorf("there is no file at the full path %s", path)
	}
	path = sandbox.RealPath(path)
	view, err := sandbox.Policy{Workspace: filepath.Dir(path), Home: e.home, Data: e.dir, Off: true, Readable: []string{path}}.View()
	if err != nil {
		return nil, reader.Options{}, err
	}
	file, err := view.Open(path)
	return file, e.reading(settings), err
}

// ReadDocument returns a file's text as a model gets it. OnPage, which may be nil, is told of a PDF's progress.
func (e *Engine) ReadDocument(ctx context.Context, request protocol.DocumentRequest, onPage func(number, count int)) (protocol.Document, error) {
	file, options, err := e.openDocument(request.Path)
	if err != nil {
		return protocol.Document{}, err
	}
	defer file.Close()
	options.OnPage = onPage
	document, err := reader.Read(ctx, file, filepath.Base(request.Path), options)
	return document.Shown(request.MaxBytes), err
}

// QueryTable runs read-only SQL over a CSV file or a workbook.
func (e *Engine) QueryTable(ctx context.Context, query protocol.TableQuery) (protocol.TableResult, error) {
	const sampleRows, usualLimit = 5, 1000
	file, options, err := e.openDocument(query.Path)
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
