package agent

import (
	"slices"
	"strings"

	"osagent/backend/agent/internal/defuse"
	"osagent/backend/agent/internal/leak"
	"osagent/backend/model"
)

// stream passes on a reply's deltas, without the markup that a server left in them.
type stream struct {
	*Agent
	reader *leak.Reader
	// received is the text as it came, and thought the reasoning that the server set apart.
	received, thought strings.Builder
	// text and reasoning are what has been passed on.
	text, reasoning strings.Builder
}

func (a *Agent) newStream() *stream {
	s := &stream{Agent: a}
	s.reset()
	return s
}

func (s *stream) reset() {
	*s = stream{Agent: s.Agent}
	s.reader = &leak.Reader{Known: s.knows, OnText: s.showText, OnReasoning: s.showReasoning, OnWithdraw: s.withdraw}
}

func (s *stream) knows(name string) bool {
	_, known := s.resolve(name)
	return known
}

func (s *stream) showText(delta string) {
	s.text.WriteString(delta)
	s.emit(TextDelta{Delta: delta})
}

func (s *stream) showReasoning(delta string) {
	s.reasoning.WriteString(delta)
	s.emit(ReasoningDelta{Delta: delta})
}

func (s *stream) withdraw() {
	s.text.Reset()
	s.reasoning.Reset()
	s.emit(Withdrawn{})
	if s.thought.Len() > 0 {
		s.showReasoning(s.thought.String())
	}
}

func (s *stream) add(delta model.Delta) {
	if delta.Retry != nil {
		s.reset()
		s.emit(Retry{*delta.Retry})
	}
	if delta.Reasoning != "" {
		s.thought.WriteString(delta.Reasoning)
		s.showReasoning(delta.Reasoning)
	}
	if delta.Text != "" && s.config.NoRepair {
		s.showText(delta.Text)
	} else if delta.Text != "" {
		s.received.WriteString(delta.Text)
		s.reader.Write(delta.Text)
	}
}

// repair returns the whole reply as the model meant it.
func (s *stream) repair(reply model.Message, truncated bool) model.Message {
	if unsent, ok := strings.CutPrefix(reply.Content, s.received.String()); ok {
		s.reader.Write(unsent) // a client need not stream
	} else {
		s.withdraw()
		s.reset()
		s.reader.Write(reply.Content)
	}
	sorted := s.reader.Finish(truncated)
	reply.Content = defuse.Restore(sorted.Text)
	if sorted.Reasoning != "" {
		reply.Reasoning += sorted.Reasoning
		s.emit(Repair{Kind: "reasoning"})
	}
	if isEmpty(reply) && sorted.Calls == nil {
		reply.Reasoning, sorted.Calls = leak.Trailing(reply.Reasoning, s.knows)
	}
	native := reply.ToolCalls
	reply.ToolCalls = nil
	for _, call := range native {
		reply.ToolCalls = append(reply.ToolCalls, s.repairCall(call))
	}
	for _, call := range sorted.Calls {
		// Some servers parse a call and leave its text too.
		if !slices.ContainsFunc(native, func(parsed model.ToolCall) bool { return parsed.Name == call.Name }) {
			s.emit(Repair{Kind: "leaked_call", Detail: call.Name})
			reply.ToolCalls = append(reply.ToolCalls, s.repairCall(call))
		}
	}
	return reply
}
