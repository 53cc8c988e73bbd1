package files

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"strings"

	"osagent/backend/agent"
	"osagent/backend/internal/textfile"
	"osagent/backend/tools/internal/document"
)

type writeInput struct {
	Path    string `json:"path"`
	Content string `json:"content"`
	DryRun  bool   `json:"dry_run,omitempty"`
}

func writeTool(files FS, budget int) agent.Tool {
	return agent.NewTool(agent.Definition[writeInput]{
		Name:        "write_file",
		Description: "Create or replace a text file.",
		About:       agent.About{Group: "Files", Risk: agent.Mutating, Summary: "Create or replace a text file."},
		Exclusive:   true,
		Effects: func(in writeInput) agent.Effects {
			effects := document.WriteEffects(files, in.Path, in.DryRun, func() (document.Change, error) { return planWrite(files, in) })
			if !in.DryRun {
				effects.Writes = append(effects.Writes, missingFolders(files, effects.Writes[0])...)
			}
			return effects
		},
		Run: func(_ context.Context, in writeInput, _ io.Writer) agent.Result {
			pending, err := planWrite(files, in)
			if err != nil {
				return agent.Fail(err.Error())
			}
			return pending.Apply(files, in.DryRun, budget)
		},
	})
}

// missingFolders returns the folders that must be made to hold path, the deepest first.
func missingFolders(files FS, path string) []string {
	var missing []string
	for folder := filepath.Dir(path); filepath.IsAbs(folder) && folder != path; path, folder = folder, filepath.Dir(folder) {
		open, err := files.Open(folder)
		if err == nil {
			open.Close()
		}
		if !errors.Is(err, fs.ErrNotExist) {
			break
		}
		missing = append(missing, folder)
	}
	return missing
}

// planWrite keeps an existing file's encoding, BOM and line ends, which the model never sees.
func planWrite(files FS, in writeInput) (document.Change, error) {
	path, err := files.Resolve(in.Path)
	if err != nil {
		return document.Change{}, err
	}
	old, err := document.Load(files, in.Path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return document.Change{Path: path, Old: document.Document{Format: textfile.Plain}, Text: in.Content, Created: true}, nil
	case errors.Is(err, textfile.ErrBinary):
		return document.Change{}, fmt.Errorf("%s is not a text file, and writing text over it would destroy it; choose another name", in.Path)
	case err != nil:
		return document.Change{}, err
	}
	text := in.Content
	if old.Format.BOM {
		text = strings.TrimPrefix(text, "\uFEFF")
	}
	if old.Format.Newline != "\n" {
		text = old.Format.Native(text)
	}
	if _, err := old.Format.Encode(text); err != nil { // none of the old bytes remain, so nothing gets mixed
		old.Format.Encoding = textfile.UTF8
	}
	return document.Change{Path: path, Old: old, Text: text, Overwrites: true}, nil
}
