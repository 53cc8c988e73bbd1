package sandbox

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"osagent/backend/internal/protect"
)

// maxGitFolders bounds the submodules and worktrees that are guarded in one repository.
const maxGitFolders = 32

// Protected reports whether path would run code outside the sandbox, and is not approved.
func (v View) Protected(path string) bool { return v.runsLater(path) && !v.lifted(path) }

func (v View) runsLater(path string) bool {
	return protect.Path(path, v.policy.Home, v.policy.Data) || withinAny(path, v.linkedPlaces)
}

// lifted reports whether the user approved path knowing that it is protected.
// Approving a folder does not approve the hooks that happen to be in it.
func (v View) lifted(path string) bool {
	return slices.ContainsFunc(v.approved, func(approved string) bool {
		return Within(path, approved) && (v.runsLater(approved) || protect.GitFolder(approved))
	})
}

// guarded is Protected for the file tools, which also leave git's folders in place.
func (v View) guarded(path string) bool {
	return (v.runsLater(path) || protect.GitFolder(path) || v.rules.match(path).guard) && !v.lifted(path)
}

// Enforces reports whether this sandbox itself stops commands from creating,
// changing or replacing a protected path.
func (v View) Enforces(path string) bool {
	return (v.Kind == Bubblewrap || v.Kind == Seatbelt || v.Kind == Landlock) && v.rules.existing().match(path).access != writable
}

// addGuards makes the protected files in writable places read-only, as far as
// they can be found without a search.
func (v *View) addGuards(places []string) {
	var paths []string
	for _, path := range protect.Places(v.policy.Home, v.policy.Data) {
		if _, err := os.Lstat(path); err != nil {
			continue
		}
		// Dotfile managers keep the real file in a folder that may well be granted.
		if target := resolveExisting(path); target == path {
			paths = append(paths, path)
		} else if !TooBroad(target, v.policy.Home) {
			v.linkedPlaces, paths = append(v.linkedPlaces, target), append(paths, target)
		}
	}
	if v.Kind == Landlock || v.Kind == None {
		paths = nil // Landlock cannot take a path out of a folder that it allows
	}
	for _, place := range places {
		if v.Protected(place) && (v.Kind != Landlock || slices.Contains(v.grants, place)) {
			paths = append(paths, place)
		} else if v.Kind != Landlock && v.Kind != None {
			paths = append(paths, repositoryFiles(filepath.Join(place, ".git"))...)
		}
	}
	var guards rules
	for _, path := range outermost(paths) {
		// A program replaces a file through its folder, so an approval opens the whole guard.
		holdsApproved := slices.ContainsFunc(v.approved, func(approved string) bool { return Within(approved, path) && v.lifted(approved) })
		if v.rules.existing().match(path).access == writable && !v.lifted(path) && !holdsApproved {
			guard := newRule(path, readOnly)
			guard.guard = true
			guards = append(guards, guard)
		}
	}
	v.rules = append(v.rules, guards...)
}

// repositoryFiles returns the settings and hooks that exist under a .git, or the
// .git itself if it is a file that points elsewhere. It follows no link.
func repositoryFiles(dotGit string) []string {
	info, err := os.Lstat(dotGit)
	if err == nil && info.Mode().IsRegular() {
		return []string{dotGit}
	}
	if err != nil || !info.IsDir() {
		return nil
	}
	var files []string
	pending := []string{dotGit}
	for i := 0; i < len(pending) && i < maxGitFolders; i++ {
		entries, _ := os.ReadDir(pending[i])
		isGitFolder := i == 0 || slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == "HEAD" })
		for _, entry := range entries {
			switch name := entry.Name(); {
			case entry.IsDir() && (!isGitFolder || name == "modules" || name == "worktrees"):
				pending = append(pending, filepath.Join(pending[i], name))
			case isGitFolder && (entry.IsDir() && name == "hooks" || entry.Type().IsRegular() && slices.Contains(protect.GitSettings, name)):
				files = append(files, filepath.Join(pending[i], name))
			}
		}
	}
	return files
}

// pins returns the folders between a writable place and a mask or guard inside it.
// Renaming one would carry a secret out from under the next sandbox's mask, or
// make room for another .git.
func (v View) pins() []string {
	var pins []string
	list := v.rules.existing()
	for _, r := range list {
		if r.access != hidden && !r.guard {
			continue
		}
		for folder := filepath.Dir(r.path); ; folder = filepath.Dir(folder) {
			above := list.match(folder)
			if above.access != writable || above.path == folder || above.source != above.path || slices.Contains(pins, folder) {
				break
			}
			pins = append(pins, folder)
		}
	}
	return pins
}
