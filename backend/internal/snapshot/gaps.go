package snapshot

import (
	"slices"
	"strings"
)

// regenerableNames holds only names that nobody gives to their own work, which
// "build", "dist" and "target" are not. Those count if they hold a marker.
var regenerableNames = []string{"node_modules", "__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".tox", ".next", ".nuxt", ".parcel-cache"}

// A cache has the first of these files, and a Python environment the second. An environment
// can be made among the user's own files, so only the folders that Python makes there count.
const cacheMarker, environmentMarker = "CACHEDIR.TAG", "pyvenv.cfg"

var environmentFolders = []string{"bin", "lib", "lib64", "include", "share", "Scripts", "Lib", "Include"}

func has(entries []Node, name string) bool {
	return slices.ContainsFunc(entries, func(entry Node) bool { return entry.Name == name })
}

// The flags with which each system marks what it would download on first use.
const (
	macDataless = 0x40000000

	windowsOffline            = 0x1000
	windowsRecallOnOpen       = 0x40000
	windowsRecallOnDataAccess = 0x400000
)

// cloudGap judges a file by its name and by its flags on macOS or its attributes on Windows.
func cloudGap(name string, macFlags, windowsAttributes uint32) Gap {
	stub := strings.HasPrefix(name, ".") && strings.HasSuffix(name, ".icloud") // iCloud before macOS 14
	if stub || macFlags&macDataless != 0 || windowsAttributes&(windowsOffline|windowsRecallOnOpen|windowsRecallOnDataAccess) != 0 {
		return Placeholder
	}
	return NoGap
}
