// Package toolbox describes the tools to the user, and takes away those that are switched off.
package toolbox

import (
	"encoding/json"
	"slices"

	"osagent/assets"
	"osagent/backend/agent"
	"osagent/backend/model"
)

// Keep leaves, in place, the tools that are switched on.
func Keep(tools []agent.Tool, on func(name string) bool) []agent.Tool {
	return slices.DeleteFunc(tools, func(tool agent.Tool) bool { return !on(tool.Name()) })
}

// Example returns the fullest exchange that shows how tools are called, and teaches none that is switched off.
func Example(on func(name string) bool) ([]model.Message, error) {
	teachesOff := func(message model.Message) bool {
		return slices.ContainsFunc(message.ToolCalls, func(call model.ToolCall) bool { return !on(call.Name) })
	}
	for _, written := range [][]byte{assets.ToolExample, assets.ReadingExample} {
		var exchange []model.Message
		if err := json.Unmarshal(written, &exchange); err != nil || !slices.ContainsFunc(exchange, teachesOff) {
			return exchange, err
		}
	}
	return nil, nil
}
