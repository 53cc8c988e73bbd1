package agent

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"osagent/backend/agent/internal/defuse"
	"osagent/backend/agent/internal/nearjson"
	"osagent/backend/model"
)

// What is said around a message of the model's that neither calls a tool nor ends the turn.
const (
	emptyReply = "…"
	nudge      = "Your reply was empty. Call a tool to go on, or give your answer."
	goOn       = "Go on with my request from there."
)

// request words a history for the model. A message's wording depends on nothing that
// comes later, so a longer history only appends to the request.
func (a *Agent) request(history []model.Message, tools []model.ToolSpec) model.Request {
	messages := make([]model.Message, 0, len(history)+4)
	if a.config.System != "" {
		messages = append(messages, model.Message{Role: model.System, Content: a.config.System})
	}
	for i, message := range history {
		if !a.config.NoRepair {
			message = defused(message)
		}
		followUp := goOn
		if isEmpty(message) {
			message.Content, followUp = emptyReply, nudge
		}
		messages = append(messages, message)
		if message.Role == model.Assistant && len(message.ToolCalls) == 0 && (i+1 == len(history) || history[i+1].Role == model.Assistant) {
			followUp = cmp.Or(a.nudgeToAct(history[:i], history[i]), followUp)
			messages = append(messages, model.Message{Role: model.User, Content: followUp})
		}
	}
	if a.config.ToolsInPrompt && !a.config.NoRepair {
		return model.Request{Messages: withToolsAsText(messages, a.config.Example, tools)}
	}
	return model.Request{Messages: messages, Tools: tools}
}

func isEmpty(message model.Message) bool {
	return message.Role == model.Assistant && len(message.ToolCalls) == 0 && strings.TrimSpace(message.Content) == ""
}

// defused covers the model's own messages too, since they quote what it has read.
func defused(message model.Message) model.Message {
	message.Content, message.Reasoning = defuse.Text(message.Content), defuse.Text(message.Reasoning)
	calls := message.ToolCalls
	message.ToolCalls = nil
	for _, call := range calls {
		if strings.ContainsAny(call.Arguments, `<[\`) {
			call.Arguments = nearjson.MapStrings(call.Arguments, defuse.Text)
		}
		message.ToolCalls = append(message.ToolCalls, call)
	}
	return message
}

// toolsAsText has the form last, since a small model follows what it has read most recently.
const toolsAsText = `You have these tools:
<tools>
%s</tools>
You can see and change things only by calling a tool. To call one, reply in exactly this form, and then stop. Its result comes in the next message.
<tool_call>
{"name": "TOOL", "arguments": {"ARGUMENT": "VALUE"}}
</tool_call>
When the task is done, answer in plain words.`

// withToolsAsText leaves only plain messages, in turn, which is all that some templates take.
func withToolsAsText(messages, example []model.Message, tools []model.ToolSpec) []model.Message {
	var plain []model.Message
	add := func(role model.Role, text string) {
		if last := len(plain) - 1; last >= 0 && plain[last].Role == role {
			plain[last].Content += "\n" + text
		} else {
			plain = append(plain, model.Message{Role: role, Content: text})
		}
	}
	if len(messages) > 0 && messages[0].Role == model.System {
		add(model.System, messages[0].Content)
		messages = messages[1:]
	}
	if len(tools) > 0 {
		add(model.System, fmt.Sprintf(toolsAsText, describe(tools...)))
		messages = slices.Concat(example, messages)
	}
	for _, message := range messages {
		if message.Role == model.Tool {
			add(model.User, "<tool_response>\n"+message.Content+"\n</tool_response>")
		} else if message.Content != "" {
			add(message.Role, message.Content)
		}
		if last := len(plain) - 1; last >= 0 {
			plain[last].Images = append(plain[last].Images, message.Images...)
		}
		for _, call := range message.ToolCalls {
			add(model.Assistant, fmt.Sprintf("<tool_call>\n{\"name\": %s, \"arguments\": %s}\n</tool_call>", nearjson.Quote(call.Name), call.Arguments))
		}
	}
	return plain
}

// describe gives each tool a line.
func describe(tools ...model.ToolSpec) string {
	var lines strings.Builder
	for _, tool := range tools {
		fmt.Fprintf(&lines, "%s: %s Arguments: %s\n", tool.Name, tool.Description, tool.Parameters)
	}
	return lines.String()
}
