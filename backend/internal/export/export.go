// Package export writes a chat as a Markdown document.
package export

import (
	"cmp"
	"fmt"
	"strings"

	"osagent/backend/internal/filename"
	"osagent/backend/internal/transcript"
	"osagent/backend/internal/undo"
	"osagent/backend/protocol"
)

type document struct {
	blocks  []string
	speaker string
	// calls has each call as the gate saw it, or else as the model made it.
	calls map[string]protocol.ToolCall
}

// Markdown returns what was said and done in a chat, without reasoning, tools' output or what only the model is told.
func Markdown(chat protocol.Chat, log transcript.Log) protocol.Export {
	title := cmp.Or(chat.Title, "Chat")
	d := document{calls: map[string]protocol.ToolCall{}, blocks: []string{"# " + plain(title)}}
	if len(log) > 0 {
		d.blocks = append(d.blocks, log[0].Time.Local().Format("2 January 2006, 15:04"))
	}
	for _, entry := range log {
		d.add(entry.Body.Value)
	}
	return protocol.Export{Name: filename.Safe(title+".md", "Chat.md"), Markdown: strings.Join(d.blocks, "\n\n") + "\n"}
}

const (
	user  = "You"
	agent = "OSagent"
)

func (d *document) add(record protocol.Record) {
	switch record := record.(type) {
	case protocol.UserMessage:
		d.speaker = ""
		d.say(user, closed(record.Text))
		for _, path := range record.Attachments {
			d.item(user, "Attached "+code(path))
		}
	case protocol.Reply:
		d.say(agent, closed(record.Text))
		for _, call := range record.Calls {
			d.calls[call.ID] = call
		}
	case protocol.Intent:
		d.calls[record.Call.ID] = record.Call
	case protocol.ToolResult:
		line := code(d.calls[record.CallID].Label()) + map[protocol.CallStatus]string{protocol.CallFailed: " (failed)", protocol.CallBlocked: " (not run)"}[record.Status]
		if record.Artifact != nil {
			line = "Shared " + code(record.Artifact.Source)
		}
		d.item(agent, line)
	case protocol.Question:
		d.say(agent, "> "+plain(record.Reason))
	case protocol.Answer:
		d.say(user, closed(cmp.Or(record.Text, map[bool]string{true: "Yes.", false: "No. " + record.Reason}[record.Approved])))
	case protocol.Receipt:
		if changes := record.Changes; changes.Total > 0 {
			d.say(agent, "**Changes:** "+plain(undo.Brief(changes.Files, changes.Total, 20)))
		}
		for _, what := range record.Irreversible {
			d.say(agent, "**Cannot be undone:** "+plain(what))
		}
		for _, what := range record.Shortfalls {
			d.say(agent, "**Not as claimed:** "+plain(what))
		}
	case protocol.RunEnded:
		if record.Status != protocol.Finished && record.Status != protocol.Partial {
			d.say(agent, strings.TrimSpace(fmt.Sprintf("*The run ended as %s.* %s", record.Status, plain(record.Error))))
		}
	}
}

func (d *document) say(speaker, text string) {
	if text == "" {
		return
	}
	if speaker != d.speaker {
		d.speaker, d.blocks = speaker, append(d.blocks, "## "+speaker)
	}
	d.blocks = append(d.blocks, text)
}

func (d *document) item(speaker, text string) {
	if last := &d.blocks[len(d.blocks)-1]; speaker == d.speaker && strings.HasPrefix(*last, "- ") {
		*last += "\n- " + text
	} else {
		d.say(speaker, "- "+text)
	}
}

// closed ends a code block that a message left open, which would swallow the rest of the document.
func closed(text string) string {
	open := ""
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
			continue
		}
		rest := strings.TrimLeft(line, line[:1])
		if open == "" && !strings.Contains(rest, "`") {
			open = line[:len(line)-len(rest)]
		} else if rest == "" && strings.HasPrefix(line, open) {
			open = ""
		}
	}
	return strings.TrimSpace(strings.TrimSpace(text) + "\n" + open)
}

// plain returns text on one line, with no markup.
func plain(text string) string {
	var escaped strings.Builder
	for _, r := range strings.Join(strings.Fields(text), " ") {
		if strings.ContainsRune("\\`*_[]<>#~&", r) {
			escaped.WriteByte('\\')
		}
		escaped.WriteRune(r)
	}
	return escaped.String()
}

func code(text string) string {
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if text = strings.ReplaceAll(text, "\n", " "); len(fence) > 1 {
		text = " " + text + " "
	}
	return fence + text + fence
}
