// Package files holds the tools that read, write and edit text files.
package files

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"

	"osagent/backend/agent"
	"osagent/backend/internal/textfile"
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

// Options tunes the tools. The zero value is usable.
type Options struct {
	// MaxOutput is how many bytes one read gives the model. The default is 16,000.
	MaxOutput int
}

// New returns read_file, write_file and edit_file.
func New(fs FS, options Options) []agent.Tool {
	return []agent.Tool{readTool(fs, cmp.Or(options.MaxOutput, 16000)), writeTool(fs), editTool(fs)}
}

const maxFileBytes = 64 << 20

var errTooLarge = fmt.Errorf("is larger than %d MB; use bash (head, tail, grep, sed) on it", maxFileBytes>>20)

// document is a text file as it is on disk.
type document struct {
	data   []byte
	text   string
	format textfile.Format
}

func load(fs FS, name string) (document, error) {
	file, err := fs.Open(name)
	if err != nil {
		return document{}, err
	}
	defer file.Close()
	return decode(file, name)
}

func decode(file *os.File, name string) (document, error) {
	if info, err := file.Stat(); err == nil && info.IsDir() {
		return document{}, fmt.Errorf("%s is a folder", name)
	}
	data, err := io.ReadAll(io.LimitReader(file, maxFileBytes+1))
	if err != nil {
		return document{}, err
	}
	if len(data) > maxFileBytes {
		return document{}, fmt.Errorf("%s %w", name, errTooLarge)
	}
	text, format, err := textfile.Decode(data)
	if errors.Is(err, textfile.ErrBinary) {
		err = fmt.Errorf("%s is %w (%d bytes); use bash to inspect it", name, err, len(data))
	}
	return document{data: data, text: text, format: format}, err
}

// readEffects declares the real path, or the name as given if it leads nowhere allowed.
func readEffects(fs FS, name string) agent.Effects {
	path, _ := fs.Resolve(name)
	return agent.Effects{Risk: agent.ReadOnly, Reads: []string{cmp.Or(path, name)}}
}

func writeEffects(fs FS, name string, dryRun bool) agent.Effects {
	effects := readEffects(fs, name)
	if dryRun {
		return effects
	}
	return agent.Effects{Risk: agent.Mutating, Writes: effects.Reads}
}
