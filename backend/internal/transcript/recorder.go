package transcript

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"osagent/backend/agent"
	"osagent/backend/internal/picture"
	"osagent/backend/model"
	"osagent/backend/protocol"
)

// Recorder is an agent.Recorder that appends to a log, and keeps images beside it.
type Recorder struct {
	Append func(...protocol.Record) error
	Album  picture.Album
	// Gauge is the client that the replies come through.
	Gauge *Gauge
}

// Reply implements agent.Recorder.
func (r Recorder) Reply(message model.Message, usage model.Usage, partial bool) error {
	reply := protocol.Reply{Text: message.Content, Reasoning: message.Reasoning, Opaque: message.Opaque, Usage: protocol.Usage(usage), Partial: partial}
	took := r.Gauge.take()
	reply.Window, reply.TokensPerSecond, reply.WaitMs, reply.DurationMs = r.Gauge.Window, took.tokensPerSecond, took.wait.Milliseconds(), took.total.Milliseconds()
	for _, call := range message.ToolCalls {
		reply.Calls = append(reply.Calls, protocol.ToolCall(call))
	}
	return r.Append(reply)
}

// Result implements agent.Recorder.
func (r Recorder) Result(call model.ToolCall, result agent.Result) error {
	record := resultRecord(call.ID, result)
	var err error
	record.Images, err = r.Album.Save(result.Images)
	return errors.Join(err, r.Append(record))
}

// Compaction implements agent.Recorder.
func (r Recorder) Compaction(history []model.Message) (err error) {
	var record protocol.Compaction
	history = slices.Clone(history)
	for i, message := range history {
		if len(message.Images) == 0 {
			continue
		}
		record.Images = append(record.Images, make([][]protocol.Image, i+1-len(record.Images))...)
		if record.Images[i], err = r.Album.Save(message.Images); err != nil {
			return err
		}
		history[i].Images = nil
	}
	if record.History, err = json.Marshal(history); err != nil {
		return err
	}
	return r.Append(record)
}

func resultRecord(callID string, result agent.Result) protocol.ToolResult {
	var sources []protocol.Source
	for _, source := range result.Display.Sources {
		sources = append(sources, protocol.Source(source))
	}
	return protocol.ToolResult{
		CallID: callID, Status: protocol.CallStatus(result.Status), Content: result.Content,
		Summary: result.Display.Summary, Text: result.Display.Text, Diff: result.Display.Diff,
		Artifact: (*protocol.Artifact)(result.Display.Artifact), Sources: sources, Links: result.Display.Links,
	}
}

// LiveEvent returns the watchers' form of an agent's event, or nil for one that
// reaches them as an entry of the log.
func LiveEvent(event agent.Event) protocol.Event {
	switch event := event.(type) {
	case agent.TextDelta:
		return protocol.TextDelta(event)
	case agent.ReasoningDelta:
		return protocol.ReasoningDelta(event)
	case agent.ToolOutputDelta:
		return protocol.OutputDelta(event)
	case agent.ContextUpdate:
		return protocol.ContextUse(event)
	case agent.ContextSummarising:
		return protocol.Activity{Text: "Summarising earlier steps to make room"}
	case agent.Withdrawn:
		return protocol.Retry{Text: "Thinking"}
	case agent.Retry:
		return protocol.Retry{Text: fmt.Sprintf("Trying again (attempt %d): %v", event.Attempt, event.Cause)}
	}
	return nil
}

// Notice words an event that the user should find in the chat later too.
func Notice(event agent.Event, modelName string) (notice protocol.Notice, needed bool) {
	unseen, needed := event.(agent.ImagesUnseen)
	if unseen.NoRoom {
		return protocol.Notice{Text: "Not every image fits in the model's context, so it has only the names of the last ones."}, needed
	}
	return protocol.Notice{Text: modelName + " cannot see images, so it has only the file's name. Choose a model with vision to ask what one shows."}, needed
}
