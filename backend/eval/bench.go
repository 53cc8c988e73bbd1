package eval

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"osagent/backend/engine"
	"osagent/backend/internal/sandbox"
	"osagent/backend/internal/shell"
)

// bench is the temporary folder that one run of the eval works in.
type bench struct {
	Options
	folder string
	made   int
}

func newBench(options Options) (*bench, error) {
	folder, err := os.MkdirTemp("", "osagent-eval-")
	return &bench{Options: options, folder: sandbox.RealPath(folder)}, err
}

// prepare lays a task out in a new workspace.
func (b *bench) prepare(task Task) (attempt, error) {
	b.made++
	own := filepath.Join(b.folder, fmt.Sprint(b.made))
	home, err := os.UserHomeDir()
	policy := sandbox.Policy{
		Off: b.Overrides.NoSandbox(), ConfineReads: true, Home: sandbox.RealPath(home), Data: b.Dir,
		Workspace: filepath.Join(own, "work"), Session: filepath.Join(own, "grader"),
	}
	a := attempt{workspace: policy.Workspace, run: func(ctx context.Context, command string) (string, error) { return runConfined(ctx, policy, command) }}
	return a, errors.Join(err, task.layOut(policy.Workspace))
}

// limited keeps the start of what is written.
type limited struct{ bytes.Buffer }

func (l *limited) Write(data []byte) (int, error) {
	l.Buffer.Write(data[:min(len(data), max(maxFileBytes-l.Len(), 0))])
	return len(data), nil
}

func runConfined(ctx context.Context, policy sandbox.Policy, command string) (string, error) {
	view, err := policy.View()
	if err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	own := shell.New("")
	defer own.Close()
	var output limited
	outcome, err := own.Run(ctx, view, command, &output)
	if err == nil && outcome.ExitCode != 0 {
		err = fmt.Errorf("exit code %d", outcome.ExitCode)
	}
	return output.String(), err
}

func checkSandbox(overrides engine.Overrides) error {
	if problem := sandbox.Probe(false).Problem; problem != "" && !overrides.NoSandbox() || overrides.NoSandbox() && overrides.Policy != "all" {
		return fmt.Errorf("the eval runs a model's commands with nobody to ask, so it needs the sandbox (%s). To let them run with all your rights, pass --no-sandbox --policy all",
			sandbox.Probe(overrides.NoSandbox()).Problem)
	}
	return nil
}
