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
	// start is the folder of a shell with no folderFile, whose moves are its own.
	start string

	mutex   sync.Mutex
	process *process
	view    sandbox.View
	// state is a script that gives a new process the last one's exports and functions.
	state string
	// place is the folder that the last command ended in.
	place os.FileInfo
	// idleCount is how many processes the shell has when it is doing nothing.
	idleCount int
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
	if s.folderFile == "" {
		return s.start
	}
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
	if s.process == nil || s.process.tree.Exited() || !s.view.Same(view) {
		outcome.Restarted = s.process != nil
		if err := s.restart(ctx, view, folder); err != nil {
			return outcome, err
		}
	} else if s.process.folder != cmp.Or(folder, view.Workspace()) || !s.inSameFolder(view) {
		// Another shell has moved the chat, or an undo has made its folder anew.
		if _, err := s.process.run(ctx, s.dialect, s.move(view, folder), io.Discard); err != nil {
			s.stop()
			return outcome, err
		}
	}
	end, err := s.process.run(ctx, s.dialect, command, output)
	now := s.process.folder
	if outcome.ExitCode, outcome.Ended = end.exitCode, !end.shellAlive; outcome.Ended {
		s.stop()
	} else {
		s.state, s.place = end.state, folderInfo(view, now)
	}
	if outcome.Moved = now != cmp.Or(folder, view.Workspace()); outcome.Moved && s.folderFile != "" {
		err = errors.Join(err, os.WriteFile(s.folderFile, []byte(now), 0o600))
	}
	return outcome, err
}

func (s *Shell) move(view sandbox.View, folder string) string {
	return s.dialect.changeFolder(view.Workspace()) + s.dialect.changeFolder(cmp.Or(folder, "."))
}

// folderInfo returns nil for a folder that only the sandbox can see by that name.
func folderInfo(view sandbox.View, folder string) os.FileInfo {
	if view.IsTemp(folder) {
		return nil
	}
	info, _ := os.Stat(folder)
	return info
}

// inSameFolder reports whether the folder's name still leads to where the shell is.
func (s *Shell) inSameFolder(view sandbox.View) bool {
	return s.place == nil || os.SameFile(s.place, folderInfo(view, s.process.folder))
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
	end, err := started.run(ctx, s.dialect, s.state, io.Discard)
	if end.shellAlive {
		end, err = started.run(ctx, s.dialect, s.move(view, folder), io.Discard)
	}
	if end.shellAlive {
		s.idleCount = started.tree.Count()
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

// Fork returns a new shell with this one's folder, exports and functions. If it leads,
// a change of folder in it moves this one too.
func (s *Shell) Fork(leads bool) *Shell {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	fork := &Shell{dialect: s.dialect, start: s.Folder(), state: s.state, view: s.view}
	if leads {
		fork.folderFile = s.folderFile
	}
	return fork
}

// Busy reports whether a command, or anything that one left behind, is running.
func (s *Shell) Busy() bool {
	if !s.mutex.TryLock() {
		return true
	}
	defer s.mutex.Unlock()
	return s.process != nil && !s.process.tree.Exited() && s.process.tree.Count() > s.idleCount
}

// Definitions returns the names of the shell's aliases and functions, and whether its PATH is not the user's.
func (s *Shell) Definitions() (names []string, changedPath bool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for line := range strings.Lines(s.state) {
		if alias, found := strings.CutPrefix(line, "alias "); found {
			name, _, _ := strings.Cut(alias, "=")
			names = append(names, name)
		} else if name, found := strings.CutSuffix(line, " () \n"); found {
			names = append(names, name)
		} else if path, found := strings.CutPrefix(line, `declare -x PATH="`); found {
			changedPath = path != os.Getenv("PATH")+"\"\n"
		}
	}
	return names, changedPath
}
