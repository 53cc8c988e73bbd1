package remember

import (
	"cmp"
	"context"
	"io"
	"path/filepath"
	"strings"

	"osagent/backend/agent"
	"osagent/backend/internal/notefile"
)

// Memory is two files that the model curates: USER.md about the user, and MEMORY.md for its own notes.
type Memory struct {
	Dir string
	// UserCap and NotesCap are how many characters each may reach. The defaults are 1,375 and 2,200.
	UserCap, NotesCap int
}

type memoryInput struct {
	Action string `json:"action" jsonschema:"read, add, replace or remove"`
	File   string `json:"file,omitempty" jsonschema:"user or memory"`
	Text   string `json:"text,omitempty"`
	Old    string `json:"old,omitempty"`
}

// Prompt returns both files under headings, for agent.Config.System. It is "" while they are empty, or with no Dir.
func (m Memory) Prompt() (string, error) {
	if m.Dir == "" {
		return "", nil
	}
	var parts []string
	for _, file := range [][2]string{{"USER.md", "[What you know of the user]"}, {"MEMORY.md", "[Your notes from earlier chats]"}} {
		text, err := notefile.Read(filepath.Join(m.Dir, file[0]))
		if err != nil {
			return "", err
		}
		if text = strings.TrimSpace(text); text != "" {
			parts = append(parts, file[1], text)
		}
	}
	return strings.Join(parts, "\n"), nil
}

func (m Memory) file(name string) (path string, limit int) {
	switch strings.TrimSuffix(strings.ToLower(name), ".md") {
	case "user", "":
		return filepath.Join(m.Dir, "USER.md"), cmp.Or(max(m.UserCap, 0), userCap)
	case "memory":
		return filepath.Join(m.Dir, "MEMORY.md"), cmp.Or(max(m.NotesCap, 0), notesCap)
	}
	return "", 0
}

// Tool returns memory.
func (m Memory) Tool() agent.Tool {
	return agent.NewTool(agent.Definition[memoryInput]{
		Name: "memory", Description: "Remember the user's facts and preferences.", Exclusive: true,
		About: agent.About{Group: "Memory and skills", Risk: agent.Sensitive, Does: "changes", Summary: "Remember things about you for later chats."},
		Effects: func(in memoryInput) agent.Effects {
			if path, _ := m.file(in.File); in.Action != "read" && path != "" {
				return agent.Effects{Risk: agent.Mutating, Writes: []string{path}}
			}
			return agent.Effects{Risk: agent.ReadOnly}
		},
		Run: m.run,
	})
}

func (m Memory) run(_ context.Context, in memoryInput, _ io.Writer) agent.Result {
	const advice = "replace or remove a line first"
	path, limit := m.file(in.File)
	text, old := notefile.Bare(in.Text), notefile.Bare(in.Old)
	switch {
	case in.Action == "read":
		known, err := m.Prompt()
		if err != nil {
			return agent.Fail(err.Error())
		}
		return agent.Result{Content: cmp.Or(known, "[Nothing is known.]")}
	case path == "":
		return agent.Fail(`the file is "user" or "memory"`)
	case in.Action == "add" && text != "":
		return change(path, "", text, limit, advice)
	case in.Action == "replace" && text != "" && old != "":
		return change(path, old, text, limit, advice)
	case in.Action == "remove" && old+text != "":
		return change(path, cmp.Or(old, text), "", limit, advice)
	}
	return agent.Fail("use read, add with text, replace with old and text, or remove with old")
}
