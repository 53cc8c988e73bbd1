package mcp

import (
	"context"
	"encoding/json"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"osagent/backend/agent"
	"osagent/backend/protocol"
	"osagent/internal/testenv"
)

func TestAServerIsListedOnceAndThenStartsOnlyForACall(t *testing.T) {
	f := newFixture(t, `"s":`+unruly(""))
	if f.Names(); f.server().State != protocol.MCPIdle || f.logged() != "" {
		t.Errorf("it was started: %s", f.logged())
	}
	names, problems := f.names()
	if want := toolName("s", "a.b") + " s__a_b s__bash s__do"; names != want || problems != "" || f.server().State != protocol.MCPRunning {
		t.Errorf("got %q and %q, in %+v", names, problems, f.server())
	}
	f.reopen()
	if again, _ := f.names(); again != names || f.server().State != protocol.MCPIdle {
		t.Errorf("got %q, in %+v", again, f.server())
	}
	has(t, f.do("grow").Content, `"ok":true`)
	testenv.Eventually(t, "the new tool is listed", func() bool { names, _ = f.names(); return strings.Contains(names, "s__later") })
}

func TestTwentyChatsShareOneServerWhichEndsWithItsChild(t *testing.T) {
	sleep := testenv.UniqueSleep()
	f := newFixture(t, `"s":`+unruly(`"env":{"CHILD":"`+sleep+`"}`))
	var chats sync.WaitGroup
	answers := make([]string, 20)
	for i := range answers {
		chats.Go(func() { answers[i] = f.do("").Display.Text })
	}
	chats.Wait()
	children := testenv.Find(t, sleep)
	if len(children) != 1 || strings.Count(strings.Join(answers, ",")+",", answers[0]+",") != 20 {
		t.Fatalf("answers %q, children %v", answers, children)
	}
	server := testenv.ProcessOf(t, strings.TrimPrefix(answers[0], "do "))
	f.Close()
	testenv.WaitGone(t, server, children[0])
}

func TestACrashIsExplainedAndTheNextCallStartsItAgain(t *testing.T) {
	f := newFixture(t, `"s":`+unruly(""))
	first := f.do("").Content
	has(t, f.do("crash").Content, "exited with status 3: Error: out of cheese", "may have had its effect")
	testenv.Eventually(t, "it shows as failed", func() bool { return f.server().State == protocol.MCPFailed })
	second := f.do("")
	if second.Status != agent.Succeeded || second.Content == first || f.server().State != protocol.MCPRunning {
		t.Errorf("got %+v, in %+v", second, f.server())
	}
	has(t, f.logged(), "Welcome!", "out of cheese", "Connected")
}

func TestACallThatHangsEndsAndTheServerGoesOn(t *testing.T) {
	f := newFixture(t, `"s":`+unruly(""))
	first := f.do("").Content
	stopped, stop := context.WithCancel(t.Context())
	go stop()
	has(t, f.try(stopped, "s", "do", "hang").Content, "canceled")
	f.configure(`"s":` + unruly(`"timeoutSeconds":1`))
	has(t, f.do("hang").Content, "did not answer within 1 s")
	f.configure(`"s":` + unruly(""))
	has(t, f.do("").Content, first)
}

func TestBrokenServersAreReportedAndTheRestWork(t *testing.T) {
	f := newFixture(t, `"s":`+unruly("")+`, "absent":{"command":"no-such-program"}, "shape":{"command":"x","args":"y"}, "empty":{},
		"quits":{"command":"sh","args":["-c","echo no licence >&2; exit 2"]}, "unset":{"command":"sh","env":{"A":"${NOT_SET}"}},
		"off":{"command":"no-such-program","disabled":true}, "null":null`)
	names, problems := f.names()
	has(t, names, "s__do")
	has(t, problems, "no-such-program was not found", "args must be a list", "either a command or a url", "status 2: no licence", "NOT_SET is not set", "!server off")
	testenv.Write(t, f.dir.Config(), `{"mcpServers": []}`)
	_, problems = f.names()
	has(t, problems, "must be an object")
}

func TestResults(t *testing.T) {
	f := newFixture(t, `"s":`+unruly(""))
	has(t, f.do("fail"), "Status:error", "no such thing")
	if result := f.do("image"); len(result.Images) != 1 || !strings.Contains(result.Content, ".png") {
		t.Errorf("got %+v", result)
	}
	huge := f.do("huge").Content
	has(t, huge, "first", "last", "Cut. All 300011 bytes are in "+f.use().OutputDir)
	saved, _ := filepath.Glob(filepath.Join(f.use().OutputDir, "*.txt"))
	if len(huge) > f.use().MaxOutput || !json.Valid([]byte(huge)) || len(testenv.Read(t, saved[0])) != 300011 {
		t.Errorf("%d bytes, and %v", len(huge), saved)
	}
	has(t, convert(&sdk.CallToolResult{StructuredContent: map[string]int{"a": 1}}, f.use()).Content, `{"ok":true,"data":{"a":1}}`)
}

func TestPoliciesFilterToolsAndOutlastAnEdit(t *testing.T) {
	f := newFixture(t, `"s":`+unruly(`"disabledTools":["bash"]`))
	f.names()
	has(t, f.Change("s", protocol.MCPChange{Policies: map[string]protocol.MCPPolicy{"doo": protocol.MCPOff}}), `no tool "doo"`)
	testenv.Must(t, f.Change("s", protocol.MCPChange{Policies: map[string]protocol.MCPPolicy{"a*": protocol.MCPOff, "a_b": protocol.MCPAllow}}))
	_, err := f.Add(t.Context(), protocol.MCPAddition{Block: f.server().Block, Replace: true})
	testenv.Must(t, err)
	if names, _ := f.names(); names != "s__a_b s__do" {
		t.Errorf("got %q", names)
	}
	has(t, f.try(t.Context(), "s", "bash", "").Content, "switched off")

	running := testenv.ProcessOf(t, strings.TrimPrefix(f.do("").Display.Text, "do "))
	testenv.Must(t, f.Change("s", protocol.MCPChange{Enabled: new(false)}))
	testenv.WaitGone(t, running)
	has(t, f.do("").Content, "switched off")
	has(t, testenv.Read(t, f.dir.Config()), "// mine")
}

func TestFaultySchemasStillMakeTools(t *testing.T) {
	for written, kept := range map[string]string{
		`null`:                                   `{"type":"object"}`,
		`{"properties":{"a":{"pattern":"\\S"}}}`: `"pattern"`,
		`{"$schema":"http://json-schema.org/draft-04/schema#"}`:                              `draft-07`,
		`{"properties":{"a":{"type":"string","pattern":"(?<!x)y"}},"required":["a"]}`:        `{"properties":{"a":{"type":"string"}},"required":["a"],"type":"object"}`,
		`{"properties":{"a":{"type":"number","exclusiveMinimum":true,"required":true}}}`:     `{"a":{"type":"number"}}`,
		`{"properties":{"a":{"$ref":"https://example.com/a.json","description":"A thing"}}}`: `{"a":{"description":"A thing"}}`,
	} {
		tool := &sdk.Tool{Name: "t"}
		testenv.Must(t, json.Unmarshal([]byte(written), &tool.InputSchema))
		has(t, string(listed(tool).Schema), kept)
	}
	has(t, listed(&sdk.Tool{InputSchema: map[string]any{"description": strings.Repeat("x", largestSchema)}}).Problem, "larger than")
}

func TestNamesNeverClash(t *testing.T) {
	seen := map[string]bool{}
	for _, server := range []string{"a", "a_", "a__b", "a b", "a.b", "a_b", "1", "mcp1", "日本", "中国", strings.Repeat("s", 90)} {
		for _, tool := range []string{"c", "_c", "b__c", "c.d", "c/d", "c_d", "é", strings.Repeat("t", 70), strings.Repeat("t", 71)} {
			name := toolName(server, tool)
			if seen[name] || len(name) > 64 || plainName(name) != name || !strings.Contains(name, "__") {
				t.Errorf("%q of %q is %q", tool, server, name)
			}
			seen[name] = true
		}
	}
}
