package git

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"osagent/backend/agent"
	"osagent/backend/internal/report"
	"osagent/internal/prose"
)

const maxShownDiff = 200_000

type diffInput struct {
	Path   string `json:"path,omitempty"`
	Staged bool   `json:"staged,omitempty" jsonschema:"only what is staged"`
}

func diffTool(runner Runner, budget int) agent.Tool {
	return agent.NewTool(agent.Definition[diffInput]{
		Name:        "git_diff",
		Description: "The changes since the last git commit.",
		Keywords:    keywords + "patch review compare difference",
		About:       agent.About{Group: "Git", Risk: agent.ReadOnly, Summary: "See what has changed since the last commit.", Obstacle: missingGit},
		Effects:     func(diffInput) agent.Effects { return agent.Effects{Risk: agent.ReadOnly} },
		Run: func(ctx context.Context, in diffInput, _ io.Writer) agent.Result {
			var paths []string
			if in.Path != "" {
				paths = []string{in.Path}
			}
			pending, err := readChanges(ctx, runner, in.Staged, paths)
			if err != nil {
				return agent.Fail(err.Error())
			}
			return pending.result(budget)
		},
	})
}

// changes is what differs from the last commit.
type changes struct {
	diff      string
	untracked []string
}

func readChanges(ctx context.Context, runner Runner, staged bool, paths []string) (changes, error) {
	ctx, cancel := context.WithTimeout(ctx, readTimeLimit)
	defer cancel()
	git, err := reader(ctx, runner)
	if err != nil {
		return changes{}, err
	}
	var pending changes
	base := "--cached"
	if !staged {
		if base, err = git.lastCommit(ctx); err != nil {
			return pending, err
		}
		names, err := git.run(ctx, append([]string{"ls-files", "--others", "--exclude-standard", "--"}, paths...)...)
		if err != nil {
			return pending, err
		}
		pending.untracked = strings.FieldsFunc(names, func(r rune) bool { return r == '\n' })
	}
	diff := []string{"diff", "--no-color", "--no-ext-diff", "--no-textconv", "--submodule=short", skipSubmodules, base, "--"}
	pending.diff, err = git.run(ctx, slices.Concat(diff, paths)...)
	return pending, err
}

// lastCommit is the empty tree in a repository that has none yet.
func (c client) lastCommit(ctx context.Context) (string, error) {
	_, err := c.run(ctx, "rev-parse", "--verify", "--quiet", "HEAD")
	if !exitedWith(err, 1) {
		return "HEAD", err
	}
	tree, err := c.run(ctx, "hash-object", "-t", "tree", "--stdin")
	return strings.TrimSpace(tree), err
}

func (c changes) summary() string {
	files := strings.Count("\n"+c.diff, "\ndiff --git ")
	if len(c.untracked) > 0 {
		return fmt.Sprintf("%s changed, %d new", prose.Count(files, "file"), len(c.untracked))
	}
	return prose.Count(files, "file") + " changed"
}

// result is the diff as plain text, which a model reads better than the same in JSON.
func (c changes) result(budget int) agent.Result {
	note := ""
	if len(c.untracked) > 0 {
		note = "Untracked, so not shown: " + report.Clip(report.Few(c.untracked), budget/4)
	}
	content := c.diff
	if room := max(budget-len(note)-200, 0); len(content) > room {
		content = content[:strings.LastIndexByte(content[:room], '\n')+1]
		content += fmt.Sprintf("[Cut: %d of %d lines, in %s. Give a path to see one file.]\n", strings.Count(content, "\n"), strings.Count(c.diff, "\n"), c.summary())
	} else if content == "" {
		content = "[No changes.]\n"
	}
	if note != "" {
		content += "[" + note + "]"
	}
	return agent.Result{Content: content, Display: agent.Display{Summary: c.summary(), Text: note, Diff: report.Clip(c.diff, maxShownDiff)}}
}
