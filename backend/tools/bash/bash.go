// Package bash is the tool that runs shell commands.
package bash

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"
	"time"

	"osagent/backend/agent"
)

// Shell runs commands for the tool, and keeps its state between them.
type Shell interface {
	// Run writes the command's output and errors to output. When ctx ends it
	// kills all that the command started, and returns ctx's error.
	Run(ctx context.Context, command string, output io.Writer) (exitCode int, err error)
}

// Options tunes the tool. The zero value is usable.
type Options struct {
	// MaxOutput is how many bytes of output the model gets: the start and the end.
	// The default is 16,000.
	MaxOutput int
	// OutputDir, if set, is where longer output is saved for the model to read.
	OutputDir string
	// Hint, if set, may add a line of advice to a failed command's result.
	Hint func(output string) string
	// Slow, if set, picks out commands such as installers, whose default time limit is 30 minutes.
	Slow func(command string) bool
	// Background, if set, starts a command as a job. It returns what to tell the model.
	Background func(ctx context.Context, command string) agent.Result
}

const (
	defaultTimeout = 120
	slowTimeout    = 30 * 60
	maxTimeout     = 24 * 60 * 60
)

type input struct {
	Command    string   `json:"command"`
	Timeout    int      `json:"timeout,omitempty" jsonschema:"seconds"`
	Background bool     `json:"background,omitempty"`
	Needs      []string `json:"needs,omitempty" jsonschema:"network, a folder to write to, or host"`
}

// New returns the tool named "bash".
func New(shell Shell, options Options) agent.Tool {
	options.MaxOutput = cmp.Or(options.MaxOutput, 16000)
	language := "bash"
	if runtime.GOOS == "windows" {
		language = "PowerShell"
	}
	return agent.NewTool(agent.Definition[input]{
		Name:        "bash",
		Description: "Run a " + language + " command, sandboxed. The folder and variables persist. No input.",
		About:       agent.About{Group: "Commands", Risk: agent.Script, Summary: "Run commands and scripts."},
		Exclusive:   true,
		Effects: func(in input) agent.Effects {
			return agent.Effects{Risk: agent.Script, Command: in.Command, Needs: in.Needs}
		},
		Run: func(ctx context.Context, in input, live io.Writer) agent.Result {
			return run(ctx, shell, options, in, live)
		},
	})
}

func run(ctx context.Context, shell Shell, options Options, in input, live io.Writer) agent.Result {
	if strings.TrimSpace(in.Command) == "" {
		return agent.Fail("the command is empty")
	}
	if in.Timeout < 0 || in.Timeout > maxTimeout {
		return agent.Fail(fmt.Sprintf("timeout is in seconds, from 1 to %d", maxTimeout))
	}
	if in.Background && options.Background == nil {
		return agent.Fail("background jobs are not available")
	} else if in.Background {
		return options.Background(ctx, in.Command)
	}
	seconds := cmp.Or(in.Timeout, defaultTimeout)
	if in.Timeout == 0 && options.Slow != nil && options.Slow(in.Command) {
		seconds = slowTimeout
	}
	limited, cancel := context.WithTimeout(ctx, time.Duration(seconds)*time.Second)
	defer cancel()
	captured := &capture{limit: options.MaxOutput, dir: options.OutputDir}
	code, err := shell.Run(limited, in.Command, io.MultiWriter(captured, live))
	output := captured.finish()

	result := agent.Result{Status: agent.Failed, Display: agent.Display{Text: output}}
	var header, advice string
	switch {
	case err != nil && ctx.Err() != nil:
		header, result.Display.Summary = "[STOPPED by the user]", "stopped"
	case errors.Is(err, context.DeadlineExceeded):
		header, result.Display.Summary = fmt.Sprintf("[TIMED OUT — %ds]", seconds), fmt.Sprintf("timed out after %d s", seconds)
		advice = "It was killed, with anything started by &. Set a longer timeout, or background, if it needs one."
	case err != nil:
		return agent.Fail(err.Error())
	case code != 0:
		header, result.Display.Summary = fmt.Sprintf("[FAILED — exit code %d]", code), fmt.Sprintf("exit code %d", code)
		if options.Hint != nil {
			advice = options.Hint(output)
		}
	default:
		header, result.Status = "[OK]", agent.Succeeded
		if options.Hint != nil && strings.Contains(output, ": Read-only file system") { // in a loop, or before a command that worked
			advice = options.Hint(output)
		}
	}
	result.Content = header
	for _, part := range []string{output, advice} {
		if part != "" {
			result.Content += "\n" + part
		}
	}
	return result
}
