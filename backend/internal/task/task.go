// Package task holds the tools that shape a run: todo, clarify and complete. They
// keep no state of their own, since the log has it all.
package task

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"strings"
	"sync"

	"osagent/backend/agent"
	"osagent/backend/internal/gate"
	"osagent/backend/internal/transcript"
	"osagent/backend/protocol"
)

// Task is one run, as its tools see it.
type Task struct {
	// Log returns the run's entries so far.
	Log func() transcript.Log
	// Exists reports whether a name leads to a file, or to one that this run has changed.
	Exists func(name string) bool
}

const maxTextBytes = 16 << 10

type (
	todoInput struct {
		Markdown string `json:"markdown"`
	}
	clarifyInput struct {
		Question string `json:"question"`
	}
	completeInput struct {
		Summary string `json:"summary"`
	}
)

func harmless[Input any](Input) agent.Effects { return agent.Effects{Risk: agent.ReadOnly} }

// Tools returns todo, clarify and complete. Their calls must come through Gate.
func (t Task) Tools() []agent.Tool {
	return []agent.Tool{
		agent.NewTool(agent.Definition[todoInput]{
			Name: "todo", Description: "Checklist for a long task: - [ ] open, - [x] done.", Effects: harmless[todoInput], Run: todo,
			About: agent.About{Group: "Planning", Risk: agent.ReadOnly, Summary: "Show a checklist during a long task."},
		}),
		agent.NewTool(agent.Definition[clarifyInput]{
			Name: "clarify", Description: "Ask the user, only if you cannot go on.", Exclusive: true, Effects: harmless[clarifyInput], Run: clarify,
			About: agent.About{Group: "Planning", Risk: agent.ReadOnly, Summary: "Ask you a question when it cannot go on."},
		}),
		agent.NewTool(agent.Definition[completeInput]{
			Name: "complete", Description: "End a long task: what was and wasn't done.", Exclusive: true, Effects: harmless[completeInput], Run: t.complete,
			About: agent.About{Group: "Planning", Risk: agent.ReadOnly, Summary: "End a long task with a summary, which is checked against the record."},
		}),
	}
}

type item struct {
	text string
	done bool
}

var listItem = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\s*(?:(?:[-*+]|\d+[.)])\s+(?:\[(.?)\]\s*)?|\[(.?)\]\s*)(\S.*?)\s*$`)
})

// items reads a checklist. A plain list counts as open items.
func items(markdown string) []item {
	var found []item
	for line := range strings.Lines(markdown) {
		if match := listItem().FindStringSubmatch(line); match != nil && match[3] != "[ ]" {
			found = append(found, item{text: match[3], done: strings.ContainsAny(match[1]+match[2], "xX✓✔")})
		}
	}
	return found
}

// todo gives the screen the list in one form: "[x] text" or "[ ] text" on each line.
func todo(_ context.Context, in todoInput, _ io.Writer) agent.Result {
	list := items(in.Markdown)
	if len(list) == 0 || len(in.Markdown) > maxTextBytes {
		return agent.Fail("give up to 16 KB of items, one a line, as in: - [ ] Sort the photos")
	}
	var lines []string
	done := 0
	for _, item := range list {
		if item.done {
			lines, done = append(lines, "[x] "+item.text), done+1
		} else {
			lines = append(lines, "[ ] "+item.text)
		}
	}
	progress := fmt.Sprintf("%d of %d done", done, len(list))
	result := agent.OK(progress)
	result.Display = agent.Display{Summary: progress, Text: strings.Join(lines, "\n")}
	return result
}

type answerKey struct{}

// Gate pauses a run on a clarify call, and passes every call on to next.
func (t Task) Gate(next agent.Gate) agent.Gate {
	return func(ctx context.Context, call agent.Call, effects agent.Effects, run func(context.Context) agent.Result) (agent.Result, error) {
		var in clarifyInput
		if call.Name == "clarify" && json.Unmarshal(call.Arguments, &in) == nil && askable(in.Question) {
			question := protocol.Question{ID: "clarify-" + call.ID, Kind: protocol.Clarify, Reason: strings.TrimSpace(in.Question)}
			answer, answered := t.Log().Answered(question)
			if !answered {
				return agent.Result{}, gate.NeedsAnswer{Question: question}
			}
			ctx = context.WithValue(ctx, answerKey{}, answer)
		}
		return next(ctx, call, effects, run)
	}
}

func askable(question string) bool {
	return strings.TrimSpace(question) != "" && len(question) <= maxTextBytes
}

func clarify(ctx context.Context, _ clarifyInput, _ io.Writer) agent.Result {
	answer, asked := ctx.Value(answerKey{}).(protocol.Answer)
	switch {
	case !asked:
		return agent.Fail("ask one short question")
	case strings.TrimSpace(answer.Text) == "":
		return agent.Result{Content: "The user did not answer. Take the safest sensible choice and say so, or stop.", Display: agent.Display{Summary: "no answer"}}
	}
	return agent.Result{Content: "The user answered: " + answer.Text, Display: agent.Display{Summary: "answered", Text: answer.Text}}
}
