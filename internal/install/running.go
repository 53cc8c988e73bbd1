package install

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"osagent/internal/release"
)

// Program returns this program's path. After an update has moved it aside, that is its successor's.
func Program() (string, error) {
	path, err := os.Executable()
	if err == nil {
		path, err = filepath.EvalSymlinks(lasting(path))
	}
	return path, err
}

func lasting(path string) string {
	const separator = string(filepath.Separator)
	side, file, aside := strings.Cut(path, sideEnding+separator+previousName+separator)
	if name, hidden := strings.CutPrefix(filepath.Base(side), "."); aside && hidden {
		return filepath.Join(filepath.Dir(side), name, file)
	}
	return path
}

// Unowned is the error for a copy that OSagent may not update or remove by itself.
type Unowned struct {
	// Owner ends "This copy …". Update and Remove each say what to do instead.
	Owner, Update, Remove string
}

func (u Unowned) Error() string { return "this copy " + u.Owner }

// Running returns the copy that this program is part of, as it is on disk now, or an Unowned.
func Running() (release.Copy, error) {
	program, err := Program()
	if err != nil {
		return release.Copy{}, err
	}
	return copyOf(program)
}

func copyOf(program string) (release.Copy, error) {
	root := strings.TrimSuffix(filepath.Dir(program), filepath.FromSlash("/Contents/MacOS"))
	found, err := release.Read(root)
	if manager := managerOf(found.Manager, filepath.ToSlash(program)); manager != "" {
		return found, advice(manager)
	} else if errors.Is(err, fs.ErrNotExist) {
		return found, Unowned{
			Owner:  "was not installed from a release",
			Update: "No release location applies to it; in its clone, run `git pull` and `go run ./build install`",
			Remove: "Delete " + program + " yourself",
		}
	}
	return found, err
}

// managerOf also knows the folders of those whose packages are made by others.
func managerOf(stated, program string) string {
	if stated != "" {
		return stated
	}
	for _, known := range [][2]string{
		{"/cellar/", "Homebrew"}, {"/caskroom/", "Homebrew"}, {"/nix/store/", "Nix"}, {"/scoop/apps/", "Scoop"},
		{"/winget/packages/", "winget"}, {"/chocolatey/lib/", "Chocolatey"},
	} {
		if strings.Contains(strings.ToLower(program), known[0]) {
			return known[1]
		}
	}
	if strings.HasPrefix(program, "/usr/") && !strings.HasPrefix(program, "/usr/local/") && !strings.HasPrefix(program, "/usr/home/") {
		return "your system's package manager"
	}
	return ""
}

func advice(manager string) Unowned {
	switch manager {
	case "deb":
		return Unowned{"belongs to the package manager", "Install the new .deb with `sudo apt install ./FILE.deb`, then run `osagent restart`", "Run `osagent quit`, then `sudo apt remove osagent`"}
	case "rpm":
		return Unowned{"belongs to the package manager", "Install the new .rpm with `sudo dnf install ./FILE.rpm`, then run `osagent restart`", "Run `osagent quit`, then `sudo dnf remove osagent`"}
	case "docker":
		return Unowned{"is part of a Docker image", "In its clone, run `git pull` and `docker compose up --build -d`", "Run `docker compose down --rmi local`"}
	}
	return Unowned{"belongs to " + manager, fmt.Sprintf("Update it with %s", manager), fmt.Sprintf("Remove it with %s", manager)}
}
