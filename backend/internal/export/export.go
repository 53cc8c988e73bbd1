// Package export writes a chat as a Markdown document.
package export

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"sync"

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
// Automation names the one whose run began it, if any.
func Markdown(chat protocol.Chat, automation string, log transcript.Log) protocol.Export {
	title := cmp.Or(chat.Title, "Chat")
	d := document{calls: map[string]protocol.ToolCall{}, blocks: []string{"# " + plain(title)}}
	if len(log) > 0 {
		d.blocks = append(d.blocks, log[0].Time.Local().Format("2 January 2006, 15:04"))
	}
	if automation != "" {
		d.blocks = append(d.blocks, "A run of the automation “"+plain(automation)+"”.")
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
		d.say(user, inert(record.Text))
		if record.Event != "" {
			d.say(user, "*Its trigger added:*\n\n"+block(record.Event))
		}
		for _, path := range record.Attachments {
			d.item(user, "Attached "+code(path))
		}
	case protocol.Reply:
		d.say(agent, inert(record.Text))
		for _, call := range record.Calls {
			d.calls[call.ID] = call
		}
	case protocol.Intent:
		d.calls[record.Call.ID] = record.Call
	case protocol.ToolResult:
		line := code(d.calls[record.CallID].Label()) + map[protocol.CallStatus]string{protocol.CallFailed: " (failed)", protocol.CallBlocked: " (not run)"}[record.Status]
		if record.Artifact != nil && record.Artifact.Revision == 0 {
			line = "Shared " + code(record.Artifact.Source)
		}
		d.item(agent, line)
	case protocol.Question:
		d.say(agent, "> "+plain(record.Reason))
	case protocol.Answer:
		d.say(user, inert(cmp.Or(record.Text, map[bool]string{true: "Yes.", false: "No. " + record.Reason}[record.Approved])))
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

// inert returns a message's Markdown with no HTML and no image for a viewer to run or fetch.
// It also ends a code block that was left open, which would swallow the rest of the document.
func inert(text string) string {
	var safe strings.Builder
	open := ""
	for line := range strings.Lines(strings.TrimSpace(text)) {
		trimmed := strings.TrimSpace(line)
		isFence := strings.HasPrefix(trimmed, "```") || strings.HasPrefix(trimmed, "~~~")
		rest := strings.TrimLeft(trimmed, trimmed[:min(len(trimmed), 1)])
		switch {
		case open != "":
			if isFence && rest == "" && strings.HasPrefix(trimmed, open) {
				open = ""
			}
		case isFence && !strings.Contains(rest, "`"):
			open = trimmed[:len(trimmed)-len(rest)]
		default:
			line = active().ReplaceAllStringFunc(line, func(found string) string {
				return cmp.Or(map[string]string{"<": "&lt;", "![": "!&#8203;["}[found], found)
			})
		}
		safe.WriteString(line)
	}
	return strings.TrimSpace(safe.String() + "\n" + open)
}

// active matches the start of a tag or an image, and also escapes and code spans, so as to pass over them.
var active = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("\\\\.|``+|`[^`]+`|<|!\\[") })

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

// block returns text as a code block that nothing in it can close.
func block(text string) string {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence + "text\n" + text + "\n" + fence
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
