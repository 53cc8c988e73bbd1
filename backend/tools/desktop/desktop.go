// Package desktop holds the tools that act on the user's session, which a sandbox
// cannot reach: opening things, listing and quitting programs, and the clipboard.
package desktop

import (
	"os"

	"osagent/backend/agent"
	"osagent/backend/internal/desktop"
)

// FS is the file system as the model may use it. Names are as the model wrote them.
type FS interface {
	// Resolve returns the full path that a name leads to.
	Resolve(name string) (string, error)
	// CheckWrite is Resolve for a name that must be writable.
	CheckWrite(name string) (string, error)
	// Open returns a file whose Name is the full path by which other programs know it.
	Open(name string) (*os.File, error)
}

// Options tunes the tools. The zero value is usable.
type Options struct {
	// MaxOutput is how many bytes one call gives the model. The default is 16,000.
	MaxOutput int
}

// New returns open, list_processes, quit_app and clipboard_write, for agent.Config.Findable.
func New(files FS, options Options) []agent.Tool { return desktop.Tools(files, options.MaxOutput) }
