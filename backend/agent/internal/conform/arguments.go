package conform

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"osagent/backend/agent/internal/nearjson"
)

// Arguments renames and retypes the fields of a JSON object to fit schema, and words each
// change. What fits already, or cannot be made to, is left byte for byte.
func Arguments(arguments string, schema *jsonschema.Schema) (fitted string, changes []string) {
	var f fitter
	if object, _ := nearjson.ParseObject(arguments); len(object) == 1 && len(schema.Properties) > 0 {
		_, own := match(object[0].Name, slices.Collect(maps.Keys(schema.Properties)), argumentAliases)
		if inner := object.Get("arguments", "parameters"); !own && strings.HasPrefix(inner, "{") {
			arguments, f.changes = inner, []string{"unwrapped " + object[0].Name}
		}
	}
	fitted = f.fields(arguments, schema)
	return fitted, f.changes
}

type fitter struct{ changes []string }

func (f *fitter) fields(value string, schema *jsonschema.Schema) string {
	object, _ := nearjson.ParseObject(value)
	names, before := slices.Collect(maps.Keys(schema.Properties)), len(f.changes)
	meant, claims := make([]string, len(object)), map[string]int{}
	for i, field := range object {
		if meant[i] = field.Name; schema.Properties[field.Name] == nil && !takesAnyName(schema) {
			meant[i], _ = match(field.Name, names, argumentAliases)
		}
		claims[meant[i]]++
	}
	for i := range object {
		field := &object[i]
		if meant[i] != "" && meant[i] != field.Name && claims[meant[i]] == 1 {
			f.changes = append(f.changes, field.Name+" → "+meant[i])
			field.Name = meant[i]
		}
		if property := schema.Properties[field.Name]; property != nil {
			field.Value = f.value(field.Name, field.Value, property)
		}
	}
	if len(f.changes) == before {
		return value
	}
	return object.String()
}

// takesAnyName is true if the schema says outright that other fields have a meaning.
func takesAnyName(schema *jsonschema.Schema) bool {
	return schema.AdditionalProperties != nil && schema.AdditionalProperties.Not == nil || schema.PatternProperties != nil
}

func (f *fitter) value(name, value string, schema *jsonschema.Schema) string {
	kind := Kind(schema)
	if converted := convert(value, kind); converted != value {
		f.changes = append(f.changes, fmt.Sprintf("%s as %s", name, kind))
		value = converted
	}
	var items []json.RawMessage
	if kind == "object" {
		return f.fields(value, schema)
	} else if schema.Items == nil || json.Unmarshal([]byte(value), &items) != nil {
		return value
	}
	fitted, before := make([]string, len(items)), len(f.changes)
	for i, item := range items {
		fitted[i] = f.value(name, string(item), schema.Items)
	}
	if len(f.changes) == before {
		return value
	}
	return "[" + strings.Join(fitted, ",") + "]"
}

// Kind returns the one type that a schema allows besides null, or "".
func Kind(schema *jsonschema.Schema) string {
	kinds := append([]string{schema.Type}, schema.Types...)
	if kinds = slices.DeleteFunc(kinds, func(kind string) bool { return kind == "" || kind == "null" }); len(kinds) != 1 {
		return ""
	}
	return kinds[0]
}

// convert returns value as this kind, or unchanged.
func convert(value, kind string) string {
	text, isString := nearjson.Unquote(value)
	if text = strings.TrimSpace(text); !isString {
		text = value
	}
	switch {
	case value == "null":
	case kind == "string" && !isString && value[0] != '[':
		return nearjson.Quote(value)
	case kind == "boolean" && (strings.EqualFold(text, "true") || strings.EqualFold(text, "false")):
		return strings.ToLower(text)
	case (kind == "integer" || kind == "number") && json.Valid([]byte(text)) && strings.ContainsAny(text[:1], "-0123456789"):
		if whole, fraction, _ := strings.Cut(text, "."); kind == "integer" && strings.Trim(fraction, "0") == "" {
			return whole
		}
		return text
	case kind == "object" && isString:
		if object, ok := nearjson.Mend(text); ok && object[0] == '{' {
			return object
		}
	case kind == "array" && value[0] != '[' && text != "":
		if list, ok := nearjson.Mend(text); ok && list[0] == '[' {
			return list
		}
		if !strings.HasPrefix(text, `["`) && !strings.HasPrefix(text, "[{") { // a broken list is no item
			return "[" + value + "]"
		}
	}
	return value
}

// Example shows the arguments that a schema takes, as in {path: string, limit: integer (optional)}.
func Example(schema *jsonschema.Schema) string {
	if Kind(schema) == "array" && schema.Items != nil {
		return "[" + Example(schema.Items) + "]"
	}
	if len(schema.Properties) == 0 {
		if kind := Kind(schema); kind != "" && kind != "object" {
			return kind
		}
		return "{}"
	}
	names := schema.PropertyOrder
	if names == nil {
		names = slices.Sorted(maps.Keys(schema.Properties))
	}
	members := make([]string, len(names))
	for i, name := range names {
		if members[i] = name + ": " + Example(schema.Properties[name]); !slices.Contains(schema.Required, name) {
			members[i] += " (optional)"
		}
	}
	return "{" + strings.Join(members, ", ") + "}"
}
