package model

import (
	"bufio"
	"io"
	"strings"
	"testing"
)

// Whatever a server sends, a reply that is accepted holds exactly the text that was streamed.
func FuzzStream(f *testing.F) {
	f.Add("data: {\"choices\":[{\"delta\":{\"content\":\"a\"},\"finish_reason\":\"stop\"}]}\n\n")
	f.Add("data: {\"choices\":[{\"delta\":{\"tool_calls\":[{\"index\":-1,\"function\":{\"arguments\":{}},\"extra_content\":1}]},\"finish_reason\":\"x\"}]}")
	f.Add(": ping\ndata: {\"error\":[{\"code\":1}]}\n")
	f.Fuzz(func(t *testing.T, body string) {
		lines := bufio.NewScanner(newDataLines(io.NopCloser(strings.NewReader(body)), func() {}))
		var reply replyBuilder
		var streamed string
		for lines.Scan() {
			payload, isData := strings.CutPrefix(lines.Text(), "data: ")
			if !isData {
				t.Fatalf("passed on %q", lines.Text())
			}
			if reply.add([]byte(payload), func(d Delta) { streamed += d.Text }) != nil {
				return
			}
		}
		if response, err := reply.finish(""); err == nil && response.Message.Content != streamed {
			t.Errorf("reply %q, streamed %q", response.Message.Content, streamed)
		}
	})
}

func FuzzResponsesAndOllama(f *testing.F) {
	f.Add(`{"type":"response.output_text.delta","delta":"a"}` + "\n" + `{"type":"response.output_item.done"}` + "\n" + `{"type":"response.completed","response":{"store":true,"id":"x"}}`)
	f.Add(`{"type":"response.completed","response":{"output":[{"type":"reasoning","encrypted_content":"x"},null,3]}}`)
	f.Add(`{"message":{"content":"a","tool_calls":[{}]},"done":true}`)
	f.Fuzz(func(t *testing.T, body string) {
		var responses responseBuilder
		var ollama ollamaBuilder
		check := func(add func([]byte, func(Delta)) error, finish func() (Response, error)) {
			var streamed string
			err := eachPayload(newLines(strings.NewReader(body), "", func() {}).next, func(payload []byte) error {
				return add(payload, func(d Delta) { streamed += d.Text })
			})
			if response, endErr := finish(); err == nil && endErr == nil && streamed != "" && response.Message.Content != streamed {
				t.Errorf("reply %q, streamed %q", response.Message.Content, streamed)
			}
		}
		check(responses.add, func() (Response, error) { return responses.finish(Config{}, "") })
		check(ollama.add, func() (Response, error) { return ollama.finish("") })
	})
}
