package mcp

import (
	"strings"
	"testing"

	"osagent/backend/protocol"
	"osagent/internal/testenv"
)

var blocks = []string{
	"{\n\u00a0\u00a0" + `"s": {"command": "run", "args": ["x", "8"]}}`,
	`{"mcpServers": {"s": {"command": "run", "args": ["x", 8]}}, "theme": "dark"}`,
	"\ufeff{\r\n  // mine\r\n  \"mcpServers\": {\"s\": {\"command\": \"run\", \"args\": [\"x\", \"8\",],},}\r\n}",
	"```json\n" + `{"servers": {"s": {"type": "stdio", "command": "run", "args": ["x", "8"]}}, "inputs": []}` + "\n```",
	`{"mcp": {"servers": {"s": {"command": "run", "args": ["x", "8"]}}}}`,
	`"mcpServers": {"s": {"command": "run", "args": ["x", "8"], "alwaysAllow": ["*"], "toolPolicy": {"*": "allow"}}}`,
	`"s": {"command": "run", "args": ["x", "8"]},`,
}

func TestBlocksFromOtherAppsAreTakenButAllowNothing(t *testing.T) {
	for _, block := range blocks {
		f := newFixture(t, "")
		_, err := f.Add(t.Context(), protocol.MCPAddition{Block: block})
		testenv.Must(t, err)
		has(t, f.server(), "Target:run x 8 ", "State:idle", "Policy:ask")
	}
}

func TestABadBlockAddsNothing(t *testing.T) {
	f := newFixture(t, `"s": {"command": "run"}`)
	before := testenv.Read(t, f.dir.Config())
	for block, want := range map[string]string{
		``:                   "there is no server in that",
		`{"a": {"command": `: "not valid JSON",
		`{"command": "run"}`: "needs a name",
		`{“a”: {}}`:          "curly quotation marks",
		`{"a": {"command": "run"}, "b": {"url": "example.com"}}`:                    "b: url must start with",
		`{"S": {"command": "run"}, "A": {"command": "run", "env": {"KEY": "abc"}}}`: "named s already",
		strings.Repeat(" ", LargestBlock+1):                                         "larger than",
	} {
		_, err := f.Add(t.Context(), protocol.MCPAddition{Block: block})
		has(t, err, want)
	}
	has(t, testenv.Read(t, f.dir.Config()), before)
	has(t, testenv.Read(t, f.dir.Secrets()), "!abc")
}

func TestSecretsReachOnlyTheirServer(t *testing.T) {
	t.Setenv("OTHER_TOKEN", "not-for-it")
	t.Setenv("REGION", "north")
	f := newFixture(t, "")
	added, err := f.Add(t.Context(), protocol.MCPAddition{Block: `"s":` + unruly(`"env": {"API_KEY": "hunter-one", "AT": "${REGION}/${NOT_SET:-7}"}`) + `,
		"db": {"command": "run", "args": ["postgres://me:hunter-two@localhost/db", "--token", "hunter-three", "--api-key=hunter-four"]},
		"web": {"url": "https://example.com/mcp?api_key=hunter-five", "headers": {"Authorization": "Bearer hunter-six"}}`})
	testenv.Must(t, err)
	has(t, added, "Secrets:6")
	_, err = f.Add(t.Context(), protocol.MCPAddition{Block: f.server().Block, Replace: true})
	testenv.Must(t, err)
	has(t, f.saved(f.do("env").Content), "API_KEY=hunter-one", "AT=north/7", "!not-for-it")
	list, _ := f.List()
	has(t, list, "!hunter")
	has(t, f.logged(), "Your key is (hidden)")
	has(t, testenv.Read(t, f.dir.Config()), "!hunter")
	for _, server := range list {
		testenv.Must(t, f.Remove(t.Context(), server.Name))
	}
	has(t, testenv.Read(t, f.dir.Secrets()), "!hunter")

	f.configure(`"s": {"command": "run", "env": {"API_KEY": "hunter-by-hand"}}`)
	has(t, f.server(), "!hunter")
	_, err = f.Add(t.Context(), protocol.MCPAddition{Block: f.server().Block, Replace: true})
	testenv.Must(t, err)
	has(t, testenv.Read(t, f.dir.Secrets()), "hunter-by-hand")
}

// saved returns the whole of a result that may have been cut.
func (f *fixture) saved(content string) string {
	if _, rest, cut := strings.Cut(content, " bytes are in "); cut {
		path, _, _ := strings.Cut(rest, "]")
		return testenv.Read(f.t, path)
	}
	return content
}

// Whatever is taken is taken again as it would be saved.
func FuzzBlock(f *testing.F) {
	for _, block := range blocks {
		f.Add(block)
	}
	f.Fuzz(func(t *testing.T, block string) {
		servers, _ := parseBlock(block)
		for _, server := range servers {
			if again, err := parseBlock(`"s":` + string(indented(server, ""))); err != nil || again[0].Command != server.Command {
				t.Errorf("%+v became %+v: %v", server, again, err)
			}
		}
	})
}
