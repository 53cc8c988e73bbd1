package mcp

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"osagent/backend/agent"
	"osagent/internal/prose"
)

const longestDescription, largestSchema = 1000, 256 << 10

// listed returns a tool as it is recorded, with a schema that an agent takes.
func listed(tool *sdk.Tool) listedTool {
	kept := listedTool{
		Name: tool.Name, Title: prose.Clip(tool.Title, longestDescription), ReadOnly: tool.Annotations != nil && tool.Annotations.ReadOnlyHint,
		Description: prose.Clip(strings.Join(strings.Fields(cmp.Or(tool.Description, tool.Title)), " "), longestDescription),
	}
	schema, _ := tool.InputSchema.(map[string]any)
	if schema == nil {
		schema = map[string]any{}
	}
	schema["type"] = "object" // the protocol allows no other, and some servers leave it out
	if dialect, _ := schema["$schema"].(string); strings.Contains(dialect, "draft-0") {
		schema["$schema"] = "http://json-schema.org/draft-07/schema#" // the oldest that can be validated
	} else {
		delete(schema, "$schema")
	}
	if kept.Schema = usable(schema); kept.Schema == nil {
		kept.Schema = usable(outline(schema))
	}
	if kept.Schema == nil {
		kept.Problem = fmt.Sprintf("the schema of %s is larger than %d KB", prose.Clip(tool.Name, 100), largestSchema>>10)
	}
	return kept
}

// usable returns nil for a schema that calls cannot be held to.
func usable(schema map[string]any) json.RawMessage {
	written, _ := json.Marshal(schema) // it was decoded from JSON
	if _, err := agent.NewToolWithSchema(agent.Definition[json.RawMessage]{}, written); err != nil {
		return nil
	}
	return written
}

// outline keeps of a faulty schema what tells the model how to call. The rest is left for the server to check.
func outline(schema map[string]any) map[string]any {
	kept := map[string]any{}
	if kind, _ := schema["type"].(string); slices.Contains([]string{"object", "array", "string", "number", "integer", "boolean"}, kind) {
		kept["type"] = kind
	}
	if description, ok := schema["description"].(string); ok {
		kept["description"] = description
	}
	if values, ok := schema["enum"].([]any); ok {
		kept["enum"] = values
	}
	if items, ok := schema["items"].(map[string]any); ok {
		kept["items"] = outline(items)
	}
	if names, ok := schema["required"].([]any); ok {
		kept["required"] = slices.DeleteFunc(slices.Clone(names), func(name any) bool { _, isText := name.(string); return !isText })
	}
	if properties, ok := schema["properties"].(map[string]any); ok {
		outlined := map[string]any{}
		for name, property := range properties {
			inner, _ := property.(map[string]any)
			outlined[name] = outline(inner)
		}
		kept["properties"] = outlined
	}
	return kept
}
