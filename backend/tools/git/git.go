// Package git holds the tools that show and commit a repository's changes.
package git

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"
	"time"

	"osagent/backend/agent"
	"osagent/backend/internal/report"
)

// Runner runs programs.
type Runner interface {
	// Exec runs argv in the current folder with no input, and writes both its
	// streams to output. It must end the program when ctx ends.
	Exec(ctx context.Context, argv []string, output io.Writer) (exitCode int, err error)
}

// Options tunes the tools. The zero value is usable.
type Options struct {
	// MaxOutput is how many bytes one call gives the model. The default is 16,000.
	MaxOutput int
}

// New returns git_status, git_diff and git_commit, for agent.Config.Findable.
func New(runner Runner, options Options) []agent.Tool {
	budget := report.Budget(options.MaxOutput)
	return []agent.Tool{statusTool(runner, budget), diffTool(runner, budget), commitTool(runner, budget)}
}

const (
	keywords       = "repository repo version control changes changed modified uncommitted "
	maxOutputBytes = 8 << 20
	readTimeLimit  = time.Minute
)

// output keeps the start of what a program writes.
type output struct {
	kept []byte
	cut  bool
}

func (o *output) Write(data []byte) (int, error) {
	room := min(len(data), maxOutputBytes-len(o.kept))
	o.kept, o.cut = append(o.kept, data[:room]...), o.cut || room < len(data)
	return len(data), nil
}

// exitError is git's own refusal.
type exitError struct {
	code int
	text string
}

func (e exitError) Error() string {
	const tail = 1500 // a hook's verdict comes last
	return fmt.Sprintf("git exited with code %d: %s", e.code, strings.ToValidUTF8(strings.TrimSpace(e.text[max(len(e.text)-tail, 0):]), ""))
}

func exitedWith(err error, code int) bool {
	exit, ok := errors.AsType[exitError](err)
	return ok && exit.code == code
}

// client runs git with the same options each time.
type client struct {
	runner  Runner
	options []string
}

func (c client) run(ctx context.Context, arguments ...string) (string, error) {
	var out output
	code, err := c.runner.Exec(ctx, slices.Concat([]string{"git"}, c.options, arguments), &out)
	text := strings.ToValidUTF8(string(out.kept), "\uFFFD")
	if out.cut {
		text += fmt.Sprintf("\n[Cut at %d MB.]\n", maxOutputBytes>>20)
	}
	switch {
	case ctx.Err() != nil:
		return text, fmt.Errorf("git was stopped before it finished: %w", ctx.Err())
	case err != nil:
		return text, fmt.Errorf("git could not be run; is it installed? %w", err)
	case code != 0:
		return text, exitError{code, text}
	}
	return text, nil
}

// reader returns a client that writes nothing, and runs none of the programs that
// a repository's settings can name: monitors, pagers, transports and content filters.
func reader(ctx context.Context, runner Runner) (client, error) {
	c := client{runner, []string{"--no-pager", "--no-optional-locks"}}
	for _, setting := range []string{"core.fsmonitor=false", "diff.autoRefreshIndex=false", "protocol.allow=never", "core.quotePath=false", "core.safecrlf=false", "color.ui=false"} {
		c.options = append(c.options, "-c", setting)
	}
	if _, err := c.run(ctx, "rev-parse", "--git-dir"); err != nil {
		return c, err
	}
	names, err := c.run(ctx, "config", "--name-only", "--get-regexp", `^filter\..*\.(clean|smudge|process|required)$|^protocol\..*\.allow$`)
	if err != nil && !exitedWith(err, 1) { // 1 means that there are none
		return c, err
	}
	for name := range strings.SplitSeq(names, "\n") {
		switch {
		case strings.ContainsAny(name, "=\uFFFD"):
			return c, fmt.Errorf("the repository's setting %.100q cannot be turned off, so use bash to run git here", name)
		case strings.HasPrefix(name, "filter."):
			c.options = append(c.options, "-c", name+"=")
		case strings.HasPrefix(name, "protocol."):
			c.options = append(c.options, "-c", name+"=never")
		}
	}
	return c, nil
}

func missingGit() string {
	if _, err := exec.LookPath("git"); err != nil {
		return "git is not installed"
	}
	return ""
}
