package engine_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"osagent/backend/engine"
	"osagent/backend/protocol"
	"osagent/internal/modeltest"
	"osagent/internal/testenv"
)

// These are faults that other agents are known for, where it takes the whole engine to show one.

func TestWriteFileWithNoArgumentsNamesBothFields(t *testing.T) {
	if got := newFixture(t, "").use("write_file", `{}`); got.Status == "ok" || !regexp.MustCompile(`missing (path, content|content, path)`).MatchString(got.Content) {
		t.Errorf("%+v", got)
	}
}

// serveForty has 40 wordy tools, and one more after each time that grow is called.
func serveForty(t *testing.T) (settings string, grow func()) {
	var current atomic.Pointer[sdk.Server]
	count := 39
	grow = func() {
		count++
		server := sdk.NewServer(&sdk.Implementation{Name: "shop"}, nil)
		for i := range count {
			tool := &sdk.Tool{Name: fmt.Sprint("order_", i), Description: strings.Repeat("Places an order. ", 30), InputSchema: json.RawMessage(`{"type":"object"}`)}
			server.AddTool(tool, func(context.Context, *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
				return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: "placed"}}}, nil
			})
		}
		current.Store(server)
	}
	grow()
	web := httptest.NewServer(sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return current.Load() }, &sdk.StreamableHTTPOptions{Stateless: true}))
	t.Cleanup(func() { web.CloseClientConnections(); web.Close() })
	return `"mcpServers": {"shop": {"url": "` + web.URL + `", "toolPolicy": {"*": "allow"}}}`, grow
}

func TestASmallServerWithFortyMCPToolsAnswersHi(t *testing.T) {
	settings, _ := serveForty(t)
	window := &modeltest.Window{Size: 4096, Script: []modeltest.Reply{modeltest.Say("Hello.")}}
	f := newFixture(t, settings, window.Replies(5)...)
	testenv.Must(t, f.MCP().Restart(t.Context(), "shop"))
	f.send("hi")
	if end := await[protocol.RunEnded](f); end.Status != protocol.Finished || len(f.model.Requests()) != 1 {
		t.Errorf("%+v after %+v", end, window.Tally())
	}
}

func TestNeitherAReconnectNorTheTimeOfDayChangesThePrompt(t *testing.T) {
	settings, grow := serveForty(t)
	f := newFixture(t, settings)
	placed := f.use("shop__order_7", `{}`).Content
	before := f.model.LastRequest()
	grow()
	testenv.Must(t, f.MCP().Restart(t.Context(), "shop"))
	placed += f.use("shop__order_7", `{}`).Content
	after := f.model.LastRequest()
	if strings.Count(placed, "placed") != 2 || !reflect.DeepEqual(before.Tools, after.Tools) || !strings.HasPrefix(after.Raw, strings.TrimRight(before.Raw, "]}\n")) {
		t.Errorf("the calls gave %q, and the requests were\n%s\n%s", placed, before.Raw, after.Raw)
	}
	if clock := regexp.MustCompile(`\b\d\d?:\d\d\b`).FindString(after.Raw); clock != "" {
		t.Errorf("the prompt has the time, %s", clock)
	}
}

func TestARuleOutlivesTwoSummariesAndWhatTheyDroppedCanBeFound(t *testing.T) {
	window := &modeltest.Window{Size: 3000, Summary: modeltest.Say("Much was said."), Script: slices.Repeat([]modeltest.Reply{modeltest.Say("Noted.")}, 40)}
	window.Script[1] = modeltest.Say("The walrus is in drawer nine. " + strings.Repeat("So it is. ", 100))
	f := newFixture(t, `"agent": {"contextWindowSize": 3000}`, window.Replies(60)...)
	for text := "Never touch b.txt"; window.Tally().Summaries < 2; text = strings.Repeat("More of the story. ", 60) {
		f.log = nil
		f.send(text)
		await[protocol.RunEnded](f)
	}
	if sent := f.model.LastRequest().Raw; !strings.Contains(sent, "Never touch b.txt") || strings.Contains(sent, "drawer nine") {
		t.Errorf("the model was sent %s", sent)
	}
	if found, err := f.Chats().Page(engine.ChatQuery{Text: "drawer nine", Limit: 5}); err != nil || len(found) != 1 {
		t.Errorf("found %+v, %v", found, err)
	}
}

func TestFiveLargeReadsInOneStepFitASmallWindow(t *testing.T) {
	var calls []string
	window := &modeltest.Window{Size: 8192}
	f := newFixture(t, `"agent": {"contextWindowSize": 8192}`, window.Replies(5)...)
	for i := range 5 {
		f.write(fmt.Sprint(i), fmt.Sprintf("head of %d\n", i)+strings.Repeat("A line of twenty b.\n", 2000))
		calls = append(calls, "read_file", fmt.Sprintf(`{"path":"%d"}`, i))
	}
	window.Script = []modeltest.Reply{modeltest.Call(calls...), done}
	f.send("read them")
	end, sent := await[protocol.RunEnded](f), f.model.LastRequest().Raw
	if tally := window.Tally(); end.Status != protocol.Finished || tally.Refusals+tally.Summaries > 0 || strings.Count(sent, "head of ") != 5 || strings.Count(sent, "offset=") != 5 {
		t.Errorf("%+v, %+v: %s", end, tally, sent)
	}
}
