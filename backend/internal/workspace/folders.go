// Package workspace tells the model where it is: the date, the user's folders, and
// what the one that it works in holds.
package workspace

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"osagent/backend/internal/sandbox"
)

// Folder is one of the user's own, by its English name and its real path.
type Folder struct{ Name, Path string }

// UserFolders returns those of Downloads, Desktop, Documents and Pictures that exist.
func UserFolders(home string) []Folder {
	var settings []byte
	if runtime.GOOS == "linux" {
		settings, _ = os.ReadFile(filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "user-dirs.dirs"))
	}
	var folders []Folder
	for _, name := range []string{"Downloads", "Desktop", "Documents", "Pictures"} {
		path := cmp.Or(knownFolder(name), xdgFolder(string(settings), name, home), filepath.Join(home, name))
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			// Opening a folder can make macOS ask for consent, so only links are followed.
			if resolved, err := filepath.EvalSymlinks(path); err == nil && !sandbox.TooBroad(resolved, home) {
				folders = append(folders, Folder{name, resolved})
			}
		}
	}
	return folders
}

// Paths returns the folders' paths.
func Paths(folders []Folder) []string {
	var paths []string
	for _, folder := range folders {
		paths = append(paths, folder.Path)
	}
	return paths
}

// xdgFolder reads user-dirs.dirs, whose lines are like XDG_DOWNLOAD_DIR="$HOME/Téléchargements".
func xdgFolder(settings, name, home string) (path string) {
	key := "XDG_" + strings.Replace(strings.ToUpper(name), "DOWNLOADS", "DOWNLOAD", 1) + "_DIR="
	for line := range strings.Lines(settings) {
		if value, found := strings.CutPrefix(strings.TrimSpace(line), key); found {
			value = strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\$`, `$`, "\\`", "`").Replace(strings.TrimSuffix(strings.TrimPrefix(value, `"`), `"`))
			if rest, inHome := strings.CutPrefix(value, "$HOME"); inHome {
				path = filepath.Join(home, rest)
			} else if filepath.IsAbs(value) {
				path = value
			}
		}
	}
	return path
}

// Context words the date and the places. It changes seldom, and is sent only when it does.
func Context(now time.Time, workspace string, folders []Folder) string {
	return Opening(now, folders) + " " + workspace + "]"
}

// Opening is the part of a Context that is the same in every chat.
func Opening(now time.Time, folders []Folder) string {
	system := strings.NewReplacer("darwin", "macOS", "linux", "Linux", "windows", "Windows").Replace(runtime.GOOS)
	text := fmt.Sprintf("[Today: %s. System: %s.", now.Format("Monday 2006-01-02"), system)
	for _, folder := range folders {
		text += fmt.Sprintf(" %s: %s.", folder.Name, folder.Path)
	}
	return text + " Workspace:"
}
