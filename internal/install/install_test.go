package install

import (
	"path/filepath"
	"testing"

	"osagent/internal/release"
)

func TestWindowsPathKeepsEveryOtherEntry(t *testing.T) {
	const ours = `C:\P\OSagent`
	for _, c := range [][3]string{
		{``, ours, ``},
		{`%A%\b;C:\c`, `%A%\b;C:\c;` + ours, `%A%\b;C:\c`},
		{`C:\c;`, `C:\c;` + ours, `C:\c;`},
		{`a;"c:\p\osagent\";b`, `a;"c:\p\osagent\";b`, `a;b`},
		{ours + `2`, ours + `2;` + ours, ours + `2`},
	} {
		if added, removed := withEntry(c[0], ours, true), withEntry(c[0], ours, false); added != c[1] || removed != c[2] {
			t.Errorf("%q gives %q and %q", c[0], added, removed)
		}
	}
}

func TestPackageManagersAreKnownByTheirFolders(t *testing.T) {
	for program, want := range map[string]string{
		"/usr/bin/osagent": "your system's package manager", "/opt/homebrew/Cellar/osagent/1/bin/osagent": "Homebrew", "/nix/store/x/bin/osagent": "Nix",
		"C:/Users/u/scoop/apps/osagent/1/osagent.exe": "Scoop", "/usr/local/lib/osagent/osagent": "", "/home/u/.local/lib/osagent/osagent": "",
	} {
		if got := managerOf("", program); got != want {
			t.Errorf("%s: %q", program, got)
		}
	}
}

func TestEachSystemHasItsPlace(t *testing.T) {
	home := t.TempDir()
	user := User{Home: home, Getenv: func(string) string { return "" }}
	for _, c := range [][4]string{
		{"linux", release.Desktop, "Downloads/osagent", ".local/lib/osagent"},
		{"windows", release.Core, "Downloads/osagent", "AppData/Local/Programs/OSagent"},
		{"darwin", release.Core, "Downloads/osagent", ".local/lib/osagent"},
		{"darwin", release.Desktop, "Volumes/OSagent/OSagent.app", "Applications/OSagent.app"},
		{"darwin", release.Desktop, "all/Applications/OSagent.app", "all/Applications/OSagent.app"},
	} {
		if got := user.rootFor(release.Copy{Manifest: release.Manifest{System: c[0], Edition: c[1]}, Root: filepath.Join(home, c[2])}); got != filepath.Join(home, c[3]) {
			t.Errorf("%v: %s", c, got)
		}
	}
}

func TestAProgramThatWasMovedAsideNamesItsSuccessor(t *testing.T) {
	for _, root := range []string{"/a/osagent", "/Applications/OSagent.app"} {
		program := filepath.Join(root, "in", "osagent")
		if got := lasting(filepath.Join(sideFolder(root), previousName, "in", "osagent")); got != program || lasting(program) != program {
			t.Error(got)
		}
	}
}
