package datadir

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// ownNames start the names of all that OSagent makes in a data folder.
var ownNames = []string{
	"config.json", "memory", "agents", "skills", "sessions", ".skill-drafts", ".tools", ".osagent.db", ".secrets.json", ".access-key", ".knowledge", ".cache",
	".browser", ".traces", ".prices.json", ".uploads", ".undo", ".capabilities", ".models", ".llama", ".window.json", ".gateway.json", ".run", ".DS_Store",
	".restore", ".before-restore-",
}

// Erase calls first, and then deletes the data folder. One of another name than
// the usual may be shared with the user's own files, and then neither is done.
func (d Dir) Erase(first func() error) error {
	entries, err := os.ReadDir(string(d))
	if err != nil {
		return err
	}
	for _, entry := range entries {
		isOwn := func(name string) bool {
			return entry.Name() == name || name[0] == '.' && strings.HasPrefix(entry.Name(), name)
		}
		if filepath.Base(string(d)) != DefaultName && !slices.ContainsFunc(ownNames, isOwn) {
			return fmt.Errorf("%s also holds %q, which is not OSagent's, so nothing was deleted; move that away, or delete the folder yourself", d, entry.Name())
		}
	}
	if err := first(); err != nil {
		return err
	}
	return RemoveAll(string(d))
}

// RemoveAll also deletes the read-only folders that package caches make.
func RemoveAll(folder string) error {
	if os.RemoveAll(folder) == nil {
		return nil
	}
	_ = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	return os.RemoveAll(folder)
}
