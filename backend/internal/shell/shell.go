// Package shell keeps one shell running for a chat, inside its sandbox.
package shell

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
	"sync"

	"osagent/backend/internal/sandbox"
)

// Shell runs commands one after another in the same process, so that its folder,
// variables and functions carry over. It starts on first use.
type Shell struct {
	dialect dialect
	// folderFile keeps the current folder for the chat's next process. It is
	// missing while the shell has never moved.
	folderFile string

	mutex   sync.Mutex
	process *process
	view    sandbox.View
	// state is a script that gives a new process the last one's exports and functions.
	state string
}

// Outcome is how a command ended, and what else became of the shell.
type Outcome struct {
	ExitCode int
	// Earlier is the latest of what background jobs wrote since the last command.
	Earlier string
	// Restarted means that a running shell had to be replaced before the command.
	Restarted bool
	// Ended means that the shell did not outlive the command.
	Ended bool
	// Moved means that the current folder has changed.
	Moved bool
}

// New returns a shell: PowerShell on Windows, and bash elsewhere.
func New(folderFile string) *Shell {
	if runtime.GOOS == "windows" {
		return &Shell{dialect: powerShell{}, folderFile: folderFile}
	}
	return &Shell{dialect: bash{}, folderFile: folderFile}
}

// Folder returns the current folder as commands see it, or "" for the workspace.
func (s *Shell) Folder() string {
	folder, _ := os.ReadFile(s.folderFile)
	return string(folder)
}

// Run runs a command, with no input, and writes its output and errors to output.
// When ctx ends, the shell and every process it started are killed; the next
// command gets a new one with the same state.
func (s *Shell) Run(ctx context.Context, view sandbox.View, command string, output io.Writer) (Outcome, error) {
	if strings.ContainsRune(command, 0) {
		return Outcome{}, errors.New("a command cannot hold a NUL character")
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	var outcome Outcome
	folder := s.Folder()
	if s.process != nil {
		outcome.Earlier = s.process.earlierOutput()
	}
	// Another process may have moved the chat to another folder meanwhile.
	if s.process == nil || s.process.tree.Exited() || !s.view.Same(view) || s.process.folder != cmp.Or(folder, view.Workspace()) {
		outcome.Restarted = s.process != nil
		if err := s.restart(ctx, view, folder); err != nil {
			return outcome, err
		}
	}
	end, err := s.process.run(ctx, s.dialect, command, output)
	now := s.process.folder
	if outcome.ExitCode, outcome.Ended = end.exitCode, !end.shellAlive; outcome.Ended {
		s.stop()
	} else {
		s.state = end.state
	}
	if outcome.Moved = now != cmp.Or(folder, view.Workspace()); outcome.Moved {
		err = errors.Join(err, os.WriteFile(s.folderFile, []byte(now), 0o600))
	}
	return outcome, err
}

func (s *Shell) restart(ctx context.Context, view sandbox.View, folder string) error {
	s.stop()
	if s.view.Kind != view.Kind {
		// Secrets must not enter a sandbox this way, nor a sandbox's functions leave it.
		s.state = ""
	}
	started, err := start(s.dialect, view)
	if err != nil {
		return fmt.Errorf("the shell did not start: %w", err)
	}
	s.process, s.view = started, view
	// The move is a command of its own, so that it happens even if the state does not parse.
	move := s.dialect.changeFolder(view.Workspace()) + s.dialect.changeFolder(cmp.Or(folder, "."))
	end, err := started.run(ctx, s.dialect, s.state, io.Discard)
	if end.shellAlive {
		end, err = started.run(ctx, s.dialect, move, io.Discard)
	}
	if end.shellAlive {
		return nil
	}
	s.stop()
	if err != nil {
		return err
	}
	s.state = ""
	return fmt.Errorf("the shell did not start (exit code %d): %s", end.exitCode, bytes.TrimSpace(end.complaint))
}

func (s *Shell) stop() {
	if s.process != nil {
		s.process.close()
		s.process = nil
	}
}

// Close kills the shell and all it started. A later Run starts it again.
func (s *Shell) Close() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.stop()
}
