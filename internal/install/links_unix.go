//go:build unix

package install

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"osagent/internal/atomicfile"
	"osagent/internal/release"
)

const (
	menuEntry   = "share/applications/osagent.desktop"
	menuCommand = "Exec=osagent-desktop\n"
)

func hideConsole(*exec.Cmd) {}

func (u User) bin() string { return filepath.Join(u.Home, ".local", "bin") }

// links maps each place in the user's folders to the copy's file that it stands for.
func (u User) links(c release.Copy) map[string]string {
	links := map[string]string{}
	for _, file := range c.Files {
		if shared, isShared := strings.CutPrefix(file, c.Resource("share/")); isShared {
			links[filepath.Join(u.folder("XDG_DATA_HOME", ".local/share"), shared)] = file
		} else if name := filepath.Base(file); file == c.Program(name) && strings.HasPrefix(name, "osagent") {
			links[filepath.Join(u.bin(), name)] = file
		}
	}
	return links
}

// Register gives the user the commands, the menu entry, icons and completions.
func (u User) Register(c release.Copy) (err error) {
	for spot, file := range u.links(c) {
		if failed := os.MkdirAll(filepath.Dir(spot), 0o755); failed != nil {
			err = errors.Join(err, failed)
		} else if file == menuEntry {
			err = errors.Join(err, writeMenuEntry(c, spot))
		} else if failed := link(c.Path(file), spot); !errors.Is(failed, fs.ErrExist) {
			err = errors.Join(err, failed)
		} else if filepath.Dir(spot) == u.bin() { // a completion that the user saved is as good as ours
			err = errors.Join(err, fmt.Errorf("%s is in the way; move it, and run `%s install`", spot, c.Path(c.Program("osagent"))))
		}
	}
	return err
}

// writeMenuEntry names the program in full, since a desktop's PATH changes only at the next login.
func writeMenuEntry(c release.Copy, spot string) error {
	text, err := os.ReadFile(c.Path(menuEntry))
	if err != nil {
		return err
	}
	return atomicfile.Write(spot, []byte(strings.Replace(string(text), menuCommand, ExecLine(c.Path("osagent-desktop")), 1)), 0o644)
}

// link replaces another link, and nothing else.
func link(target, spot string) error {
	if old, err := os.Readlink(spot); old == target {
		return nil
	} else if err == nil {
		_ = os.Remove(spot)
	}
	return os.Symlink(target, spot)
}

// IsRegistered reports whether the user's `osagent` is this copy's.
func (u User) IsRegistered(c release.Copy) bool {
	return same(filepath.Join(u.bin(), "osagent"), c.Path(c.Program("osagent")))
}

// Unregister takes back what Register did, and deletes the web view's caches.
func (u User) Unregister(c release.Copy) (err error) {
	for _, cache := range []string{
		filepath.Join(u.folder("XDG_DATA_HOME", ".local/share"), "osagent-desktop"), filepath.Join(u.folder("XDG_CACHE_HOME", ".cache"), "osagent-desktop"),
		filepath.Join(u.Home, "Library/WebKit/app.osagent"), filepath.Join(u.Home, "Library/Caches/app.osagent"),
	} {
		err = errors.Join(err, os.RemoveAll(cache))
	}
	for spot, file := range u.links(c) {
		if target, _ := os.Readlink(spot); file == menuEntry || target == c.Path(file) || same(target, c.Path(file)) {
			err = errors.Join(err, discard(spot))
		}
	}
	return err
}

// AddToPath returns what it changed, which is nothing if the commands are found already.
func (u User) AddToPath(release.Copy) (changed []string, err error) {
	if slices.ContainsFunc(filepath.SplitList(u.Getenv("PATH")), func(entry string) bool { return same(entry, u.bin()) }) {
		return nil, nil
	}
	return u.addPathLines()
}

// RemoveFromPath takes back what AddToPath did.
func (u User) RemoveFromPath(release.Copy) error { return u.removePathLines() }
