package model_test

import (
	"context"
	"errors"
	"net/http/httptest"
	"reflect"
	"strings"
	"testing"
	"time"

	"osagent/backend/model"
	"osagent/internal/modeltest"
)

var hello = model.Request{Messages: []model.Message{{Role: model.User, Content: "hello"}}}

func stream(t *testing.T, config model.Config, request model.Request) (model.Response, []model.Delta, error) {
	var deltas []model.Delta
	response, err := model.NewChat(config).Stream(t.Context(), request, func(d model.Delta) { deltas = append(deltas, d) })
	return response, deltas, err
}

func deltas(objects ...string) modeltest.Reply {
	return func(s *modeltest.Stream) {
		for _, object := range objects {
			s.Delta(object)
		}
		s.Finish("stop")
	}
}

func TestStreamsTextReasoningAndUsage(t *testing.T) {
	server := modeltest.Start(t, modeltest.Raw(strings.Repeat(": ping\n\n", 400)+`event: message
data: {"choices":[{"delta":{"content":null,"reasoning_content":"hmm"}}],"error":null}

data:{"choices":[{"delta":{"content":"An \"error\" "}}]}`+"\r\n\r\n"+`data: {"choices":[{"delta":{"content":"word"},"finish_reason":"stop"}]}

data: {"choices":[],"usage":{"prompt_tokens":30,"completion_tokens":5,"prompt_tokens_details":{"cached_tokens":20},"completion_tokens_details":{"reasoning_tokens":2}}}`))
	response, got, err := stream(t, model.Config{URL: server.URL + "/chat/completions/", Model: "m", APIKey: "k"}, hello)
	if err != nil {
		t.Fatal(err)
	}
	if want := []model.Delta{{Reasoning: "hmm"}, {Text: `An "error" `}, {Text: "word"}}; !reflect.DeepEqual(got, want) {
		t.Errorf("deltas = %+v", got)
	}
	if response.Message.Content != `An "error" word` || response.Message.Reasoning != "hmm" || response.Truncated {
		t.Errorf("response = %+v", response)
	}
	if want := (model.Usage{PromptTokens: 30, CachedTokens: 20, CompletionTokens: 5, ReasoningTokens: 2}); response.Usage != want {
		t.Errorf("usage = %+v", response.Usage)
	}
	if request := server.LastRequest(); request.Model != "m" || request.Header.Get("Authorization") != "Bearer k" {
		t.Errorf("request = %+v", request)
	}
}

func TestJoinsToolCalls(t *testing.T) {
	want := []model.ToolCall{{ID: "a", Name: "one", Arguments: `{"n":1}`}, {ID: "b", Name: "two", Arguments: `{"n":2}`}}
	for name, reply := range map[string]modeltest.Reply{
		"interleaved by index": deltas(
			`{"tool_calls":[{"index":0,"id":"a","function":{"name":"one","arguments":"{\"n\""}},{"index":1,"id":"b","function":{"name":"two"}}]}`,
			`{"tool_calls":[{"index":1,"function":{"arguments":"{\"n\":2}"}},{"index":0,"function":{"arguments":":1}"}}]}`),
		"no index": deltas(
			`{"tool_calls":[{"id":"a","function":{"name":"one","arguments":"{\"n\""}}]}`,
			`{"tool_calls":[{"function":{"arguments":":1}"}}]}`,
			`{"tool_calls":[{"id":"b","function":{"name":"two","arguments":"{\"n\":2}"}}]}`),
		"one index, arguments as objects": deltas(
			`{"tool_calls":[{"index":0,"id":"a","function":{"name":"one","arguments":{"n":1}}}]}`,
			`{"tool_calls":[{"index":0,"id":"b","function":{"name":"two","arguments":{"n":2}}}]}`),
	} {
		response, _, err := stream(t, model.Config{URL: modeltest.Start(t, reply).URL}, hello)
		if err != nil || !reflect.DeepEqual(response.Message.ToolCalls, want) {
			t.Errorf("%s: calls = %+v, error = %v", name, response.Message.ToolCalls, err)
		}
	}
}

func TestProviderFieldsGoBackOnlyToTheirProvider(t *testing.T) {
	origin := modeltest.Start(t, deltas(
		`{"reasoning":"because","reasoning_details":[{"data":"sealed"}]}`,
		`{"tool_calls":[{"id":"a","function":{"name":"one","arguments":"{}"},"extra_content":{"sig":"signed"}}]}`,
	), modeltest.Say("ok"))
	other := modeltest.Start(t, modeltest.Say("ok"))
	first, _, err := stream(t, model.Config{URL: origin.URL}, hello)
	if err != nil {
		t.Fatal(err)
	}
	next := model.Request{Messages: []model.Message{hello.Messages[0], first.Message, {Role: model.Tool, ToolCallID: "a"}}}
	for _, server := range []*modeltest.Server{origin, other} {
		if _, _, err := stream(t, model.Config{URL: server.URL}, next); err != nil {
			t.Fatal(err)
		}
		for _, field := range []string{`"reasoning":"because"`, `"reasoning_details":[{"data":"sealed"}]`, `"extra_content":{"sig":"signed"}`} {
			if sent := strings.Contains(server.LastRequest().Raw, field); sent != (server == origin) {
				t.Errorf("%s sent = %v, to its origin = %v", field, sent, server == origin)
			}
		}
	}
}

func TestFailures(t *testing.T) {
	const text = "data: {\"choices\":[{\"delta\":{\"content\":\"par\"}}]}\n\n"
	for name, c := range map[string]struct {
		reply   modeltest.Reply
		kind    error
		says    string
		retried bool
	}{
		"ends without a reason": {modeltest.Raw(text), model.ErrStreamCut, "ended before", true},
		"DONE without a reason": {modeltest.Raw(text + "data: [DONE]\n\n"), model.ErrStreamCut, "ended before", true},
		"cut inside a chunk":    {modeltest.Raw(text + `data: {"choi`), model.ErrStreamCut, "broken chunk", true},
		"finishes with error":   {func(s *modeltest.Stream) { s.Finish("error") }, model.ErrStreamCut, "gave up", true},
		"error after a comment": {modeltest.Raw(": hi\n\n" + `data: {"id":"x","error":{"code":502,"message":"upstream died"}}` + "\n\n"), nil, "upstream died", true},
		"error as a string":     {modeltest.Raw(`data: {"error":"out of memory"}` + "\n\n"), nil, "out of memory", true},
		"busy":                  {modeltest.Fail(429, `{"error":{"message":"slow down"}}`), nil, "429: slow down", true},
		"proxy page":            {modeltest.Fail(502, "Bad\n  gateway"), nil, "502: Bad gateway", true},
		"no credit":             {modeltest.Fail(429, `{"error":{"message":"pay up","code":"insufficient_quota"}}`), nil, "pay up", false},
		"array body":            {modeltest.Fail(400, `[{"error":{"message":"Unknown name"}}]`), nil, "400: Unknown name", false},
		"quotes the key":        {modeltest.Fail(401, `{"error":{"message":"bad key sk-0123456789"}}`), model.ErrUnauthorized, "bad key [key]", false},
		"overflow":              {modeltest.Fail(400, `{"error":{"message":"Prompt is too long: 9 > 8"}}`), model.ErrContextOverflow, "9 > 8", false},
		"not a stream":          {modeltest.Fail(200, "<html>"), nil, "ends in /v1", false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := modeltest.Start(t, c.reply, c.reply)
			_, _, err := stream(t, model.Config{URL: server.URL, APIKey: "sk-0123456789", Attempts: 2}, hello)
			if err == nil || !strings.Contains(err.Error(), c.says) || c.kind != nil && !errors.Is(err, c.kind) {
				t.Errorf("error = %v", err)
			}
			if retried := len(server.Requests()) == 2; retried != c.retried {
				t.Errorf("retried = %v", retried)
			}
		})
	}
}

func TestRetryVoidsThePartialReply(t *testing.T) {
	server := modeltest.Start(t, func(s *modeltest.Stream) { s.Text("half") }, modeltest.Fail(503, ""), modeltest.Say("whole"))
	response, got, err := stream(t, model.Config{URL: server.URL}, hello)
	if err != nil || response.Message.Content != "whole" {
		t.Fatalf("response = %+v, error = %v", response, err)
	}
	if len(got) != 4 || got[1].Retry.Attempt != 2 || got[2].Retry.Wait != time.Millisecond {
		t.Errorf("deltas = %+v", got)
	}
}

func TestLongRetryAfterFailsAtOnce(t *testing.T) {
	server := modeltest.Start(t, func(s *modeltest.Stream) {
		s.Writer.Header().Set("Retry-After", "3600")
		s.Writer.WriteHeader(429)
	})
	if _, got, err := stream(t, model.Config{URL: server.URL}, hello); err == nil || len(got) != 0 {
		t.Errorf("deltas = %v, error = %v", got, err)
	}
}

func TestOverflowNamesTheWindow(t *testing.T) {
	server := modeltest.Start(t, modeltest.Fail(400, `{"error":{"code":400,"message":"too big","type":"exceed_context_size_error","n_ctx":4096}}`))
	_, _, err := stream(t, model.Config{URL: server.URL}, hello)
	if failure, ok := errors.AsType[*model.Error](err); !ok || failure.ContextWindow != 4096 {
		t.Errorf("error = %#v", err)
	}
}

func TestSilentServerTimesOut(t *testing.T) {
	server := modeltest.Start(t, modeltest.Hang("so"))
	_, _, err := stream(t, model.Config{URL: server.URL, Attempts: 1, IdleTimeout: 100 * time.Millisecond}, hello)
	if !errors.Is(err, model.ErrStreamCut) || !strings.Contains(err.Error(), "nothing arrived") {
		t.Errorf("error = %v", err)
	}
}

func TestStoppedServerIsUnreachable(t *testing.T) {
	server := httptest.NewServer(nil)
	server.Close()
	if _, _, err := stream(t, model.Config{URL: server.URL, Attempts: 1}, hello); !errors.Is(err, model.ErrUnreachable) {
		t.Errorf("error = %v", err)
	}
}

func TestCancelIsNotRetried(t *testing.T) {
	server := modeltest.Start(t, modeltest.Hang("so"))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := model.NewChat(model.Config{URL: server.URL}).Stream(ctx, hello, func(model.Delta) { cancel() })
	if !errors.Is(err, context.Canceled) {
		t.Errorf("error = %v", err)
	}
}
