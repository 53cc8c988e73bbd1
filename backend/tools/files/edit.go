package files

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"osagent/backend/agent"
	"osagent/backend/internal/textfile"
	"osagent/backend/tools/internal/document"
)

type editInput struct {
	Path       string `json:"path"`
	Old        string `json:"old_str"`
	New        string `json:"new_str"`
	ReplaceAll bool   `json:"replace_all,omitempty"`
	DryRun     bool   `json:"dry_run,omitempty"`
}

func editTool(files FS, budget int) agent.Tool {
	return agent.NewTool(agent.Definition[editInput]{
		Name:        "edit_file",
		Description: "Replace exact text in a file.",
		About:       agent.About{Group: "Files", Risk: agent.Mutating, Summary: "Change a passage in a text file."},
		Exclusive:   true,
		Effects: func(in editInput) agent.Effects {
			return document.WriteEffects(files, in.Path, in.DryRun, func() (document.Change, error) { return planEdit(files, in) })
		},
		Run: func(_ context.Context, in editInput, _ io.Writer) agent.Result {
			pending, err := planEdit(files, in)
			if err != nil {
				return agent.Fail(err.Error())
			}
			return pending.Apply(files, in.DryRun, budget)
		},
	})
}

func planEdit(files FS, in editInput) (document.Change, error) {
	change, err := document.Edit(files, in.Path)
	if err == nil {
		err = edit(&change, in, nil)
	}
	return change, err
}

// edit makes one replacement in a change's text. The marks are offsets in that
// text, and are moved so that they keep their places.
func edit(change *document.Change, in editInput, marks []int) (err error) {
	format := change.Old.Format
	in.Old, in.New = format.Unix(in.Old), format.Unix(in.New)
	unix := format.Unix(change.Text)
	if !strings.Contains(unix, in.Old) {
		in = respell(unix, in)
	}
	if !strings.Contains(unix, in.Old) {
		if in, err = loosen(unix, in); err != nil {
			return err
		}
	}
	text, replacements, err := replace(change.Text, format, in, marks)
	change.Text, change.Replacements = text, change.Replacements+replacements
	return err
}

// replace matches with every line end read as "\n", and leaves each byte outside
// the matches as it was.
func replace(text string, format textfile.Format, in editInput, marks []int) (string, int, error) {
	unix, wanted := format.Unix(text), format.Unix(in.Old)
	if wanted == "" {
		return "", 0, errors.New("old_str is empty; give the text to replace, or use write_file")
	}
	matches := strings.Count(unix, wanted)
	if !in.ReplaceAll && strings.Index(unix, wanted) != strings.LastIndex(unix, wanted) {
		return "", 0, fmt.Errorf("old_str occurs more than once, on lines %s; add surrounding text, or set replace_all", matchLines(unix, wanted))
	}
	replacement := format.Native(in.New)
	if len(text)+matches*len(replacement) > 2*document.MaxBytes {
		return "", 0, errors.New("the result would be too large")
	}
	var edited strings.Builder
	for range matches {
		at := strings.Index(unix, wanted)
		start := originalLength(text, at)
		edited.WriteString(text[:start])
		length := originalLength(text[start:], len(wanted))
		for i, mark := range marks {
			if mark > edited.Len() { // one inside the match goes to its end
				marks[i] = max(mark-length, edited.Len()) + len(replacement)
			}
		}
		edited.WriteString(replacement)
		text, unix = text[start+length:], unix[at+len(wanted):]
	}
	edited.WriteString(text)
	return edited.String(), matches, nil
}

// originalLength returns how many bytes of text make up its first n with Unix line ends.
func originalLength(text string, n int) int {
	length := 0
	for range n {
		if strings.HasPrefix(text[length:], "\r\n") {
			length++
		}
		length++
	}
	return length
}

const mostLinesListed = 10

func matchLines(text, wanted string) string {
	var lines []string
	for from := 0; ; from++ {
		at := strings.Index(text[from:], wanted)
		if at < 0 {
			return strings.Join(lines, ", ")
		}
		if len(lines) == mostLinesListed {
			return strings.Join(lines, ", ") + " and more"
		}
		from += at
		lines = append(lines, strconv.Itoa(1+strings.Count(text[:from], "\n")))
	}
}
