package shell

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"osagent/backend/internal/sandbox"
)

// Confined is a Shell under one policy, as the tools want it: a bash.Shell, and a
// files.FS whose relative names start where the shell is. Each call takes a fresh view.
type Confined struct {
	Shell  *Shell
	Policy sandbox.Policy
}

// Run runs a command, and adds to its output what the model would not expect of a shell.
func (c Confined) Run(ctx context.Context, command string, output io.Writer) (int, error) {
	view, err := c.Policy.View()
	if err != nil {
		return 0, err
	}
	lines := &lineTracker{Writer: output}
	outcome, err := c.Shell.Run(ctx, view, command, lines)
	if outcome.Earlier != "" {
		lines.note("[Background jobs wrote this before the command:]\n" + outcome.Earlier)
	}
	if outcome.Restarted {
		lines.note("[The shell was restarted before this command. Earlier background jobs and unexported variables are gone.]")
	}
	if outcome.Ended && err == nil {
		lines.note("[That ended the shell and its jobs, so any cd or export in it is lost.]")
	}
	if outcome.Moved {
		lines.note("[Current folder, for all tools: " + cmp.Or(c.Shell.Folder(), c.Policy.Workspace) + "]")
	}
	return outcome.ExitCode, err
}

type lineTracker struct {
	io.Writer
	midLine bool
}

func (l *lineTracker) Write(data []byte) (int, error) {
	l.midLine = len(data) > 0 && data[len(data)-1] != '\n'
	return l.Writer.Write(data)
}

func (l *lineTracker) note(text string) {
	if l.midLine {
		text = "\n" + text
	}
	_, _ = fmt.Fprintln(l, strings.TrimRight(text, "\n"))
}

// Files returns the file system with relative names starting where the shell is.
func (c Confined) Files() sandbox.FS {
	return func() (sandbox.View, error) {
		view, err := c.Policy.View()
		if folder := c.Shell.Folder(); filepath.IsAbs(folder) { // PowerShell can also be in the registry
			view = view.In(folder)
		}
		return view, err
	}
}
