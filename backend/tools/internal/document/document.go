// Package document loads text files and changes them, for the tools that do either.
package document

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"osagent/backend/agent"
	"osagent/backend/internal/textfile"
)

// FS is what loading and changing need. Names are as the model wrote them.
type FS interface {
	Resolve(name string) (string, error)
	Open(name string) (*os.File, error)
	WriteFile(name string, data []byte) error
}

// MaxBytes is the size of the largest file that is loaded.
const MaxBytes = 64 << 20

// ErrTooLarge follows the name of a file that is over MaxBytes.
var ErrTooLarge = fmt.Errorf("is larger than %d MB; use bash (head, tail, grep, sed) on it", MaxBytes>>20)

// Document is a text file as it is on disk.
type Document struct {
	data   []byte
	Text   string
	Format textfile.Format
}

// Load reads a text file.
func Load(files FS, name string) (Document, error) {
	file, err := files.Open(name)
	if err != nil {
		return Document{}, err
	}
	defer file.Close()
	return Decode(file, name)
}

// Decode reads an open text file.
func Decode(file fs.File, name string) (Document, error) {
	info, err := file.Stat()
	switch {
	case err != nil:
		return Document{}, err
	case info.IsDir():
		return Document{}, fmt.Errorf("%s is a folder", name)
	case info.Size() > MaxBytes:
		return Document{}, fmt.Errorf("%s %w", name, ErrTooLarge)
	}
	data, err := io.ReadAll(io.LimitReader(file, MaxBytes+1))
	if err != nil {
		return Document{}, err
	}
	if len(data) > MaxBytes {
		return Document{}, fmt.Errorf("%s %w", name, ErrTooLarge)
	}
	text, format, err := textfile.Decode(data)
	if errors.Is(err, textfile.ErrBinary) {
		err = fmt.Errorf("%s is %w (%d bytes); use bash to inspect it", name, err, len(data))
	}
	return Document{data: data, Text: text, Format: format}, err
}

// Edit returns a change that so far keeps the file's text. It refuses a file whose
// other bytes would not survive being written back.
func Edit(files FS, name string) (Change, error) {
	path, err := files.Resolve(name)
	if err != nil {
		return Change{}, err
	}
	old, err := Load(files, name)
	if err != nil {
		return Change{}, err
	}
	if again, err := old.Format.Encode(old.Text); err != nil || !bytes.Equal(again, old.data) {
		return Change{}, fmt.Errorf("%s is damaged %s, so an edit would change other parts of it", name, old.Format.Encoding)
	}
	return Change{Path: path, Old: old, Text: old.Text}, nil
}

// ReadEffects declares the real path, or the name as given if it leads nowhere allowed.
func ReadEffects(files FS, name string) agent.Effects {
	path, _ := files.Resolve(name)
	return agent.Effects{Risk: agent.ReadOnly, Reads: []string{cmp.Or(path, name)}}
}
