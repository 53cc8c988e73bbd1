package usertools

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"osagent/backend/agent"
	"osagent/backend/internal/toolbox"
	"osagent/backend/model"
	"osagent/backend/protocol"
	"osagent/internal/testenv"
)

func folderWith(t *testing.T, files map[string]string) Folder {
	testenv.Program(t, "node")
	f := Folder{Path: filepath.Join(testenv.Folder(t), "my tools é#"), Reserved: func() []string { return []string{"bash", "read_file"} }}
	for name, text := range files {
		testenv.Write(t, filepath.Join(f.Path, name), text)
	}
	return f
}

func module(name, export, body string) string {
	return `import { Tool, toolFail, resolveAgainstCwd } from "@locailabs/agent-framework";
const tool = new Tool(async (input) => { ` + body + ` }, { type: "function", function: { name: "` + name + `", description: "Does.", parameters: { type: "object", properties: { word: { type: "string" } } } } });
export default ` + export + `;`
}

// call takes one through an agent, which is how a tool is reached.
func call(ctx context.Context, tools []agent.Tool, name, arguments string) (result agent.Result) {
	_, _ = agent.New(agent.Config{
		Tools: tools, Interjections: func() ([]model.Message, error) { return nil, errors.New("enough") },
		OnEvent: func(event agent.Event) {
			if end, ended := event.(agent.ToolEnd); ended {
				result = end.Result
			}
		},
	}).Resume(ctx, []model.Message{{Role: model.User}, {Role: model.Assistant, ToolCalls: []model.ToolCall{{ID: "1", Name: name, Arguments: arguments}}}})
	return result
}

func TestEachLayoutRunsAndEachFailureIsTold(t *testing.T) {
	t.Setenv("OSAGENT_API_KEY", "secret")
	sleep := testenv.UniqueSleep()
	f := folderWith(t, map[string]string{
		"flat.mjs": module("flat", "tool", `console.log("noise"); setInterval(() => {}, 1000);
			if (input.word === "throw") throw new Error("no luck");
			if (input.word === "fail") return toolFail("not today");
			if (input.word === "exit") process.exit(3);
			return resolveAgainstCwd(input.word);`),
		"plugin/manifest.json": "\uFEFF// a comment\r\n" + `{"name": "plugin", "version": "1.0.0", "requires": "0.1.0", "entry": "tool.mjs",}`,
		"plugin/tool.mjs":      module("inner", "{ tool }", `return { twice: (await import("./twice.mjs")).default(input.word) };`),
		"plugin/twice.mjs":     `export default (text) => text + text;`,
		"own/manifest.json":    `{"command": ["sh", "run.sh"], "parameters": {"type": "object", "required": ["word"]}}`,
		"own/run.sh":           `cat; echo "key:$OSAGENT_API_KEY"; echo noise >&2`,
		"sour/manifest.json":   `{"command": ["sh", "-c", "echo why >&2; exit 4"]}`,
		"slow/manifest.json":   `{"command": ["sh", "-c", "` + sleep + ` & wait"], "timeoutSeconds": 1}`,
		"long/manifest.json":   `{"command": ["seq", "9999"]}`,
		"flood/manifest.json":  `{"command": ["head", "-c", "17000000", "/dev/zero"]}`,
	})
	work := testenv.Folder(t)
	testenv.Write(t, filepath.Join(work, "run.sh"), "echo planted")
	tools, broken := f.Load(t.Context(), toolbox.Use{Folder: work, OutputDir: work, MaxOutput: 300})
	if len(broken) > 0 {
		t.Fatalf("broken: %+v", broken)
	}
	for _, c := range []struct {
		tool, word, want string
		status           agent.Status
	}{
		{"flat", "é", filepath.Join(work, "é"), agent.Succeeded},
		{"flat", "throw", "no luck (flat.mjs, line 3)", agent.Failed},
		{"flat", "fail", `{"ok":false,"error":"not today"}`, agent.Failed},
		{"flat", "exit", "exit code 3", agent.Failed},
		{"inner", "ab", `{"twice":"abab"}`, agent.Succeeded},
		{"own", "$(x)", `{"word":"$(x)"}` + "\nkey:", agent.Succeeded},
		{"sour", "", "exit code 4: why", agent.Failed},
		{"slow", "", "time limit of 1 s", agent.Failed},
		{"long", "", "bytes in all in " + work, agent.Succeeded},
		{"flood", "", "more than 16 MB", agent.Failed},
	} {
		result := call(t.Context(), tools, c.tool, `{"word":"`+c.word+`"}`)
		if result.Status != c.status || !strings.Contains(result.Content, c.want) || strings.Contains(result.Content, "secret") || c.status == agent.Succeeded && strings.Contains(result.Content, "noise") {
			t.Errorf("%s %s: %+v", c.tool, c.word, result)
		}
	}
	testenv.WaitGone(t, testenv.Find(t, sleep)...)
}

func TestABrokenToolIsExplainedAndStopsNoOther(t *testing.T) {
	cases := []struct{ file, text, problem string }{
		{"good/manifest.json", `{"command": "true"}`, ""},
		{"syntax.mjs", "\nexport default {{", "(syntax.mjs, line 2)"},
		{"plain.mjs", "export default 1", "must be new Tool"},
		{"lacks.mjs", `import "absent-package"`, "absent-package"},
		{"typed.ts", "", "ends in .mjs"},
		{"empty/readme", "", "has no manifest.json"},
		{"neither/manifest.json", `{}`, `either an "entry"`},
		{"escape/manifest.json", `{"entry": "../plain.mjs"}`, "inside the tool's folder"},
		{"joined/manifest.json", `{"command": "python3 tool.py"}`, "as a list"},
		{"kind/manifest.json", `{"command": "true", "timeoutSeconds": "5"}`, `"timeoutSeconds" must be a whole number`},
		{"list/manifest.json", `{"command": "true", "name": []}`, `"name" cannot be a JSON array`},
		{"blank/manifest.json", "\n", "it is empty"},
		{"schema/manifest.json", `{"command": "true", "parameters": 7}`, "schema"},
		{"spaced/manifest.json", `{"command": "true", "name": "my tool"}`, "letters, digits"},
		{"bash/manifest.json", `{"command": "true"}`, "a built-in tool"},
		{"one/manifest.json", `{"command": "true", "name": "twin"}`, "also that of two"},
		{"two/manifest.json", `{"command": "true", "name": "twin"}`, "also that of one"},
	}
	files, wanted := map[string]string{"_helper.mjs": "", "notes.txt": "", "node_modules/a/b": ""}, map[string]string{}
	for _, c := range cases {
		files[c.file], wanted[strings.Split(c.file, "/")[0]] = c.text, c.problem
	}
	list := folderWith(t, files).List(t.Context())
	for _, tool := range list {
		if want := wanted[tool.File]; !strings.Contains(tool.Problem, want) || (want == "") != (tool.Problem == "") {
			t.Errorf("%s: %q", tool.File, tool.Problem)
		}
	}
	if len(list) != len(cases) {
		t.Errorf("listed %+v", list)
	}
}

func TestAModuleThatCannotBeImportedSaysWhy(t *testing.T) {
	defer func(limit time.Duration) { loadLimit = limit }(loadLimit)
	loadLimit = 50 * time.Millisecond
	f := folderWith(t, map[string]string{"stuck.mjs": "for (;;);"})
	if problem := f.List(t.Context())[0].Problem; !strings.Contains(problem, "importing it timed out") {
		t.Errorf("problem = %q", problem)
	}
	testenv.Write(t, filepath.Join(f.Path, "stuck.mjs"), "// mended")
	t.Setenv("PATH", "")
	if problem := f.List(t.Context())[0].Problem; !strings.Contains(problem, "needs Node.js") {
		t.Errorf("problem = %q", problem)
	}
}

func TestOnlyAToolThatLoadsIsInstalled(t *testing.T) {
	f, source := folderWith(t, nil), filepath.Join(testenv.Folder(t), "mine")
	manifest := filepath.Join(source, manifestName)
	testenv.Write(t, manifest, `{"command": "./run"}`)
	testenv.Write(t, filepath.Join(source, "run"), "#!/bin/sh\n")
	if _, err := f.Add(t.Context(), protocol.NewUserTool{Source: source}); err == nil || !strings.Contains(err.Error(), "not executable") || len(f.Names()) > 0 {
		t.Fatalf("err = %v, with %v", err, f.Names())
	}
	testenv.Must(t, os.Chmod(filepath.Join(source, "run"), 0o755))
	_, err := f.Add(t.Context(), protocol.NewUserTool{Source: manifest})
	testenv.Must(t, err)
	for _, refused := range []protocol.NewUserTool{{Source: source}, {Name: "mine"}, {Name: "../up"}, {Name: "_hidden"}, {}, {Source: "relative.mjs"}} {
		if _, err := f.Add(t.Context(), refused); err == nil {
			t.Errorf("%+v was added", refused)
		}
	}
	for _, name := range []string{"", "..", "absent"} {
		if _, err := f.Remove(t.Context(), name); !errors.Is(err, errNoTool) {
			t.Errorf("removing %q: %v", name, err)
		}
	}
}

func FuzzManifest(f *testing.F) {
	f.Add([]byte(`{"entry": "tool.mjs"} // it`))
	f.Add([]byte(`{"command": ["a"], "parameters": {}, "timeoutSeconds": 5}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := parseManifest(data)
		if err == nil && (len(m.Command) == 0 && !filepath.IsLocal(m.Entry) || m.Parameters != nil && !json.Valid(m.Parameters)) {
			t.Errorf("took %+v", m)
		}
	})
}

func TestAModuleIsImportedAgainOnlyWhenItsOwnFilesChange(t *testing.T) {
	const counting = `import "./_lib/shared.mjs"; (await import("node:fs")).appendFileSync(".imports", "x");`
	f := folderWith(t, map[string]string{"one.mjs": counting + module("one", "tool", ""), "_lib/shared.mjs": ""})
	f.Cache = testenv.Folder(t)
	for _, c := range []struct{ file, text, name, imports string }{
		{".note", "", "one", "x"},
		{"other/manifest.json", `{"command": "true"}`, "one", "x"},
		{"_lib/shared.mjs", "// edited", "one", "xx"},
		{"one.mjs", counting + module("uno", "tool", ""), "uno", "xxx"},
	} {
		testenv.Write(t, filepath.Join(f.Path, c.file), c.text)
		imports.Clear() // as in a new process
		if tool, imported := f.List(t.Context())[0], testenv.Read(t, filepath.Join(f.Path, ".imports")); tool.Name != c.name || imported != c.imports {
			t.Errorf("after %s: %+v, imported %q", c.file, tool, imported)
		}
	}
}
