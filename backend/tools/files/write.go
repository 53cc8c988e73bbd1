package files

import (
	"context"
	"errors"
	"fmt"
	"io"
	iofs "io/fs"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"osagent/backend/agent"
	"osagent/backend/internal/textfile"
)

type writeInput struct {
	Path    string `json:"path"`
	Content string `json:"content"`
	DryRun  bool   `json:"dry_run,omitempty"`
}

func writeTool(fs FS) agent.Tool {
	return agent.NewTool(agent.Definition[writeInput]{
		Name:        "write_file",
		Description: "Create or replace a text file.",
		Exclusive:   true,
		Effects:     func(in writeInput) agent.Effects { return writeEffects(fs, in.Path, in.DryRun) },
		Run: func(_ context.Context, in writeInput, _ io.Writer) agent.Result {
			pending, err := planWrite(fs, in)
			if err != nil {
				return agent.Fail(err.Error())
			}
			return pending.apply(fs, in.DryRun)
		},
	})
}

// planWrite keeps an existing file's encoding, BOM and line ends, which the model never sees.
func planWrite(fs FS, in writeInput) (change, error) {
	path, err := fs.CheckWrite(in.Path)
	if err != nil {
		return change{}, err
	}
	old, err := load(fs, in.Path)
	switch {
	case errors.Is(err, iofs.ErrNotExist):
		return change{name: path, old: document{format: textfile.Plain}, text: in.Content, created: true}, nil
	case errors.Is(err, textfile.ErrBinary):
		return change{}, fmt.Errorf("%s is not a text file, and writing text over it would destroy it; choose another name", in.Path)
	case err != nil:
		return change{}, err
	}
	text := in.Content
	if old.format.BOM {
		text = strings.TrimPrefix(text, "\uFEFF")
	}
	if old.format.Newline != "\n" {
		text = old.format.Native(text)
	}
	if _, err := old.format.Encode(text); err != nil { // none of the old bytes remain, so nothing gets mixed
		old.format.Encoding = textfile.UTF8
	}
	return change{name: path, old: old, text: text}, nil
}

// change is a new text for a file.
type change struct {
	name         string
	old          document
	text         string
	created      bool
	replacements int
}

type changeReport struct {
	Path         string `json:"path"`
	Bytes        int    `json:"bytes"`
	Overwrote    bool   `json:"overwrote,omitempty"`
	Replacements int    `json:"replacements,omitempty"`
	Format       string `json:"format,omitempty"`
	DryRun       bool   `json:"dry_run,omitempty"`
	Diff         string `json:"diff,omitempty"`
}

const (
	maxDiffedBytes   = 2 << 20
	maxShownDiff     = 200_000
	maxDiffForDryRun = 4000
)

func (c change) apply(fs FS, dryRun bool) agent.Result {
	data, err := c.old.format.Encode(c.text)
	if err == nil && !dryRun {
		err = fs.WriteFile(c.name, data)
	}
	if err != nil {
		return agent.Fail(err.Error())
	}
	diff, summary := c.describe()
	report := changeReport{Path: c.name, Bytes: len(data), Replacements: c.replacements, DryRun: dryRun}
	report.Overwrote = !c.created && c.replacements == 0 && !dryRun
	if c.old.format != textfile.Plain {
		report.Format = c.old.format.String()
	}
	if dryRun {
		report.Diff, summary = clip(diff, maxDiffForDryRun), "preview only: "+summary
	}
	result := agent.OK(report)
	result.Display = agent.Display{Summary: summary, Diff: clip(diff, maxShownDiff)}
	return result
}

func (c change) describe() (diff, summary string) {
	if len(c.old.text)+len(c.text) > maxDiffedBytes {
		return "", "too large to compare"
	}
	readable := func(text string) string { return strings.ToValidUTF8(c.old.format.Unix(text), "\uFFFD") }
	before, after := readable(c.old.text), readable(c.text)
	diff, err := udiff.ToUnified("before", "after", before, udiff.Lines(before, after), udiff.DefaultContextLines)
	if err != nil || diff == "" && !c.created {
		return "", "no visible change"
	}
	_, hunks, _ := strings.Cut(diff, "\n@@")
	added, removed := strings.Count(hunks, "\n+"), strings.Count(hunks, "\n-")
	if c.created {
		return diff, "new, " + count(added, "line")
	}
	return diff, fmt.Sprintf("+%d −%d", added, removed)
}

func clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "\n[… cut]\n"
}
