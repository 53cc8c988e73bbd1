package tools_test

import (
	"context"
	"encoding/json"
	"strings"
	"testing"

	"osagent/backend/agent"
	"osagent/backend/internal/tooltest"
	"osagent/backend/tools"
	"osagent/internal/modeltest"
	"osagent/internal/testenv"
)

func TestAKitKeepsToItsFolders(t *testing.T) {
	w := tooltest.New(t)
	w.Touch("../extra/a", "../.osagent/config.json", "../private/b")
	kit, err := tools.Open(tools.Options{Folder: w.Workspace, Writable: []string{w.Path("../extra")}, ConfineReads: true})
	testenv.Must(t, err)
	w.Tools = kit.General()
	w.Call("bash", `{"command":"echo new > ../extra/a; echo kept > /tmp/c; cat ../extra/a /tmp/c"}`).Says("new\nkept")
	w.Call("read_file", `{"path":"../private/b"}`).Fails("outside")
	w.Call("read_file", `{"path":"../.osagent/config.json"}`).Fails("hidden")
	testenv.Must(t, kit.Close())

	for want, options := range map[string]tools.Options{
		"not a folder":       {Folder: w.Path("absent")},
		"past its caps":      {Folder: w.Workspace, MemoryDir: w.Path("notes")},
		"OSagent's own data": {Folder: string(w.Data)},
	} {
		if _, err := tools.Open(options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: %v", options, err)
		}
	}
}

func TestOnlyInstallsAreConfirmed(t *testing.T) {
	kit, err := tools.Open(tools.Options{Folder: tooltest.New(t).Workspace})
	testenv.Must(t, err)
	defer func() { _ = kit.Close() }()
	hook := kit.ConfirmInstalls(func(_ context.Context, command string) (bool, error) { return command == "npm i wanted", nil })
	for command, blocked := range map[string]bool{
		"ls && npm install x": true, "python3 -m pip install x": true, "sudo apt-get install -y x": true, "brew install x": true, "cargo add x": true,
		"npm i wanted": false, "echo npm install": false, "git pull": false, "npm test": false,
	} {
		verdict, err := hook(t.Context(), agent.Call{Name: "bash", Arguments: json.RawMessage(`{"command":` + modeltest.Quote(command) + `}`)})
		if err != nil || (verdict.Block != "") != blocked {
			t.Errorf("%s: %+v, %v", command, verdict, err)
		}
	}
}
