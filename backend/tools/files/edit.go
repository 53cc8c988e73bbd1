package files

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"osagent/backend/agent"
	"osagent/backend/internal/textfile"
)

type editInput struct {
	Path       string `json:"path"`
	Old        string `json:"old_str"`
	New        string `json:"new_str"`
	ReplaceAll bool   `json:"replace_all,omitempty"`
	DryRun     bool   `json:"dry_run,omitempty"`
}

func editTool(fs FS) agent.Tool {
	return agent.NewTool(agent.Definition[editInput]{
		Name:        "edit_file",
		Description: "Replace exact text in a file. old_str must occur once, unless replace_all.",
		Exclusive:   true,
		Effects:     func(in editInput) agent.Effects { return writeEffects(fs, in.Path, in.DryRun) },
		Run: func(_ context.Context, in editInput, _ io.Writer) agent.Result {
			pending, err := planEdit(fs, in)
			if err != nil {
				return agent.Fail(err.Error())
			}
			return pending.apply(fs, in.DryRun)
		},
	})
}

func planEdit(fs FS, in editInput) (change, error) {
	path, err := fs.CheckWrite(in.Path)
	if err != nil {
		return change{}, err
	}
	old, err := load(fs, in.Path)
	if err != nil {
		return change{}, err
	}
	if again, err := old.format.Encode(old.text); err != nil || !bytes.Equal(again, old.data) {
		return change{}, fmt.Errorf("%s is damaged %s, so an edit would change other parts of it", in.Path, old.format.Encoding)
	}
	in.Old, in.New = old.format.Unix(in.Old), old.format.Unix(in.New)
	if unix := old.format.Unix(old.text); !strings.Contains(unix, in.Old) {
		if in, err = loosen(unix, in); err != nil {
			return change{}, err
		}
	}
	text, replacements, err := replace(old.text, old.format, in)
	return change{name: path, old: old, text: text, replacements: replacements}, err
}

// replace matches with every line end read as "\n", and leaves each byte outside
// the matches as it was.
func replace(text string, format textfile.Format, in editInput) (string, int, error) {
	unix, wanted := format.Unix(text), format.Unix(in.Old)
	if wanted == "" {
		return "", 0, errors.New("old_str is empty; give the text to replace, or use write_file")
	}
	matches := strings.Count(unix, wanted)
	if !in.ReplaceAll && strings.Index(unix, wanted) != strings.LastIndex(unix, wanted) {
		return "", 0, fmt.Errorf("old_str occurs more than once, on lines %s; add surrounding text, or set replace_all", matchLines(unix, wanted))
	}
	replacement := format.Native(in.New)
	if len(text)+matches*len(replacement) > 2*maxFileBytes {
		return "", 0, errors.New("the result would be too large")
	}
	var edited strings.Builder
	for range matches {
		at := strings.Index(unix, wanted)
		start := originalLength(text, at)
		edited.WriteString(text[:start])
		edited.WriteString(replacement)
		text, unix = text[start+originalLength(text[start:], len(wanted)):], unix[at+len(wanted):]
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
