package nearjson

import (
	"encoding/json"
	"slices"
	"strings"
)

// Field is a member of an object. Value is JSON.
type Field struct{ Name, Value string }

// Object keeps its fields in the order in which the model wrote them.
type Object []Field

// ParseObject reads a valid JSON object.
func ParseObject(text string) (Object, bool) {
	decoder := json.NewDecoder(strings.NewReader(text))
	if opener, _ := decoder.Token(); opener != json.Delim('{') || !json.Valid([]byte(text)) {
		return nil, false
	}
	var object Object
	for decoder.More() {
		key, _ := decoder.Token() // the text is valid
		name, _ := key.(string)
		var value json.RawMessage
		_ = decoder.Decode(&value)
		object = append(object, Field{name, string(value)})
	}
	return object, true
}

// Get returns the value of the last field with one of these names, or "".
func (o Object) Get(names ...string) string {
	for _, field := range slices.Backward(o) {
		if slices.Contains(names, field.Name) {
			return field.Value
		}
	}
	return ""
}

func (o Object) String() string {
	members := make([]string, len(o))
	for i, field := range o {
		members[i] = Quote(field.Name) + ":" + field.Value
	}
	return "{" + strings.Join(members, ",") + "}"
}

// Quote returns text as a JSON string, with <, > and & as they are.
func Quote(text string) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	return strings.TrimSuffix(quoted.String(), "\n")
}

// Unquote returns the text of a value that is a string.
func Unquote(value string) (text string, ok bool) {
	ok = strings.HasPrefix(value, `"`) && json.Unmarshal([]byte(value), &text) == nil
	return text, ok
}

// MapStrings returns valid JSON with change applied to every string, and all else untouched.
func MapStrings(value string, change func(string) string) string {
	var out strings.Builder
	for {
		start := strings.IndexByte(value, '"')
		if start < 0 {
			return out.String() + value
		}
		end := start + 1
		for ; end < len(value) && value[end] != '"'; end++ {
			if value[end] == '\\' {
				end++
			}
		}
		end = min(end+1, len(value))
		literal := value[start:end]
		if text, ok := Unquote(literal); ok {
			if changed := change(text); changed != text {
				literal = Quote(changed)
			}
		}
		out.WriteString(value[:start] + literal)
		value = value[end:]
	}
}
