// Package files holds the tools that read, write, edit, describe and move files.
package files

import (
	"context"
	"io/fs"
	"os"

	"osagent/backend/agent"
	"osagent/backend/internal/reader"
	"osagent/backend/internal/report"
)

// FS is the file system as the model may use it. Names are as the model wrote them.
type FS interface {
	// Resolve returns the full path that a name leads to.
	Resolve(name string) (string, error)
	// CheckWrite is Resolve for a name that must be writable.
	CheckWrite(name string) (string, error)
	Open(name string) (*os.File, error)
	// WriteFile replaces or creates a file, and the folders above it.
	WriteFile(name string, data []byte) error
}

// Disk is an FS for the tools that work on many files.
type Disk interface {
	FS
	// Locate is Resolve, except that a link in the last place is not followed.
	Locate(name string) (string, error)
	// Lstat describes what Locate names, without opening it.
	Lstat(name string) (fs.FileInfo, error)
	// Tree returns what is at and below name, with "." for name itself even if that
	// is a file. It is used from several goroutines at once.
	Tree(name string) (fs.FS, error)
	// Move renames each of from to its partner in to, in order, and returns how many
	// it finished. It creates folders, and must never replace anything.
	Move(ctx context.Context, from, to []string) (int, error)
}

// Options tunes the tools. The zero value is usable.
type Options struct {
	// MaxOutput is how many bytes one call gives the model. The default is 16,000.
	MaxOutput int
	// MaxDocumentBytes and CacheDir are for read_file, and as in documents.Options.
	MaxDocumentBytes int64
	CacheDir         string
}

// New returns read_file, write_file and edit_file.
func New(files FS, options Options) []agent.Tool {
	budget := report.Budget(options.MaxOutput)
	reading := reader.Options{MaxBytes: options.MaxDocumentBytes, CacheDir: options.CacheDir}
	return []agent.Tool{readTool(files, budget, reading), writeTool(files, budget), editTool(files, budget)}
}

// Findable returns multi_edit, move_files, file_info and disk_usage, for agent.Config.Findable.
func Findable(disk Disk, options Options) []agent.Tool {
	budget := report.Budget(options.MaxOutput)
	return []agent.Tool{multiEditTool(disk, budget), moveTool(disk, budget), infoTool(disk, budget), usageTool(disk, budget)}
}
