package artifact

import (
	"context"
	"errors"
	"io/fs"
	"os"

	"osagent/backend/internal/desktop"
	"osagent/backend/internal/fault"
	"osagent/backend/internal/sandbox"
	"osagent/backend/internal/savefile"
	"osagent/backend/internal/transcript"
	"osagent/backend/protocol"
)

// errGone means that the chat has no such artifact, or that its copy is gone.
var errGone = fault.New(fault.Missing, "the chat no longer has that file")

// Shared is a file that a chat's model has handed to the user.
type Shared struct {
	protocol.Artifact
	shelf Shelf
	fence sandbox.Policy
	cache string
}

// Shared finds one by its id, as the chat's log describes it. Fence is the chat's sandbox, and cache is for previews.
func (s Shelf) Shared(id string, log transcript.Log, fence sandbox.Policy, cache string) (Shared, error) {
	found := Shared{s.Find(id), s, fence, cache}
	for _, result := range transcript.Records[protocol.ToolResult](log) {
		if result.Artifact != nil && result.Artifact.ID == id {
			found.Artifact = *result.Artifact
		}
	}
	if _, err := os.Stat(found.Path()); found.ID != "" && !errors.Is(err, fs.ErrNotExist) {
		return found, err
	}
	return found, errGone
}

// Path returns where the chat's copy is.
func (s Shared) Path() string { return s.shelf.Path(s.Artifact) }

// Preview returns the copy's start, in a form that is safe to show.
func (s Shared) Preview(ctx context.Context) (protocol.Preview, error) {
	return Preview(ctx, s.Path(), s.cache)
}

// History returns the revisions of its file.
func (s Shared) History() (protocol.ArtifactHistory, error) {
	return s.shelf.History(s.fence, s.Artifact)
}

// Open shows the file in its usual app, unless the system might run it. Like Reveal, it
// takes the original for as long as that has the same content.
func (s Shared) Open(ctx context.Context) error {
	return desktop.Open(ctx, s.shelf.Current(s.Artifact))
}

// Reveal shows the file in the file manager.
func (s Shared) Reveal(ctx context.Context) error {
	return desktop.Reveal(ctx, s.shelf.Current(s.Artifact))
}

// Save writes the copy to a path that the user chose.
func (s Shared) Save(path string) error {
	file, err := os.Open(s.Path())
	if err != nil {
		return err
	}
	defer file.Close()
	return savefile.To(path, file)
}
