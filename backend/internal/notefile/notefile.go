// Package notefile reads and changes a small text file that its owner also edits by hand.
package notefile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"osagent/backend/internal/fault"
	"osagent/backend/internal/textfile"
	"osagent/internal/atomicfile"
)

// MaxBytes bounds a file.
const MaxBytes = 256 << 10

// ErrChanged means that the file is no longer as it was when an edit began.
var ErrChanged = fault.New(fault.Conflict, "it has been changed elsewhere meanwhile, so nothing was saved; look at it again first")

// Read returns the text with Unix line ends. A file that is missing is empty.
func Read(path string) (string, error) {
	text, _, err := read(path)
	return text, err
}

func read(path string) (string, textfile.Format, error) {
	name := filepath.Base(path)
	if info, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return "", textfile.Plain, nil
	} else if err == nil && !info.Mode().IsRegular() {
		return "", textfile.Plain, errors.New(name + " is not a file")
	}
	file, err := os.Open(path)
	if err != nil {
		return "", textfile.Plain, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, MaxBytes+1))
	if err != nil {
		return "", textfile.Plain, err
	} else if len(data) > MaxBytes {
		return "", textfile.Plain, tooLarge(name)
	}
	text, format, err := textfile.Decode(data)
	if err != nil {
		return "", format, errors.New(name + " is not text")
	}
	return format.Unix(text), format, nil
}

func tooLarge(name string) error {
	return fmt.Errorf("%s is larger than %d KB; move the details to other files", name, MaxBytes>>10)
}

// Change saves what edit makes of the text, in the file's own encoding and line ends. Calls take turns
// by a lock at lockPath. An editor knows nothing of that, so its save just before ours is looked for too.
func Change(path, lockPath string, edit func(text string) (string, error)) error {
	lock := flock.New(lockPath)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), lock.Lock()); err != nil {
		return err
	}
	defer lock.Close()
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target // a link into a synced folder stays a link
	}
	before, format, err := read(path)
	if err != nil {
		return err
	}
	after, err := edit(before)
	if err != nil || after == before {
		return err
	}
	data, err := format.Encode(format.Native(after))
	if err != nil { // an old encoding that lacks some character
		data = []byte(format.Native(after))
	}
	if len(data) > MaxBytes {
		return tooLarge(filepath.Base(path))
	}
	if now, _, err := read(path); err != nil || now != before {
		return ErrChanged
	}
	return atomicfile.Write(path, data, 0o600)
}

// Lines returns those of a text, without their ends.
func Lines(text string) (lines []string) {
	for line := range strings.Lines(text) {
		lines = append(lines, strings.TrimSuffix(line, "\n"))
	}
	return lines
}

// Join is the reverse of Lines.
func Join(lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	return strings.Join(lines, "\n") + "\n"
}

// Bare returns a line's words, without a list's dash.
func Bare(line string) string {
	return strings.TrimPrefix(strings.TrimPrefix(strings.Join(strings.Fields(line), " "), "- "), "* ")
}
