package skills

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"osagent/backend/agent"
	"osagent/backend/internal/skills/skillfile"
	"osagent/backend/protocol"
)

// indexBytes is about 250 tokens, however many skills there are.
const indexBytes = 1000

func line(skill protocol.Skill, longest int) string {
	description := skill.Description
	if letters := []rune(description); len(letters) > longest {
		description = string(letters[:longest]) + "…"
	}
	return filepath.Base(filepath.Dir(skill.Path)) + ": " + description
}

func (s Shelf) heading(home string) string {
	root := s.root()
	if relative, err := filepath.Rel(home, root); err == nil && filepath.IsLocal(relative) {
		root = "~/" + relative
	}
	return "[Skills. If one fits, first read_file " + filepath.ToSlash(root) + "/NAME/" + skillfile.Name + "]"
}

// Index is what a new chat is told: the most used skills that fit in a bound, by name, so that it seldom changes.
func (s Shelf) Index(home string) string {
	all := usable(s.counted(s.all()))
	slices.SortStableFunc(all, func(a, b protocol.Skill) int { return cmp.Compare(b.Uses, a.Uses) })
	var lines []string
	room := indexBytes
	for _, skill := range all {
		if room -= len(line(skill, 100)); room < 0 {
			break
		}
		lines = append(lines, line(skill, 100))
	}
	if slices.Sort(lines); len(lines) < len(all) {
		lines = append(lines, "For more, call skill_search with a query.")
	} else if len(lines) == 0 {
		return ""
	}
	return s.heading(home) + "\n" + strings.Join(lines, "\n")
}

// Offer names the skills that best fit a message and that told, the chat so far, does not have.
func (s Shelf) Offer(message, told string) string {
	const most = 2
	if !strings.Contains(told, "skill_search") { // the index has them all
		return ""
	}
	var lines []string
	found := search(usable(s.all()), message[:min(len(message), 2000)])
	for _, skill := range found[:min(len(found), most)] {
		if !strings.Contains(told, line(skill, 100)) {
			lines = append(lines, line(skill, 100))
		}
	}
	if len(lines) == 0 {
		return ""
	}
	return "[More skills]\n" + strings.Join(lines, "\n")
}

type (
	searchInput struct {
		Query string `json:"query"`
	}
	draftInput struct {
		Name        string `json:"name" jsonschema:"as in weekly-report"`
		Description string `json:"description" jsonschema:"what it does, and when to use it"`
		Steps       string `json:"steps" jsonschema:"Markdown"`
	}
)

// Tools returns skill_search and skill_draft, for a chat that is saved or else "".
func (s Shelf) Tools(home, chatID string) []agent.Tool {
	return []agent.Tool{
		agent.NewTool(agent.Definition[searchInput]{
			Name: "skill_search", Description: "Find saved instructions for a kind of task.", Keywords: "procedure recipe how guide",
			About:   agent.About{Group: "Memory and skills", Risk: agent.ReadOnly, Summary: "Find a skill that fits the task."},
			Effects: func(searchInput) agent.Effects { return agent.Effects{Risk: agent.ReadOnly} },
			Run: func(_ context.Context, in searchInput, _ io.Writer) agent.Result {
				found, text := search(usable(s.all()), in.Query), s.heading(home)
				for _, skill := range found[:min(len(found), 5)] {
					text += "\n" + line(skill, 200)
				}
				if len(found) == 0 {
					text = "[No skill fits. Do the task without one.]"
				}
				return agent.Result{Content: text, Display: agent.Display{Summary: fmt.Sprint(len(found), " found"), Text: text}}
			},
		}),
		agent.NewTool(agent.Definition[draftInput]{
			Name: "skill_draft", Description: "Write a new skill, or a better version of one, for the user to review.", Keywords: "create save improve procedure",
			About:   agent.About{Group: "Memory and skills", Risk: agent.Sensitive, Does: "changes", Summary: "Draft a skill, for you to review."},
			Effects: func(draftInput) agent.Effects { return agent.Effects{Risk: agent.Sensitive} },
			Run: func(_ context.Context, in draftInput, _ io.Writer) agent.Result {
				if err := s.Propose(Proposal{Name: in.Name, Description: in.Description, Steps: in.Steps, Origin: "written by the model", Chat: chatID}); err != nil {
					return agent.Fail(err.Error())
				}
				result := agent.OK("saved as a draft; tell the user to accept it in the settings under Skills, or with /drafts in a terminal")
				result.Display = agent.Display{Summary: "a draft, for you to review", Text: in.Steps}
				return result
			},
		}),
	}
}
