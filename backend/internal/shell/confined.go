package shell

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"osagent/backend/internal/sandbox"
	"osagent/backend/internal/shellrules"
)

// Confined is a Shell as the tools want it. Each call takes a fresh view of the rights.
type Confined struct {
	Shell *Shell
	// Rights returns the policy, and whether it holds for this call only.
	Rights func() (policy sandbox.Policy, passing bool)
}

// Run runs a command, and adds to its output what the model would not expect of a shell.
// A running sandbox cannot be widened, so passing rights get a throw-away one.
func (c Confined) Run(ctx context.Context, command string, output io.Writer) (int, error) {
	policy, passing := c.Rights()
	view, err := policy.View()
	if err != nil {
		return 0, err
	}
	shell := c.Shell
	if passing {
		shell = shell.Fork(true)
		defer shell.Close()
	}
	lines := &lineTracker{Writer: output}
	outcome, err := shell.Run(ctx, view, command, lines)
	if outcome.Earlier != "" {
		lines.note("[Background jobs wrote this before the command:]\n" + outcome.Earlier)
	}
	if outcome.Restarted {
		lines.note("[The shell was restarted before this command. Unexported variables, and anything started by &, are gone.]")
	}
	if outcome.Ended && err == nil {
		lines.note("[That ended the shell and its jobs, so any cd or export in it is lost.]")
	} else if passing && shell.Busy() {
		lines.note("[What it left running was stopped. Set background for a job.]")
	}
	if outcome.Moved {
		lines.note("[Current folder, for all tools: " + cmp.Or(c.Shell.Folder(), policy.Workspace) + "]")
	}
	return outcome.ExitCode, err
}

// Exec runs one program in the current folder, in a sandbox of its own, so that calls can
// overlap. It has none of the shell's exports, which could make it another program.
func (c Confined) Exec(ctx context.Context, argv []string, output io.Writer) (int, error) {
	view, err := c.View()
	if err != nil {
		return 0, err
	}
	shell := &Shell{dialect: c.Shell.dialect, start: c.Shell.Folder()}
	defer shell.Close()
	outcome, err := shell.Run(ctx, view, shell.dialect.call(argv), output)
	return outcome.ExitCode, err
}

// Reading returns one that can also read a real path, which confined reads or the private /tmp may cover.
func (c Confined) Reading(path string) Confined {
	return Confined{c.Shell, func() (sandbox.Policy, bool) {
		policy, passing := c.Rights()
		policy.Readable = append(slices.Clip(policy.Readable), path)
		return policy, passing
	}}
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

// View applies the rights, with relative names starting where the shell is.
func (c Confined) View() (sandbox.View, error) {
	policy, _ := c.Rights()
	view, err := policy.View()
	if folder := c.Shell.Folder(); filepath.IsAbs(folder) { // PowerShell can also be in the registry
		view = view.In(folder)
	}
	return view, err
}

// Place says where the next command would run.
func (c Confined) Place() shellrules.Place {
	policy, _ := c.Rights()
	return c.Shell.Place(policy)
}

// Place says where the next command would run under a policy.
func (s *Shell) Place(policy sandbox.Policy) shellrules.Place {
	place := shellrules.Place{Home: policy.Home, Folder: cmp.Or(s.Folder(), policy.Workspace)}
	place.Defined, place.ChangedPath = s.Definitions()
	return place
}

// Hint implements bash.Options.Hint.
func (c Confined) Hint(output string) string {
	view, err := c.View()
	if err != nil {
		return ""
	}
	return view.Hint(output)
}
