package gateway_test

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"osagent/backend/gateway/internal/completion"
	"osagent/backend/protocol"
	"osagent/internal/modeltest"
	"osagent/internal/testenv"
)

const completions = "POST /v1/chat/completions"

// conversation keeps its messages as an OpenAI client does.
type conversation struct {
	*world
	messages []completion.Said
}

func (c *conversation) say(text string, replies ...modeltest.Reply) (string, completion.Outcome) {
	c.Helper()
	c.model.Add(replies...)
	c.messages = append(c.messages, completion.Said{Role: "user", Content: text})
	answer := call[completion.Whole](c.world, completions, `{"model":"osagent","temperature":1,"messages":`+encoded(c.messages)+`}`)
	c.messages = append(c.messages, answer.Choices[0].Message)
	return answer.Choices[0].Message.Content, answer.OSagent
}

func TestAConversationStaysInOneChat(t *testing.T) {
	w := newWorld(t)
	c := &conversation{w.withKey(protocol.KeyRequest{Name: "app"}), []completion.Said{{Role: "system", Content: "Be brief."}}}
	text, first := c.say("Make it", modeltest.Call("clarify", `{"question":"Which name?"}`))
	w.contains(text+w.model.LastRequest().Last(), "Which name?", "Be brief.")
	text, second := c.say("a", write("a"), modeltest.Call("complete", `{"summary":"I made the file, as you asked me to."}`))
	if !strings.HasPrefix(text, "I made the file") || second.Run != first.Run || second.Receipt.Changes.Total != 1 {
		t.Errorf("%q, %+v", text, second)
	}
	if _, third := c.say("Thanks", ok); third.Chat != first.Chat || w.model.LastRequest().Last() != "Thanks" {
		t.Errorf("%+v", third)
	}
	c.messages = c.messages[:len(c.messages)-2]
	if _, edited := c.say("No thanks", ok); edited.Chat == first.Chat {
		t.Error("the model was left with a message that the client had replaced")
	}
	w.contains(w.model.LastRequest().Last(), "Be brief.", "assistant]\nWhich name?", "answer]\nNo thanks", "!Thanks")
}

func TestApprovalsInACompletion(t *testing.T) {
	w := newWorld(t)
	target := filepath.Join(w.home, "file")
	begin := func(key protocol.KeyRequest, how string) (*conversation, completion.Outcome) {
		_ = os.Remove(target)
		c := &conversation{world: w.withKey(key)}
		text, outcome := c.say("go", write(target))
		w.contains(text, "Waiting for approval", `"content":"x"`, how)
		return c, outcome
	}
	c, asked := begin(protocol.KeyRequest{Name: "plain"}, "cannot approve")
	if _, again := c.say("yes"); again.Question.ID != asked.Question.ID {
		t.Errorf("%+v", again)
	}
	w.model.Add(ok)
	inWindow := chat{w, asked.Chat, "/api/chats/" + asked.Chat}
	w.do("POST "+inWindow.path+"/answer", encoded(protocol.Answer{QuestionID: asked.Question.ID, Approved: true}))
	inWindow.settled()
	if _, later := c.say("Done?", ok); later.Chat != asked.Chat || testenv.Read(t, target) != "x" {
		t.Errorf("%+v", later)
	}

	c, _ = begin(protocol.KeyRequest{Name: "trusted", Approves: true}, `Reply "yes"`)
	if text, _ := c.say("Yes.", ok); text != "ok" || testenv.Read(t, target) != "x" {
		t.Error(text)
	}
	c, _ = begin(protocol.KeyRequest{Name: "wary", Approves: true}, `Reply "yes"`)
	c.say("yes, but not there", ok)
	if _, err := os.Stat(target); err == nil {
		t.Error("it ran without a plain yes")
	}
}

func TestAStreamedCompletion(t *testing.T) {
	w := newWorld(t, func(s *modeltest.Stream) { s.Text("Void. ") }, func(s *modeltest.Stream) {
		s.Text("Writing it.")
		write("a")(s)
	}, modeltest.Say("It is there."))
	const request = `{"stream":true,"stream_options":{"include_usage":true},"messages":[{"role":"user","content":[
		{"type":"text","text":"go"},{"type":"file","file":{"filename":"n.txt","file_data":"data:text/plain;base64,aGk="}}]}]}`
	_, stream := w.request(completions, request)
	events := strings.Split(strings.TrimPrefix(stream, "data: "), "\n\ndata: ")
	text, chunk := "", completion.Chunk{}
	for _, event := range events[:len(events)-1] {
		chunk = completion.Chunk{}
		if testenv.Must(t, json.Unmarshal([]byte(event), &chunk)); len(chunk.Choices) > 0 {
			text += chunk.Choices[0].Delta.Content
		}
	}
	w.conforms("CompletionChunk", events[0])
	w.conforms("CompletionChunk", events[len(events)-3])
	if text != "Void. \n\n[Disregard that; starting again.]\n\nWriting it.\n\nIt is there." || chunk.Usage.TotalTokens == 0 || events[len(events)-1] != "[DONE]\n\n" {
		t.Errorf("%q in %s", text, stream)
	}
	w.contains(w.model.LastRequest().Raw, "n.txt]")
}

func TestACompletionThatCannotBeGiven(t *testing.T) {
	w := newWorld(t, modeltest.Fail(400, `{"error":{"message":"out of credit"}}`), modeltest.Hang("a"))
	const hello = `"messages":[{"role":"user","content":"hello"}]}`
	w.refuses(completions, `{"model":"gpt-4o",`+hello, 404, `one of [\"osagent\"]`)
	w.refuses(completions, `{"n":2,`+hello, 400, "n must be 1")
	w.refuses(completions, `{"tool_choice":"required",`+hello, 400, "its own tools")
	w.refuses(completions, `{"messages":[{"role":"system","content":"x"}]}`, 400, "role is user")
	w.refuses(completions, `{"messages":[{"role":"user","content":[{"type":"image_url","image_url":{"url":"https://example.com/a.png"}}]}]}`, 400, "data URL")
	if response, text := w.request(completions, "{"+hello); response.StatusCode != http.StatusBadGateway || response.Header.Get("X-Should-Retry") != "false" || !strings.Contains(text, "out of credit") {
		t.Error(response.Status, text)
	}
	left := w.open(completions, `{"stream":true,`+hello)
	w.awaitRequests(2)
	left.Body.Close()
	chats := call[[]protocol.Chat](w, "GET /api/chats", "")
	w.contains(encoded(chat{w, chats[0].ID, "/api/chats/" + chats[0].ID}.settled()), `"status":"stopped"`)
}
