package model_test

import (
	"errors"
	"net/http"
	"reflect"
	"strings"
	"testing"

	"osagent/backend/model"
	"osagent/internal/modeltest"
	"osagent/internal/testenv"
)

// wantSent checks a body for texts, and for the absence of those that start with "!".
func wantSent(t *testing.T, body string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if text, absent := strings.CutPrefix(text, "!"); strings.Contains(body, text) == absent {
			t.Errorf("%s should be absent: %v, in %s", text, absent, body)
		}
	}
}

func TestEachVendorGetsOnlyItsOwnFields(t *testing.T) {
	longID := "functions.read:" + strings.Repeat("0", 40)
	foreign := model.Request{MaxTokens: 9, Messages: []model.Message{
		hello.Messages[0],
		{Role: model.Assistant, Reasoning: "another's", ToolCalls: []model.ToolCall{{ID: longID, Name: "made.up", Arguments: "{}"}}},
		{Role: model.Tool, ToolCallID: longID},
	}}
	own := []string{"chat_template_kwargs", "cache_control", "return_progress", "thought_signature", "reasoning_content", `"thinking"`, "max_completion_tokens", "another's", "made.up"}
	for name, c := range map[string]struct {
		config            model.Config
		always, off, high string
	}{
		"OpenAI":     {model.Config{URL: "https://api.openai.com/v1"}, `"max_completion_tokens":9`, `"reasoning_effort":"none"`, `"reasoning_effort":"high"`},
		"Anthropic":  {model.Config{URL: "https://api.anthropic.com/v1"}, `"tool_call_id":"call_`, "!reasoning", "!reasoning"},
		"OpenRouter": {model.Config{URL: "https://openrouter.ai/api/v1"}, `"cache_control":{"type":"ephemeral"}`, `"reasoning":{"effort":"none"}`, `"reasoning":{"effort":"high"}`},
		"Gemini":     {model.Config{URL: "https://generativelanguage.googleapis.com/v1beta/openai"}, `"thought_signature":"skip_`, `"reasoning_effort":"none"`, `"reasoning_effort":"high"`},
		"DeepSeek":   {model.Config{URL: "https://api.deepseek.com"}, `"reasoning_content":""`, `"thinking":{"type":"disabled"}`, `"reasoning_effort":"high"`},
		"llama.cpp": {
			model.Config{URL: "http://server", Vendor: model.LlamaCpp}, `"return_progress":true`,
			`"chat_template_kwargs":{"enable_thinking":false}`, `"chat_template_kwargs":{"enable_thinking":true,"reasoning_effort":"high"}`,
		},
		"vLLM":      {model.Config{URL: "http://server", Vendor: model.VLLM}, `"max_tokens":9`, `"chat_template_kwargs":{"enable_thinking":false}`, `"reasoning_effort":"high"`},
		"LM Studio": {model.Config{URL: "http://server", Vendor: model.LMStudio}, longID, `"reasoning_effort":"none"`, `"reasoning_effort":"high"`},
	} {
		t.Run(name, func(t *testing.T) {
			site := modeltest.Serve(t, modeltest.Routes{"POST /": {modeltest.Say("ok")}})
			c.config.Transport, c.config.Effort, c.config.Model = site, "high", "gpt-6-astra" // a name that the library has views on
			for noThinking, wanted := range map[bool]string{true: c.off, false: c.high} {
				c.config.NoThinking = noThinking
				_, _, err := stream(t, c.config, foreign)
				testenv.Must(t, err)
				wantSent(t, site.Last().Raw, c.always, wanted)
				for _, field := range own {
					if !strings.Contains(c.always+wanted, field) {
						wantSent(t, site.Last().Raw, "!"+field)
					}
				}
			}
			if name == "OpenAI" {
				wantSent(t, site.Last().Raw, "!"+longID)
			}
		})
	}
}

func TestARefusedOptionalFieldIsLeftOut(t *testing.T) {
	server := modeltest.Start(t,
		modeltest.Fail(400, `{"error":{"message":"Unrecognized request argument supplied: reasoning_effort"}}`),
		modeltest.Fail(400, `{"error":{"message":"Unsupported parameter","param":"max_tokens"}}`),
		modeltest.Say("ok"), modeltest.Fail(400, `{"error":{"message":"still about reasoning_effort"}}`))
	client := model.NewChat(model.Config{URL: server.URL, Effort: "low", Attempts: 1})
	response, err := client.Stream(t.Context(), model.Request{Messages: hello.Messages, MaxTokens: 5}, func(model.Delta) {})
	if err != nil || !reflect.DeepEqual(response.Ignored, []string{"max_tokens", "reasoning_effort"}) {
		t.Fatalf("ignored %q, error %v", response.Ignored, err)
	}
	wantSent(t, server.LastRequest().Raw, "!reasoning_effort", `"max_completion_tokens":5`)
	if _, err := client.Stream(t.Context(), hello, func(model.Delta) {}); err == nil || len(server.Requests()) != 4 {
		t.Errorf("error %v after %d requests", err, len(server.Requests()))
	}
}

func TestKindsOfRefusal(t *testing.T) {
	pictured := model.Request{Messages: []model.Message{{Role: model.User, Images: []model.Image{{MediaType: "image/png", Data: []byte("x")}}}}}
	for body, c := range map[string]struct {
		status int
		kind   error
	}{
		`[{"error":{"message":"API key not valid. Please pass a valid API key."}}]`: {400, model.ErrUnauthorized},
		`{"error":{"message":"Insufficient Balance"}}`:                              {402, model.ErrNoCredit},
		`{"error":{"message":"x","code":"insufficient_quota"}}`:                     {429, model.ErrNoCredit},
		`{"error":{"message":"model 'x' not found"}}`:                               {404, model.ErrUnknownModel},
		`{"error":{"type":"not_found_error","message":"model: x"}}`:                 {404, model.ErrUnknownModel},
		`{"error":{"message":"x is not a valid model ID"}}`:                         {400, model.ErrUnknownModel},
		`404 page not found`: {404, model.ErrWrongAddress},
		`{"error":{"message":"image input is not supported - hint: provide the mmproj"}}`:       {500, model.ErrNoVision},
		`{"error":{"message":"No endpoints found that support image input"}}`:                   {404, model.ErrNoVision},
		`{"error":{"message":"unknown variant image_url, expected text","type":"bad_request"}}`: {400, model.ErrNoVision},
	} {
		site := modeltest.Serve(t, modeltest.Routes{"POST /": {modeltest.Fail(c.status, body)}})
		if _, _, err := stream(t, model.Config{URL: site.URL}, pictured); !errors.Is(err, c.kind) || len(site.Requests()) != 1 {
			t.Errorf("%s: %v after %d requests", body, err, len(site.Requests()))
		}
	}
}

func TestARedirectIsNotFollowed(t *testing.T) {
	elsewhere := modeltest.Start(t)
	server := modeltest.Start(t, func(s *modeltest.Stream) {
		s.Writer.Header().Set("Location", elsewhere.URL+"/chat/completions")
		s.Writer.WriteHeader(http.StatusTemporaryRedirect)
	})
	if _, _, err := stream(t, model.Config{URL: server.URL}, hello); !errors.Is(err, model.ErrWrongAddress) || !strings.HasSuffix(err.Error(), elsewhere.URL) {
		t.Errorf("error = %v", err)
	}
}

func TestAResultsImageFollowsItsStep(t *testing.T) {
	site := modeltest.Serve(t, modeltest.Routes{"POST /": {modeltest.Events(`{"choices":[{"finish_reason":"stop"}],"usage":{"cost":0.25,"prompt_cache_hit_tokens":3}}`)}})
	response, _, err := stream(t, model.Config{URL: site.URL}, model.Request{Messages: []model.Message{
		{Role: model.Tool, ToolCallID: "a", Images: []model.Image{{MediaType: "image/png", Data: []byte("abc")}}}, {Role: model.Tool, ToolCallID: "b"},
	}})
	testenv.Must(t, err)
	wantSent(t, site.Last().Raw, `"content":"","tool_call_id":"a"`, `"tool_call_id":"b"},{"role":"user","content":[{"type":"image_url","image_url":{"url":"data:image/png;base64,YWJj"}}`)
	if *response.Usage.CostUSD != 0.25 || response.Usage.CachedTokens != 3 {
		t.Errorf("usage = %+v", response.Usage)
	}
}

func TestInspect(t *testing.T) {
	body := func(text string) []modeltest.Reply { return []modeltest.Reply{modeltest.Body(text)} }
	yes, no := new(true), new(false)
	for name, c := range map[string]struct {
		routes modeltest.Routes
		want   model.Server
	}{
		"unknown":  {modeltest.Routes{"GET /v1/models": body(`[{"id":"models/m","context_length":"big"}]`)}, model.Server{Models: []string{"m"}}},
		"no limit": {modeltest.Routes{"GET /v1/models": body(`[{"id":"m","context_length":-1}]`)}, model.Server{Models: []string{"m"}}},
		"vLLM": {
			modeltest.Routes{"GET /v1/models": body(`{"data":[{"id":"m","owned_by":"vllm","max_model_len":9000}]}`)},
			model.Server{Vendor: model.VLLM, Models: []string{"m"}, ContextWindow: 9000},
		},
		"a template that leaves out calls": {
			modeltest.Routes{
				"GET /v1/models": body(`{"data":[{"id":"m","owned_by":"llamacpp"}]}`),
				"GET /props":     body(`{"chat_template_caps":{"supports_tools":true,"supports_tool_calls":false}}`),
			},
			model.Server{Vendor: model.LlamaCpp, Models: []string{"m"}, Tools: no},
		},
		"a catalogue": {
			modeltest.Routes{"GET /v1/models": body(`{"data":[{"id":"m","context_length":7,"architecture":{"input_modalities":["text"]},"supported_parameters":["tools"]},{"id":"n","context_length":8}]}`)},
			model.Server{Models: []string{"m", "n"}, ContextWindow: 7, Vision: no, Tools: yes},
		},
		"LM Studio": {
			modeltest.Routes{
				"GET /v1/models":     body(`{"data":[{"id":"m","owned_by":"organization_owner"}]}`),
				"GET /api/v1/models": body(`{"models":[{"key":"m","max_context_length":99999,"capabilities":{"vision":true},"loaded_instances":[{"id":"m","config":{"context_length":4096}}]}]}`),
			},
			model.Server{Vendor: model.LMStudio, Models: []string{"m"}, ContextWindow: 4096, LargestWindow: 99999, Vision: yes},
		},
		"Ollama": {
			modeltest.Routes{
				"GET /v1/models": body(`{"data":[{"id":"m:latest","owned_by":"someone"}]}`),
				"GET /api/ps":    body(`{"models":[{"name":"m:latest","context_length":4096}]}`),
				"POST /api/show": body(`{"capabilities":["completion","vision"],"model_info":{"general.architecture":"q","q.context_length":32768}}`),
			},
			model.Server{Vendor: model.Ollama, Models: []string{"m:latest"}, ContextWindow: 4096, LargestWindow: 32768, Vision: yes, Tools: no},
		},
	} {
		got, err := model.Inspect(t.Context(), model.Config{URL: modeltest.Serve(t, c.routes).URL + "/v1", Model: "m"})
		if err != nil || !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s: %+v, %v", name, got, err)
		}
	}
}

func TestAnthropicsListTakesItsOwnHeaders(t *testing.T) {
	site := modeltest.Serve(t, modeltest.Routes{"GET /v1/models": {modeltest.Body(`{"data":[]}`)}})
	_, err := model.Inspect(t.Context(), model.Config{URL: "https://api.anthropic.com/v1", APIKey: "k", Transport: site, Headers: map[string]string{"anthropic-workspace-id": "w"}})
	if header := site.Last().Header; err != nil || header.Get("X-Api-Key") != "k" || header.Get("Anthropic-Version") == "" || header.Get("Anthropic-Workspace-Id") != "w" {
		t.Errorf("%v, %v", header, err)
	}
}

func TestOllamaIsToldNotToTruncate(t *testing.T) {
	site := modeltest.Serve(t, modeltest.Routes{"POST /api/chat": {
		modeltest.Fail(400, `{"error":"\"m\" does not support thinking"}`),
		modeltest.Body(`{"message":{"content":"cut"}}`),
		modeltest.Body(`{"message":{"thinking":"hm"}}
{"message":{"content":"On it","tool_calls":[{"id":"a","function":{"name":"read","arguments":{"n":1}}}]}}
{"message":{"content":""},"done":true,"done_reason":"stop","prompt_eval_count":30,"eval_count":4}`),
		modeltest.Fail(400, `{"error":"the input length exceeds the context length"}`),
	}})
	client := model.NewOllamaChat(model.Config{URL: site.URL + "/v1", Model: "m", Effort: "low", ContextWindow: 16384})
	response, err := client.Stream(t.Context(), hello, func(model.Delta) {})
	if reply := response.Message; err != nil || reply.Content != "On it" || reply.ToolCalls[0].Arguments != `{"n":1}` || response.Usage.PromptTokens != 30 {
		t.Fatalf("%+v, %v", response, err)
	}
	next := model.Request{Messages: []model.Message{hello.Messages[0], response.Message, {Role: model.Tool, ToolCallID: "a"}}}
	if _, err = client.Stream(t.Context(), next, func(model.Delta) {}); !errors.Is(err, model.ErrContextOverflow) {
		t.Errorf("error = %v", err)
	}
	wantSent(t, site.Last().Raw, `"truncate":false`, `"num_ctx":16384`, `"thinking":"hm"`, `"arguments":{"n":1}`, `"tool_name":"read"`, `!"think"`)
}

func TestFailuresThatAnotherAttemptMends(t *testing.T) {
	pictured := model.Request{Messages: []model.Message{{Role: model.User, Images: []model.Image{{MediaType: "image/png", Data: []byte("x")}}}}}
	for body, status := range map[string]int{
		`<html><img src="/images/down.png"></html>`:                                              502,
		`[{"error":{"message":"Budget 0 is invalid. This model only works in thinking mode."}}]`: 400,
	} {
		site := modeltest.Serve(t, modeltest.Routes{"POST /": {modeltest.Fail(status, body), modeltest.Say("ok")}})
		if _, _, err := stream(t, model.Config{URL: site.URL, Vendor: model.Gemini, NoThinking: true, Attempts: 2}, pictured); err != nil {
			t.Errorf("%s: %v", body, err)
		}
	}
}

type failingTransport struct{ error }

func (f failingTransport) RoundTrip(*http.Request) (*http.Response, error) { return nil, f.error }

func TestADroppedConnectionIsALostOne(t *testing.T) {
	config := model.Config{URL: "http://server", Attempts: 1, Transport: failingTransport{errors.New("http: server closed idle connection")}}
	if _, _, err := stream(t, config, hello); !errors.Is(err, model.ErrUnreachable) {
		t.Errorf("error = %v", err)
	}
}

func TestAKeyInAHeaderIsNotQuoted(t *testing.T) {
	server := modeltest.Start(t, modeltest.Fail(401, "bad key 0123456789"))
	if _, _, err := stream(t, model.Config{URL: server.URL, Headers: map[string]string{"Api-Key": "0123456789"}}, hello); err == nil || !strings.HasSuffix(err.Error(), "bad key [key]") {
		t.Errorf("error = %v", err)
	}
}

func TestCallsWithoutIDsStayApart(t *testing.T) {
	call := func(arguments string) string {
		return `{"choices":[{"delta":{"tool_calls":[{"index":0,"id":"","function":{"name":"read","arguments":"` + arguments + `"}}]}}]}`
	}
	server := modeltest.Start(t, modeltest.Events(call("{"), call("}"), call("{ }"), call(""), `{"choices":[{"finish_reason":"stop"}]}`))
	response, _, err := stream(t, model.Config{URL: server.URL}, hello)
	if want := []model.ToolCall{{Name: "read", Arguments: "{}"}, {Name: "read", Arguments: "{ }"}}; err != nil || !reflect.DeepEqual(response.Message.ToolCalls, want) {
		t.Errorf("%+v, %v", response.Message.ToolCalls, err)
	}
}

func TestACostIsWholeOrUnknown(t *testing.T) {
	const unknown = -1.0
	for usage, want := range map[string]float64{
		`"cost":0.25,"is_byok":true,"cost_details":{"upstream_inference_cost":0.5}`: 0.75,
		`"cost":0.5,"is_byok":false,"cost_details":{"upstream_inference_cost":0.5}`: 0.5,
		`"cost":0,"is_byok":true`: unknown, `"cost":-3`: unknown, `"cost":0`: 0,
	} {
		site := modeltest.Serve(t, modeltest.Routes{"POST /": {modeltest.Events(`{"choices":[{"finish_reason":"stop"}],"usage":{` + usage + `}}`)}})
		response, _, err := stream(t, model.Config{URL: site.URL}, hello)
		if got := response.Usage.CostUSD; err != nil || (got == nil) != (want == unknown) || got != nil && *got != want {
			t.Errorf("%s gave %v, %v", usage, got, err)
		}
	}
}
