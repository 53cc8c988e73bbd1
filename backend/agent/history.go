package agent

import (
	"crypto/rand"
	"fmt"
	"slices"
	"strings"

	"osagent/backend/model"
)

// noReply stands in for the answer of a turn that ended without one, since some
// chat templates refuse two user messages in a row.
const noReply = "That was stopped, so I did not finish."

// openCalls returns the calls at the end of history that have no result yet.
func openCalls(history []model.Message) []model.ToolCall {
	step := lastStep(history)
	if step < 0 {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(history[step].ToolCalls), func(call model.ToolCall) bool {
		return slices.ContainsFunc(history[step+1:], func(m model.Message) bool { return m.ToolCallID == call.ID })
	})
}

// lastStep returns the index of the last message that is not a result, or -1.
func lastStep(history []model.Message) int {
	i := len(history) - 1
	for i >= 0 && history[i].Role == model.Tool {
		i--
	}
	return i
}

// insertResult keeps results in the order of their calls, because most chat
// templates pair them by position. A result that answers no open call is dropped.
func insertResult(history []model.Message, result model.Message) []model.Message {
	position := func(calls []model.ToolCall, id string) int {
		return slices.IndexFunc(calls, func(call model.ToolCall) bool { return call.ID == id })
	}
	if position(openCalls(history), result.ToolCallID) < 0 {
		return history
	}
	step := lastStep(history)
	calls, at := history[step].ToolCalls, step+1
	for at < len(history) && position(calls, history[at].ToolCallID) < position(calls, result.ToolCallID) {
		at++
	}
	return slices.Insert(history, at, result)
}

func resultMessage(callID string, result Result) model.Message {
	return model.Message{Role: model.Tool, ToolCallID: callID, Content: result.Content, Images: result.Images}
}

// mend returns a copy of history that request can word for any server. Only its last step may
// still have open calls. A valid history comes back unchanged, which keeps the
// server's prompt cache.
func mend(history []model.Message) []model.Message {
	mended := make([]model.Message, 0, len(history)+8)
	for _, message := range history {
		if message.Role == model.Tool {
			mended = insertResult(mended, message)
			continue
		}
		for _, call := range openCalls(mended) {
			mended = insertResult(mended, resultMessage(call.ID, Block("the turn ended first")))
		}
		if last := len(mended) - 1; message.Role == model.User && last >= 0 &&
			(mended[last].Role == model.User || mended[last].Role == model.Tool || isEmpty(mended[last])) {
			filler := noReply
			if isInterjection(message) {
				filler = stillWorking
			}
			mended = append(mended, model.Message{Role: model.Assistant, Content: filler})
		}
		mended = append(mended, message)
	}
	return mended
}

// mendCalls makes a reply's calls safe to keep in a history: each gets a name, a unique
// id and a JSON object for arguments. It returns, by id, why some of them must not run.
func mendCalls(reply *model.Message, history []model.Message, truncated bool) map[string]string {
	taken, summarised := map[string]bool{"": true}, false
	for _, message := range history {
		_, isSummary := summarisedCalls(message)
		taken[message.ToolCallID], summarised = true, summarised || isSummary
	}
	refusals := map[string]string{}
	reply.ToolCalls = slices.Clone(reply.ToolCalls)
	for i := range reply.ToolCalls {
		call := &reply.ToolCalls[i]
		// A summary hides the ids before it, to which the record and its approvals still refer.
		if taken[call.ID] || summarised && !looksRandom(call.ID) {
			call.ID = rand.Text()[:9] // the length that Mistral's templates insist on
		}
		taken[call.ID] = true
		if text := strings.TrimSpace(call.Arguments); text == "" {
			call.Arguments = "{}"
		} else if !isObject(text) {
			refusals[call.ID] = fmt.Sprintf("the arguments must be one JSON object, with every string closed and each quote or backslash in it escaped, but were: %.200s", text)
			call.Arguments = "{}"
		}
		if call.Name == "" {
			call.Name, refusals[call.ID] = "unknown", "the call named no tool"
		}
		if truncated {
			refusals[call.ID] = "your reply was cut off by the token limit. Send less at a time"
		}
	}
	return refusals
}

// looksRandom is false for ids such as "call_0", which a server may give out again.
func looksRandom(id string) bool {
	return len(id)-strings.LastIndexAny(id, "_-:.") > 12
}

func countTurns(history []model.Message) int {
	turns := 0
	for _, message := range history {
		if startsTurn(message) {
			turns++
		}
	}
	return turns
}

func isFromUser(message model.Message) bool { return message.Role == model.User }

func startsTurn(message model.Message) bool { return isFromUser(message) && !isInterjection(message) }

// sinceLast returns what follows the last message that matches.
func sinceLast(history []model.Message, matches func(model.Message) bool) []model.Message {
	start := len(history)
	for start > 0 && !matches(history[start-1]) {
		start--
	}
	return history[start:]
}

// countResults counts the calls answered in the last turn, with those that a summary stands for.
func countResults(history []model.Message) int {
	results := 0
	for _, message := range sinceLast(history, startsTurn) {
		if message.Role == model.Tool {
			results++
		} else if calls, isSummary := summarisedCalls(message); isSummary {
			results += calls
		}
	}
	return results
}
