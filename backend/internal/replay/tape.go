package replay

import (
	"osagent/backend/internal/ledger"
	"osagent/backend/internal/transcript"
	"osagent/backend/protocol"
)

// moment is an entry of the log or else a call to the model.
type moment struct {
	record protocol.Record
	seq    int
	call   *ledger.Recording
}

// tapeOf merges what the loop did and was given, in order. It leaves out a sub-agent's calls, and those that read attachments.
func tapeOf(run transcript.Log, recordings []ledger.Recording) (tape []moment) {
	for _, entry := range run {
		switch record := entry.Body.Value.(type) {
		case protocol.Reply:
			if !record.Automatic {
				tape = append(tape, moment{record: record, seq: entry.Seq})
			}
		case protocol.UserMessage, protocol.ToolResult, protocol.Compaction, protocol.Question, protocol.Answer, protocol.RunEnded:
			tape = append(tape, moment{record: record, seq: entry.Seq})
		}
		for ; len(recordings) > 0 && recordings[0].AfterSeq <= entry.Seq; recordings = recordings[1:] {
			if call := &recordings[0]; call.Subagent == "" && (call.Call.Purpose == protocol.ForChat || call.Call.Purpose == protocol.ForSummary) {
				tape = append(tape, moment{call: call, seq: entry.Seq + 1})
			}
		}
	}
	return tape
}

func (m moment) String() string {
	switch record := m.record.(type) {
	case protocol.Reply:
		return "a reply"
	case protocol.ToolResult:
		return "a tool's result"
	case protocol.Compaction:
		return "a shortening of the history"
	case protocol.Question:
		return "a question"
	case protocol.UserMessage, protocol.Answer:
		return "a message of yours"
	case protocol.RunEnded:
		return "the run ending as " + string(record.Status)
	}
	return "a call to the model"
}
