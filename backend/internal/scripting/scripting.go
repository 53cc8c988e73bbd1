// Package scripting has what the script tool shares with the commands that call it for the user.
package scripting

import (
	"errors"
	"os/exec"
	"runtime"

	"osagent/backend/protocol"
)

// ToolName is the script tool's.
const ToolName = "script"

// Input is the tool's arguments. It has either Code or a Path.
type Input struct {
	Language string   `json:"language" jsonschema:"python or lua"`
	Code     string   `json:"code,omitempty"`
	Path     string   `json:"path,omitempty" jsonschema:"a file to run instead of code"`
	Args     []string `json:"args,omitempty"`
	Timeout  int      `json:"timeout,omitempty" jsonschema:"seconds, default 30"`
	Needs    []string `json:"needs,omitempty" jsonschema:"network, a folder to write to, or host"`
}

// Languages says what runs each language of the script tool.
func Languages() []protocol.ScriptLanguage {
	python := protocol.ScriptLanguage{Name: "python"}
	var err error
	if python.Program, err = Python(); err != nil {
		python.Problem = err.Error()
	}
	return []protocol.ScriptLanguage{python, {Name: "lua"}}
}

// Python returns the program that runs scripts in Python.
func Python() (string, error) { return findPython(runtime.GOOS, exec.LookPath) }

func findPython(system string, find func(string) (string, error)) (string, error) {
	names := []string{"python3", "python"}
	if system == "windows" { // where python3 is often only a link to the store
		names = []string{"py", "python", "python3"}
	}
	for _, name := range names {
		if path, err := find(name); err == nil {
			return path, nil
		}
	}
	return "", errors.New("no Python was found on PATH; install Python 3, or use Lua, which is built in")
}
