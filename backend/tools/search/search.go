// Package search holds the tools that find files by name and by content.
package search

import (
	"io/fs"

	"osagent/backend/agent"
	"osagent/backend/internal/report"
	"osagent/backend/tools/internal/walk"
)

// FS is the file system as the model may read it. Names are as the model wrote them.
type FS interface {
	// Resolve returns the full path that a name leads to.
	Resolve(name string) (string, error)
	// Lstat describes a file, or a link itself, without opening it.
	Lstat(name string) (fs.FileInfo, error)
	// Tree returns what is at and below name, with "." for name itself even if that
	// is a file. It is used from several goroutines at once.
	Tree(name string) (fs.FS, error)
}

// Options tunes the tools. The zero value is usable.
type Options struct {
	// MaxOutput is how many bytes one call gives the model. The default is 16,000.
	MaxOutput int
}

// New returns find_files and search_files.
func New(files FS, options Options) []agent.Tool {
	budget := report.Budget(options.MaxOutput)
	return []agent.Tool{findTool(files, budget), contentTool(files, budget)}
}

func ignoredNote(outcome walk.Outcome) []string {
	if len(outcome.Ignored) == 0 {
		return nil
	}
	return []string{"Skipped as ignored: " + report.Few(outcome.Ignored) + ". Give one as path to look in it."}
}
