package git

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"osagent/backend/agent"
	"osagent/backend/internal/report"
	"osagent/internal/prose"
)

const (
	// maxCommandBytes is within what Windows allows on a command line.
	maxCommandBytes = 30_000
	// commitTimeLimit leaves room for hooks that run tests.
	commitTimeLimit = 10 * time.Minute
)

type commitInput struct {
	Message string   `json:"message"`
	Paths   []string `json:"paths,omitempty" jsonschema:"what to add and commit, or . for all; by default, what is staged"`
}

func commitTool(runner Runner, budget int) agent.Tool {
	return agent.NewTool(agent.Definition[commitInput]{
		Name:        "git_commit",
		Description: "Make a git commit.",
		Keywords:    keywords + "save record check stage add",
		About:       agent.About{Group: "Git", Risk: agent.Disruptive, Does: "runs", Summary: "Make a commit in your name, which runs the repository’s hooks.", Obstacle: missingGit},
		Exclusive:   true,
		Effects: func(in commitInput) agent.Effects {
			if in.check() != nil { // Run only reports it
				return agent.Effects{Risk: agent.ReadOnly}
			}
			return agent.Effects{Risk: agent.Script, Command: in.command(), Preview: func() agent.Display { return in.preview(runner) }}
		},
		Run: func(ctx context.Context, in commitInput, _ io.Writer) agent.Result {
			list, err := in.commit(ctx, runner)
			if err != nil {
				return agent.Fail(err.Error())
			}
			return list.Result(budget)
		},
	})
}

func (in commitInput) check() error {
	switch all := in.Message + strings.Join(in.Paths, " "); {
	case strings.TrimSpace(in.Message) == "":
		return errors.New("message is empty; say what the commit changes")
	case slices.Contains(in.Paths, "") || strings.ContainsRune(all, 0):
		return errors.New("a path is empty, or the text holds a NUL character")
	case len(all) > maxCommandBytes:
		return fmt.Errorf("message and paths are over %d bytes together; name folders instead of files", maxCommandBytes)
	}
	return nil
}

func (in commitInput) addArguments() []string { return append([]string{"add", "--"}, in.Paths...) }

func (in commitInput) commitArguments() []string {
	if len(in.Paths) == 0 {
		return []string{"commit", "-m", in.Message}
	}
	return append([]string{"commit", "-m", in.Message, "--"}, in.Paths...)
}

// command is what the call does, as bash would be told it. No shell ever runs it.
func (in commitInput) command() string {
	command := "git " + quote(in.commitArguments())
	if len(in.Paths) > 0 {
		command = "git " + quote(in.addArguments()) + " && " + command
	}
	return command
}

func quote(words []string) string {
	special := func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && !strings.ContainsRune("-_./", r)
	}
	for i, word := range words {
		if strings.ContainsFunc(word, special) {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}

func (in commitInput) preview(runner Runner) agent.Display {
	pending, err := readChanges(context.Background(), runner, len(in.Paths) == 0, in.Paths)
	if err != nil {
		return agent.Display{Summary: "no preview", Text: err.Error()}
	}
	text := in.Message
	if len(pending.untracked) > 0 {
		text += "\n\nNew files:\n" + strings.Join(pending.untracked, "\n")
	}
	return agent.Display{Summary: pending.summary(), Text: report.Clip(text, maxShownDiff), Diff: report.Clip(pending.diff, maxShownDiff)}
}

func (in commitInput) commit(ctx context.Context, runner Runner) (report.List, error) {
	if err := in.check(); err != nil {
		return report.List{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, commitTimeLimit)
	defer cancel()
	git := client{runner: runner}
	if err := in.stage(ctx, git); err != nil {
		return report.List{}, err
	}
	text, err := git.run(ctx, in.commitArguments()...)
	if err != nil {
		return report.List{}, err
	}
	made, err := git.run(ctx, "-c", "core.quotePath=false", "log", "-1", "--no-color", "--no-show-signature", "--format=%h", "--name-status")
	if lines := strings.FieldsFunc(strings.ReplaceAll(made, "\t", " "), func(r rune) bool { return r == '\n' }); err == nil && len(lines) > 0 {
		return report.List{Summary: "committed " + prose.Count(len(lines)-1, "file") + " as " + lines[0], Lines: lines[1:]}, nil
	}
	return report.List{Summary: "committed", Lines: strings.Split(strings.TrimSpace(text), "\n")}, nil
}

func (in commitInput) stage(ctx context.Context, git client) error {
	if len(in.Paths) == 0 {
		if _, err := git.run(ctx, "diff", "--cached", "--quiet", "--no-ext-diff", "--no-textconv"); err == nil {
			return errors.New(`nothing is staged; give paths, or ["."] for every change`)
		}
		return nil
	}
	if _, err := git.run(ctx, in.addArguments()...); !exitedWith(err, 128) {
		return err
	}
	// git add gives up on all paths if one is gone already, as after git rm or git mv.
	for _, path := range in.Paths {
		if _, err := git.run(ctx, "add", "--", path); err != nil {
			if _, differs := git.run(ctx, "diff", "--cached", "--quiet", "--no-renames", "--diff-filter=D", "--", path); !exitedWith(differs, 1) {
				return err
			}
		}
	}
	return nil
}
