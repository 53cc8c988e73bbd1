package model

import (
	"strconv"
	"strings"
)

// How servers word an overflow, in lower case, and what comes just before each figure in it.
var (
	overflowPhrases = []string{
		"context_length_exceeded", "exceed_context_size", "exceeds the available context size", "exceeds the context window",
		"prompt is too long", "maximum context length", "context length is only",
		"greater than the context length", "longer than the context length", "input token count", "input length exceeds the context length",
	}
	beforeWindow = []string{
		"available context size (", "maximum context length is ", "context length is only ", "tokens > ",
		"tokens allowed (", "n_ctx: ", "context length of only ", "context length (",
	}
	beforePromptSize = []string{
		"request (", "prompt is too long: ", "input token count (", "resulted in ", "request has ", "you passed ",
		"you requested about ", "you requested ",
	}
)

// numberAfter returns the number that follows the first of these phrases to have one, or 0.
func numberAfter(text string, phrases []string) int {
	for _, phrase := range phrases {
		_, after, _ := strings.Cut(text, phrase)
		digits := after[:len(after)-len(strings.TrimLeft(after, "0123456789,"))]
		if number, err := strconv.ParseInt(strings.ReplaceAll(digits, ",", ""), 10, 32); err == nil && number > 0 {
			return int(number)
		}
	}
	return 0
}
