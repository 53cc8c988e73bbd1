package datadir

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// ownNames match all that OSagent makes in a data folder.
var ownNames = []string{
	"config.json", "memory", "agents", "skills", "sessions", ".skill-drafts", ".tools", ".osagent.db*", ".secrets.json", ".access-key", ".knowledge", ".cache",
	".browser", ".traces", ".prices.json", ".uploads", ".undo", ".capabilities", ".models", ".llama", ".window.json", ".gateway.json", ".run",
	".restore", ".restore-*.notice", ".before-restore-*", ".tmp-*", ".DS_Store", "lost+found",
}

// CheckUnshared fails if a data folder that the user chose also holds files of the user's.
func (d Dir) CheckUnshared() error {
	home, _ := os.UserHomeDir() // without one, no folder is the usual one
	if home, err := filepath.EvalSymlinks(home); err == nil && string(d) == filepath.Join(home, DefaultName) {
		return nil
	}
	entries, err := os.ReadDir(string(d))
	for _, entry := range entries {
		if !slices.ContainsFunc(ownNames, func(pattern string) bool {
			fits, _ := filepath.Match(pattern, entry.Name())
			return fits
		}) {
			return fmt.Errorf("%s also holds %q, which is not OSagent's; move that away first", d, entry.Name())
		}
	}
	return err
}

// Erase calls first, and then deletes the data folder. If that is shared, it does neither.
func (d Dir) Erase(first func() error) error {
	if err := d.CheckUnshared(); err != nil {
		return fmt.Errorf("nothing was deleted, since %w", err)
	} else if err := first(); err != nil {
		return err
	}
	entries, err := os.ReadDir(string(d))
	for _, entry := range entries {
		if entry.Name() != "lost+found" {
			err = errors.Join(err, RemoveAll(d.join(entry.Name())))
		}
	}
	named, _ := Named()
	if _, notLink := os.Readlink(named); notLink != nil { // a link that led nowhere would stop every later start
		_ = os.Remove(string(d)) // it may be a mount point
	}
	return err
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
