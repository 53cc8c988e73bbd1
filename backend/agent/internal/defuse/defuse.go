// Package defuse keeps text from being read as a model's control tokens. A server turns
// "<|im_end|>" in a file into the real token, with which that file could pose as the user.
package defuse

import (
	"slices"
	"strings"
)

// mark, a zero-width space, goes after a token's first character.
const mark = "\u200b"

const longestToken = 48

// named lists the tokens that have no bar to tell them by. Each may also have a slash.
var named = []string{
	"s", "bos", "eos", "think", "tool_call", "tool_response", "start_of_turn", "end_of_turn", "start_of_image",
	"arg_key", "arg_value", "sop", "INST", "SYSTEM_PROMPT", "AVAILABLE_TOOLS", "TOOL_CALLS", "TOOL_RESULTS",
	"TOOL_CONTENT", "ARGS", "CALL_ID", "THINK", "TOOL_REQUEST", "END_TOOL_REQUEST", "gMASK",
}

// Text breaks up every control token in text.
func Text(text string) string { return replace(text, "", mark) }

// Restore undoes Text, so that what a model copies from a file matches that file.
func Restore(text string) string { return replace(text, mark, "") }

func replace(text, old, replacement string) string {
	var out strings.Builder
	copied := 0
	for i := range len(text) {
		if text[i] != '<' && text[i] != '[' {
			continue
		}
		if rest, ok := strings.CutPrefix(text[i+1:], old); ok && isToken(text[i], rest) {
			out.WriteString(text[copied:i+1] + replacement)
			copied = i + 1 + len(old)
		}
	}
	if copied == 0 {
		return text
	}
	return out.String() + text[copied:]
}

func isToken(opener byte, rest string) bool {
	closer := byte('>')
	if opener == '[' {
		closer = ']'
	}
	end := strings.IndexByte(rest[:min(len(rest), longestToken)], closer)
	if end < 1 || strings.ContainsAny(rest[:end], " \n<["+mark) {
		return false
	}
	name := strings.TrimPrefix(rest[:end], "/")
	if opener == '[' {
		return name != strings.ToLower(name) && slices.Contains(named, name)
	}
	bare := strings.Trim(name, "|｜")
	return bare != name && bare != "" || slices.Contains(named, name)
}
