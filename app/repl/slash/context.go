package slash

import (
	"errors"
	"fmt"

	"osagent/app/styled"
	"osagent/app/words"
	"osagent/backend/protocol"
)

func init() {
	register(
		command{name: "context", help: "Show how full the model's context is", run: showContext},
		command{name: "compact", help: "Summarise the chat for the model, to make room", whenIdle: true, run: compact},
	)
}

func compact(env Env, _ string) error {
	if env.Chat.ID == "" {
		return errors.New("there is nothing to compact yet")
	}
	return env.Start(env.Engine.Compact)
}

// tally is what a log shows of its use of the model.
type tally struct {
	messages, calls, compactions, pinned int
	total                                protocol.Usage
	// last is the latest reply with the server's count, which a compaction since has made stale.
	last  protocol.Reply
	stale bool
}

func count(entries []protocol.Entry) (t tally) {
	for _, entry := range entries {
		switch record := entry.Body.Value.(type) {
		case protocol.UserMessage:
			t.messages, t.pinned = t.messages+1, t.pinned+len([]rune(record.Pinned))
		case protocol.Compaction:
			t.compactions, t.stale = t.compactions+1, true
		case protocol.Reply:
			t.calls += len(record.Calls)
			t.total = t.total.Plus(record.Usage)
			if record.Usage.PromptTokens > 0 && record.Window > 0 {
				t.last, t.stale = record, false
			}
		}
	}
	return t
}

func showContext(env Env, _ string) error {
	snapshot, err := env.snapshot()
	if err != nil {
		return err
	}
	t := count(snapshot.Entries)
	if t.messages == 0 {
		env.tell("Nothing has been sent in this chat yet.")
		return nil
	}
	var table styled.Table
	field := func(name, value string) { table.Field(name, styled.Plain.Line(value)) }
	switch used := t.last.Usage.PromptTokens + t.last.Usage.CompletionTokens; {
	case used == 0:
		field("Context", "not known: the server has given no token count")
	case t.stale:
		field("Context", fmt.Sprintf("shortened from %s of %s tokens; the next reply counts it anew", words.Number(used), words.Number(t.last.Window)))
	default:
		field("Context", fmt.Sprintf("%s of %s tokens (%d%%)", words.Number(used), words.Number(t.last.Window), 100*used/t.last.Window))
	}
	if t.last.Window > 0 {
		field("Last reply", words.ReplyCost(t.last))
		field("Whole chat", words.Tokens(t.total))
	}
	field("History", fmt.Sprintf("%s, %s, %s", words.Count(t.messages, "message"), words.Count(t.calls, "tool call"), words.Count(t.compactions, "compaction")))
	field("Memory", words.Count(t.pinned, "character")+" of memory and skill names, as they were when the chat began")
	field("Chat", words.Dotted(env.Chat.ID, words.Tilde(string(env.Folder))))
	env.show(table)
	return nil
}
