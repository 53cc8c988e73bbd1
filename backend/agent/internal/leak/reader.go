// Package leak takes reasoning and tool calls out of a reply's text, where a server
// left them because it did not understand the model's markup.
package leak

import (
	"slices"
	"strings"

	"osagent/backend/model"
)

// Reader sorts a reply as it streams. Text that may be markup is held back until that is
// settled, which for a call is the reply's end. How the text is divided changes nothing.
type Reader struct {
	// Known says whether a name is a tool's. A call of any other stays text.
	Known func(name string) bool
	// OnText and OnReasoning get what is settled.
	OnText, OnReasoning func(string)
	// OnWithdraw says that all passed on so far is void, since the text was reasoning.
	OnWithdraw func()

	pending                 []byte
	text, reasoning         strings.Builder
	textSent, reasoningSent int
	calls                   []model.ToolCall
	// textAtCall is the text's length at the last call, and lastGroup the first call with no text after it.
	textAtCall, lastGroup int
	// closer ends the reasoning being read, and fence the code block.
	closer, fence                 string
	midLine, begun, inlineCode    bool
	holding, ended, cut, stripped bool
	thought                       bool
	misses                        int
}

// Reply is the sorted text.
type Reply struct {
	Text, Reasoning string
	Calls           []model.ToolCall
}

const (
	space = " \t\r\n"
	// maxMisses is how often a reply may seem to start a call and not do so.
	maxMisses = 64
	// maxHeader is the longest that a harmony header or a fence's first line may be.
	maxHeader = 200
)

// Write adds a piece of the reply.
func (r *Reader) Write(piece string) {
	if r.pending = append(r.pending, piece...); !r.holding {
		r.scan()
	}
}

// Finish ends the reply. If the token limit cut it, the start of a call is dropped.
func (r *Reader) Finish(cut bool) Reply {
	r.ended, r.cut = true, cut
	r.scan()
	reply := Reply{Text: r.text.String(), Reasoning: strings.TrimSpace(r.reasoning.String()), Calls: r.calls}
	if r.stripped {
		reply.Text = strings.TrimSpace(reply.Text)
	}
	return reply
}

// Trailing returns the calls that reasoning ends in, and the reasoning without them.
// A call that the model went on to think about was only a draft.
func Trailing(reasoning string, known func(string) bool) (string, []model.ToolCall) {
	r := silent(reasoning, known)
	r.thought = true
	reply := r.Finish(false)
	if len(reply.Calls) == 0 || strings.TrimSpace(r.text.String()[r.textAtCall:]) != "" {
		return reasoning, nil
	}
	return reply.Text, reply.Calls[r.lastGroup:]
}

// Answer returns a whole reply's text without its reasoning and calls.
func Answer(text string) string {
	return silent(text, func(string) bool { return true }).Finish(false).Text
}

func silent(text string, known func(string) bool) *Reader {
	return &Reader{Known: known, OnText: func(string) {}, OnReasoning: func(string) {}, OnWithdraw: func() {}, pending: []byte(text)}
}

func (r *Reader) scan() {
	text := string(r.pending)
	for text != "" {
		used := r.step(text)
		if used == 0 {
			break
		}
		text = text[used:]
	}
	r.pending = append(r.pending[:0], text...)
	if fresh := r.reasoning.String()[r.reasoningSent:]; fresh != "" {
		r.reasoningSent += len(fresh)
		r.OnReasoning(fresh)
	}
	if fresh := r.text.String()[r.textSent:]; fresh != "" {
		r.textSent += len(fresh)
		r.OnText(fresh)
	}
}

// step settles the start of text. It returns how many bytes, or 0 to wait for more.
func (r *Reader) step(text string) int {
	switch {
	case r.closer != "":
		return r.think(text)
	case text[0] == '`' || text[0] == '~':
		return r.code(text)
	case r.fence == "" && !r.inlineCode:
		if used, isMarkup := r.markup(text); isMarkup {
			return used
		}
	}
	// Only these bytes, and the first of a line, can start markup.
	if next := strings.IndexAny(text[1:], "<[`~\n"); r.midLine && text[0] != '\n' {
		if next < 0 {
			return r.show(text)
		}
		return r.show(text[:next+1])
	}
	return r.show(text[:1])
}

func (r *Reader) show(text string) int {
	blank := strings.Trim(text, space) == ""
	if text == "\n" {
		r.midLine, r.inlineCode = false, false
	}
	if !blank {
		r.midLine, r.begun = true, true
	}
	if r.begun || !r.stripped {
		r.text.WriteString(text)
	}
	return len(text)
}

// mayBecome reports whether text is too short to tell from marker.
func (r *Reader) mayBecome(text, marker string) bool {
	return !r.ended && len(text) < len(marker) && strings.HasPrefix(marker, text)
}

func (r *Reader) think(text string) int {
	if strings.HasPrefix(text, r.closer) {
		used := len(r.closer)
		r.closer = ""
		return used
	}
	if r.mayBecome(text, r.closer) {
		return 0
	}
	if next := strings.IndexByte(text[1:], r.closer[0]); next >= 0 {
		text = text[:next+1]
	}
	r.reasoning.WriteString(text)
	return len(text)
}

// code follows Markdown's fences and spans, inside which everything is text.
func (r *Reader) code(text string) int {
	after := strings.TrimLeft(text, text[:1])
	run := text[:len(text)-len(after)]
	switch {
	case after == "" && !r.ended:
		return 0
	case r.fence != "":
		if !r.midLine && strings.HasPrefix(run, r.fence) {
			r.fence = ""
		}
	case len(run) >= 3 && !r.inlineCode:
		if used, isCall := r.fencedCalls(text, run); isCall {
			return used
		}
		r.fence = run
	case run[0] == '`':
		r.inlineCode = !r.inlineCode
	}
	return r.show(run)
}

// fencedCalls takes a reply that is one code block of calls and nothing else.
func (r *Reader) fencedCalls(text, fence string) (used int, isCall bool) {
	if r.begun {
		return 0, false
	}
	_, body, _ := strings.Cut(text[:min(len(text), maxHeader)], "\n")
	if body = strings.TrimLeft(body, space); body == "" {
		return 0, !r.ended && len(text) < maxHeader
	}
	if !strings.ContainsAny(body[:1], "{[<") {
		return 0, false
	}
	if !r.ended {
		r.holding = true
		return 0, true
	}
	_, body, _ = strings.Cut(text, "\n")
	body, after, _ := strings.Cut(body, "\n"+fence)
	return len(text), strings.Trim(after, space) == "" && r.accept(onlyCalls(body))
}

func (r *Reader) accept(calls []model.ToolCall) bool {
	if len(calls) == 0 || slices.ContainsFunc(calls, func(call model.ToolCall) bool { return !r.Known(call.Name) }) {
		r.misses++
		return false
	}
	if strings.TrimSpace(r.text.String()[r.textAtCall:]) != "" {
		r.lastGroup = len(r.calls)
	}
	r.calls, r.textAtCall = append(r.calls, calls...), r.text.Len()
	r.stripped, r.midLine = true, false
	return true
}
