package engine

import (
	"slices"

	"osagent/backend/agent"
	"osagent/backend/internal/artifact"
	"osagent/backend/internal/digest"
	"osagent/backend/internal/ledger"
	"osagent/backend/internal/reader"
	"osagent/backend/internal/transcript"
	"osagent/backend/internal/viewer"
	"osagent/backend/protocol"
)

// Documents returns what shows one as a model would get it.
func (e *Engine) Documents() viewer.Viewer {
	return viewer.Viewer{Home: e.home, Dir: e.dir, Settings: e.settings}
}

func (r *run) reading() reader.Options { return viewer.Options(r.engine.dir, r.settings.Documents) }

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
			Message: message.Text, Open: view.Open, Options: r.reading(), Progress: r.announce,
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
