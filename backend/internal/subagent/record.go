package subagent

import (
	"slices"
	"strings"

	"osagent/backend/internal/transcript"
	"osagent/backend/protocol"
)

// record is one sub-agent's part of its chat's log.
type record struct {
	Parent
	callID string
}

// prefix keeps its calls' ids apart from those of other models, which may count from the same number.
func (r record) prefix() string { return r.callID + "/" }

func starts(log transcript.Log) []protocol.Entry {
	return slices.DeleteFunc(slices.Clone(log), func(entry protocol.Entry) bool {
		step, _ := entry.Body.Value.(protocol.SubagentStep)
		return step.Start == nil
	})
}

// number is 0 until it has begun.
func (r record) number(run transcript.Log) int {
	for _, step := range transcript.Records[protocol.SubagentStep](run) {
		if step.CallID == r.callID && step.Start != nil {
			return step.Start.Number
		}
	}
	return 0
}

func (r record) begin(in Request, prepared Prepared) error {
	log := r.Log()
	if r.number(log.LastRun()) != 0 {
		return nil
	}
	prepared.Message.Text = in.Task
	start := protocol.SubagentStart{Number: len(starts(log)) + 1, Agent: in.Agent, Model: prepared.Model, Message: prepared.Message}
	return r.Append(protocol.SubagentStep{CallID: r.callID, Start: &start})
}

func renamed(reply protocol.Reply, rename func(id string) string) *protocol.Reply {
	reply.Calls = slices.Clone(reply.Calls)
	for i := range reply.Calls {
		reply.Calls[i].ID = rename(reply.Calls[i].ID)
	}
	return &reply
}

func (r record) append(records ...protocol.Record) error {
	var steps []protocol.Record
	for _, next := range records {
		step := protocol.SubagentStep{CallID: r.callID}
		switch next := next.(type) {
		case protocol.Reply:
			step.Reply = renamed(next, func(id string) string { return r.prefix() + id })
		case protocol.ToolResult:
			next.CallID = r.prefix() + next.CallID
			step.Result = &next
		case protocol.Compaction:
			step.Compaction = &next
		}
		steps = append(steps, step)
	}
	return r.Append(steps...)
}

// steps is the reverse of append: it returns a run's records of the sub-agent as a log of their own.
func (r record) steps(run transcript.Log) (own transcript.Log) {
	for _, entry := range run {
		switch step, _ := entry.Body.Value.(protocol.SubagentStep); {
		case step.CallID != r.callID:
			continue
		case step.Start != nil:
			entry.Body.Value = step.Start.Message
		case step.Reply != nil:
			entry.Body.Value = *renamed(*step.Reply, func(id string) string { return strings.TrimPrefix(id, r.prefix()) })
		case step.Result != nil:
			result := *step.Result
			result.CallID = strings.TrimPrefix(result.CallID, r.prefix())
			entry.Body.Value = result
		case step.Compaction != nil:
			entry.Body.Value = *step.Compaction
		}
		own = append(own, entry)
	}
	return own
}

func answerOf(steps transcript.Log) string {
	replies := transcript.Records[protocol.Reply](steps)
	if len(replies) == 0 || len(replies[len(replies)-1].Calls) > 0 {
		return ""
	}
	return replies[len(replies)-1].Text
}
