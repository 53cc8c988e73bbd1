package protect

import (
	"slices"
	"strings"
)

// GitSettings are the files in a git folder that can name a program, or lead to one that does.
var GitSettings = []string{"config", "config.worktree", "commondir"}

// gitContents are what a submodule named "hooks" keeps in its git folder.
var gitContents = []string{"index", "packed-refs", "description", "shallow", "objects", "refs", "logs", "info", "branches", "hooks"}

// inRepository reports whether a canonical path is a hook or a settings file.
func inRepository(path string) bool {
	for {
		_, rest, found := strings.Cut(path, "/.git/")
		if !found {
			return false
		}
		if inGitFolder(strings.Split(rest, "/")) {
			return true
		}
		path = "/" + rest
	}
}

func inGitFolder(names []string) bool {
	last := names[len(names)-1]
	switch {
	case len(names) == 1:
		return slices.Contains(GitSettings, last)
	case strings.HasSuffix(last, ".sample"):
		return false
	case names[0] == "hooks":
		return true
	case names[0] != "modules" && names[0] != "worktrees", len(names) == 2:
		return false
	}
	// A submodule's name may hold slashes, so its git folder can be at any depth.
	below := "/" + strings.Join(names[2:], "/")
	for _, refs := range []string{"/refs/heads/", "/refs/tags/", "/refs/remotes/"} {
		if strings.Contains(below, refs) { // a branch may be named "config"
			return false
		}
	}
	isHook := len(names) > 3 && names[len(names)-2] == "hooks" &&
		!slices.Contains(gitContents, last) && !strings.HasSuffix(strings.ToUpper(last), "HEAD")
	return isHook || slices.Contains(GitSettings, last)
}
