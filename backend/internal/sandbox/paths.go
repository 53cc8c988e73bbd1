package sandbox

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
)

const foldsCase = runtime.GOOS == "darwin" || runtime.GOOS == "windows"

// Within reports whether path is folder or below it. Both must be clean.
func Within(path, folder string) bool {
	if runtime.GOOS == "windows" {
		path, folder = strings.ToLower(path), strings.ToLower(folder)
	}
	rest, found := strings.CutPrefix(path, folder)
	return found && folder != "" && (rest == "" || os.IsPathSeparator(rest[0]) || os.IsPathSeparator(folder[len(folder)-1]))
}

// resolveExisting follows the links in as much of path as exists.
func resolveExisting(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(resolveExisting(parent), filepath.Base(path))
	}
	return path
}

// RealPath returns a path as the system itself would name it: without links and,
// on macOS and Windows, in its true case and on its true drive or share.
func RealPath(path string) string {
	path = resolveExisting(path)
	if !foldsCase {
		return path
	}
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return path
	}
	defer file.Close()
	if named, err := pathOf(file); err == nil {
		return named
	}
	return path
}

func withinAny(path string, folders []string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return Within(path, folder) })
}

// outermost returns the paths that are not inside another, each once.
func outermost(paths []string) []string {
	var kept []string
	for _, path := range paths {
		if !withinAny(path, kept) {
			kept = append(slices.DeleteFunc(kept, func(other string) bool { return Within(other, path) }), path)
		}
	}
	return kept
}

// leadsThrough reports whether some folder above path is really inside one of folders.
func leadsThrough(path string, folders []string) bool {
	for parent := filepath.Dir(path); parent != path; path, parent = parent, filepath.Dir(parent) {
		if withinAny(resolveExisting(parent), folders) {
			return true
		}
	}
	return false
}

// LeavesByLink reports whether a link inside one of folders leads path out of them all.
func LeavesByLink(path string, folders []string) bool {
	path = filepath.Clean(path)
	return (withinAny(path, folders) || leadsThrough(path, folders)) && !withinAny(RealPath(path), folders)
}
