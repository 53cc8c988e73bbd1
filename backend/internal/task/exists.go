package task

import (
	"context"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Finder looks for a file that an answer names. It gives the model the benefit of the
// doubt, since a false alarm costs a step and the user's trust in the receipt.
type Finder struct {
	// Stat reports whether a name leads to a file from the current folder.
	Stat func(name string) bool
	// Changed returns the paths that the run changed, and Folders those that it can write to.
	Changed, Folders func() []string
}

// Exists implements Task.Exists.
func (f Finder) Exists(name string) bool {
	if f.Stat(name) {
		return true
	}
	tail := strings.ToLower(filepath.ToSlash(strings.TrimPrefix(name, "~")))
	matches := func(path string) bool {
		before, found := strings.CutSuffix(strings.ToLower(filepath.ToSlash(path)), tail)
		return found && (tail[0] == '/' || strings.HasSuffix(before, "/") || strings.HasSuffix(before, " "))
	}
	if slices.ContainsFunc(f.Changed(), matches) {
		return true
	}
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	found := false
	for _, folder := range f.Folders() {
		_ = filepath.WalkDir(folder, func(path string, _ fs.DirEntry, _ error) error {
			if found = found || matches(path) || ctx.Err() != nil; found {
				return fs.SkipAll
			}
			return nil
		})
	}
	return found
}
