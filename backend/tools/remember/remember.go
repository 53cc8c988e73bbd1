// Package remember holds memory, save_memory and session_search, for a program that has no memory of its own.
package remember

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"osagent/backend/agent"
	"osagent/backend/internal/notefile"
)

const userCap, notesCap = 1375, 2200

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
	limit := cmp.Or(max(options.Cap, 0), notesCap)
	return agent.NewTool(agent.Definition[input]{
		Name: "save_memory", Description: "Save one lasting fact for later chats.", Exclusive: true,
		About:   agent.About{Group: "Memory and skills", Risk: agent.Sensitive, Does: "changes", Summary: "Remember one fact for later chats."},
		Effects: func(input) agent.Effects { return agent.Effects{Risk: agent.Mutating, Writes: []string{options.Path}} },
		Run: func(_ context.Context, in input, _ io.Writer) agent.Result {
			if notefile.Bare(in.Text) == "" {
				return agent.Fail("give the text to save")
			}
			return change(options.Path, "", in.Text, limit, "tell the user")
		},
	})
}

// change replaces the line that holds old with an entry; either may be "". advice is for when there is no room.
func change(path, old, entry string, limit int, advice string) agent.Result {
	lock := filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".lock")
	err := os.MkdirAll(filepath.Dir(path), 0o700)
	if err == nil {
		err = notefile.Change(path, lock, func(text string) (after string, err error) {
			after, _, err = notefile.Replace(text, notefile.Bare(old), notefile.Bare(entry), limit)
			return after, err
		})
	}
	if errors.Is(err, notefile.ErrFull) {
		return agent.Fail(fmt.Sprintf("memory is full, at %d characters; %s", limit, advice))
	} else if err != nil {
		return agent.Fail(err.Error())
	}
	return agent.OK("saved")
}
