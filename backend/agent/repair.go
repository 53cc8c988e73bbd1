package agent

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"osagent/backend/agent/internal/conform"
	"osagent/backend/agent/internal/defuse"
	"osagent/backend/agent/internal/nearjson"
	"osagent/backend/model"
)

// resolve returns the name of the tool that the model means.
func (a *Agent) resolve(asked string) (string, bool) {
	if a.tool(asked).bind != nil {
		return asked, true
	}
	var names []string
	for _, tool := range slices.Concat(a.config.Tools, a.findable()) {
		names = append(names, tool.name)
	}
	return conform.Tool(asked, names)
}

// repairCall returns the call that the model meant. What it cannot mend is left for
// validation to explain.
func (a *Agent) repairCall(call model.ToolCall) model.ToolCall {
	if name, ok := a.resolve(call.Name); ok && name != call.Name {
		a.emit(Repair{Kind: "tool_name", Detail: call.Name + " → " + name})
		call.Name = name
	}
	if mended := mendObject(call.Arguments); mended != call.Arguments {
		a.emit(Repair{Kind: "json", Detail: call.Name})
		call.Arguments = mended
	}
	tool := a.tool(call.Name)
	if tool.schemas == nil || !isObject(call.Arguments) {
		return call
	}
	var changes []string
	call.Arguments, changes = conform.Arguments(nearjson.MapStrings(call.Arguments, defuse.Restore), tool.schemas().full)
	if len(changes) > 0 {
		a.emit(Repair{Kind: "arguments", Detail: call.Name + ": " + strings.Join(changes, ", ")})
	}
	if call.Name == useToolName {
		call.Arguments = a.repairWrapped(call.Arguments)
	}
	return call
}

// repairWrapped repairs the call inside use_tool, whose arguments may lie beside its name.
func (a *Agent) repairWrapped(arguments string) string {
	wrapper, _ := nearjson.ParseObject(arguments)
	name, _ := nearjson.Unquote(wrapper.Get("name"))
	if meant, known := a.resolve(name); !known || meant == useToolName {
		return arguments
	}
	asked := model.ToolCall{Name: name, Arguments: wrapper.Get("arguments")}
	beside := slices.DeleteFunc(wrapper, func(field nearjson.Field) bool { return field.Name == "name" || field.Name == "arguments" })
	inner := asked
	if len(beside) > 0 {
		own, readable := nearjson.ParseObject(cmp.Or(asked.Arguments, "{}"))
		if !readable || slices.ContainsFunc(beside, func(field nearjson.Field) bool { return own.Get(field.Name) != "" }) {
			return arguments
		}
		inner.Arguments = append(own, beside...).String()
		a.emit(Repair{Kind: "arguments", Detail: useToolName + ": moved into arguments"})
	}
	if inner = a.repairCall(inner); inner == asked {
		return arguments
	}
	repaired := nearjson.Object{{Name: "name", Value: nearjson.Quote(inner.Name)}}
	if inner.Arguments != "" {
		repaired = append(repaired, nearjson.Field{Name: "arguments", Value: inner.Arguments})
	}
	return repaired.String()
}

// mendObject returns near-JSON, or an object inside a string, as an object.
func mendObject(arguments string) string {
	if isObject(arguments) {
		return arguments
	}
	if strings.TrimSpace(arguments) == "null" {
		return "{}"
	}
	text := arguments
	if inner, ok := nearjson.Unquote(strings.TrimSpace(text)); ok {
		text = inner
	}
	if mended, ok := nearjson.Mend(text); ok && mended[0] == '{' {
		return mended
	}
	return arguments
}

func isObject(text string) bool {
	return strings.HasPrefix(strings.TrimSpace(text), "{") && json.Valid([]byte(text))
}
