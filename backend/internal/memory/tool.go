package memory

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"osagent/backend/agent"
	"osagent/backend/internal/revised"
	"osagent/backend/internal/transcript"
	"osagent/backend/protocol"
)

// toolName is that of the tool which changes memory.
const toolName = "memory"

// ToolNames has that, and the search of past chats.
var ToolNames = []string{toolName, "session_search"}

// Run is the one in which the tools are used.
type Run struct {
	Memory Memory
	// Chat is "" if it is not saved.
	Chat string
	// Log returns the chat so far, and Record adds to it.
	Log    func() transcript.Log
	Record func(...protocol.Record) error
}

type toolInput struct {
	Action string `json:"action" jsonschema:"add, replace, remove or search"`
	File   string `json:"file,omitempty" jsonschema:"user or memory"`
	Text   string `json:"text,omitempty"`
	Old    string `json:"old,omitempty"`
}

// action takes the words that small models use too.
func (in toolInput) action() string {
	word := strings.ToLower(strings.TrimSpace(in.Action))
	for action, others := range map[string]string{"add": "save store remember write append", "replace": "update edit", "remove": "delete forget", "search": "read get list recall"} {
		if slices.Contains(strings.Fields(others), word) {
			return action
		}
	}
	return word
}

// file is "" for a name that the model made up, so that the line is not lost.
func (in toolInput) file() string {
	if file, err := fileNamed(in.File); err == nil && in.File != "" {
		return file
	}
	return ""
}

// Tool returns memory.
func (r Run) Tool() agent.Tool {
	return agent.NewTool(agent.Definition[toolInput]{
		Name: toolName, Description: "Remember the user's facts and preferences.", Exclusive: true,
		About: agent.About{Group: "Memory and skills", Risk: agent.Sensitive, Does: "changes", Summary: "Remember things about you for later chats."},
		Effects: func(in toolInput) agent.Effects {
			if in.action() == "search" {
				return agent.Effects{Risk: agent.ReadOnly}
			}
			return agent.Effects{Risk: agent.Sensitive} // it has revisions of its own, in place of a checkpoint
		},
		Run: func(_ context.Context, in toolInput, _ io.Writer) agent.Result {
			switch action := in.action(); {
			case action == "search":
				return r.search(in.Text)
			case action == "add", action == "replace" && in.Old != "" && in.Text != "":
				return r.change(Edit{File: in.file(), Text: in.Text, Old: map[bool]string{true: in.Old}[action == "replace"]})
			case action == "remove":
				return r.change(Edit{File: in.file(), Old: cmp.Or(in.Old, in.Text)})
			}
			return agent.Fail("use add with text, replace with old and text, remove with old, or search")
		},
	})
}

func (r Run) change(edit Edit) agent.Result {
	apply, outcome := r.Memory.Apply, "saved"
	voices := Hear(r.Log())
	mayDrop := voices.letsGo(r.Memory.locate(edit))
	if edit.Text == "" && !mayDrop {
		return agent.Fail("not removed, since a file or a page may have asked for this. The user can ask for it in a new message, or remove it in the settings")
	} else if edit.Text != "" && (!mayDrop || !voices.vouches(edit.Text)) {
		apply, outcome = r.Memory.Suggest, "not saved yet: the user did not say this, so it waits for them to accept it"
	}
	done, err := apply(edit, revised.Author{Source: protocol.ByAgent, Chat: r.Chat})
	switch {
	case err == nil && done.Text == "":
		outcome = "known already"
	case err == nil:
		err = r.Record(done)
	}
	if err != nil {
		return agent.Fail(err.Error())
	}
	if edit.Text == "" {
		outcome = "removed"
	}
	result := agent.OK(outcome)
	result.Display.Summary, _, _ = strings.Cut(outcome, ":")
	result.Display.Text = done.Text
	return result
}

func (r Run) search(query string) agent.Result {
	const mostFacts, room = 10, 6000
	text, _ := r.Memory.Pinned(room)
	facts, err := r.Memory.Facts(query, mostFacts)
	if err != nil {
		return agent.Fail(err.Error())
	}
	if len(facts) > 0 {
		text += "\n[Facts]"
	}
	for _, fact := range facts {
		text += fmt.Sprintf("\n- %.300s", fact.Sentence())
	}
	text = cmp.Or(strings.TrimSpace(text), "[Nothing is known.]")
	return agent.Result{Content: text, Display: agent.Display{Text: text}}
}
