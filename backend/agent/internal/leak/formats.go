package leak

import (
	"encoding/json"
	"strings"

	"osagent/backend/agent/internal/nearjson"
	"osagent/backend/model"
)

var (
	openers = []string{"<tool_call>", "<|python_tag|>", "[TOOL_CALLS]", "<|tool_call>", "[TOOL_REQUEST]"}
	closers = []string{"</function>", "</tool_call>", "<tool_call|>", "[END_TOOL_REQUEST]", "<|call|>", "<|eom_id|>", "<|eot_id|>"}
)

// onlyCalls returns the calls in text if it holds nothing else.
func onlyCalls(text string) (all []model.ToolCall) {
	for text = strings.TrimLeft(text, space); text != ""; text = strings.TrimLeft(text, space+",;") {
		var calls []model.ToolCall
		if calls, text = readCalls(text); len(calls) == 0 {
			return nil
		}
		all = append(all, calls...)
	}
	return all
}

// readCalls reads one piece of markup, which may list several calls. Arguments that
// cannot be read are passed on as they are, so that the model is told of them.
func readCalls(text string) (calls []model.ToolCall, rest string) {
	body := skip(text, openers)
	tagged := len(body) < len(text)
	switch body = strings.TrimLeft(body, space); {
	case strings.HasPrefix(body, "{") || strings.HasPrefix(body, "["):
		calls, rest = readJSON(body, tagged)
	case strings.HasPrefix(body, "<function="):
		name, after := readName(body[len("<function="):])
		calls, rest = readArguments(name, strings.TrimPrefix(after, ">"))
	case strings.HasPrefix(body, "call:"):
		if name, after := readName(body[len("call:"):]); strings.HasPrefix(after, "{") {
			calls, rest = readArguments(name, after)
		}
	case tagged:
		name, after := readName(body)
		if id, ok := strings.CutPrefix(after, "[CALL_ID]"); ok {
			_, after = readName(id)
		}
		calls, rest = readArguments(name, strings.TrimPrefix(after, "[ARGS]"))
	default:
		calls, rest = readHarmony(body)
	}
	return calls, skip(rest, closers)
}

// skip removes any number of these tags from the start of text.
func skip(text string, tags []string) string {
	for i := 0; i < len(tags); i++ {
		if rest, ok := strings.CutPrefix(strings.TrimLeft(text, space), tags[i]); ok {
			text, i = rest, -1
		}
	}
	return text
}

// until splits text before the first of these tags.
func until(text string, tags ...string) (before, rest string) {
	end := len(text)
	for _, tag := range tags {
		if i := strings.Index(text[:min(len(text), end+len(tag))], tag); i >= 0 {
			end = min(end, i)
		}
	}
	return text[:end], text[end:]
}

func readName(text string) (name, rest string) {
	rest = strings.TrimLeft(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.")
	return text[:len(text)-len(rest)], rest
}

func readJSON(text string, tagged bool) (calls []model.ToolCall, rest string) {
	value, rest, ok := nearjson.Read(text)
	if !ok {
		broken, rest := until(text, closers...)
		_, named, _ := strings.Cut(broken, `"name"`)
		name, _ := readName(strings.TrimLeft(named, space+`:"`))
		if name == "" || !tagged {
			return nil, text
		}
		return []model.ToolCall{{Name: name, Arguments: broken}}, rest
	}
	var items []json.RawMessage
	if json.Unmarshal([]byte(value), &items) != nil {
		items = []json.RawMessage{json.RawMessage(value)}
	}
	for _, item := range items {
		object, _ := nearjson.ParseObject(string(item))
		if inner, ok := nearjson.ParseObject(object.Get("function")); ok {
			object = inner
		}
		name, _ := nearjson.Unquote(object.Get("name", "tool", "function"))
		arguments := object.Get("arguments", "parameters", "args")
		// With a description, it is a tool's definition that the model repeats.
		if name == "" || object.Get("description") != "" || arguments == "" && !tagged {
			return nil, text
		}
		calls = append(calls, model.ToolCall{Name: name, Arguments: arguments})
	}
	if tagged {
		rest = strings.TrimLeft(rest, "}")
	}
	return calls, rest
}

func readHarmony(text string) (calls []model.ToolCall, rest string) {
	header, _ := until(text[:min(len(text), maxHeader)], "{")
	_, recipient, addressed := strings.Cut(header, "to=")
	if !addressed || len(header) == maxHeader || len(header) == len(text) {
		return nil, text
	}
	name, _ := readName(strings.TrimPrefix(recipient, "functions."))
	return readArguments(name, text[len(header):])
}

// readArguments reads what follows a tool's name: JSON, or XML in Qwen's or GLM's style.
// XML values are all given as strings, for the tool's schema to type.
func readArguments(name, text string) (calls []model.ToolCall, rest string) {
	if name == "" {
		return nil, text
	}
	if text = strings.TrimLeft(text, space); strings.HasPrefix(text, "{") {
		arguments, rest, ok := nearjson.Read(text)
		if !ok {
			arguments, rest = until(text, closers...)
		}
		return []model.ToolCall{{Name: name, Arguments: arguments}}, rest
	}
	var object nearjson.Object
	for {
		var key, value string
		if after, ok := strings.CutPrefix(text, "<parameter="); ok {
			key, after, _ = strings.Cut(after, ">")
			value, text = readValue(after, "</parameter>", "<parameter=")
			value = strings.TrimSuffix(strings.TrimPrefix(value, "\n"), "\n")
		} else if after, ok := strings.CutPrefix(text, "<arg_key>"); ok {
			key, after, _ = strings.Cut(after, "<arg_value>")
			key, _ = until(key, "</arg_key>")
			value, text = readValue(after, "</arg_value>", "<arg_key>")
		} else {
			break
		}
		object = append(object, nearjson.Field{Name: strings.Trim(key, space+`"`), Value: nearjson.Quote(value)})
		text = strings.TrimLeft(text, space)
	}
	if object == nil && text != "" && len(skip(text, closers)) == len(text) {
		return nil, text // prose that names a tag and a tool
	}
	return []model.ToolCall{{Name: name, Arguments: object.String()}}, text
}

// readValue ends a value at its closer or, if that is missing, at the next tag.
func readValue(text, closer, nextOpener string) (value, rest string) {
	value, rest = until(text, closer, nextOpener)
	if after, closed := strings.CutPrefix(rest, closer); closed {
		return value, after
	}
	value, _ = until(value, "</function>", "</tool_call>", "<tool_call>", "<function=")
	return value, text[len(value):]
}
