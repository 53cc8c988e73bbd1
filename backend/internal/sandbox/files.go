package sandbox

import (
	"crypto/rand"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// Open opens a regular file or a folder for reading, if the rules allow.
func (v View) Open(name string) (*os.File, error) {
	path, err := v.Resolve(name)
	if err != nil {
		return nil, err
	}
	// Without O_NONBLOCK, opening a named pipe waits for a writer.
	file, err := os.OpenFile(v.rules.realPath(path), os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, named(name, err)
	}
	info, err := file.Stat()
	switch {
	case err != nil:
	case v.accessOfOpen(file, "") == hidden:
		err = hiddenError(name)
	case v.policy.ConfineReads && v.accessOfOpen(file, "") == unreadable:
		err = unreadableError(name)
	case !info.Mode().IsRegular() && !info.IsDir():
		err = fmt.Errorf("%s is not a regular file", name)
	default:
		return file, nil
	}
	return nil, errors.Join(err, file.Close())
}

// CheckWrite returns the path that a write to name would change, if the rules allow it.
func (v View) CheckWrite(name string) (string, error) {
	path, err := v.Resolve(name)
	switch {
	case err != nil && !errors.Is(err, ErrUnreadable):
		return "", err
	case v.guarded(path):
		return path, protectedError(name)
	case v.access(path) != writable:
		return path, v.readOnlyError(name)
	}
	return path, nil
}

// WriteFile replaces a file atomically, keeping its mode and owner, or creates
// it and the folders above it.
func (v View) WriteFile(name string, data []byte) error {
	path, err := v.CheckWrite(name)
	if err != nil {
		return err
	}
	path = v.rules.realPath(path)
	folder, err := v.openParent(name, path)
	if err != nil {
		return named(name, err)
	}
	defer folder.Close()
	return named(name, replace(folder, filepath.Base(path), data))
}

// openParent opens the folder that holds path, creating it if needed, and checks
// each folder it changes after opening it.
func (v View) openParent(name, path string) (*os.Root, error) {
	parent := filepath.Dir(path)
	folder, err := os.OpenRoot(parent)
	if errors.Is(err, fs.ErrNotExist) && parent != path {
		var above *os.Root
		if above, err = v.openParent(name, parent); err != nil {
			return nil, err
		}
		defer above.Close()
		if err = above.Mkdir(filepath.Base(parent), 0o777); err == nil || errors.Is(err, fs.ErrExist) {
			folder, err = above.OpenRoot(filepath.Base(parent))
		}
	}
	if err != nil {
		return nil, err
	}
	self, err := folder.Open(".")
	if err == nil {
		defer self.Close()
		if v.accessOfOpen(self, filepath.Base(path)) == writable || v.leadsToApproved(self, filepath.Base(path)) {
			return folder, nil
		}
		err = v.readOnlyError(name)
	}
	return nil, errors.Join(err, folder.Close())
}

// leadsToApproved reports whether an approved path needs this folder to be made.
func (v View) leadsToApproved(parent *os.File, name string) bool {
	path, err := pathOf(parent)
	return err == nil && slices.ContainsFunc(v.approved, func(approved string) bool { return Within(filepath.Dir(approved), filepath.Join(path, name)) })
}

// draftPrefix starts the name under which a file's new content is written, before it takes the file's place.
func draftPrefix(name string) string {
	return fmt.Sprintf(".osagent-new-%08x-", crc32.ChecksumIEEE([]byte(name)))
}

// RemoveDrafts removes what a crash left of a write to path. The file itself is as it was.
func RemoveDrafts(path string) {
	folder, prefix := filepath.Dir(path), draftPrefix(filepath.Base(path))
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), prefix) && entry.Type().IsRegular() {
			_ = os.Remove(filepath.Join(folder, entry.Name())) // it is only litter
		}
	}
}

func replace(folder *os.Root, name string, data []byte) error {
	old, err := folder.Lstat(name)
	mode := fs.FileMode(0o666)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		old = nil
	case err != nil:
		return err
	case !old.Mode().IsRegular():
		return errors.New("it is a folder or a special file")
	case old.Mode().Perm()&0o200 == 0:
		return errors.New("the file is marked read-only")
	default:
		mode = old.Mode().Perm()
	}
	temporary := draftPrefix(name) + rand.Text()[:10]
	file, err := folder.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if old != nil {
		// A file system without owners or modes, such as FAT, refuses these.
		copyOwner(file, old)
		_ = file.Chmod(mode)
	}
	if err = errors.Join(err, file.Sync(), file.Close()); err == nil {
		err = folder.Rename(temporary, name)
	}
	if err != nil {
		_ = folder.Remove(temporary)
	}
	return err
}

// named words an error with the model's own name for the file.
func named(name string, err error) error {
	if _, refused := errors.AsType[refusal](err); err == nil || refused {
		return err
	}
	if detailed, ok := errors.AsType[*fs.PathError](err); ok {
		err = detailed.Err
	}
	return fmt.Errorf("%s: %w", name, err)
}
