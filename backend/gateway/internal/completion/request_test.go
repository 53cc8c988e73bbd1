package completion

import (
	"encoding/json"
	"testing"
)

func FuzzRequest(f *testing.F) {
	f.Add(`{"messages":[{"role":"system","content":null},{"role":"user","content":[{"type":"file","file":{"file_data":"data:;base64,aGk="}}]}]}`, "hi ")
	f.Fuzz(func(t *testing.T, body, answer string) {
		var request Request
		if json.Unmarshal([]byte(body), &request) != nil || request.Check() != nil {
			return
		}
		_, _ = request.Last().Files()
		after := request.After(answer)
		request.Messages = append(request.Messages, Message{"assistant", Content{[]Part{{Text: answer}}}}, Message{Role: "user"})
		if request.Before() != after {
			t.Errorf("%s is not continued by its answer %q", body, answer)
		}
	})
}
