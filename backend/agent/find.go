package agent

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"osagent/backend/agent/internal/rank"
	"osagent/backend/model"
)

const (
	useToolName = "use_tool"
	foundHeader = "Call these with use_tool:\n"
	mostFound   = 5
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
		if named(tool.name, a.config.Tools, all).bind == nil {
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
		if i := slices.IndexFunc(tools, func(tool Tool) bool { return tool.name == name }); i >= 0 {
			return tools[i]
		}
	}
	return Tool{}
}

func findTools(list func() []Tool) Tool {
	return NewTool(Definition[findInput]{
		Name:        "find_tools",
		Description: "Find more tools: move files, undo, git, open, clipboard, system, past chats, browser, Office, sub-agent.",
		Effects:     func(findInput) Effects { return Effects{Risk: ReadOnly} },
		Run: func(_ context.Context, in findInput, _ io.Writer) Result {
			findable := list()
			found := bestFor(in.Query, findable)
			if len(found) == 0 {
				text := "Nothing matches. Search for one of these by name: " + overview(findable)
				return Result{Content: text, Display: Display{Summary: "none found", Text: text}}
			}
			text := foundHeader
			for _, tool := range found {
				text += describe(tool.Spec())
			}
			text += siblings(found, findable)
			return Result{Content: text, Display: Display{Summary: fmt.Sprint(len(found), " found"), Text: namesOf(found)}}
		},
	})
}

func namesOf(tools []Tool) string {
	names := make([]string, len(tools))
	for i, tool := range tools {
		names[i] = tool.name
	}
	return strings.Join(names, ", ")
}

// overview names the tools. Of a server's, named SERVER__TOOL, it has only the server, since there may be hundreds.
func overview(tools []Tool) string {
	var names []string
	for _, tool := range tools {
		if name, _, _ := strings.Cut(tool.name, "__"); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return strings.Join(names, ", ")
}

// siblings names the other tools of the best match's server, since words often find the server but miss the tool.
func siblings(found, all []Tool) string {
	const most = 30
	server, _, has := strings.Cut(found[0].name, "__")
	var names []string
	for _, tool := range all {
		if own, its := strings.CutPrefix(tool.name, server+"__"); has && its && named(tool.name, found).bind == nil {
			names = append(names, own)
		}
	}
	if len(names) == 0 {
		return ""
	} else if len(names) > most {
		names = append(names[:most], "and more")
	}
	return "If none fits, search for another of " + server + "'s: " + strings.Join(names, ", ") + "\n"
}

func bestFor(query string, tools []Tool) (found []Tool) {
	texts := make([]rank.Tool, len(tools))
	for i, tool := range tools {
		texts[i] = rank.Tool{Name: tool.name, Description: tool.description, Keywords: tool.keywords}
	}
	for _, i := range rank.Best(texts, query, mostFound) {
		found = append(found, tools[i])
	}
	return found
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
