package mcp

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"osagent/backend/agent"
	"osagent/backend/internal/toolbox"
	"osagent/backend/protocol"
	"osagent/internal/datadir"
	"osagent/internal/modeltest"
	"osagent/internal/testenv"
)

func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == "unruly" {
		serveUnruly()
		return
	}
	_ = os.Setenv("GORACE", "atexit_sleep_ms=0")
	_ = os.Setenv("OSAGENT_KEYRING", "off")
	os.Exit(m.Run())
}

// serveUnruly is a stdio server that prints banners, lists its tools in pages, and does as it is told.
func serveUnruly() {
	fmt.Println("Welcome! Your key is", os.Getenv("API_KEY"))
	if child := strings.Fields(os.Getenv("CHILD")); len(child) > 0 {
		_ = exec.Command(child[0], child[1:]...).Start()
	}
	pages := map[string]string{
		"":  `{"tools":[{"name":"do","inputSchema":{"type":"object"},"annotations":{"readOnlyHint":true}},{"name":"a.b"}],"nextCursor":"2"}`,
		"2": `{"tools":[{"name":"a_b"},{"name":"bash"},{"name":"do"}],"nextCursor":"2"}`,
	}
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		var request struct {
			ID     json.RawMessage
			Method string
			Params struct {
				Cursor, Name string
				Arguments    struct{ What string }
			}
		}
		if _ = json.Unmarshal(lines.Bytes(), &request); request.ID == nil {
			continue
		}
		text := func(text string) string { return `{"content":[{"type":"text","text":` + modeltest.Quote(text) + `}]}` }
		result := text(request.Params.Name + " " + strconv.Itoa(os.Getpid()))
		switch request.Method + request.Params.Arguments.What {
		case "initialize":
			result = `{"protocolVersion":"2025-06-18","capabilities":{"tools":{"listChanged":true}},"serverInfo":{"name":"unruly","version":"1"}}`
		case "tools/list":
			result = pages[request.Params.Cursor]
		case "tools/callcrash":
			fmt.Fprintln(os.Stderr, "Error: out of cheese\n    at main")
			os.Exit(3)
		case "tools/callhang":
			continue
		case "tools/callgrow":
			pages["2"] = `{"tools":[{"name":"later"}]}`
			fmt.Println(`{"jsonrpc":"2.0","method":"notifications/tools/list_changed"}`)
		case "tools/callenv":
			result = text(strings.Join(os.Environ(), " "))
		case "tools/callhuge":
			result = text("first " + strings.Repeat("é\n", 100_000) + " last")
		case "tools/callfail":
			result = `{"isError":true,"content":[{"type":"text","text":"no such thing"}]}`
		case "tools/callimage":
			var picture bytes.Buffer
			_ = png.Encode(&picture, image.NewGray(image.Rect(0, 0, 4, 4)))
			data, _ := json.Marshal(picture.Bytes())
			result = `{"content":[{"type":"image","mimeType":"image/png","data":` + string(data) + `}]}`
		}
		fmt.Printf(`{"jsonrpc":"2.0","id":%s,"result":%s}`+"\n", request.ID, result)
	}
}

// unruly returns an entry that runs serveUnruly, with more of its keys.
func unruly(more string) string {
	program, _ := os.Executable()
	return `{"command":` + modeltest.Quote(program) + `,"args":["unruly"],` + more + `}`
}

// greeter is a server with one tool, hello.
func greeter() *sdk.Server {
	server := sdk.NewServer(&sdk.Implementation{Name: "greeter"}, nil)
	sdk.AddTool(server, &sdk.Tool{Name: "hello"}, func(context.Context, *sdk.CallToolRequest, struct{}) (*sdk.CallToolResult, any, error) {
		return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: "hello there"}}}, nil, nil
	})
	return server
}

type fixture struct {
	t *testing.T
	*Pool
	dir    datadir.Dir
	browse func(address string)
}

func newFixture(t *testing.T, entries string) *fixture {
	f := &fixture{t: t, dir: testenv.DataDir(t)}
	testenv.SetHome(t, filepath.Dir(string(f.dir)))
	f.configure(entries)
	f.reopen()
	t.Cleanup(func() { f.Close() })
	return f
}

func (f *fixture) configure(entries string) {
	testenv.Write(f.t, f.dir.Config(), "// mine\n"+`{"mcpServers": {`+entries+`}}`)
}

func (f *fixture) reopen() {
	if f.Pool != nil {
		f.Close()
	}
	f.Pool = Open(Options{Dir: f.dir, Changed: func() {}, Browse: func(address string) { f.browse(address) }})
}

func (f *fixture) use() toolbox.Use {
	return toolbox.Use{OutputDir: filepath.Join(string(f.dir), "output"), MaxOutput: 2000, Waiting: func(string) {}}
}

// names returns those of the tools, and the problems, each joined by spaces.
func (f *fixture) names() (names, problems string) {
	tools, sentences := f.Tools(f.t.Context(), f.use())
	for _, tool := range tools {
		names += " " + tool.Spec().Name
	}
	return strings.TrimSpace(names), strings.Join(sentences, " ")
}

// try calls a tool as a chat's run does, past the gate.
func (f *fixture) try(ctx context.Context, server, tool, what string) agent.Result {
	e, err := f.find(server)
	if err != nil {
		return agent.Fail(err.Error())
	}
	return f.run(ctx, e, tool, json.RawMessage(`{"what":"`+what+`"}`), io.Discard, f.use())
}

func (f *fixture) do(what string) agent.Result { return f.try(f.t.Context(), "s", "do", what) }

func (f *fixture) hello() agent.Result {
	e, err := f.find("s")
	testenv.Must(f.t, err)
	return f.run(f.t.Context(), e, "hello", json.RawMessage(`{}`), io.Discard, f.use())
}

func (f *fixture) server() protocol.MCPServer {
	server, err := f.Get("s")
	testenv.Must(f.t, err)
	return server
}

func (f *fixture) logged() string {
	log, err := f.Log("s")
	testenv.Must(f.t, err)
	return log.Text
}

// has checks text for each part, or for its absence if it starts with "!".
func has[Text any](t *testing.T, value Text, parts ...string) {
	t.Helper()
	text := fmt.Sprintf("%+v", value)
	if i := slices.IndexFunc(parts, func(part string) bool {
		part, absent := strings.CutPrefix(part, "!")
		return strings.Contains(text, part) == absent
	}); i >= 0 {
		t.Errorf("want %q in %.3000s", parts[i], text)
	}
}
