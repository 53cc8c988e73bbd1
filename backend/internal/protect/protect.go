// Package protect names the files that would run code later, outside the
// sandbox. It judges names and contents only, and never reads the disk.
package protect

import (
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"osagent/internal/datadir"
)

// inHome lists files and whole folders, relative to the home folder.
var inHome = []string{
	".gitconfig", ".config/git",
	".profile", ".bashrc", ".bash_profile", ".bash_login", ".bash_logout", ".bash_aliases", ".bashrc.d",
	".zshenv", ".zprofile", ".zshrc", ".zlogin", ".zlogout", ".config/zsh", ".oh-my-zsh",
	".kshrc", ".cshrc", ".tcshrc", ".login", ".config/fish", ".config/nushell", ".config/powershell",
	".local/bin", "bin", ".local/lib/osagent",
}

var inHomeByOS = map[string][]string{
	"linux": {
		".config/autostart", ".config/autostart-scripts", ".config/plasma-workspace", ".config/environment.d", ".pam_environment",
		".config/systemd", ".local/share/systemd", ".local/share/dbus-1", ".local/share/applications",
		".local/share/bash-completion", ".xprofile", ".xinitrc", ".xsession", ".xsessionrc",
	},
	"darwin": {"Library/LaunchAgents", "Applications/OSagent.app"},
}

// onAnyDrive lists folders that Windows lets people move, such as into OneDrive.
var onAnyDrive = []string{"/start menu/programs/startup", "/documents/powershell", "/documents/windowspowershell", "/local/programs/osagent"}

const toolsFolder = ".tools"

// Path reports whether a clean, full path is protected.
func Path(path, home string, data datadir.Dir) bool {
	return system(runtime.GOOS).protects(path, home, string(data))
}

// Places returns the protected files and folders that have a fixed place.
func Places(home string, data datadir.Dir) []string {
	places := []string{filepath.Join(string(data), toolsFolder)}
	for _, name := range slices.Concat(inHome, inHomeByOS[runtime.GOOS]) {
		places = append(places, filepath.Join(home, name))
	}
	if runtime.GOOS == "windows" {
		for _, name := range []string{"AppData/Roaming/Microsoft/Windows/Start Menu/Programs/Startup", "Documents/PowerShell", "Documents/WindowsPowerShell"} {
			places = append(places, filepath.Join(home, name))
		}
	}
	return places
}

// GitFolder reports whether path is a .git or its hooks folder. Path is false for
// them, since every new repository makes them as folders. A file or link put
// there instead sends git to settings and hooks that are kept elsewhere.
func GitFolder(path string) bool {
	path = system(runtime.GOOS).canonical(path)
	return strings.HasSuffix(path, "/.git") || strings.HasSuffix(path, "/.git/hooks")
}

// system is a value of GOOS.
type system string

// canonical gives one spelling to all the names of a file.
func (s system) canonical(path string) string {
	if s != "windows" && s != "darwin" {
		return path
	}
	path = strings.ToLower(strings.ToUpper(path)) // the round trip also folds ſ to s
	if s == "darwin" {
		return path
	}
	names := strings.Split(strings.ReplaceAll(path, `\`, "/"), "/")
	for i, name := range names {
		name, _, _ = strings.Cut(name, ":") // a stream belongs to its file
		names[i] = strings.TrimRight(name, ". ")
	}
	return strings.Join(names, "/")
}

func (s system) protects(path, home, data string) bool {
	path = s.canonical(path)
	if inRepository(path) || within(path, s.canonical(data)+"/"+toolsFolder) {
		return true
	}
	if s == "windows" && slices.ContainsFunc(onAnyDrive, func(folder string) bool { return strings.Contains(path+"/", folder+"/") }) {
		return true
	}
	rest, found := strings.CutPrefix(path, strings.TrimSuffix(s.canonical(home), "/")+"/")
	holds := func(name string) bool { return within(rest, s.canonical(name)) }
	return found && (slices.ContainsFunc(inHome, holds) || slices.ContainsFunc(inHomeByOS[string(s)], holds))
}

func within(path, folder string) bool {
	rest, found := strings.CutPrefix(path, folder)
	return found && (rest == "" || rest[0] == '/')
}
