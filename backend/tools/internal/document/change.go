package document

import (
	"errors"
	"fmt"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"osagent/backend/agent"
	"osagent/backend/internal/report"
	"osagent/backend/internal/sandbox"
	"osagent/backend/internal/textfile"
	"osagent/internal/prose"
)

// Change is a new text for a file. Working one out needs only read access.
type Change struct {
	Path string
	Old  Document
	Text string
	// Created or Overwrites is set when the whole text is new.
	Created, Overwrites bool
	Replacements        int
	Insertions          int
	// Note is more for the model and the user to know.
	Note string
}

// unseen stands for a preview that would show a confined chat what it may not read.
const unseen = "There is no preview, since this chat may not look there until you allow it. If the file exists, it will be changed."

// WriteEffects declares a change to one file, with plan's outcome as the preview.
func WriteEffects(files FS, name string, dryRun bool, plan func() (Change, error)) agent.Effects {
	effects := ReadEffects(files, name)
	if dryRun {
		return effects
	}
	return agent.Effects{Risk: agent.Mutating, Writes: effects.Reads, Preview: func() agent.Display {
		change, err := plan()
		if errors.Is(err, sandbox.ErrUnreadable) {
			return agent.Display{Summary: "no preview", Text: unseen}
		} else if err != nil {
			return agent.Display{Summary: "no preview", Text: err.Error()}
		}
		return change.display()
	}}
}

type changeReport struct {
	Path         string `json:"path"`
	Bytes        int    `json:"bytes"`
	Overwrote    bool   `json:"overwrote,omitempty"`
	Replacements int    `json:"replacements,omitempty"`
	Insertions   int    `json:"insertions,omitempty"`
	Format       string `json:"format,omitempty"`
	Note         string `json:"note,omitempty"`
	DryRun       bool   `json:"dry_run,omitempty"`
	Diff         string `json:"diff,omitempty"`
}

const (
	maxDiffedBytes   = 2 << 20
	maxShownDiff     = 200_000
	maxDiffForDryRun = 4000
)

// Apply writes the file, or for a dry run gives the model the diff, within budget.
func (c Change) Apply(files FS, dryRun bool, budget int) agent.Result {
	data, err := c.Old.Format.Encode(c.Text)
	if err == nil && !dryRun {
		err = files.WriteFile(c.Path, data)
	}
	if err != nil {
		return agent.Fail(err.Error())
	}
	display := c.display()
	done := changeReport{
		Path: c.Path, Bytes: len(data), Overwrote: c.Overwrites && !dryRun,
		Replacements: c.Replacements, Insertions: c.Insertions, Note: c.Note, DryRun: dryRun,
	}
	if c.Old.Format != textfile.Plain {
		done.Format = c.Old.Format.String()
	}
	if dryRun {
		done.Diff, display.Summary = report.Clip(display.Diff, min(maxDiffForDryRun, budget/2)), "preview only: "+display.Summary
	}
	result := agent.OK(done)
	result.Display = display
	return result
}

func (c Change) display() agent.Display {
	diff, summary := c.compare()
	return agent.Display{Summary: summary, Text: c.Note, Diff: report.Clip(diff, maxShownDiff)}
}

func (c Change) compare() (diff, summary string) {
	if len(c.Old.Text)+len(c.Text) > maxDiffedBytes {
		return "", "too large to compare"
	}
	readable := func(text string) string { return strings.ToValidUTF8(c.Old.Format.Unix(text), "\uFFFD") }
	before, after := readable(c.Old.Text), readable(c.Text)
	diff, err := udiff.ToUnified("before", "after", before, udiff.Lines(before, after), udiff.DefaultContextLines)
	if err != nil || diff == "" && !c.Created {
		return "", "no visible change"
	}
	_, hunks, _ := strings.Cut(diff, "\n@@")
	added, removed := strings.Count(hunks, "\n+"), strings.Count(hunks, "\n-")
	if c.Created {
		return diff, "new, " + prose.Count(added, "line")
	}
	return diff, fmt.Sprintf("+%d −%d", added, removed)
}
