// Package savefile writes a file where the user has chosen in a save dialog.
package savefile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"osagent/internal/atomicfile"
)

// To puts content at path, all or nothing. A file that is there keeps its permissions.
// A link is replaced rather than followed, since the model may have put it there.
func To(path string, content io.Reader) error {
	if !filepath.IsAbs(path) {
		return fmt.Errorf("cannot save to %q: give a file's full path", path)
	}
	err := replace(path, content)
	if cause, named := errors.AsType[*fs.PathError](err); named {
		err = cause.Err // its path is the temporary file's
	}
	if err != nil {
		return fmt.Errorf("cannot save to %s: %w", path, err)
	}
	return nil
}

func replace(path string, content io.Reader) error {
	existing, _ := os.Lstat(path)
	if existing != nil && existing.Mode()&fs.ModeSymlink != 0 {
		existing = nil
	} else if existing != nil && !existing.Mode().IsRegular() {
		return errors.New("it is a folder or a device; add a name for the file")
	}
	file, err := os.OpenFile(filepath.Join(filepath.Dir(path), ".osagent-"+rand.Text()), os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o666)
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	defer file.Close()
	if existing != nil {
		_ = file.Chmod(existing.Mode().Perm()) // some disks have no permissions
	}
	if _, err := io.Copy(file, content); err != nil {
		return err
	}
	if err := errors.Join(file.Sync(), file.Close()); err != nil {
		return err
	}
	return atomicfile.Rename(file.Name(), path)
}
