package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"unicode"

	"osagent/backend/model"
)

const (
	useToolName = "use_tool"
	foundHeader = "Call these with use_tool:\n"
	mostFound   = 4
)

type findInput struct {
	Query string `json:"query"`
}

func (a *Agent) discover(ctx context.Context) []Tool {
	var more []Tool
	if a.config.Discover != nil {
		_ = contain(func() error { more = a.config.Discover(ctx); return nil }) // the other tools still work
	}
	if a.config.NoRepair {
		more = asWritten(more)
	}
	all := slices.Clone(a.config.Findable)
	for _, tool := range more {
		if named(tool.spec.Name, a.config.Tools, all).bind == nil {
			all = append(all, tool)
		}
	}
	return all
}

// tool returns the zero Tool for an unknown name.
func (a *Agent) tool(name string) Tool {
	if known := named(name, a.config.Tools, a.config.Findable); known.bind != nil {
		return known
	}
	return named(name, a.findable())
}

func named(name string, lists ...[]Tool) Tool {
	for _, tools := range lists {
		if i := slices.IndexFunc(tools, func(tool Tool) bool { return tool.spec.Name == name }); i >= 0 {
			return tools[i]
		}
	}
	return Tool{}
}

func findTools(list func() []Tool) Tool {
	return NewTool(Definition[findInput]{
		Name:        "find_tools",
		Description: "Find more tools: move files, undo, git, open, apps, clipboard, system, redact, past chats.",
		Effects:     func(findInput) Effects { return Effects{Risk: ReadOnly} },
		Run: func(_ context.Context, in findInput, _ io.Writer) Result {
			findable := list()
			found := rank(findable, in.Query)
			if len(found) == 0 {
				text := "Nothing matches. Search for one of these by name: " + namesOf(findable)
				return Result{Content: text, Display: Display{Summary: "none found", Text: text}}
			}
			text := foundHeader
			for _, tool := range found {
				text += describe(tool.spec)
			}
			return Result{Content: text, Display: Display{Summary: fmt.Sprint(len(found), " found"), Text: namesOf(found)}}
		},
	})
}

func namesOf(tools []Tool) string {
	names := make([]string, len(tools))
	for i, tool := range tools {
		names[i] = tool.spec.Name
	}
	return strings.Join(names, ", ")
}

// rank returns the best matches. A word counts for more in a name, and when few tools have it.
func rank(tools []Tool, query string) []Tool {
	if len(tools) == 0 {
		return nil
	}
	scores := map[string]float64{}
	for _, word := range stems(query) {
		weights := map[string]float64{}
		for _, tool := range tools {
			if slices.Contains(stems(tool.spec.Name), word) {
				weights[tool.spec.Name] = 2
			} else if slices.Contains(stems(tool.spec.Description+" "+tool.keywords), word) {
				weights[tool.spec.Name] = 1
			}
		}
		for name, weight := range weights {
			scores[name] += weight * math.Log(1+float64(len(tools))/float64(len(weights)))
		}
	}
	ranked := slices.Clone(tools)
	slices.SortStableFunc(ranked, func(a, b Tool) int { return cmp.Compare(scores[b.spec.Name], scores[a.spec.Name]) })
	best := scores[ranked[0].spec.Name]
	return slices.DeleteFunc(ranked[:min(len(ranked), mostFound)], func(tool Tool) bool { return scores[tool.spec.Name] <= best/3 })
}

var fillerWords = strings.Fields("a an and for from in is it its me my of on or that the this to tool tools with")

// stems splits text into words without their English endings.
func stems(text string) []string {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	words = slices.DeleteFunc(words, func(word string) bool { return slices.Contains(fillerWords, word) })
	for i := range words {
		for _, ending := range []string{"ing", "ed", "s", "e", "s"} {
			if stem := strings.TrimSuffix(words[i], ending); len(stem) >= 3 {
				words[i] = stem
			}
		}
	}
	return words
}

type useInput struct {
	Name      string         `json:"name"`
	Arguments map[string]any `json:"arguments,omitempty"`
}

// useTool runs only when unwrap could make nothing of the call.
func useTool() Tool {
	return NewTool(Definition[useInput]{
		Name:        useToolName,
		Description: "Call a found tool.",
		Effects:     func(useInput) Effects { return Effects{Risk: ReadOnly} },
		Run: func(_ context.Context, in useInput, _ io.Writer) Result {
			return Fail(fmt.Sprintf("there is no tool %q; look for one with find_tools", in.Name))
		},
	})
}

// unwrap returns the call inside a use_tool call, so that hooks and the gate judge that.
func (a *Agent) unwrap(call model.ToolCall) model.ToolCall {
	var wrapper struct {
		Name      string          `json:"name"`
		Arguments json.RawMessage `json:"arguments"`
	}
	if call.Name != useToolName || json.Unmarshal([]byte(call.Arguments), &wrapper) != nil || a.tool(wrapper.Name).bind == nil {
		return call
	}
	arguments := string(wrapper.Arguments)
	_ = json.Unmarshal(wrapper.Arguments, &arguments) // models often send the object as a string
	if arguments == "" || arguments == "null" {
		arguments = "{}"
	}
	return model.ToolCall{ID: call.ID, Name: wrapper.Name, Arguments: arguments}
}
