package model_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"osagent/backend/model"
	"osagent/internal/modeltest"
	"osagent/internal/testenv"
)

func calling(id string, stored bool) modeltest.Reply {
	return modeltest.Events(
		`{"type":"response.created","response":{"error":null}}`,
		`{"type":"response.reasoning_summary_text.delta","delta":"hm"}`,
		`{"type":"response.output_text.delta","delta":"Looking"}`,
		`{"type":"response.output_item.done","item":{"type":"reasoning","id":"rs_1","summary":[],"encrypted_content":"sealed"}}`,
		`{"type":"response.output_item.done","item":{"type":"message","role":"assistant","phase":"commentary","content":[{"type":"output_text","text":"Looking"}]}}`,
		`{"type":"response.output_item.done","item":{"type":"function_call","id":"fc_1","call_id":"call_`+id+`","name":"read","arguments":"{}"}}`,
		fmt.Sprintf(`{"type":"response.completed","response":{"id":%q,"store":%v,"usage":{"input_tokens":30,"input_tokens_details":{"cached_tokens":20},"output_tokens":5}}}`, id, stored))
}

// conversation makes a new client for each step, as a restart would.
type conversation struct {
	t       *testing.T
	site    *modeltest.Site
	config  model.Config
	history []model.Message
}

func converse(t *testing.T, replies ...modeltest.Reply) *conversation {
	site := modeltest.Serve(t, modeltest.Routes{"POST /v1/responses": replies})
	return &conversation{t, site, model.Config{URL: site.URL + "/v1", Model: "m", Attempts: 1}, []model.Message{{Role: model.System, Content: "rules"}, hello.Messages[0]}}
}

func (c *conversation) try() (model.Response, error) {
	request := model.Request{Messages: c.history, Tools: []model.ToolSpec{{Name: "read", Parameters: []byte(`{}`)}}}
	return model.NewResponses(c.config).Stream(c.t.Context(), request, func(model.Delta) {})
}

func (c *conversation) step(sent ...string) model.Response {
	c.t.Helper()
	response, err := c.try()
	testenv.Must(c.t, err)
	wantSent(c.t, c.site.Last().Raw, append(sent, `"instructions":"rules"`, `"strict":false`)...)
	id := response.Message.ToolCalls[0].ID
	c.history = append(c.history, response.Message, model.Message{Role: model.Tool, ToolCallID: id, Content: "result of " + id})
	return response
}

func TestResponsesContinueAndRecover(t *testing.T) {
	c := converse(t, calling("one", true), calling("two", true),
		modeltest.Fail(400, `{"error":{"code":"previous_response_not_found","message":"Previous response with id 'two' not found."}}`), calling("three", true),
		calling("four", true))
	first := c.step("hello", "!previous_response_id", `"store":true`)
	if first.Message.Content != "Looking" || first.Message.Reasoning != "hm" || first.Usage != (model.Usage{PromptTokens: 30, CachedTokens: 20, CompletionTokens: 5}) {
		t.Errorf("%+v", first)
	}
	c.step(`"previous_response_id":"one"`, "result of call_one", "!hello", "!Looking")
	c.step("!previous_response_id", "hello", `"encrypted_content":"sealed"`, `"phase":"commentary"`, "result of call_one", "result of call_two")
	c.step(`"previous_response_id":"three"`, "!call_two")
}

func TestResponsesDoNotContinueFromAnotherHistory(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*conversation)
		sent   []string
	}{
		"compacted":     {func(c *conversation) { c.history[1].Content = "shorter" }, []string{"shorter", "sealed"}},
		"repaired":      {func(c *conversation) { c.history[2].ToolCalls[0].Name = "read_file" }, []string{"read_file", "!sealed", "!fc_1"}},
		"another model": {func(c *conversation) { c.config.Model = "n" }, []string{"hello", "!sealed"}},
		"not stored":    {func(c *conversation) { c.config.NoStore = true }, []string{`"store":false`, "sealed"}},
		"Ollama":        {func(c *conversation) { c.config.Vendor = model.Ollama }, []string{"hello"}},
	} {
		t.Run(name, func(t *testing.T) {
			talk := converse(t, calling("one", true))
			talk.step()
			c.change(talk)
			talk.step(append(c.sent, "!previous_response_id")...)
		})
	}
}

func TestResponsesDoWithoutItemsThatTheServerCannotRead(t *testing.T) {
	c := converse(t, calling("one", false), modeltest.Fail(400, `{"error":{"code":"invalid_encrypted_content","message":"could not be verified"}}`), calling("two", false))
	c.step()
	c.step("!sealed", "!previous_response_id", "Looking", `"call_id":"call_one"`)
	if requests := c.site.Requests(); len(requests) != 3 || !strings.Contains(requests[1].Raw, "sealed") {
		t.Errorf("%+v", requests)
	}
}

func TestResponsesThatEndBadly(t *testing.T) {
	text := []string{`{"type":"response.output_text.delta","delta":"par"}`}
	for event, kind := range map[string]error{
		`{"type":"response.in_progress"}`: model.ErrStreamCut,
		`{"type":"response.failed","response":{"error":{"code":"context_length_exceeded","message":"x"}}}`: model.ErrContextOverflow,
		`{"type":"error","code":"insufficient_quota","message":"x"}`:                                       model.ErrNoCredit,
		`{"type":"response.incomplete","response":{"incomplete_details":{"reason":"max_output_tokens"}}}`:  nil,
	} {
		response, err := converse(t, modeltest.Events(append(slices.Clip(text), event)...)).try()
		if !errors.Is(err, kind) || kind == nil && (!response.Truncated || response.Message.Content != "par") {
			t.Errorf("%s: %+v, %v", event, response, err)
		}
	}
}

func TestResponsesRecoverFromAContinuationThatWasAccepted(t *testing.T) {
	for name, reply := range map[string]modeltest.Reply{
		"ignored": modeltest.Events(`{"type":"response.created","response":{"previous_response_id":null}}`,
			`{"type":"response.completed","response":{"output":[{"type":"function_call","call_id":"blind","name":"read"}]}}`),
		"refused in the stream": modeltest.Events(`{"type":"error","code":"previous_response_not_found"}`),
	} {
		t.Run(name, func(t *testing.T) {
			c := converse(t, calling("one", true), reply, calling("two", true))
			c.config.Attempts = 2
			c.step()
			c.step("!previous_response_id", "hello", "result of call_one")
		})
	}
}

func TestOnlyOpenAIItselfIsTakenToStoreUnasked(t *testing.T) {
	c := converse(t, modeltest.Events(`{"type":"response.completed","response":{"id":"one","output":[{"type":"function_call","call_id":"a","name":"read"}]}}`))
	c.config.Vendor = model.OpenAI
	c.step()
	c.step("!previous_response_id", "hello")
}
