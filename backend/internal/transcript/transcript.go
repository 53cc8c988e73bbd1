// Package transcript derives from a chat's log everything else: what the model is
// sent, which run is open, and what it waits for.
package transcript

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"osagent/backend/agent"
	"osagent/backend/internal/picture"
	"osagent/backend/model"
	"osagent/backend/protocol"
)

// Log is the entries of a chat's current branch, in order.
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
func (log Log) History(album picture.Album) ([]model.Message, error) {
	var history []model.Message
	readings := log.readings()
	for i, entry := range log {
		switch record := entry.Body.Value.(type) {
		case protocol.UserMessage:
			message := UserMessage(record, album)
			message.Content += readings[entry.Seq]
			if i > 0 && log[i-1].Run == entry.Run && log[i-1].Body.Value.Tag() != (protocol.RunStarted{}).Tag() {
				message = agent.Interjection(message)
			}
			history = append(history, message)
		case protocol.Reply:
			message := model.Message{Role: model.Assistant, Content: record.Text, Reasoning: record.Reasoning, Opaque: record.Opaque}
			for _, call := range record.Calls {
				message.ToolCalls = append(message.ToolCalls, model.ToolCall(call))
			}
			history = append(history, message)
		case protocol.ToolResult:
			history = append(history, model.Message{Role: model.Tool, ToolCallID: record.CallID, Content: record.Content, Images: album.Load(record.Images)})
		case protocol.Compaction:
			history = nil
			if err := json.Unmarshal(record.History, &history); err != nil {
				return nil, fmt.Errorf("entry %d of the chat is damaged: %w", entry.Seq, err)
			}
			for i := range min(len(record.Images), len(history)) {
				history[i].Images = album.Load(record.Images[i])
			}
		}
	}
	return history, nil
}

// UserMessage returns a message as the model gets it.
func UserMessage(record protocol.UserMessage, album picture.Album) model.Message {
	return model.Message{Role: model.User, Content: prompt(record), Images: album.Load(record.Images)}
}

func prompt(message protocol.UserMessage) string {
	lines := []string{message.Context, message.Notes, message.Recalled, message.Preface, message.Text}
	if message.Skill != nil {
		lines = slices.Insert(lines, len(lines)-1, message.Skill.Text)
	}
	lines = append(lines, message.Event)
	for _, path := range message.Attachments {
		lines = append(lines, fmt.Sprintf("[Attached: %s]", path))
	}
	return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), "\n")
}

// Pinned returns the memory and the list of skills with which the chat began.
func (log Log) Pinned() string {
	for _, entry := range log {
		if first, ok := entry.Body.Value.(protocol.UserMessage); ok {
			return first.Pinned
		}
	}
	return ""
}

// Context returns the last note on date and folders that the model was given.
func (log Log) Context() string {
	told, _ := last(log, func(m protocol.UserMessage) bool { return m.Context != "" })
	return told.Context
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
	asked, _ := last(run, func(q protocol.Question) bool { return q.ID == question.ID })
	if !sameAsStored(asked, question) {
		return protocol.Answer{}, false
	}
	return last(run, func(a protocol.Answer) bool { return a.QuestionID == question.ID })
}

// Replied returns when the model last replied.
func (log Log) Replied() time.Time {
	for _, entry := range slices.Backward(log) {
		if _, isReply := entry.Body.Value.(protocol.Reply); isReply {
			return entry.Time.Truncate(time.Second)
		}
	}
	return time.Time{}
}

// sameAsStored compares questions after the trip through JSON that a stored one has made.
func sameAsStored(a, b protocol.Question) bool {
	for _, question := range []*protocol.Question{&a, &b} {
		data, _ := json.Marshal(question) // text and lists always encode
		*question = protocol.Question{}
		_ = json.Unmarshal(data, question)
	}
	return reflect.DeepEqual(a, b)
}

// Records returns the log's records of one kind.
func Records[R protocol.Record](log Log) []R {
	var records []R
	for _, entry := range log {
		if record, ok := entry.Body.Value.(R); ok {
			records = append(records, record)
		}
	}
	return records
}

// Closing returns an honest result for each call that the last run has left without one.
func (log Log) Closing() []protocol.Record {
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
	return records
}
