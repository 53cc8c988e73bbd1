package engine

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"osagent/backend/agent"
	"osagent/backend/internal/artifact"
	"osagent/backend/internal/sandbox"
	"osagent/backend/internal/savefile"
	"osagent/backend/internal/transcript"
	"osagent/backend/internal/writer"
	"osagent/backend/internal/writer/fonts"
	"osagent/backend/protocol"
	"osagent/backend/tools/desktop"
)

// ErrNoArtifact means that the chat has no such artifact, or that its copy is gone.
var ErrNoArtifact = errors.New("the chat no longer has that file")

// Artifact is a file that a chat's model has shared.
type Artifact struct {
	protocol.Artifact
	shelf artifact.Shelf
	fence sandbox.Policy
	cache string
}

func (c *chat) shelf() artifact.Shelf { return artifact.Shelf(filepath.Join(c.session, "artifacts")) }

// Artifact finds one by its id.
func (e *Engine) Artifact(chatID, id string) (found Artifact, err error) {
	err = e.with(chatID, func(c *chat) error {
		if err := c.refresh(); err != nil {
			return err
		}
		found = Artifact{c.shelf().Find(id), c.shelf(), c.fence, e.dir.Cache()}
		for _, result := range transcript.Records[protocol.ToolResult](c.log) {
			if result.Artifact != nil && result.Artifact.ID == id {
				found.Artifact = *result.Artifact
			}
		}
		if _, err := os.Stat(found.Path()); found.ID != "" && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return ErrNoArtifact
	})
	return found, err
}

// Path returns where the chat's copy is.
func (a Artifact) Path() string { return a.shelf.Path(a.Artifact) }

// Preview returns the copy's start, in a form that is safe to show.
func (a Artifact) Preview(ctx context.Context) (protocol.Preview, error) {
	return artifact.Preview(ctx, a.Path(), a.cache)
}

// History returns the revisions of its file.
func (a Artifact) History() (protocol.ArtifactHistory, error) {
	return a.shelf.History(a.fence, a.Artifact)
}

// RestoreArtifact writes a revision over its file, and returns that as the newest. What it replaces is kept as one too.
func (e *Engine) RestoreArtifact(chatID, id string) (restored protocol.Artifact, err error) {
	found, err := e.Artifact(chatID, id)
	if err != nil {
		return restored, err
	}
	err = e.with(chatID, func(c *chat) error {
		if c.log.State() == protocol.Running {
			return ErrBusy
		}
		restored, err = found.shelf.Restore(found.fence, found.Artifact)
		return err
	})
	return restored, err
}

func (r *run) artifactTools(disk sandbox.FS, maxOutput int) []agent.Tool {
	studio := artifact.Studio{
		Shelf: r.chat.shelf(), Disk: disk, Reading: r.engine.reading(r.settings), MaxOutput: maxOutput,
		Writer: writer.Writer{Fonts: fonts.Installed, Print: r.browserPlace().Print},
	}
	return append(studio.Tools(), r.chat.shelf().Tool(disk))
}

// Open shows the file in its usual app, unless the system might run it. Like Reveal, it
// takes the original for as long as that has the same content.
func (a Artifact) Open(ctx context.Context) error {
	return desktop.Open(ctx, a.shelf.Current(a.Artifact))
}

// Reveal shows the file in the file manager.
func (a Artifact) Reveal(ctx context.Context) error {
	return desktop.Reveal(ctx, a.shelf.Current(a.Artifact))
}

// Save writes the copy to a path that the user chose.
func (a Artifact) Save(path string) error {
	file, err := os.Open(a.Path())
	if err != nil {
		return err
	}
	defer file.Close()
	return savefile.To(path, file)
}
