// Package shell keeps one shell running for a chat, inside its sandbox.
package shell

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"
	"sync"

	"osagent/backend/internal/sandbox"
)

// Shell runs commands one after another in the same process, so that its folder,
// variables and functions carry over. It starts on first use.
type Shell struct {
	dialect dialect
	mutex   sync.Mutex
	process *process
	view    sandbox.View
	// state is a script that brings a new process to where the last command left off.
	state string
}

// New returns a shell: PowerShell on Windows, and bash elsewhere.
func New() *Shell {
	if runtime.GOOS == "windows" {
		return &Shell{dialect: powerShell{}}
	}
	return &Shell{dialect: bash{}}
}

// Run runs a command, with no input, and writes its output and errors to output.
// When ctx ends, the shell and every process it started are killed; the next
// command gets a new one with the same state.
func (s *Shell) Run(ctx context.Context, view sandbox.View, command string, output io.Writer) (exitCode int, err error) {
	if strings.ContainsRune(command, 0) {
		return 0, errors.New("a command cannot hold a NUL character")
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if err := s.ensureStarted(ctx, view); err != nil {
		return 0, err
	}
	end, err := s.process.run(ctx, s.dialect, command, output)
	if end.shellAlive {
		s.state = end.state
	} else {
		s.stop()
	}
	return end.exitCode, err
}

func (s *Shell) ensureStarted(ctx context.Context, view sandbox.View) error {
	if s.process != nil && !s.process.tree.Exited() && s.view.Same(view) {
		return nil
	}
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
	end, err := started.run(ctx, s.dialect, s.state, io.Discard)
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

// Confined is a Shell under one policy, as the bash tool wants it.
type Confined struct {
	Shell  *Shell
	Policy sandbox.Policy
}

// Run is Shell.Run in a fresh view of the policy.
func (c Confined) Run(ctx context.Context, command string, output io.Writer) (int, error) {
	view, err := c.Policy.View()
	if err != nil {
		return 0, err
	}
	return c.Shell.Run(ctx, view, command, output)
}
