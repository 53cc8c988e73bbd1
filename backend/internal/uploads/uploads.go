// Package uploads holds what was pasted or dropped without a path, until a message takes it into its chat.
package uploads

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"osagent/backend/internal/fault"
	"osagent/backend/internal/filename"
)

const (
	// MaxBytes bounds one upload. A larger file is attached by its path.
	MaxBytes = 512 << 20
	// keep is how long one waits that no draft has attached.
	keep = 24 * time.Hour
)

// ErrTooLarge means that an upload is over MaxBytes.
var ErrTooLarge = fault.New(fault.TooLarge, fmt.Sprintf("the file is too large: an upload can have %d MB, so attach it by its path instead", MaxBytes>>20))

// Stage is the folder in which each upload has a folder of its own.
type Stage string

// Add saves content under a safe form of name, and returns its path.
func (s Stage) Add(name string, content io.Reader) (path string, err error) {
	if err := os.MkdirAll(string(s), 0o700); err != nil {
		return "", err
	}
	folder, err := os.MkdirTemp(string(s), "")
	if err != nil {
		return "", err
	}
	path = filepath.Join(folder, filename.Safe(name[strings.LastIndexAny(name, `/\`)+1:], "upload"))
	if err := write(path, content); err != nil {
		_ = os.RemoveAll(folder)
		return "", err
	}
	return path, nil
}

func write(path string, content io.Reader) error {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	size, err := io.Copy(file, io.LimitReader(content, MaxBytes+1))
	if size > MaxBytes {
		err = ErrTooLarge
	}
	return errors.Join(err, file.Close())
}

// Sweep deletes the stale uploads, except for those at the paths in use.
func (s Stage) Sweep(inUse []string) {
	folders, _ := os.ReadDir(string(s))
	for _, entry := range folders {
		folder := filepath.Join(string(s), entry.Name())
		used := slices.ContainsFunc(inUse, func(path string) bool { return filepath.Dir(path) == folder })
		if info, err := entry.Info(); err == nil && !used && time.Since(info.ModTime()) > keep {
			_ = os.RemoveAll(folder)
		}
	}
}

// Holds reports whether path is one that Add could have returned.
func (s Stage) Holds(path string) bool {
	return path == filepath.Clean(path) && filepath.Dir(filepath.Dir(path)) == string(s)
}

// Take moves the uploads among paths into a folder, and gives use the paths as they then are.
// If that fails, they are moved back.
func (s Stage) Take(paths []string, folder string, use func(paths []string) error) (err error) {
	moved := map[string]string{}
	defer func() {
		for from, to := range moved {
			if err != nil {
				_ = os.Rename(to, from)
			} else {
				_ = os.Remove(filepath.Dir(from))
			}
		}
	}()
	paths = slices.Clone(paths)
	for i, path := range paths {
		if !s.Holds(path) {
			continue
		}
		if moved[path] == "" {
			to, err := move(path, folder)
			if errors.Is(err, fs.ErrNotExist) {
				return fmt.Errorf("the upload %s is gone; attach it again", filepath.Base(path))
			} else if err != nil {
				return err
			}
			moved[path] = to
		}
		paths[i] = moved[path]
	}
	return use(paths)
}

// move numbers a name that is taken. The caller has the folder to itself.
func move(path, folder string) (string, error) {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return "", err
	}
	name, extension := filepath.Base(path), filepath.Ext(path)
	to := filepath.Join(folder, name)
	for number := 2; ; number++ {
		if _, err := os.Lstat(to); err != nil {
			return to, os.Rename(path, to)
		}
		to = filepath.Join(folder, fmt.Sprintf("%s-%d%s", strings.TrimSuffix(name, extension), number, extension))
	}
}
