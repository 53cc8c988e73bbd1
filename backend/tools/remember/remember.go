// Package remember holds save_memory, for a program that has no memory of its own.
package remember

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"unicode/utf8"

	"osagent/backend/agent"
	"osagent/backend/internal/notefile"
)

// Options says where notes go.
type Options struct {
	// Path is a Markdown file, to which each note adds a line. Put its text in the next agent's System.
	Path string
	// Cap is how many characters the file may reach. The default is 2,200.
	Cap int
}

type input struct {
	Text string `json:"text"`
}

// New returns save_memory.
func New(options Options) agent.Tool {
	limit, lock := cmp.Or(max(options.Cap, 0), 2200), filepath.Join(filepath.Dir(options.Path), "."+filepath.Base(options.Path)+".lock")
	return agent.NewTool(agent.Definition[input]{
		Name: "save_memory", Description: "Save one lasting fact for later chats.", Exclusive: true,
		Effects: func(input) agent.Effects { return agent.Effects{Risk: agent.Mutating, Writes: []string{options.Path}} },
		Run: func(_ context.Context, in input, _ io.Writer) agent.Result {
			note := notefile.Bare(in.Text)
			if err := notefile.Change(options.Path, lock, func(text string) (string, error) {
				lines := notefile.Lines(text)
				switch after := notefile.Join(append(lines, "- "+note)); {
				case note == "":
					return "", errors.New("give the text to save")
				case slices.Contains(lines, "- "+note):
					return text, nil
				case utf8.RuneCountInString(after) > limit:
					return "", fmt.Errorf("memory is full, at %d characters; tell the user", limit)
				default:
					return after, nil
				}
			}); err != nil {
				return agent.Fail(err.Error())
			}
			return agent.OK("saved")
		},
	})
}
