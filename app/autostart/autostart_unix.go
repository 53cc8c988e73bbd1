//go:build unix

package autostart

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"osagent/internal/atomicfile"
	"osagent/internal/install"
)

func (e entry) path() (string, error) {
	if runtime.GOOS == "darwin" {
		home, err := os.UserHomeDir()
		return filepath.Join(home, "Library", "LaunchAgents", e.label()+".plist"), err
	}
	config, err := os.UserConfigDir()
	return filepath.Join(config, "autostart", e.name()+".desktop"), err
}

func add(e entry) error {
	path, err := e.path()
	if err != nil {
		return err
	}
	program, err := install.Program()
	if err != nil {
		return err
	}
	// A desktop's own settings add lines to the file, and those stay.
	text, essence := e.desktopEntry(program)
	if runtime.GOOS == "darwin" {
		text = e.launchAgent(program)
		essence = text
	}
	if old, _ := os.ReadFile(path); strings.Contains(string(old), essence) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return atomicfile.Write(path, []byte(text), 0o644)
}

func remove(e entry) error {
	path, err := e.path()
	if err == nil {
		err = os.Remove(path)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
