package transcript

import (
	"encoding/json"
	"fmt"

	"osagent/backend/agent"
	"osagent/backend/model"
	"osagent/backend/protocol"
)

// Recorder is an agent.Recorder made from a function that appends to a log.
type Recorder func(...protocol.Record) error

// Reply implements agent.Recorder.
func (add Recorder) Reply(message model.Message, usage model.Usage, partial bool) error {
	reply := protocol.Reply{Text: message.Content, Reasoning: message.Reasoning, Opaque: message.Opaque, Usage: protocol.Usage(usage), Partial: partial}
	for _, call := range message.ToolCalls {
		reply.Calls = append(reply.Calls, protocol.ToolCall(call))
	}
	return add(reply)
}

// Result implements agent.Recorder.
func (add Recorder) Result(call model.ToolCall, result agent.Result) error {
	return add(resultRecord(call.ID, result))
}

// Compaction implements agent.Recorder.
func (add Recorder) Compaction(history []model.Message) error {
	data, err := json.Marshal(history)
	if err != nil {
		return err
	}
	return add(protocol.Compaction{History: data})
}

func resultRecord(callID string, result agent.Result) protocol.ToolResult {
	return protocol.ToolResult{
		CallID: callID, Status: protocol.CallStatus(result.Status), Content: result.Content,
		Summary: result.Display.Summary, Text: result.Display.Text, Diff: result.Display.Diff,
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
