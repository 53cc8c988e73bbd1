// Package transcript derives from a chat's log everything else: what the model is
// sent, which run is open, and what it waits for.
package transcript

import (
	"encoding/json"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"time"

	"osagent/backend/agent"
	"osagent/backend/model"
	"osagent/backend/protocol"
)

// Log is a chat's entries, in order.
type Log []protocol.Entry

// last returns the latest record of one kind that matches.
func last[R protocol.Record](log Log, matches func(R) bool) (R, bool) {
	for _, entry := range slices.Backward(log) {
		if record, ok := entry.Body.Value.(R); ok && matches(record) {
			return record, true
		}
	}
	var none R
	return none, false
}

// History returns the messages that the model is sent.
func (log Log) History() ([]model.Message, error) {
	var history []model.Message
	for _, entry := range log {
		switch record := entry.Body.Value.(type) {
		case protocol.UserMessage:
			history = append(history, model.Message{Role: model.User, Content: prompt(record)})
		case protocol.Reply:
			message := model.Message{Role: model.Assistant, Content: record.Text, Reasoning: record.Reasoning, Opaque: record.Opaque}
			for _, call := range record.Calls {
				message.ToolCalls = append(message.ToolCalls, model.ToolCall(call))
			}
			history = append(history, message)
		case protocol.ToolResult:
			history = append(history, model.Message{Role: model.Tool, ToolCallID: record.CallID, Content: record.Content})
		case protocol.Compaction:
			history = nil
			if err := json.Unmarshal(record.History, &history); err != nil {
				return nil, fmt.Errorf("entry %d of the chat is damaged: %w", entry.Seq, err)
			}
		}
	}
	return history, nil
}

func prompt(message protocol.UserMessage) string {
	lines := []string{message.Context, message.Text}
	for _, path := range message.Attachments {
		lines = append(lines, fmt.Sprintf("[Attached: %s]", path))
	}
	return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), "\n")
}

// NewContext returns the note on date and place for the next message, or "" if
// the model has already had the same one.
func (log Log) NewContext(now time.Time, workspace string) string {
	system := strings.NewReplacer("darwin", "macOS", "linux", "Linux", "windows", "Windows").Replace(runtime.GOOS)
	context := fmt.Sprintf("[Today: %s. System: %s. Workspace: %s]", now.Format("Monday 2006-01-02"), system, workspace)
	if told, _ := last(log, func(m protocol.UserMessage) bool { return m.Context != "" }); told.Context == context {
		return ""
	}
	return context
}

// Attachments returns every path attached in the chat.
func (log Log) Attachments() []string {
	var paths []string
	for _, entry := range log {
		if message, ok := entry.Body.Value.(protocol.UserMessage); ok {
			paths = append(paths, message.Attachments...)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// State says whether the last run is over, waiting, or neither.
func (log Log) State() protocol.ChatState {
	if len(log) == 0 {
		return protocol.Idle
	}
	switch log[len(log)-1].Body.Value.(type) {
	case protocol.RunEnded:
		return protocol.Idle
	case protocol.Question:
		return protocol.Waiting
	}
	return protocol.Running
}

// LastRun returns the entries of the latest run.
func (log Log) LastRun() Log {
	start := len(log)
	for start > 0 && log[start-1].Run == log[len(log)-1].Run {
		start--
	}
	return log[start:]
}

// Pending returns the question that the chat waits on.
func (log Log) Pending() (protocol.Question, bool) {
	return last(log[max(len(log)-1, 0):], func(protocol.Question) bool { return true })
}

// Answered returns the last run's answer to this question. An approval holds only
// for the very arguments and reason that the user was shown.
func (log Log) Answered(question protocol.Question) (protocol.Answer, bool) {
	run := log.LastRun()
	if asked, _ := last(run, func(q protocol.Question) bool { return q.ID == question.ID }); asked != question {
		return protocol.Answer{}, false
	}
	return last(run, func(a protocol.Answer) bool { return a.QuestionID == question.ID })
}

// Closing returns the records that end the last run: an honest result for each
// call left without one, and then end.
func (log Log) Closing(end protocol.RunEnded) []protocol.Record {
	run := log.LastRun()
	reply, _ := last(run, func(protocol.Reply) bool { return true })
	var records []protocol.Record
	for _, call := range reply.Calls {
		if _, answered := last(run, func(r protocol.ToolResult) bool { return r.CallID == call.ID }); answered {
			continue
		}
		result := agent.Block("the task ended first")
		if intent, _ := last(run, func(i protocol.Intent) bool { return i.Call.ID == call.ID }); intent.Allowed {
			result = agent.Fail("Interrupted while running. It may have done some or all of its work; check before repeating it.")
			result.Display.Summary = "interrupted"
		}
		records = append(records, resultRecord(call.ID, result))
	}
	return append(records, end)
}
