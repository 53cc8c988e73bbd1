package leak

import "strings"

type role int

const (
	opensThought role = iota
	closesThought
	opensHeader
	opensCall
	noise
)

var markers = []struct {
	text string
	role role
	// closer ends a thought.
	closer string
	// ownLine markers could be prose anywhere but at the start of a line.
	ownLine bool
}{
	{"<think>", opensThought, "</think>", true},
	{"[THINK]", opensThought, "[/THINK]", true},
	{"<|channel>thought", opensThought, "<channel|>", false},
	{"<|channel>", opensThought, "<channel|>", false},
	{text: "</think>", role: closesThought},
	{text: "[/THINK]", role: closesThought},
	{text: "<channel|>", role: closesThought},
	{text: "<|start|>", role: opensHeader},
	{text: "<|channel|>", role: opensHeader},
	{text: "<|end|>", role: noise},
	{text: "<|return|>", role: noise},
	// A small model echoes the end of the result that it has just read, also in its defused form.
	{"</tool_response>", noise, "", true},
	{"<\u200b/tool_response>", noise, "", true},
	{text: "<tool_call>", role: opensCall},
	{text: "<function=", role: opensCall},
	{text: "<|python_tag|>", role: opensCall},
	{text: "[TOOL_CALLS]", role: opensCall},
	{text: "<|tool_call>", role: opensCall},
	{text: "[TOOL_REQUEST]", role: opensCall},
	// These are what is left where a server strips the special tokens.
	{"to=functions.", opensCall, "", true},
	{"commentary to=", opensCall, "", true},
	{"call:", opensCall, "", true},
}

// markup settles a marker at the start of text, as step does.
func (r *Reader) markup(text string) (used int, isMarkup bool) {
	for _, marker := range markers {
		if marker.text[0] != text[0] || marker.ownLine && r.midLine {
			continue
		}
		if r.mayBecome(text, marker.text) {
			return 0, true
		}
		if !strings.HasPrefix(text, marker.text) {
			continue
		}
		switch marker.role {
		case opensCall:
			return r.call(text)
		case opensHeader:
			return r.header(text)
		case opensThought:
			r.closer, r.thought = marker.closer, true
		case closesThought:
			if r.midLine && strings.HasSuffix(r.text.String(), " ") {
				return 0, false // a sentence that names the tag
			}
			r.withdraw()
		}
		r.stripped = true
		return len(marker.text), true
	}
	return r.bareCalls(text)
}

// withdraw handles a closer whose opener was in the prompt.
func (r *Reader) withdraw() {
	if r.thought {
		return
	}
	if r.textSent > 0 {
		r.OnWithdraw()
	}
	r.reasoning.WriteString(r.text.String())
	r.text.Reset()
	r.calls, r.textSent, r.textAtCall, r.lastGroup = nil, 0, 0, 0
	r.thought, r.begun, r.midLine = true, false, false
}

// header reads the start of a harmony message, which says what kind it is.
func (r *Reader) header(text string) (used int, isMarkup bool) {
	const end = "<|message|>"
	header, _, whole := strings.Cut(text[:min(len(text), maxHeader)], end)
	switch {
	case !whole && !r.ended && len(text) < maxHeader:
		return 0, true
	case strings.Contains(header, "to="):
		if used, isMarkup = r.call(text); !isMarkup && whole {
			return r.show(header + end), true
		}
		return used, isMarkup
	case !whole:
		return 0, false
	case strings.Contains(header, "analysis"):
		r.closer, r.thought = "<|end|>", true
	}
	r.stripped = true
	return len(header) + len(end), true
}

func (r *Reader) call(text string) (used int, isMarkup bool) {
	if r.misses >= maxMisses {
		return 0, false
	}
	if !r.ended {
		r.holding = true
		return 0, true
	}
	calls, rest := readCalls(text)
	if r.accept(calls) {
		return len(text) - len(rest), true
	}
	return len(text), r.cut && len(calls) == 0 && len(text) < maxHeader
}

// bareCalls takes calls in plain JSON, which must start a line and end the reply.
func (r *Reader) bareCalls(text string) (used int, isMarkup bool) {
	if r.midLine || r.misses >= maxMisses || text[0] != '{' && text[0] != '[' {
		return 0, false
	}
	start := text[:min(len(text), maxHeader)]
	key := strings.TrimLeft(start, space+`[{"'`)
	for _, first := range []string{"name", "type", "function", "tool"} {
		if len(start) < maxHeader && r.mayBecome(key, first) {
			return 0, true
		}
		if !strings.HasPrefix(key, first) {
			continue
		}
		if !r.ended {
			r.holding = true
			return 0, true
		}
		return len(text), r.accept(onlyCalls(text))
	}
	return 0, false
}
