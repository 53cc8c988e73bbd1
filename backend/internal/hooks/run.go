package hooks

import (
	"bytes"
	"context"
	"encoding/json"
	"os/exec"
	"runtime"
	"time"

	"osagent/backend/internal/program"
	"osagent/backend/protocol"
	"osagent/internal/datadir"
)

// input is what a hook reads, as one line of JSON.
type input struct {
	Event     string `json:"event"`
	Chat      string `json:"chat"`
	Workspace string `json:"workspace"`

	ToolName   string          `json:"toolName,omitempty"`
	ToolCallID string          `json:"toolCallId,omitempty"`
	Arguments  json.RawMessage `json:"arguments,omitempty"`
	Result     *string         `json:"result,omitempty"`

	Turn   int    `json:"turn,omitempty"`
	Prompt string `json:"prompt,omitempty"`
	Answer string `json:"answer,omitempty"`
	Status string `json:"status,omitempty"`

	Messages     int             `json:"messages,omitempty"`
	Usage        *protocol.Usage `json:"usage,omitempty"`
	TokensBefore int             `json:"tokensBefore,omitempty"`
	TokensAfter  int             `json:"tokensAfter,omitempty"`

	DurationSeconds *float64 `json:"durationSeconds,omitempty"`
	Error           string   `json:"error,omitempty"`
}

// run starts the hook in the data folder. In the workspace it could pick up code that the model wrote.
func (h Hook) run(ctx context.Context, dir datadir.Dir, in input) (program.Ended, error) {
	argv := h.argv
	if argv == nil {
		argv = shellFor(runtime.GOOS, exec.LookPath, h.Command)
	}
	line, err := encode(in)
	if err != nil {
		return program.Ended{}, err
	}
	return program.Program{Argv: argv, Folder: string(dir), Workspace: in.Workspace, Input: line, Limit: time.Duration(h.TimeoutSeconds) * time.Second}.Run(ctx)
}

// encode leaves > and & as they are, for grep to find.
func encode[Value any](value Value) ([]byte, error) {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return line.Bytes(), err
}

func shellFor(system string, find func(string) (string, error), command string) []string {
	if system != "windows" {
		return []string{"bash", "--noprofile", "--norc", "-c", command}
	}
	shell := "pwsh"
	if _, err := find(shell); err != nil {
		shell = "powershell"
	}
	return []string{shell, "-NoLogo", "-NoProfile", "-NonInteractive", "-Command", command}
}
