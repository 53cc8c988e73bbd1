package usertools

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"time"

	"osagent/backend/internal/program"
)

//go:embed node/*.mjs
var hostFiles embed.FS

// loadLimit is how long a module may take to be imported.
var loadLimit = 10 * time.Second

var errNoNode = errors.New("it needs Node.js 18 or later, and node was not found on PATH; install that, or give the tool a manifest with a command")

// nodeRequest describes the tool in Entry or, with Arguments, calls it.
type nodeRequest struct {
	Entry     string          `json:"entry"`
	Workspace string          `json:"workspace,omitempty"`
	Arguments json.RawMessage `json:"arguments,omitempty"`
}

type nodeReply struct {
	Schema json.RawMessage
	Result string
	Error  *string
	// Syntax means that the error may be one of syntax, whose line the import does not tell.
	Syntax bool
}

// askNode runs a Node of its own for one request, so that no tool can harm another. It starts
// in the tool's folder, since a version manager would choose the program by files in the workspace.
func askNode(ctx context.Context, scratch string, run program.Program, request nodeRequest) (reply nodeReply, err error) {
	node, err := exec.LookPath("node")
	if err != nil {
		return reply, errNoNode
	}
	temp, err := os.MkdirTemp(scratch, "osagent-tool-")
	if err != nil {
		return reply, err
	}
	defer os.RemoveAll(temp)
	if err := os.CopyFS(temp, hostFiles); err != nil {
		return reply, err
	}
	run.Argv, run.Folder, run.Merged = []string{node, filepath.Join(temp, "node", "host.mjs")}, filepath.Dir(request.Entry), true
	if run.Input, err = json.Marshal(request); err != nil {
		return reply, err
	}
	ended, err := run.Run(ctx)
	if err != nil {
		return reply, err
	}
	data, err := readSmall(filepath.Join(temp, "node", "reply.json"), program.MostOutput)
	if errors.Is(err, fs.ErrNotExist) {
		return reply, errors.New("it ended Node without a result, with " + ended.Complaint())
	} else if err != nil {
		return reply, fmt.Errorf("its result cannot be used: %w", err)
	}
	if err := json.Unmarshal(data, &reply); err != nil || reply.Error == nil {
		return reply, err
	}
	if reply.Syntax && request.Arguments == nil {
		run.Argv = []string{node, "--check", request.Entry}
		checked, _ := run.Run(ctx) // without the line, the error still stands
		if line := regexp.MustCompile(`(?m)^.*\.[cm]?js:(\d+)\r?$`).FindStringSubmatch(checked.Errors); line != nil {
			*reply.Error += fmt.Sprintf(" (%s, line %s)", filepath.Base(request.Entry), line[1])
		}
	}
	return reply, errors.New(*reply.Error)
}
