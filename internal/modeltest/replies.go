package modeltest

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"
)

// Reply answers one request.
type Reply func(*Stream)

// Stream is the response being written.
type Stream struct {
	Writer  http.ResponseWriter
	Request Request
	// Gone is closed when the client hangs up.
	Gone <-chan struct{}
	// PromptTokens is what Finish reports: at first, one for every four bytes received.
	PromptTokens int
	turn         int
}

// Write sends raw event-stream text.
func (s *Stream) Write(text string) {
	s.Writer.Header().Set("Content-Type", "text/event-stream")
	_, _ = io.WriteString(s.Writer, text)
	_ = http.NewResponseController(s.Writer).Flush()
}

// Delta sends one chunk whose delta is the given JSON object.
func (s *Stream) Delta(object string) {
	s.Write(`data: {"choices":[{"index":0,"delta":` + object + "}]}\n\n")
}

// Text sends text a word at a time.
func (s *Stream) Text(text string) {
	for word := range strings.SplitAfterSeq(text, " ") {
		s.Delta(`{"content":` + Quote(word) + `}`)
	}
}

// Finish ends the reply.
func (s *Stream) Finish(reason string) {
	s.Write(fmt.Sprintf(`data: {"choices":[{"index":0,"delta":{},"finish_reason":%q}]}

data: {"choices":[],"usage":{"prompt_tokens":%d,"completion_tokens":7}}

data: [DONE]

`, reason, s.PromptTokens))
}

// Say answers with text.
func Say(text string) Reply {
	return func(s *Stream) {
		s.Text(text)
		s.Finish("stop")
	}
}

// Call asks for tools, given as pairs of a name and its arguments. Each call's
// arguments arrive in two fragments.
func Call(namesAndArguments ...string) Reply {
	return func(s *Stream) {
		for i := 0; i < len(namesAndArguments); i += 2 {
			arguments := []rune(namesAndArguments[i+1])
			head, tail := string(arguments[:len(arguments)/2]), string(arguments[len(arguments)/2:])
			s.Delta(fmt.Sprintf(`{"tool_calls":[{"index":%d,"id":"call_%d_%d","type":"function","function":{"name":%q,"arguments":%s}}]}`,
				i/2, s.turn, i/2, namesAndArguments[i], Quote(head)))
			s.Delta(fmt.Sprintf(`{"tool_calls":[{"index":%d,"function":{"arguments":%s}}]}`, i/2, Quote(tail)))
		}
		s.Finish("tool_calls")
	}
}

// Bash asks for one shell command.
func Bash(command string) Reply { return Call("bash", `{"command":`+Quote(command)+`}`) }

// Hang sends some text and then nothing, until the client hangs up.
func Hang(text string) Reply {
	return func(s *Stream) {
		s.Text(text)
		<-s.Gone
	}
}

// Raw sends exactly this event-stream text.
func Raw(text string) Reply { return func(s *Stream) { s.Write(text) } }

// Fail answers with an HTTP error that allows an immediate retry.
func Fail(status int, body string) Reply {
	return func(s *Stream) {
		s.Writer.Header().Set("Retry-After-Ms", "1")
		s.Writer.WriteHeader(status)
		_, _ = io.WriteString(s.Writer, body)
	}
}

// Quote returns text as a JSON string.
func Quote(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}

// Trickle answers with text, three bytes a chunk or the nearest whole character.
func Trickle(text, finishReason string) Reply {
	return func(s *Stream) {
		for rest := text; rest != ""; {
			size := min(3, len(rest))
			for size < len(rest) && !utf8.RuneStart(rest[size]) {
				size++
			}
			s.Delta(`{"content":` + Quote(rest[:size]) + `}`)
			rest = rest[size:]
		}
		s.Finish(finishReason)
	}
}

// Overflow refuses a request of so many tokens, as llama-server does.
func Overflow(tokens, window int) Reply {
	return Fail(http.StatusBadRequest, fmt.Sprintf(
		`{"error":{"code":400,"type":"exceed_context_size_error","message":"too large","n_prompt_tokens":%d,"n_ctx":%d}}`, tokens, window))
}

// Steps plays the replies that follow each message of the user's, whichever chat it is in.
// It goes by the request alone, so that chats may run at once or be cut short.
func Steps(plan func(message string) []Reply) Reply {
	return func(s *Stream) {
		taken := 0
		for _, message := range slices.Backward(s.Request.Messages) {
			switch message.Role {
			case "assistant":
				taken++
			case "user":
				replies := plan(*message.Content)
				replies[min(taken, len(replies)-1)](s)
				return
			}
		}
	}
}
