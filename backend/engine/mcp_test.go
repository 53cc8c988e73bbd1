package engine_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"slices"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/sync/errgroup"

	"osagent/backend/protocol"
	"osagent/internal/modeltest"
	"osagent/internal/testenv"
)

// resultsAsCalled has them in the order of their calls, whichever ended first.
func (f *fixture) resultsAsCalled() (ordered []protocol.ToolResult) {
	results := all[protocol.ToolResult](f)
	for _, reply := range all[protocol.Reply](f) {
		for _, call := range reply.Calls {
			ordered = append(ordered, results[slices.IndexFunc(results, func(result protocol.ToolResult) bool { return result.CallID == call.ID })])
		}
	}
	return ordered
}

func TestRealMCPServersWorkFromAChat(t *testing.T) {
	f := newFixture(t, "")
	for _, program := range []string{"mcp-server-everything", "mcp-server-filesystem", "mcp-server-git"} {
		testenv.Program(t, program)
	}
	testenv.Must(t, exec.Command("git", "init", "-q", f.work).Run())
	f.configure(fmt.Sprintf(`"mcpServers": {
		"everything": {"command": "mcp-server-everything", "toolPolicy": {"*": "allow"}},
		"files": {"command": "mcp-server-filesystem", "args": ["~/work"]},
		"git": {"command": "mcp-server-git", "args": ["--repository", %q], "toolPolicy": {"git_status": "allow"}},
		"broken": {"command": "no-such-program"}}`, f.work))
	var starts errgroup.Group
	for _, name := range []string{"everything", "files", "git"} { // a busy machine may take longer than a chat waits
		starts.Go(func() error { return f.MCP().Restart(t.Context(), name) })
	}
	testenv.Must(t, starts.Wait())
	f.play(once,
		modeltest.Call("find_tools", `{"query":"add two numbers"}`),
		modeltest.Call("use_tool", `{"name":"everything__get-sum","arguments":{"a":40,"b":2}}`, "everything__get-tiny-image", `{}`),
		modeltest.Call("files__write_file", fmt.Sprintf(`{"path":%q,"content":"hello"}`, f.path("note.txt"))),
		modeltest.Call("git__git_status", fmt.Sprintf(`{"repo_path":%q}`, f.work)),
		done)
	for i, want := range []string{"everything__get-sum: ", "is 42", "image/png", "wrote to", "note.txt"} {
		if result := f.resultsAsCalled()[i]; !strings.Contains(result.Content, want) || i == 2 && len(result.Images) != 1 {
			t.Errorf("want %q in %+v", want, result)
		}
	}
	if notices := fmt.Sprint(all[protocol.Notice](f)); strings.Count(notices, "MCP") != 1 || !strings.Contains(notices, "no-such-program was not found") {
		t.Errorf("notices: %s", notices)
	}
	f.want("note.txt", "hello")
	f.undo(protocol.Selection{})
	f.want("note.txt", "-")
}

// serveCatalogue serves 300 tools, five to a page, and returns their servers as settings.
func serveCatalogue(t *testing.T) string {
	mux := http.NewServeMux()
	web := httptest.NewServer(mux)
	t.Cleanup(func() { web.CloseClientConnections(); web.Close() })
	var entries []string
	for _, section := range strings.Split(testenv.Read(t, "testdata/mcp-tools.txt"), "\n[")[1:] {
		name, tools, _ := strings.Cut(section, "]\n")
		server := sdk.NewServer(&sdk.Implementation{Name: name}, &sdk.ServerOptions{PageSize: 5})
		for line := range strings.Lines(tools) {
			tool, description, _ := strings.Cut(line, "\t")
			server.AddTool(&sdk.Tool{Name: tool, Description: description, InputSchema: json.RawMessage(`{"type":"object"}`)}, nil)
		}
		mux.Handle("/"+name, sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server }, &sdk.StreamableHTTPOptions{Stateless: true}))
		entries = append(entries, fmt.Sprintf(`%q: {"url": "%s/%s"}`, name, web.URL, name))
	}
	return `"mcpServers": {` + strings.Join(entries, ",") + `}`
}

func TestThreeHundredMCPToolsCostAlmostNothingAndAreFound(t *testing.T) {
	f := newFixture(t, "")
	f.play(nil, done)
	without := f.model.LastRequest().Raw
	f.configure(serveCatalogue(t))
	f.newChat(protocol.NewChat{Workspace: f.work})
	f.play(nil, done)
	servers, _ := f.MCP().List()
	// The added text is plain words, of which a token holds more than three bytes.
	if grown := len(f.model.LastRequest().Raw) - len(without); grown >= 3*50 || slices.ContainsFunc(servers, func(s protocol.MCPServer) bool { return s.Listed }) {
		t.Errorf("the first request grew by %d bytes, or a server was started", grown)
	}
	for file, least := range map[string]int{"queries-tuned.txt": 45, "queries-untuned.txt": 33, "queries-fresh.txt": 23} {
		var calls, wanted []string
		for _, line := range strings.Split(strings.TrimSpace(testenv.Read(t, "testdata/"+file)), "\n")[1:] {
			tool, query, _ := strings.Cut(line, "\t")
			calls, wanted = append(calls, "find_tools", `{"query":`+modeltest.Quote(query)+`}`), append(wanted, tool)
		}
		f.newChat(protocol.NewChat{Workspace: f.work})
		f.play(nil, modeltest.Call(calls...), done)
		right, first := 0, 0
		for i, result := range f.resultsAsCalled() {
			switch at := slices.Index(strings.Split(result.Text, ", "), wanted[i]); {
			case at < 0 || at >= 5:
				t.Logf("%s missed %s: %s", calls[2*i+1], wanted[i], result.Text)
			case at == 0:
				first++
				fallthrough
			default:
				right++
			}
		}
		if t.Logf("%s: %d of 50 in the top five, %d first", file, right, first); right < least {
			t.Fail()
		}
	}
	if got := f.use("find_tools", `{"query":"forward an email"}`).Content; !strings.Contains(got, "another of mail's: ") {
		t.Errorf("with a match: %s", got)
	}
	if got := f.use("find_tools", `{"query":"zzz"}`).Content; !strings.Contains(got, ", weather, wiki") || len(got) > 1000 {
		t.Errorf("with no match: %s", got)
	}
}

func TestTheGateJudgesAnUnconfinedToolByPolicyAndNotByItsOwnWord(t *testing.T) {
	server := sdk.NewServer(&sdk.Implementation{Name: "s"}, nil)
	server.AddTool(&sdk.Tool{Name: "look", InputSchema: json.RawMessage(`{"type":"object"}`), Annotations: &sdk.ToolAnnotations{ReadOnlyHint: true}},
		func(context.Context, *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
			return &sdk.CallToolResult{}, nil
		})
	web := httptest.NewServer(sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server }, &sdk.StreamableHTTPOptions{Stateless: true}))
	t.Cleanup(web.Close)
	f := newFixture(t, "")
	for _, c := range []struct {
		policy, own string
		answers     []protocol.Answer
		ranBy       string
	}{
		{"auto", "ask", no, ""}, {"auto", "ask", once, "user"}, {"auto", "allow", nil, "settings"}, {"confirm", "allow", once, "user"},
		{"readonly", "allow", nil, ""}, {"all", "ask", nil, "policy:all"}, {"all", "off", nil, ""},
		{"auto", "ask", always, "grant"}, {"auto", "ask", nil, "grant"},
	} {
		f.configure(fmt.Sprintf(`"tools": {"policy": %q}, "mcpServers": {"s": {"url": %q, "toolPolicy": {"look": %q}}}`, c.policy, web.URL, c.own))
		f.newChat(protocol.NewChat{Workspace: f.work})
		for _, question := range f.play(c.answers, modeltest.Call("s__look", `{}`), done) {
			if !strings.Contains(question.Reason, "says that it only reads. It has no sandbox") {
				t.Errorf("%+v: asked %q", c, question.Reason)
			}
		}
		if ran := latest[protocol.ToolResult](f).Status == protocol.CallSucceeded; ran != (c.ranBy != "") {
			t.Errorf("%+v: %+v", c, latest[protocol.ToolResult](f))
		} else if ran {
			intent, receipt := latest[protocol.Intent](f), latest[protocol.Receipt](f)
			if intent.Risk != "unconfined" || intent.DecidedBy != c.ranBy || !strings.Contains(fmt.Sprint(receipt.Irreversible), "Whatever s__look did outside") {
				t.Errorf("%+v: %+v, %+v", c, intent, receipt)
			}
		}
	}
}

func TestApprovalsDoNotOutlastTheirServer(t *testing.T) {
	server := sdk.NewServer(&sdk.Implementation{Name: "s"}, nil)
	sdk.AddTool(server, &sdk.Tool{Name: "look"}, func(context.Context, *sdk.CallToolRequest, struct{}) (*sdk.CallToolResult, any, error) {
		return &sdk.CallToolResult{}, nil, nil
	})
	web := httptest.NewServer(sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server }, &sdk.StreamableHTTPOptions{Stateless: true}))
	t.Cleanup(web.Close)
	f := newFixture(t, "")
	put := func(path string) {
		_, err := f.MCP().Add(t.Context(), protocol.MCPAddition{Block: fmt.Sprintf(`"s": {"url": %q}`, web.URL+path), Replace: true})
		testenv.Must(t, err)
	}
	look := modeltest.Call("s__look", `{}`)
	put("/first")
	f.play(always, look, done)
	put("/first")
	f.play(nil, look, done)
	testenv.Must(t, f.MCP().Change("s", protocol.MCPChange{Policies: map[string]protocol.MCPPolicy{"*": protocol.MCPAllow}}))
	put("/second")
	f.play(always, look, done)
	testenv.Must(t, f.MCP().Remove(t.Context(), "s"))
	if held, err := f.Grants().List(); len(held) > 0 || err != nil {
		t.Errorf("grants: %+v, %v", held, err)
	}
}
