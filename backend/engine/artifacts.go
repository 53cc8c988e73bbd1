package engine

import (
	"path/filepath"

	"osagent/backend/agent"
	"osagent/backend/internal/artifact"
	"osagent/backend/internal/sandbox"
	"osagent/backend/internal/writer"
	"osagent/backend/internal/writer/fonts"
	"osagent/backend/protocol"
)

// Artifact is a file that a chat's model has shared.
type Artifact = artifact.Shared

// Artifact finds one by its id.
func (e *Engine) Artifact(chatID, id string) (found Artifact, err error) {
	err = e.with(chatID, func(c *chat) error {
		if err = c.refresh(); err == nil {
			found, err = c.shelf().Shared(id, c.log, c.fence, e.dir.Cache())
		}
		return err
	})
	return found, err
}

func (c *chat) shelf() artifact.Shelf { return artifact.Shelf(filepath.Join(c.session, "artifacts")) }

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
		restored, err = c.shelf().Restore(c.fence, found.Artifact)
		return err
	})
	return restored, err
}

func (r *run) artifactTools(disk sandbox.FS, maxOutput int) []agent.Tool {
	studio := artifact.Studio{
		Shelf: r.chat.shelf(), Disk: disk, Reading: r.reading(), MaxOutput: maxOutput,
		Writer: writer.Writer{Fonts: fonts.Installed, Print: r.browserPlace().Print},
	}
	return append(studio.Tools(), r.chat.shelf().Tool(disk))
}
