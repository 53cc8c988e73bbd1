package subagent

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"osagent/backend/agent"
	"osagent/backend/internal/transcript"
	"osagent/backend/protocol"
)

type readInput struct {
	ID     int `json:"id,omitempty" jsonschema:"its number; by default the last"`
	Offset int `json:"offset,omitempty"`
}

func (p Parent) readTool() agent.Tool {
	return agent.NewTool(agent.Definition[readInput]{
		Name: ReadTool, Description: "Read a sub-agent's whole answer, and how each of its calls went.", Keywords: "subagent delegate result status",
		About:   agent.About{Group: "Planning", Risk: agent.ReadOnly, Summary: "Read what a sub-agent did."},
		Effects: func(readInput) agent.Effects { return agent.Effects{Risk: agent.ReadOnly} },
		Run: func(_ context.Context, in readInput, _ io.Writer) agent.Result {
			log := p.Log()
			begun := starts(log)
			number := cmp.Or(in.ID, len(begun))
			if number < 1 || number > len(begun) {
				return agent.Fail(fmt.Sprintf("there is no sub-agent %d; this chat has had %d", number, len(begun)))
			}
			start := begun[number-1]
			own := record{Parent: p, callID: start.Body.Value.(protocol.SubagentStep).CallID}
			text := p.page(account(own.steps(slices.DeleteFunc(slices.Clone(log), func(entry protocol.Entry) bool { return entry.Run != start.Run }))), in.Offset, number)
			return agent.Result{Content: text, Display: agent.Display{Text: text}}
		},
	})
}

// account starts with the answer, so that an offset into that holds here too.
func account(steps transcript.Log) string {
	var text strings.Builder
	text.WriteString(cmp.Or(answerOf(steps), "[It ended without an answer.]") + "\n[Its calls]")
	labels := map[string]string{}
	for _, entry := range steps {
		switch step := entry.Body.Value.(type) {
		case protocol.Reply:
			for _, call := range step.Calls {
				labels[call.ID] = call.Label()
			}
		case protocol.ToolResult:
			fmt.Fprintf(&text, "\n%s: %s: %.300s", labels[step.CallID], step.Status, strings.Join(strings.Fields(step.Content), " "))
		}
	}
	return text.String()
}

func (p Parent) page(text string, offset, number int) string {
	start := min(max(offset, 0), len(text))
	end := min(start+p.MaxOutput, len(text))
	for end < len(text) && end > start && !utf8.RuneStart(text[end]) {
		end--
	}
	page := strings.ToValidUTF8(text[start:end], "")
	if end < len(text) {
		page += fmt.Sprintf("\n[For the rest, call %s with id=%d, offset=%d.]", ReadTool, number, end)
	}
	return page
}
