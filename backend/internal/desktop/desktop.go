// Package desktop acts on the user's session, for the model's tools and for the user's own clicks:
// opening things, listing and quitting programs, and the clipboard.
package desktop

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"osagent/backend/agent"
	"osagent/backend/internal/report"
	"osagent/internal/display"
	"osagent/internal/proc"
)

// FS is the public desktop.FS, which has its contract.
type FS interface {
	Resolve(name string) (string, error)
	CheckWrite(name string) (string, error)
	Open(name string) (*os.File, error)
}

// Tools returns open, list_processes, quit_app and clipboard_write.
func Tools(files FS, maxOutput int) []agent.Tool {
	budget := report.Budget(maxOutput)
	return []agent.Tool{openTool(files, budget), processesTool(budget), quitTool(budget, quitPatience), clipboardTool(budget)}
}

// helper is a command line, and the package that provides its program.
type helper struct {
	argv    []string
	install string
}

// firstInstalled returns a command for the first helper that is there.
func firstInstalled(helpers []helper) (*exec.Cmd, error) {
	var packages []string
	for _, h := range helpers {
		if path, err := exec.LookPath(h.argv[0]); err == nil {
			command := exec.Command(path, h.argv[1:]...)
			command.Dir, _ = os.UserHomeDir() // not the chat's folder, where a program might look for plug-ins
			return command, nil
		}
		packages = append(packages, h.install)
	}
	return nil, fmt.Errorf("a program for this is missing; ask the user to install %s", strings.Join(slices.Compact(packages), " or "))
}

// launch starts a command that may outlive us, and waits a while to see whether it fails.
func launch(ctx context.Context, command *exec.Cmd, patience time.Duration) (exited bool, err error) {
	done, err := proc.StartDetached(command)
	if err != nil {
		return false, err
	}
	select {
	case <-done:
		if code := command.ProcessState.ExitCode(); code != 0 {
			return true, fmt.Errorf("%s exited with code %d", filepath.Base(command.Path), code)
		}
		return true, nil
	case <-ctx.Done():
	case <-time.After(patience):
	}
	return false, nil
}

// finish runs a command that should end soon, and ends it if it does not.
func finish(ctx context.Context, command *exec.Cmd) error {
	exited, err := launch(ctx, command, 20*time.Second)
	if !exited && err == nil {
		_ = command.Process.Kill()
		return fmt.Errorf("%s did not finish", filepath.Base(command.Path))
	}
	return err
}

func powerShell(script string) helper {
	program := filepath.Join(os.Getenv("SystemRoot"), `System32\WindowsPowerShell\v1.0\powershell.exe`)
	return helper{[]string{program, "-NoProfile", "-NonInteractive", "-Command", script}, "Windows PowerShell"}
}

func missingDisplay() string {
	if !display.Present() {
		return "there is no display"
	}
	return ""
}
