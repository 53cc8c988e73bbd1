package files

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"osagent/backend/agent"
	"osagent/backend/internal/textfile"
	"osagent/backend/tools/internal/document"
	"osagent/internal/prose"
)

const mostEdits = 500

type multiEditInput struct {
	Path   string     `json:"path"`
	Edits  []editStep `json:"edits"`
	DryRun bool       `json:"dry_run,omitempty"`
}

type editStep struct {
	Old        string `json:"old_str,omitempty"`
	New        string `json:"new_str"`
	ReplaceAll bool   `json:"replace_all,omitempty"`
	InsertLine *int   `json:"insert_line,omitempty" jsonschema:"instead of old_str: insert after this line of the original file; 0 is the top"`
}

func multiEditTool(files FS, budget int) agent.Tool {
	return agent.NewTool(agent.Definition[multiEditInput]{
		Name:        "multi_edit",
		Description: "Make several replacements or insert lines in one file: all of them, or none.",
		Keywords:    "multiple many batch bulk atomic change replace modify patch add append prepend text",
		About:       agent.About{Group: "Files", Risk: agent.Mutating, Summary: "Make several changes to one text file at once."},
		Exclusive:   true,
		Effects: func(in multiEditInput) agent.Effects {
			return document.WriteEffects(files, in.Path, in.DryRun, func() (document.Change, error) { return planEdits(context.Background(), files, in) })
		},
		Run: func(ctx context.Context, in multiEditInput, _ io.Writer) agent.Result {
			pending, err := planEdits(ctx, files, in)
			if err != nil {
				return agent.Fail(err.Error())
			}
			return pending.Apply(files, in.DryRun, budget)
		},
	})
}

// planEdits makes the replacements in order, and the insertions last. So a line
// number means what it did when the model read the file.
func planEdits(ctx context.Context, files FS, in multiEditInput) (document.Change, error) {
	if len(in.Edits) == 0 || len(in.Edits) > mostEdits {
		return document.Change{}, fmt.Errorf("edits must hold 1 to %d edits", mostEdits)
	}
	change, err := document.Edit(files, in.Path)
	if err != nil {
		return change, err
	}
	failed := func(i int, err error) error {
		return fmt.Errorf("edit %d of %d: %w. Nothing was changed", i+1, len(in.Edits), err)
	}
	var inserts []insertion
	var marks []int
	for i, step := range in.Edits {
		mark, inserting, err := step.insertsAt(change.Old)
		if err != nil {
			return change, failed(i, err)
		}
		if inserting {
			inserts, marks = append(inserts, insertion{line: *step.InsertLine, text: step.New}), append(marks, mark)
		}
	}
	for i, step := range in.Edits {
		if err = ctx.Err(); err == nil && step.Old != "" {
			err = edit(&change, editInput{Path: in.Path, Old: step.Old, New: step.New, ReplaceAll: step.ReplaceAll}, marks)
		}
		if err != nil {
			return change, failed(i, err)
		}
	}
	for i := range inserts {
		inserts[i].offset = marks[i]
	}
	change.Text, change.Insertions = insertAll(change.Text, change.Old.Format, inserts), len(inserts)
	return change, nil
}

// insertsAt returns the offset after the step's line, if it is an insertion.
func (s editStep) insertsAt(doc document.Document) (offset int, inserting bool, err error) {
	switch {
	case s.Old != "" && (s.InsertLine == nil || *s.InsertLine == 0): // small models fill in every field
		return 0, false, nil
	case s.Old != "" || s.InsertLine == nil:
		return 0, false, errors.New("give either old_str to replace, or insert_line to insert")
	}
	lines := 0
	for ; lines != *s.InsertLine && offset < len(doc.Text); lines++ {
		offset = lineEnd(doc.Text, doc.Format, offset)
	}
	if lines != *s.InsertLine {
		return 0, false, fmt.Errorf("insert_line is %d, but the file has %s", *s.InsertLine, prose.Count(lines, "line"))
	}
	return offset, true, nil
}

// lineEnd returns the offset after the end of the line that holds the byte at offset.
func lineEnd(text string, format textfile.Format, offset int) int {
	ends := "\n"
	if format.Newline == "\r" {
		ends = "\r\n"
	}
	if at := strings.IndexAny(text[offset:], ends); at >= 0 {
		return offset + at + 1
	}
	return len(text)
}

type insertion struct {
	line, offset int
	text         string
}

// insertAll adds whole lines. A file that had no line end at its end still has none.
func insertAll(text string, format textfile.Format, inserts []insertion) string {
	slices.SortStableFunc(inserts, func(a, b insertion) int { return cmp.Compare(a.line, b.line) })
	unfinished := text != "" && !strings.HasSuffix(format.Unix(text[len(text)-1:]), "\n")
	var edited strings.Builder
	done := 0
	for _, insert := range inserts {
		at := insert.offset
		if at > 0 { // a replacement may have joined two lines here
			at = lineEnd(text, format, at-1)
		}
		edited.WriteString(text[done:at])
		lines := format.Native(strings.TrimSuffix(format.Unix(insert.text), "\n"))
		if done = at; unfinished && at == len(text) {
			edited.WriteString(format.Newline + lines)
		} else {
			edited.WriteString(lines + format.Newline)
		}
	}
	edited.WriteString(text[done:])
	return edited.String()
}
