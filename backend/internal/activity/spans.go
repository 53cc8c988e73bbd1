package activity

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"osagent/backend/internal/ledger"
	"osagent/backend/internal/transcript"
	"osagent/backend/protocol"
)

const open = "open"

// waterfall is a run's spans, as they are found.
type waterfall struct {
	start time.Time
	spans []placed
	// calls has what the model asked for, and begun the place of each call's or question's span.
	calls map[string]protocol.ToolCall
	begun map[string]int
}

// placed has the Seq of the entry that a span follows or starts with, which orders those of one millisecond.
type placed struct {
	protocol.Span
	seq int
}

func spansOf(run transcript.Log, calls []protocol.ModelCall, recordings []ledger.Recording) []protocol.Span {
	w := waterfall{start: run[0].Time, calls: map[string]protocol.ToolCall{}, begun: map[string]int{}}
	for _, entry := range run {
		w.read(entry, entry.Body.Value)
	}
	recorded := map[int]ledger.Recording{}
	for _, recording := range recordings {
		recorded[recording.Call.ID] = recording
	}
	for _, call := range calls {
		recording := recorded[call.ID]
		w.spans = append(w.spans, placed{protocol.Span{
			Kind: "model", Label: call.Model, StartMs: w.since(call.Time), DurationMs: call.DurationMs, Status: call.Status,
			Nested: call.Purpose == protocol.ForSubagent || recording.Subagent != "", Detail: recording.Ending.Error, Call: &call,
		}, recording.AfterSeq})
	}
	slices.SortStableFunc(w.spans, func(a, b placed) int { return cmp.Or(cmp.Compare(a.StartMs, b.StartMs), cmp.Compare(a.seq, b.seq)) })
	spans := make([]protocol.Span, len(w.spans))
	for i, span := range w.spans {
		if spans[i] = span.Span; span.Status == open && run.State() == protocol.Idle {
			spans[i].Status, spans[i].DurationMs = ledger.Stopped, w.since(run[len(run)-1].Time)-span.StartMs
		}
	}
	return spans
}

func (w *waterfall) since(moment time.Time) int64 { return max(moment.Sub(w.start).Milliseconds(), 0) }

func (w *waterfall) begin(id string, entry protocol.Entry, span protocol.Span) {
	span.StartMs, span.Status = w.since(entry.Time), open
	w.begun[id], w.spans = len(w.spans), append(w.spans, placed{span, entry.Seq})
}

func (w *waterfall) beginCall(entry protocol.Entry, call protocol.ToolCall, decidedBy string) {
	w.begin("call "+call.ID, entry, protocol.Span{Kind: "tool", Label: call.Name, Arguments: call.Arguments, DecidedBy: decidedBy, Nested: strings.Contains(call.ID, "/")})
}

func (w *waterfall) end(id string, entry protocol.Entry, status, detail string) {
	if i, begun := w.begun[id]; begun {
		delete(w.begun, id)
		span := &w.spans[i]
		span.DurationMs, span.Status, span.Detail = w.since(entry.Time)-span.StartMs, status, detail
	}
}

func (w *waterfall) read(entry protocol.Entry, record protocol.Record) {
	switch record := record.(type) {
	case protocol.SubagentStep:
		if record.Reply != nil {
			w.read(entry, *record.Reply)
		} else if record.Result != nil {
			w.read(entry, *record.Result)
		}
	case protocol.Reply:
		for _, call := range record.Calls {
			w.calls[call.ID] = call.Unwrapped()
		}
	case protocol.Intent:
		if _, resumed := w.begun["call "+record.Call.ID]; !resumed { // as a sub-agent is after a question
			w.beginCall(entry, record.Call, record.DecidedBy)
		}
	case protocol.ToolResult:
		if _, judged := w.begun["call "+record.CallID]; !judged { // it was turned back before the gate
			w.beginCall(entry, w.calls[record.CallID], "")
		}
		w.end("call "+record.CallID, entry, strings.Replace(string(record.Status), string(protocol.CallFailed), "failed", 1), record.Content)
	case protocol.Question:
		w.begin("question", entry, protocol.Span{Kind: "question", Label: record.Reason, Arguments: record.Call.Arguments, Nested: strings.Contains(record.Call.ID, "/")})
	case protocol.Answer:
		status := map[bool]string{true: "approved", false: "denied"}[record.Approved]
		if strings.HasPrefix(record.QuestionID, "clarify-") {
			status = "answered"
		}
		w.end("question", entry, status, cmp.Or(record.Text, record.Reason, string(record.Scope)))
	}
}
